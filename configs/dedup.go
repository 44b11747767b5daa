package configs

// Dedup holds the settings of the search for duplicates.
type Dedup struct{}

func (Dedup) faults() []string { return nil }
