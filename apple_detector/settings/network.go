package settings

// Network holds the settings of the network's proposals.
type Network struct{}
