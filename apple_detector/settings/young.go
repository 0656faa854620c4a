package settings

import "fmt"

// The values of Young.HoughInput.
const (
	HoughOnMap  = "map"
	HoughOnMask = "mask"
)

// Young holds the settings of the published method for young fruit. Its
// lengths are in working pixels: those of the resized picture being searched.
type Young struct {
	LongSide int `name:"long_side" default:"0" range:"0,4096" unit:"px" help:"Search one copy of the picture, resized to this long side. With 0, search as many halvings as min_radius and max_radius need."`

	RedShare   float64 `name:"red_share" default:"1" range:"0,1" help:"How much of the green in the adaptive G-B map is replaced by red. Fruit is yellower than its leaves."`
	BlueWeight float64 `name:"blue_weight" default:"0.8" range:"0,2" help:"The factor on the map's blue term. Below 1, brightness counts as well as colour."`

	ThresholdTolerance float64 `name:"threshold_tolerance" default:"0.5" range:"0,255" help:"The iterative threshold stops at a step of this many grey levels."`
	ThresholdFactor    float64 `name:"threshold_factor" default:"0.7" range:"0,2" help:"The factor on the iterative threshold. Lowering it keeps fruit in shade, and more leaves."`
	OpeningRadius      int     `name:"opening_radius" default:"1" range:"0,30" unit:"working px" help:"The radius of the disk that opens the mask."`
	MaxEccentricity    float64 `name:"max_eccentricity" default:"1" range:"0,1" help:"Blobs more eccentric than this are dropped. Lowering it drops stems, and rows of touching fruit."`
	MinAreaShare       float64 `name:"min_area_share" default:"0" range:"0,1" help:"Blobs no larger than this share of the largest are dropped."`

	HoughInput      string  `name:"hough_input" default:"map" choices:"map,mask" help:"Whose edges vote: the colour map's, for centres inside the mask, or the mask's own."`
	HoughMinRadius  float64 `name:"hough_min_radius" default:"5" range:"3,200" unit:"working px" help:"The smallest radius that the Hough transform tries at each size. Raising it searches larger copies, slowly."`
	HoughMaxRadius  float64 `name:"hough_max_radius" default:"15" range:"3,200" unit:"working px" help:"The largest such radius: at least twice the smallest, unless long_side is set."`
	HoughSmoothing  int     `name:"hough_smoothing" default:"2" range:"0,10" help:"Passes of smoothing over the votes. More suit fruit that is less round."`
	HoughEitherSide bool    `name:"hough_either_side" default:"false" help:"Let edges also vote for circles that are darker on the map than what is around them."`
	EdgeThreshold   float64 `name:"edge_threshold" default:"0.04" range:"0,1" help:"The weakest gradient that votes, as a share of the strongest."`
	Sensitivity     float64 `name:"sensitivity" default:"0.88" range:"0,1" help:"Hough peaks above one minus this are candidates. Raising it finds more hidden fruit, slowly."`

	ColourCheck   bool    `name:"colour_check" default:"true" help:"Let a second SVM, on colour and smoothness, screen the candidates and share in the score."`
	ColourMargin  float64 `name:"colour_margin" default:"0.6" range:"0,10" help:"How far on the wrong side of that SVM a candidate may be. Raising it trades time for fruit."`
	MaxCandidates int     `name:"max_candidates" default:"1000" range:"1,20000" unit:"per megapixel" help:"The most candidates that HOG describes, which bounds the time. A smaller picture counts as half a megapixel."`
	Model         string  `name:"model" default:"" help:"A file made by apple_detector train, to replace the embedded SVMs."`
	Refit         bool    `name:"refit" default:"true" help:"Report the robust fit to each fruit's rim, instead of the Hough circle."`
}

func (y Young) check() error {
	if y.HoughMaxRadius <= y.HoughMinRadius {
		return fmt.Errorf("young.hough_max_radius (%g) must exceed young.hough_min_radius (%g)", y.HoughMaxRadius, y.HoughMinRadius)
	}
	if y.LongSide == 0 && y.HoughMaxRadius < 2*y.HoughMinRadius {
		return fmt.Errorf("young.hough_max_radius (%g) must be at least twice young.hough_min_radius (%g), or sizes between halvings are missed",
			y.HoughMaxRadius, y.HoughMinRadius)
	}
	return nil
}
