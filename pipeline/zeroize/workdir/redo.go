package workdir

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"reflect"
	"slices"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
)

// PreviousDir holds what an analysis that was done again has put out of date.
const PreviousDir = "previous"

var pocFiles = []string{zeroize.ManifestFile, zeroize.ValidationFile, zeroize.VerificationFile, zeroize.FinalResultsFile}

// Redo is an analysis that takes the place of an earlier one.
type Redo struct {
	dir    Dir
	before []zeroize.Collected
	moved  []string
}

// CanRedo refuses where our analyser, which reads C and C++, would drop findings that only the plugin can make again.
func CanRedo(c zeroize.Collection) error {
	if !slices.ContainsFunc(c.Findings, func(f zeroize.Collected) bool { return f.Language == zeroize.Rust }) {
		return nil
	}
	return &model.Problem{
		File: c.Dir, Cause: "holds the plugin's Rust findings, which a new analysis would lose",
		Remedy: "Analyse into another work directory, or finish this one with `auditdesk zeroize --workdir`",
	}
}

// BeginRedo sets aside what must not be mixed with new findings, whose numbers may come to mean other faults.
// It does so first, so that a run that is killed leaves no PoC beside the wrong finding.
func (d Dir) BeginRedo(before zeroize.Collection, units []zeroize.Unit) (*Redo, error) {
	r := &Redo{dir: d, before: before.Findings, moved: slices.DeleteFunc(slices.Clone(pocFiles), func(name string) bool { return !d.Has(name) })}
	folders, err := d.folders(zeroize.CompilerDir)
	if err != nil {
		return nil, err
	}
	names := append(slices.Clone(r.moved), zeroize.SourceFindingsFile)
	for _, hash := range folders {
		if !slices.ContainsFunc(units, func(u zeroize.Unit) bool { return u.Hash == hash }) {
			names = append(names, path.Join(zeroize.CompilerDir, hash))
		}
	}
	for _, name := range names {
		if err := d.move(name, path.Join(PreviousDir, name)); err != nil {
			return nil, err
		}
	}
	return r, d.reopen(PhaseSource)
}

// End brings the PoC results back if the findings are what they were, and reports whether any stay set aside.
func (r *Redo) End(after zeroize.Collection) (outdated bool, err error) {
	same := slices.EqualFunc(r.before, after.Findings, func(a, b zeroize.Collected) bool { return reflect.DeepEqual(a.Raw, b.Raw) })
	if !same {
		return len(r.moved) > 0, nil
	}
	for _, name := range r.moved {
		if err := r.dir.move(path.Join(PreviousDir, name), name); err != nil {
			return true, err
		}
	}
	return false, nil
}

func (d Dir) move(from, to string) error {
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return input.Explain(string(d), err)
	}
	defer root.Close()
	if _, err := root.Lstat(from); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := errors.Join(root.MkdirAll(path.Dir(to), 0o700), root.RemoveAll(to), root.Rename(from, to)); err != nil {
		return input.Explain(d.Join(from), err)
	}
	return nil
}
