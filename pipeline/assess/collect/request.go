// Package collect measures a repository for the readiness report. It writes nothing and runs no program but git.
// docs/design/collector.md follows one file through it.
package collect

import (
	"time"

	"auditdesk/model/assess"
)

// Request says what to measure.
type Request struct {
	// Dir is the top of the repository, and Scope a folder inside it, with slashes, or empty for all of it.
	Dir, Scope string
	// NoGit walks the folder even if it is a checkout.
	NoGit bool
	// Coverage and Mutation are the paths of reports that the user named.
	Coverage, Mutation string
	// Earlier and Prior are the stats file and the prior stats file now in the output folder, or nil.
	Earlier, Prior []byte
	// Version is the program's.
	Version string
	// Now replaces the date of HEAD as the day that ages count back from.
	Now time.Time
}

// Result is one measurement.
type Result struct {
	Context *assess.Context
	// ContextJSON, StatsJSON and PriorJSON are the files to write. One that is nil should not exist.
	ContextJSON, StatsJSON, PriorJSON []byte
	// Files are all scored files, tests included, by path.
	Files []assess.FileStats
	// DocMap is the doc graph, for its picture.
	DocMap assess.DocMap
	// Tracked are the files that git tracks or, without git, that the walk found.
	Tracked []string
}
