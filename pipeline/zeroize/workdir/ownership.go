package workdir

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/store"
)

// ourNames are the files that a run writes without a preview.
var ourNames = []string{
	zeroize.PreflightFile, zeroize.ConfigFile, zeroize.AnalysisFile, zeroize.LedgerFile, zeroize.ObjectsFile, zeroize.TUMapFile,
	zeroize.ManifestFile, zeroize.ValidationFile, zeroize.VerificationFile, zeroize.FinalResultsFile,
	zeroize.FindingsFile, zeroize.NotesFile, zeroize.IDMappingFile, zeroize.RawFindingsFile, zeroize.ErrorReportFile,
}

// Occupied lists the files that a run would replace in a folder that is no work directory yet.
func (d Dir) Occupied() []string {
	preflight, _ := d.Preflight() // One that cannot be read marks no work directory.
	if d.Stage() != Empty || d.Has(zeroize.FailureFile) || preflight != nil && preflight.RunID != "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(ourNames), func(name string) bool { return !d.Has(name) })
}

// Edited reports whether a file is there, and is not as auditdesk wrote it through a preview or WriteOwn.
func (d Dir) Edited(name string) bool {
	changes, err := store.Plan(string(d), []model.File{{Path: name}}, true)
	return err != nil || changes[0].Edited
}

// WriteOwn writes those of the files that would replace nobody's text, and notes that they are ours.
// The others are left for the preview, which asks.
func (d Dir) WriteOwn(files ...model.File) error {
	changes, err := store.Plan(string(d), d.Absorb(Private(files)), true)
	if err != nil {
		return err
	}
	return store.Commit(string(d), slices.DeleteFunc(changes, func(change model.Change) bool { return change.Edited }))
}

// copyName is where previous/ keeps one text of a file, such as previous/report/notes.1a2b3c4d.md.
func copyName(name string, data []byte) string {
	ending := path.Ext(name)
	return path.Join(zeroize.PreviousDir, strings.TrimSuffix(name, ending)+"."+model.Hash(string(data))[:8]+ending)
}

// KeepCopy puts a text in previous/, where it never replaces another, and returns its name there.
func (d Dir) KeepCopy(name string, data []byte) (string, error) {
	file := model.File{Path: copyName(name, data), Data: data}
	if d.Has(file.Path) {
		return file.Path, nil
	}
	return file.Path, d.Write(file)
}

// Preserve keeps a copy of each of these files that is there.
func (d Dir) Preserve(names ...string) error {
	for _, name := range names {
		data, err := input.ReadIn(string(d), name)
		if err == nil {
			_, err = d.KeepCopy(name, data)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// SetAside moves files to previous/.
func (d Dir) SetAside(names ...string) error {
	if err := d.Preserve(names...); err != nil {
		return err
	}
	return d.Remove(names...)
}

// Absorb marks the files whose present text has a copy in previous/, so that replacing them needs no question.
func (d Dir) Absorb(files []model.File) []model.File {
	files = slices.Clone(files)
	for i, file := range files {
		if old, err := input.ReadIn(string(d), file.Path); err == nil && d.Has(copyName(file.Path, old)) {
			files[i].Absorbs = true
		}
	}
	return files
}

// saveJSON writes a file of our own, unless it is as it should be.
func saveJSON[T any](d Dir, name string, value T) error {
	file, err := jsonFile(name, value)
	if err != nil {
		return err
	}
	if old, err := input.ReadIn(string(d), name); err == nil && bytes.Equal(old, file.Data) {
		return nil
	}
	return d.Write(file)
}
