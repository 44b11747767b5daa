package importer

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/importer"
	"auditdesk/pipeline/campaigns/discovery"
	"auditdesk/pipeline/shared/input"
)

// IsReport tells a report or a contest from the other paths that lead to campaigns: folders, and a campaign's STATE.md.
func IsReport(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	if info.IsDir() {
		// Someone who has imported a contest inside its own folder means the campaigns.
		return !isFolder(filepath.Join(path, DefaultFolder)) && isContest(path)
	}
	return info.Mode().IsRegular() && !strings.EqualFold(info.Name(), campaigns.StateFile)
}

func isContest(dir string) bool {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return false
	}
	defer root.Close()
	_, known := folderFormat(root.FS())
	return known && !discovery.IsCampaign(dir)
}

func folderFormat(folder fs.FS) (importer.FolderFormat, bool) {
	at := slices.IndexFunc(folderFormats, func(format importer.FolderFormat) bool { return format.Recognises(folder) })
	if at < 0 {
		return importer.FolderFormat{}, false
	}
	return folderFormats[at], true
}

// readFolder reads a contest. No link leads it out of the folder.
func readFolder(ctx context.Context, dir string) (*importer.Report, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, input.Explain(dir, err)
	}
	defer root.Close()
	format, known := folderFormat(root.FS())
	if !known {
		problem := importer.NoFindings("reports ("+strings.Join(Extensions(), ", ")+"), and a contest's submissions", "Check the path")
		problem.File = dir
		return nil, problem
	}
	report, err := format.Read(ctx, root.FS())
	if err == nil {
		err = finish(report)
	}
	if err != nil {
		if problem, ok := errors.AsType[*model.Problem](err); ok {
			problem.File = filepath.Join(dir, problem.File)
		}
		return nil, err
	}
	var content []string
	for _, f := range report.Findings {
		content = append(content, f.Auditor, f.Hash)
	}
	report.File, report.Content = filepath.Base(dir), model.Hash(content...)
	return report, nil
}

// folderDepth is how far below a folder its reports may lie, as in audits/2026/firm/report.pdf.
const folderDepth = 3

// reportsIn returns the files under a folder that may be reports. A file, a contest and a folder with none come back as they are.
func reportsIn(path string) []string {
	var found []string
	if isFolder(path) {
		found = search(path, folderDepth)
	}
	if found == nil {
		return []string{path}
	}
	return found
}

func search(dir string, depth int) []string {
	entries, err := os.ReadDir(dir)
	// Reading a folder that cannot be listed says why.
	if err != nil || isContest(dir) {
		return []string{dir}
	}
	var found []string
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
		// Office keeps a file named ~$NAME beside an open one.
		hidden := strings.HasPrefix(name, ".") && name != ".vscode" || strings.HasPrefix(name, "~$")
		switch {
		case hidden, name == "node_modules", name == DefaultFolder:
		case entry.IsDir() && depth > 1 && !discovery.IsCampaign(path) && !discovery.IsOutput(path):
			found = append(found, search(path, depth-1)...)
		case !entry.IsDir() && mayBeReport(name):
			found = append(found, path)
		}
	}
	return found
}
