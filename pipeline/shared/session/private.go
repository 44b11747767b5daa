package session

import (
	"io/fs"
	"os"
	"path/filepath"

	"auditdesk/model"
	"auditdesk/pipeline/shared/paths"
)

// Sourced is a workflow that says which files its result is made from. What it writes, its log included,
// is then no more readable than they are.
type Sourced interface {
	// Sources is called after Apply, and has to be quick.
	Sources() []string
}

// The permissions of each class of users other than the owner.
const (
	group  fs.FileMode = 0o070
	others fs.FileMode = 0o007
)

// withheld returns the permissions that the run's files must not have.
func (r *Run) withheld() fs.FileMode {
	if r.Output.Private {
		return model.OwnerOnly
	}
	sourced, ok := r.workflow.(Sourced)
	if !ok {
		return 0
	}
	out := paths.Real(r.Output.Dir)
	var withheld fs.FileMode
	seen := map[string]bool{}
	for _, source := range sourced.Sources() {
		const read, enter = 0o444, 0o111
		withheld |= keptOut(source, read)
		// A folder that keeps people out of a source counts too, unless it keeps them out of the output as well.
		for dir := filepath.Dir(source); !seen[dir] && !paths.Inside(dir, out); dir = filepath.Dir(dir) {
			seen[dir] = true
			withheld |= keptOut(dir, enter)
		}
	}
	return withheld
}

// keptOut returns the classes of users that lack a permission on a path.
func keptOut(path string, permission fs.FileMode) fs.FileMode {
	info, err := os.Stat(path)
	if err != nil {
		return 0 // The workflow reports a source that is gone.
	}
	var classes fs.FileMode
	for _, class := range []fs.FileMode{group, others} {
		if info.Mode()&permission&class == 0 {
			classes |= class
		}
	}
	return classes
}
