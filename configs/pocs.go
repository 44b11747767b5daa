package configs

// PoCs holds the settings of the PoC runner.
type PoCs struct{}

func (PoCs) faults() []string { return nil }
