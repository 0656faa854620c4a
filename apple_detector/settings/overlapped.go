package settings

import "fmt"

// The values of Overlapped.EdgeChannel.
const (
	EdgesOnValue  = "value"
	EdgesOnColour = "colour"
)

// Overlapped holds the settings of the published method for overlapped fruit.
// Its lengths are in working pixels: those of the resized picture being searched.
type Overlapped struct {
	LongSide      int     `name:"long_side" default:"0" range:"0,4096" unit:"px" help:"Resize the picture to this long side first. With 0, keep its size."`
	WorkingRadius float64 `name:"working_radius" default:"20" range:"0,500" unit:"working px" help:"Halve each region while its fruit keeps this radius, so that close-ups need no other settings. With 0, never halve."`

	Clusters         int     `name:"clusters" default:"16" range:"2,64" help:"The k of k-means++. More follow min_ripeness more closely, slowly."`
	ClusterSteps     int     `name:"cluster_steps" default:"4" range:"0,300" help:"The most iterations of k-means."`
	ClusterSeed      int     `name:"cluster_seed" default:"1" range:"0,1000000" help:"The seed of k-means++."`
	LightnessWeight  float64 `name:"lightness_weight" default:"0.1" range:"0,2" help:"The factor on L* in clustering. Lowering it keeps a fruit's sunny and shaded sides together."`
	YellownessWeight float64 `name:"yellowness_weight" default:"0.3" range:"0.01,2" help:"The factor on b* in clustering. Lowering it keeps red and orange skin together."`
	MinRipeness      float64 `name:"min_ripeness" default:"8" range:"-50,100" help:"Clusters whose centre is this ripe are fruit; there may be none. Ripeness is a*, with a credit for yellow and a penalty for blue. Lowering it keeps paler skin, and more bark."`
	YellowFrom       float64 `name:"yellow_from" default:"25" range:"0,100" help:"The b* above which yellow earns credit."`
	YellowCredit     float64 `name:"yellow_credit" default:"0.8" range:"0,2" help:"The ripeness that each further unit of b* adds. Raising it keeps yellow fruit, and yellow leaves."`
	SpreadSlope      int     `name:"spread_slope" default:"10" range:"0,255" unit:"levels/px" help:"The mask spreads from a blush over warm colours until it meets an edge this steep. With 0, it does not spread."`
	SpreadWarmth     float64 `name:"spread_warmth" default:"10" range:"-50,100" help:"The least a* + b*/2 over which the mask spreads. Lowering it takes in greener skin, and sunlit leaves."`

	OpeningRadius int     `name:"opening_radius" default:"2" range:"0,30" unit:"working px" help:"The radius of the disk that opens the mask."`
	MinAreaShare  float64 `name:"min_area_share" default:"0" range:"0,1" help:"Regions smaller than this share of the largest are dropped."`

	EdgeChannel   string  `name:"edge_channel" default:"colour" choices:"value,colour" help:"Where Canny looks: in V of HSV, or in whichever colour changes most, which also works where sun saturates V."`
	EdgeSmoothing float64 `name:"edge_smoothing" default:"1" range:"0.1,10" unit:"working px" help:"The standard deviation of Canny's Gaussian."`
	EdgeLow       float64 `name:"edge_low" default:"2.5" range:"0,255" unit:"levels/px" help:"Canny's lower threshold."`
	EdgeHigh      float64 `name:"edge_high" default:"5" range:"0,255" unit:"levels/px" help:"Canny's upper threshold. Lowering both finds fainter shared edges, and more streaks."`
	MinEdgeLength int     `name:"min_edge_length" default:"12" range:"0,1000" unit:"working px" help:"Edges of fewer pixels are dropped."`
	BridgeRadius  int     `name:"bridge_radius" default:"1" range:"0,30" unit:"working px" help:"The radius of the disk that dilates edges before thinning. Raising it joins wider breaks, and edges that are not one."`

	MinArcLength int     `name:"min_arc_length" default:"8" range:"3,1000" unit:"working px" help:"Arcs of fewer pixels suggest no circle."`
	ArcTolerance float64 `name:"arc_tolerance" default:"1.3" range:"0.1,100" unit:"working px" help:"The greatest root mean square distance of an arc from its circle. Longer edges are cut at corners until they keep it."`

	RimBand     float64 `name:"rim_band" default:"0.11" range:"0.01,0.5" help:"How far from a circle its edges may lie, as a share of the radius. Raising it suits fruit that is less round."`
	TukeyTuning float64 `name:"tukey_tuning" default:"4.685" range:"1,100" help:"The fit's clipping factor, in robust standard deviations of the residuals."`

	LeastSupport float64 `name:"least_support" default:"0.15" range:"0.01,1" help:"The share of its rim that a large, red circle needs to score 0.5. Raising it trades hidden fruit for fewer false ones."`
	MostSupport  float64 `name:"most_support" default:"0.75" range:"0.01,1" help:"The share that the smallest and palest circles need."`
	SureRadius   float64 `name:"sure_radius" default:"25" range:"0,2000" unit:"px" help:"Smaller circles need more support, since a glimpse between leaves is often round. Lower it if fruit is small in the picture."`
	SureRedness  float64 `name:"sure_redness" default:"25" range:"-50,100" help:"Circles whose mean a* is lower need more support. Lowering it keeps paler fruit, and more dead leaves."`
	MinFreeShare float64 `name:"min_free_share" default:"0.25" range:"0,1" help:"The share of a circle that must be fruit-coloured and outside better circles. Lowering it finds more hidden fruit, and more doubles."`
}

func (o Overlapped) check() error {
	if o.EdgeLow > o.EdgeHigh {
		return fmt.Errorf("overlapped.edge_low (%g) must not exceed overlapped.edge_high (%g)", o.EdgeLow, o.EdgeHigh)
	}
	if o.LeastSupport > o.MostSupport {
		return fmt.Errorf("overlapped.least_support (%g) must not exceed overlapped.most_support (%g)", o.LeastSupport, o.MostSupport)
	}
	return nil
}
