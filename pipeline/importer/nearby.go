package importer

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"auditdesk/model/importer"
	"auditdesk/pipeline/shared/paths"
)

// The home screen has to open at once, so the search for reports is bounded.
const (
	offerFiles = 40
	offerBytes = 2 << 20
)

// reportFolders are where a project keeps its reports.
var reportFolders = []string{"audits", "audit", "reports"}

var reportName = regexp.MustCompile(`(?i)audit|report|review|finding`)

// Nearby lists the reports in a folder and in its reportFolders, and those among them that are not imported yet.
func Nearby(ctx context.Context, dir string) (all, fresh []Job) {
	into := paths.Real(filepath.Join(dir, DefaultFolder))
	imported, _ := readEarlier(into) // The import says why it cannot be read.
	search := nearby{files: offerFiles, bytes: offerBytes}
	for _, folder := range append([]string{"."}, reportFolders...) {
		entries, _ := os.ReadDir(filepath.Join(dir, folder)) // Most of them do not exist.
		for _, entry := range entries {
			if !search.isReport(ctx, dir, filepath.Join(folder, entry.Name())) {
				continue
			}
			job := Job{Path: paths.Real(filepath.Join(dir, folder, entry.Name())), Into: into, found: true}
			all = append(all, job)
			if !slices.ContainsFunc(imported, func(e *earlier) bool { return e.sameFileName(entry.Name()) }) {
				fresh = append(fresh, job)
			}
		}
	}
	return all, fresh
}

// nearby is how much the search may still read.
type nearby struct{ files, bytes int64 }

func (n *nearby) isReport(ctx context.Context, dir, name string) bool {
	format, named := formatNamed(name)
	if !named {
		return false
	}
	info, err := os.Lstat(filepath.Join(dir, name))
	switch {
	case err != nil || !info.Mode().IsRegular():
		return false
	// A PDF or a workbook is slow to open, so it goes by its name.
	case format.Binary:
		return reportName.MatchString(name)
	case info.Size() > n.bytes || n.files == 0:
		return false
	}
	n.files--
	n.bytes -= info.Size()
	report, err := Read(ctx, filepath.Join(dir, name))
	return err == nil && slices.ContainsFunc(report.Findings, func(f importer.Finding) bool { return f.Severity != "" })
}
