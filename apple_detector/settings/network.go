package settings

// Network holds the settings of the network's proposals.
type Network struct {
	Model       string  `name:"model" default:"''" help:"The folder of a model made by training/train.py. Empty means the embedded one."`
	MinProposal float64 `name:"min_proposal" default:"0.2" range:"0.02,1" help:"The weakest proposal that is examined. Raising it saves time and loses the most hidden fruit."`
}
