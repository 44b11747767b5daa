package c

import (
	"encoding/json"
	"path"
	"path/filepath"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/zeroize/analyze/c/rules"
	"auditdesk/pipeline/zeroize/analyze/flow"
	"auditdesk/pipeline/zeroize/analyze/memory"
)

// The files in a unit's folder of the cache. Each is checked before it is trusted, so none is written atomically.
const (
	compiledName   = "compiled.json"
	firstPassName  = "first-pass.json"
	secondPassName = "second-pass.json"
)

// compiled says what a unit was last compiled from. It is apart from the passes so that a survey reads little.
type compiled struct {
	// Digest is that of the unit's inputs. It is empty where one was edited during the compile.
	Digest  string
	Headers []string
	// Symbols is a digest of Defines, and is empty where the unit did not compile.
	Symbols string
	Defines []string
	// Retry is set where the unit failed for a reason that may pass.
	Retry bool
}

type firstPass struct {
	Key       string
	IRHash    string
	Summaries memory.Summaries
	Flow      flow.Unit
	LocksAll  bool
}

type secondPass struct {
	Key string
	// Callees are the symbols whose summaries the report rests on.
	Callees []string
	// Linked are the hashes of the other units that link-time optimisation saw.
	Linked []string `json:",omitempty"`
	Report rules.Report
}

type cached interface {
	compiled | firstPass | secondPass
}

func (u *unit) cachePath(name string) string { return path.Join(zeroize.CacheDir, u.Hash, name) }

// workdirError is a failure that every other unit would meet too.
type workdirError struct{ error }

func (e *workdirError) Unwrap() error { return e.error }

func (r *run) keep(name string, data []byte) error {
	err := r.work.MkdirAll(path.Dir(name), 0o700)
	if err == nil {
		err = r.work.WriteFile(name, data, 0o600)
	}
	if err != nil {
		return &workdirError{input.Explain(filepath.Join(r.Workdir, name), err)}
	}
	return nil
}

// keepJSON writes a value, and puts in its place the copy that reading it back would give. The value's strings
// are slices of the unit's IR, and would hold all of that in memory until the end of the run.
func keepJSON[T cached](r *run, name string, value *T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	*value = *new(T)
	if err := json.Unmarshal(data, value); err != nil {
		return err
	}
	return r.keep(name, data)
}
