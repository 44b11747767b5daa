package configs

// Analysis holds the settings of the C and C++ analyser.
type Analysis struct{}

func (Analysis) faults() []string { return nil }
