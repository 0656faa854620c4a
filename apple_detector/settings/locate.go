package settings

// Locate holds the settings of 3-D positions.
type Locate struct{}
