package importer

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/pipeline/campaigns/discovery"
	"auditdesk/pipeline/shared/store"
)

// folders gives out the names in a folder of campaigns, so that no report is paid twice and none replaces another.
type folders struct {
	into    string
	earlier []*earlier
	// reports holds the names of this run's reports in lower case, and auditors those given to their auditors.
	reports, auditors map[string]bool
}

func newFolders(into string) (*folders, error) {
	all, err := readEarlier(into)
	return &folders{into: into, earlier: all, reports: map[string]bool{}, auditors: map[string]bool{}}, err
}

func (f *folders) find(match func(*earlier) bool) *earlier {
	if at := slices.IndexFunc(f.earlier, match); at >= 0 {
		return f.earlier[at]
	}
	return nil
}

// named returns the earlier import that has this name for itself or for one of its auditors.
func (f *folders) named(name string) *earlier {
	return f.find(func(e *earlier) bool {
		for _, folder := range e.campaigns {
			if strings.EqualFold(folder, name) {
				return true
			}
		}
		return strings.EqualFold(e.name, name)
	})
}

func (f *folders) hasLog(name string) bool {
	_, err := os.Lstat(filepath.Join(f.into, name, store.LogName))
	return err == nil
}

func (f *folders) free(name string) bool {
	key := strings.ToLower(name)
	return name != "" && key != discovery.OutputFolder && !f.reports[key] && !f.auditors[key] && f.named(name) == nil
}

// firstFree returns the first of the names that is free, or the last one with a number.
func (f *folders) firstFree(names ...string) string {
	if at := slices.IndexFunc(names, f.free); at >= 0 {
		return names[at]
	}
	for n := 2; ; n++ {
		if name := folderName(fmt.Sprintf("%.50s-%d", names[len(names)-1], n)); f.free(name) {
			return name
		}
	}
}

// forReport returns the report's folder: the one that it was imported to before, else a new one.
// byFile is the name that its file would give it.
func (f *folders) forReport(job Job, report *importer.Report, byFile string) (name string, err error) {
	same := f.find(func(e *earlier) bool { return !e.reviewed && e.content == report.Content })
	switch {
	// A scanner's log is unpaid, so a second name for it costs nobody anything.
	case job.name != "" && (same == nil || report.Scanner || f.named(job.name) != nil):
		name, err = job.name, f.replaceable(job.name)
	case same != nil:
		name, err = same.name, f.replaceable(same.name)
	default:
		name, err = f.forUnnamed(report, byFile)
	}
	f.reports[strings.ToLower(name)] = true
	return name, err
}

const nameRemedy = "Import under another name with: auditdesk import REPORT --name NAME"

// replaceable refuses a name under which an import would overwrite what is not an import of its own.
func (f *folders) replaceable(name string) error {
	dir := filepath.Join(f.into, name)
	switch e := f.named(name); {
	case f.reports[strings.ToLower(name)]:
		return &model.Problem{Cause: "two reports would both be named " + name, Remedy: "Give each its own with --name"}
	case e == nil:
		return nil
	case e.reviewed:
		return &model.Problem{File: dir, Cause: "holds a reviewed campaign, which an import would overwrite", Remedy: nameRemedy}
	case !strings.EqualFold(e.name, name):
		return &model.Problem{File: dir, Cause: "holds an auditor's findings from " + e.name, Remedy: nameRemedy}
	case e.name != name:
		return &model.Problem{File: dir, Cause: "differs only in letter case from " + e.name, Remedy: nameRemedy}
	}
	return nil
}

// forUnnamed is forReport for a new or revised report to which the user gave no name.
func (f *folders) forUnnamed(report *importer.Report, byFile string) (string, error) {
	if revised := f.revised(report, byFile); revised != nil {
		return revised.name, nil
	}
	twin := f.find(func(e *earlier) bool { return !e.reviewed && !report.Scanner && e.overlap(report).nearlyAll() })
	if twin != nil {
		return "", &model.Problem{
			File:   filepath.Join(f.into, twin.name),
			Cause:  "has nearly the same findings as " + report.File + ", which would be paid twice",
			Remedy: "Run auditdesk import with --name: this name replaces it, and another name keeps both",
		}
	}
	author := folderName(report.Author)
	// Answers were given under the file's name, and nothing is written yet.
	begun := f.free(byFile) && f.hasLog(byFile)
	switch {
	case begun:
		return byFile, nil
	case author != "" && (!report.Scanner || byFile == unnamed):
		return f.firstFree(author, folderName(author+"-"+stem(report.File))), nil
	case byFile == unnamed, f.named(byFile) == nil:
		return f.firstFree(byFile), nil
	}
	if err := f.replaceable(byFile); err != nil {
		return "", err
	}
	if f.named(byFile).overlap(report).some() {
		return byFile, nil
	}
	return "", f.unrelated(byFile)
}

func (f *folders) unrelated(name string) error {
	return &model.Problem{
		File: filepath.Join(f.into, name), Cause: "was imported from a report that shares no finding with this one",
		Remedy: "Run auditdesk import with --name: another name keeps both, and this name replaces it",
	}
}

// stillRelated is the check that had to wait for a sheet's columns to be explained.
func (f *folders) stillRelated(r *Review) error {
	before := f.named(r.Name)
	waited := r.read.Columns != nil && len(r.read.Findings) == 0
	if r.name != "" || before == nil || !waited {
		return nil
	}
	if before.content == r.read.Content || before.overlap(r.Report).some() {
		return nil
	}
	return f.unrelated(r.Name)
}

// revised returns the import of an earlier version of the report, from a file of the same name.
func (f *folders) revised(report *importer.Report, byFile string) *earlier {
	return f.find(func(e *earlier) bool {
		if !e.sameFileName(report.File) || f.reports[strings.ToLower(e.name)] {
			return false
		}
		overlap := e.overlap(report)
		switch {
		// Any firm may call its file report.md, and any project's scan has a scanner's titles.
		case isGeneric(stem(report.File)):
			sameName := e.name == byFile || e.name == folderName(report.Author)
			return sameName && overlap.most() || overlap.nearlyAll()
		case e.name == byFile:
			// A scan that failed, or a sheet whose columns have to be explained, has no findings to compare.
			return overlap.some() || len(report.Findings) == 0
		}
		return overlap.most()
	})
}

// forAuditor returns the folder for one auditor's share of a report.
func (f *folders) forAuditor(report, auditor string) string {
	var name string
	if e := f.named(report); e != nil {
		name = e.campaigns[strings.ToLower(auditor)]
	}
	if name == "" {
		plain := cmp.Or(folderName(auditor), "auditor")
		name = f.firstFree(plain, folderName(plain+"-"+report))
	}
	f.auditors[strings.ToLower(name)] = true
	return name
}
