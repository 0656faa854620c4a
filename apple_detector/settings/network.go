package settings

// Network holds the settings of the network's proposals.
type Network struct {
	Model          string  `name:"model" default:"''" help:"The folder of a model made by training/train.py. Empty means the embedded one."`
	MinProposal    float64 `name:"min_proposal" default:"0.33" range:"0.02,0.99" help:"The weakest proposal that is examined. Raising it saves time and loses the most hidden fruit."`
	Looks          int     `name:"looks" default:"4" range:"1,8" help:"The most times that a proposal is examined; after two, only while its circle still moves. Fewer are faster and less steady."`
	ExaminerWeight float64 `name:"examiner_weight" default:"0.25" range:"0,4" help:"How much the examiner's log odds count in the score, beside the proposer's."`
	CloseCall      float64 `name:"close_call" default:"0.6" range:"0,10" help:"The proposer is asked again, on a mirrored cutting, where the log odds of a score are within this of 0."`
	GreenPenalty   float64 `name:"green_penalty" default:"1.5" range:"0,10" help:"The log odds that the overlapped pipeline takes from what is as green as a leaf. Use 0 for cultivars that ripen green."`
	SmallPenalty   float64 `name:"small_penalty" default:"2" range:"0,10" help:"The log odds that the young pipeline takes for each factor of e by which a radius is under 16 px, or under 1.6 times min_radius if that is less."`
	LeafPenalty    float64 `name:"leaf_penalty" default:"0.6" range:"0,10" help:"The log odds that the young pipeline takes from a large candidate for each unit by which the examiner's are under 1. It sets in at a radius of 18 px, and is whole from 36 px. Lower it for blurred close-ups."`
	FitRounds      int     `name:"fit_rounds" default:"7" range:"0,30" help:"The steps of the robust fit to the rim. With 0 the circle is the examiner's, and several times less exact."`
}
