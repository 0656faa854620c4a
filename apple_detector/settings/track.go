package settings

// Track holds the settings of identities over time.
type Track struct{}
