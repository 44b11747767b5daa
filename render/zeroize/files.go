// Package zeroize renders an assembled zeroization audit.
package zeroize

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"text/template"

	"auditdesk/model"
	"auditdesk/model/zeroize"
)

//go:embed templates/*.tmpl
var sources embed.FS

var templates = template.Must(template.New("").Funcs(functions).ParseFS(sources, "templates/*.tmpl"))

// Files returns the files of report/, most important first. An interim audit has no report and no SARIF.
func Files(a *zeroize.Audit) ([]model.File, error) {
	var files []model.File
	var errs []error
	add := func(path string) func([]byte, error) {
		return func(data []byte, err error) {
			// The numbers that anyone else has put in the mapping are read before it is made.
			file := model.File{Path: path, Data: data, Absorbs: path == zeroize.IDMappingFile}
			files, errs = append(files, file), append(errs, err)
		}
	}
	v := newView(a)
	raw := make([]zeroize.Raw, len(a.Findings))
	for i, f := range a.Findings {
		raw[i] = f.Raw
	}
	if a.Final {
		add(zeroize.FinalReportFile)(execute("final-report.md.tmpl", v))
	}
	add(zeroize.FindingsFile)(findingsJSON(v))
	if a.Final {
		add(zeroize.SARIFFile)(sarifLog(v))
	}
	add(zeroize.NotesFile)(execute("notes.md.tmpl", v))
	add(zeroize.IDMappingFile)(model.JSON(a.Mapping))
	add(zeroize.RawFindingsFile)(model.JSON(raw))
	return files, errors.Join(errs...)
}

// FinalResults returns poc_final_results.json with these entries.
func FinalResults(a *zeroize.Audit, entries []json.RawMessage) (model.File, error) {
	data, err := model.JSON(struct {
		Timestamp string            `json:"timestamp"`
		Results   []json.RawMessage `json:"results"`
	}{cmp.Or(a.Preflight, &zeroize.Preflight{}).Timestamp, entries})
	return model.File{Path: zeroize.FinalResultsFile, Data: data, Absorbs: true}, err
}

// ErrorReport says why no report could be assembled. The problem's file is relative to the work directory.
func ErrorReport(problem model.Problem) (model.File, error) {
	data, err := execute("error-report.md.tmpl", problem)
	return model.File{Path: zeroize.ErrorReportFile, Data: data}, err
}

// Finding returns a finding as markdown for a screen, with its evidence first and without its code.
func Finding(f zeroize.Finding) (string, error) {
	data, err := execute("screen", f)
	return string(data), err
}

func execute[T any](name string, data T) ([]byte, error) {
	var out bytes.Buffer
	err := templates.ExecuteTemplate(&out, name, data)
	return out.Bytes(), err
}
