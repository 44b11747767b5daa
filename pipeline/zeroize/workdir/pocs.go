package workdir

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
)

// looseResult is an entry of any of the three files of results.
type looseResult struct {
	zeroize.Validation
	CompileSuccess *bool   `json:"compile_success"`
	ExitCode       *number `json:"exit_code"`
	looseReview
	Verification looseReview    `json:"verification"`
	Decision     zeroize.Ruling `json:"decision"`
	DecidedIn    string         `json:"decided_in"`
	// The plugin adds these to the result of a Rust PoC.
	Language zeroize.Language `json:"language"`
	Stdout   prose            `json:"stdout"`
	Stderr   prose            `json:"stderr"`
}

// cargoFailed is how cargo exits when a test fails.
const cargoFailed = 101

// failedAssertion reports whether the plugin has recorded cargo's own exit for what our files call exit 1.
// Cargo exits so on any panic, which is why the recorded result has to agree.
func (l *looseResult) failedAssertion() bool {
	rust, result := word(l.Language) == zeroize.Rust || path.Ext(l.File) == ".rs", word(l.Result)
	return rust && *l.ExitCode == cargoFailed && (result == zeroize.NotExploitable || result == zeroize.Rejected && l.Decision == "")
}

type looseReview struct {
	Verified *bool          `json:"verified"`
	Checks   zeroize.Checks `json:"checks"`
	Notes    prose          `json:"notes"`
}

func readResult(entry json.RawMessage) (zeroize.Final, error) {
	var l looseResult
	if err := decode(entry, &l); err != nil {
		return zeroize.Final{}, err
	}
	if l.FindingID == "" {
		return zeroize.Final{}, errors.New("has no finding_id")
	}
	f := zeroize.Final{Validation: l.Validation, Decision: word(l.Decision), DecidedIn: l.DecidedIn}
	if !slices.Contains([]zeroize.Ruling{"", zeroize.RulingAccepted, zeroize.RulingRejected, zeroize.RulingOpen}, f.Decision) {
		return f, fmt.Errorf("has the unknown decision %q", l.Decision)
	}
	f.Result, f.Category = word(f.Result), zeroize.Category(strings.ToUpper(word(string(f.Category))))
	f.CompileSuccess = *cmp.Or(l.CompileSuccess, new(f.Result != zeroize.CompileFailure && f.Result != zeroize.NoPoC))
	if l.ExitCode != nil {
		f.ExitCode = new(int(*l.ExitCode))
		if l.failedAssertion() {
			*f.ExitCode = 1
		}
	}
	f.Output = cmp.Or(f.Output, strings.TrimSpace(string(l.Stdout+"\n"+l.Stderr)))
	f.Verification = zeroize.Review{
		Verified: *cmp.Or(l.Verification.Verified, l.Verified, new(false)),
		Notes:    string(cmp.Or(l.Verification.Notes, l.Notes)),
		Checks:   zeroize.Checks{},
	}
	for _, checks := range []zeroize.Checks{l.Checks, l.Verification.Checks} {
		for name, verdict := range checks {
			f.Verification.Checks[name] = word(verdict)
		}
	}
	return f, nil
}

type pocReader struct {
	zeroize.PoCSet
	dir  Dir
	byID map[string]*zeroize.PoCEntry
	// reviewed holds the findings that poc_verification.json speaks of.
	reviewed map[string]bool
}

// PoCs reads the PoCs, whose sources are in folder, and their results. A results file, if named, stands in
// for all three of the directory's own. A broken file is an error, because going on would report no_poc.
func (d Dir) PoCs(folder, results string) (zeroize.PoCSet, error) {
	r := &pocReader{dir: d, byID: map[string]*zeroize.PoCEntry{}, reviewed: map[string]bool{}}
	err := r.manifest()
	if err == nil && results == "" {
		err = cmp.Or(r.results(zeroize.ValidationFile, r.validation), r.results(zeroize.VerificationFile, r.verification),
			r.results(zeroize.FinalResultsFile, r.final))
	} else if err == nil {
		err = r.named(results)
	}
	for _, id := range slices.Sorted(maps.Keys(r.byID)) {
		entry := r.byID[id]
		entry.Source, entry.Path = d.pocSource(folder, cmp.Or(entry.File, entry.Manifest.File))
		r.Entries = append(r.Entries, *entry)
	}
	return r.PoCSet, err
}

func (r *pocReader) manifest() error {
	list, found, err := r.list(zeroize.ManifestFile, "pocs")
	r.Listed = found
	for i, entry := range list {
		var poc zeroize.PoC
		if err := decode(entry, &poc); err != nil || poc.FindingID == "" {
			r.skip(zeroize.ManifestFile, i, cmp.Or(err, errors.New("has no finding_id")))
			continue
		}
		run := zeroize.Validation{FindingID: poc.FindingID, Category: poc.Category, File: poc.File}
		run.Result, run.Output = zeroize.NoPoC, poc.Reason
		r.byID[poc.FindingID] = &zeroize.PoCEntry{Final: zeroize.Final{Validation: run}, Manifest: poc, Unrun: true}
	}
	return err
}

func (r *pocReader) list(name, key string) (list []json.RawMessage, found bool, err error) {
	var file json.RawMessage
	if found, err := readJSON(r.dir, name, &file); !found || err != nil {
		return nil, found, err
	}
	list, err = listIn(r.dir.Join(name), file, key)
	return list, true, err
}

