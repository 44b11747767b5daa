package configs

// Zeroize holds the settings of the zeroization audit.
type Zeroize struct{}

func (Zeroize) faults() []string { return nil }
