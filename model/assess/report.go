package assess

import "slices"

// Report is everything that the outputs say, with every choice made.
type Report struct {
	// Name is the repository's, and Folder the output folder inside it.
	Name, Folder string
	Context      *Context
	Layers       []Layer
	Score        Score
	// Previous holds the statuses of the run before, if they were stored.
	Previous []ScorecardLayer

	Summary       string
	Rows          []Row
	Addressed     []Addressed
	SetAside      []Action
	Strengths     []string
	Opportunities []string
	// FindingsNote is the paragraph that goes under the heading of the findings block.
	FindingsNote string
	LyingSignals []LyingSignal

	// Outputs names what the output folder holds once the report is written; a folder ends in a slash.
	Outputs []string
}

// LeftOut reports whether a path is addressed, dismissed or gone.
func (r *Report) LeftOut(path string) bool {
	return slices.ContainsFunc(r.Addressed, func(a Addressed) bool { return a.Path == path })
}

// Unconfirmed lists the layers that are still open.
func (r *Report) Unconfirmed() []int {
	var open []int
	for _, l := range r.Layers {
		if l.Status == "" {
			open = append(open, l.Number)
		}
	}
	return open
}

// LyingSignal is something that looks like a safeguard and may not be one.
type LyingSignal struct {
	Layer                     int
	Type, Path, Instance, Why string
}