func listIn(shown string, file json.RawMessage, key string) ([]json.RawMessage, error) {
	list, err := entries(file, key)
	if err != nil {
		return nil, &model.Problem{File: shown, Cause: err.Error(), Remedy: "Mend the file, or delete it and run `auditdesk zeroize pocs`"}
	}
	return list, nil
}

func (r *pocReader) named(results string) error {
	data, err := input.Read(results)
	if err != nil {
		return err
	}
	var file json.RawMessage
	if err := input.JSON(results, data, &file); err != nil {
		return err
	}
	list, err := listIn(results, file, "results")
	r.Ran = true
	r.take(filepath.Base(results), list, func(f zeroize.Final, entry json.RawMessage) {
		// The log that the decision came from is not this directory's.
		f.DecidedIn = ""
		r.final(f, entry)
	})
	return err
}

func (r *pocReader) results(name string, take func(zeroize.Final, json.RawMessage)) error {
	list, found, err := r.list(name, "results")
	r.Ran = r.Ran || found && name != zeroize.VerificationFile
	r.take(name, list, take)
	return err
}

func (r *pocReader) take(name string, list []json.RawMessage, take func(zeroize.Final, json.RawMessage)) {
	seen := map[string]bool{}
	for i, entry := range list {
		f, err := readResult(entry)
		if err == nil && seen[f.FindingID] {
			err = fmt.Errorf("is a second result for %s", f.FindingID)
		}
		if err == nil {
			seen[f.FindingID] = true
			take(f, entry)
			continue
		}
		if name != zeroize.FinalResultsFile {
			r.skip(name, i, err)
			continue
		}
		// A rewrite moves these to the end of the file, so their place is no name for them.
		r.Skipped = append(r.Skipped, fmt.Sprintf("%s: an entry %v", name, err))
		r.Unused = append(r.Unused, entry)
	}
}

func (r *pocReader) skip(name string, i int, err error) {
	r.Skipped = append(r.Skipped, fmt.Sprintf("%s: entry %d %v", name, i+1, err))
}

func (r *pocReader) put(f zeroize.Final, stored json.RawMessage) {
	entry := &zeroize.PoCEntry{Final: f, Stored: stored}
	if listed := r.byID[f.FindingID]; listed != nil {
		entry.Manifest = listed.Manifest
	}
	r.byID[f.FindingID] = entry
}

func (r *pocReader) validation(f zeroize.Final, _ json.RawMessage) {
	// Nobody has been asked yet.
	f.Decision = zeroize.RulingOpen
	r.put(f, nil)
}

func (r *pocReader) verification(f zeroize.Final, _ json.RawMessage) {
	if entry := r.byID[f.FindingID]; entry != nil && !entry.Unrun {
		entry.Verification, r.reviewed[f.FindingID] = f.Verification, true
	}
}

// final takes an entry unless the PoC has been run again since, to another end.
func (r *pocReader) final(f zeroize.Final, stored json.RawMessage) {
	if run := r.byID[f.FindingID]; run != nil && !run.Unrun {
		sameExit := *cmp.Or(run.ExitCode, new(-1)) == *cmp.Or(f.ExitCode, new(-1))
		sameReview := !r.reviewed[f.FindingID] || run.Verification.Verified == f.Verification.Verified
		if !sameExit || !sameReview || run.CompileSuccess != f.CompileSuccess {
			return
		}
		if f.Output != "" && f.Output != run.Output {
			stored = nil
		}
		f.Output = cmp.Or(run.Output, f.Output)
		if r.reviewed[f.FindingID] {
			f.Verification = run.Verification
		}
	}
	r.put(f, stored)
}

// PoCFolder is where PoC sources go, given the setting poc_output_dir.
func (d Dir) PoCFolder(configured string) string {
	return d.Resolve(cmp.Or(configured, zeroize.PoCDir))
}

// pocSource finds a PoC's text. Producers give its path from the folder, from the work directory, or in full.
func (d Dir) pocSource(folder, file string) (text, fullPath string) {
	name := filepath.ToSlash(paths.Short(folder, file))
	root, sub := folder, "."
	if inside := paths.Short(string(d), folder); !filepath.IsAbs(inside) {
		root, sub = string(d), inside
	}
	for _, candidate := range []string{name, path.Base(name), "tests/" + path.Base(name)} {
		candidate = path.Join(sub, candidate)
		if file == "" || !fs.ValidPath(candidate) {
			continue
		}
		if data, err := input.ReadIn(root, candidate); err == nil {
			return input.Text(data), filepath.Join(root, candidate)
		}
	}
	return "", ""
}

// PoCFiles lists the files of PoC results. The manifest comes last, because only that says whose the results are.
func PoCFiles() []string {
	return []string{zeroize.FinalResultsFile, zeroize.VerificationFile, zeroize.ValidationFile, zeroize.ManifestFile}
}

// HasForeignPoCs reports whether another tool has been through the PoC stage.
func (d Dir) HasForeignPoCs() bool {
	set, _ := d.PoCs(d.PoCFolder(""), "") // Assembly reports what is wrong with the files.
	return slices.ContainsFunc(set.Entries, func(e zeroize.PoCEntry) bool { return e.Manifest.Generator != zeroize.Generator })
}

// PoCsTime returns when the PoCs last ran, or the present if they have not.
func (d Dir) PoCsTime() time.Time {
	for _, name := range []string{zeroize.ValidationFile, zeroize.FinalResultsFile, zeroize.ManifestFile} {
		if info, err := os.Stat(d.Join(name)); err == nil {
			return info.ModTime()
		}
	}
	return time.Now()
}
