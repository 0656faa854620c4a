package settings

// Plan holds the settings of picking.
type Plan struct{}
