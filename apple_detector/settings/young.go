package settings

// Young holds the settings of the published method for young fruit.
type Young struct{}
