package configs

// Campaigns holds the settings of the scoring of auditors.
type Campaigns struct{}

func (Campaigns) faults() []string { return nil }
