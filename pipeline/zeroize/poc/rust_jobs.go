package poc

import (
	"context"
	"path/filepath"

	"auditdesk/model/zeroize"
)

// IsRust reports whether the job's finding is about Rust.
func (j Job) IsRust() bool {
	return j.Finding.Language == zeroize.Rust || filepath.Ext(j.Finding.Location.File) == ".rs"
}

// rustJob completes the job of a Rust finding.
func (p *Plan) rustJob(job Job) Job {
	job.Obstacle = "PoCs for Rust come from the zeroize-audit plugin"
	return job
}

func (r *runner) runRust(_ context.Context, job Job) outcome { return job.without(job.Obstacle) }

// tryRust is trySetup for a Rust finding.
func (r *runner) tryRust(_ context.Context, job Job) (string, error) { return job.Obstacle, nil }
