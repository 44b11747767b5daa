package importer

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model/campaigns"
	"auditdesk/model/importer"
)

// IsReport tells a report from the other paths that lead to campaigns: folders, and a campaign's STATE.md.
func IsReport(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && !strings.EqualFold(info.Name(), campaigns.StateFile)
}

// The home screen has to open at once, so the search for reports is bounded.
const (
	offerFiles = 40
	offerBytes = 2 << 20
)

// Nearby lists the reports in a folder, and in its folders for audits and reports.
func Nearby(dir string) []string {
	var found []string
	files, budget := 0, int64(offerBytes)
	for _, folder := range []string{".", "audits", "audit", "reports"} {
		entries, _ := os.ReadDir(filepath.Join(dir, folder)) // Most of them do not exist.
		for _, entry := range entries {
			info, err := entry.Info()
			if err != nil || !info.Mode().IsRegular() || info.Size() > budget || files == offerFiles || !namedAsReport(entry.Name()) {
				continue
			}
			files, budget = files+1, budget-info.Size()
			path := filepath.Join(dir, folder, entry.Name())
			report, err := Read(context.Background(), path)
			if err == nil && slices.ContainsFunc(report.Findings, func(f importer.Finding) bool { return f.Severity != "" }) {
				found = append(found, path)
			}
		}
	}
	return found
}
