package settings

// Overlapped holds the settings of the published method for overlapped fruit.
type Overlapped struct{}
