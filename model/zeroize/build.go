package zeroize

// Build is a compiler with its flags, by which some units were judged.
type Build struct {
	// Compiler is as in "gcc 12.2.0 -O2 -flto".
	Compiler string `json:"compiler"`
	Units    int    `json:"units"`
	// LevelAssumed is set where the database optimises no unit, so that the level is from the settings.
	LevelAssumed bool `json:"level_assumed,omitempty"`
	// StandIn says why this is not the project's own compiler. Unsure are then the files with a wipe that a compiler may remove.
	StandIn string   `json:"stand_in,omitempty"`
	Unsure  []string `json:"unsure,omitempty"`
}

// Gaps has one for each file whose wipes another compiler had to judge.
func (b Build) Gaps() []Gap {
	var gaps []Gap
	for _, file := range b.Unsure {
		gaps = append(gaps, Gap{Path: file, Reason: "its wipes were judged by " + b.Compiler + " as a stand-in, because " + b.StandIn})
	}
	return gaps
}
