package importer

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/campaigns/discovery"
	"auditdesk/pipeline/shared/paths"
)

var (
	unsafeRun = regexp.MustCompile(`[^\pL\pN._-]+|\.{2,}`)
	// device matches the names that Windows keeps for itself.
	device = regexp.MustCompile(`(?i)^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)`)
)

// folderName makes text a name that every file system takes. It may come out empty.
func folderName(text string) string {
	name := strings.Trim(unsafeRun.ReplaceAllString(text, "-"), "-.")
	name = strings.TrimRight(fmt.Sprintf("%.60s", name), "-.")
	if device.MatchString(name) {
		return "_" + name
	}
	return name
}

// unnamed is the campaign of a report that neither its file, its folder nor its text names.
const unnamed = "unnamed"

func stem(file string) string {
	if filepath.Ext(file) == "" || !mayBeReport(file) {
		return folderName(file)
	}
	return folderName(strings.TrimSuffix(file, filepath.Ext(file)))
}

// "report", "Final_Audit_Report", "README", "report-v2"
var genericName = regexp.MustCompile(`(?i)^(?:(?:final|draft|security|audit)[-_.]?)*(?:reports?|readme)(?:[-_.]?(?:final|draft|v\d+))*$`)

func isGeneric(name string) bool { return genericName.MatchString(name) }

// nameOf is the file's name or, where that says nothing, its folder's.
func nameOf(path, into string) string {
	name, dir := stem(filepath.Base(path)), filepath.Dir(path)
	folder := folderName(filepath.Base(dir))
	switch {
	case strings.EqualFold(name, discovery.OutputFolder):
		return name + "-report"
	// Code4rena's submissions lie in data.
	case strings.EqualFold(name, "readme"), name == "data" && isFolder(path):
		return cmp.Or(folder, unnamed)
	case name != "" && !isGeneric(name):
		return name
	// A folder that holds the campaigns is the project's, and no auditor's.
	case paths.Inside(paths.Real(dir), into), isGeneric(folder), slices.Contains(reportFolders, strings.ToLower(folder)):
		return unnamed
	}
	return cmp.Or(folder, unnamed)
}

// namesByFile gives each job a name of its own, with its folder's or its extension where that is needed to tell two apart.
func namesByFile(jobs []Job) []string {
	plain := make([]string, len(jobs))
	for i, job := range jobs {
		plain[i] = nameOf(job.Path, job.Into)
	}
	names := slices.Clone(plain)
	for i, job := range jobs {
		var sameName, sameFolder bool
		for j, other := range jobs {
			if i != j && strings.EqualFold(plain[i], plain[j]) {
				sameName = true
				sameFolder = sameFolder || filepath.Dir(other.Path) == filepath.Dir(job.Path)
			}
		}
		switch {
		case plain[i] == unnamed:
		case sameFolder:
			names[i] = folderName(plain[i] + "-" + strings.TrimPrefix(filepath.Ext(job.Path), "."))
		case sameName:
			names[i] = folderName(filepath.Base(filepath.Dir(job.Path)) + "-" + plain[i])
		}
	}
	return names
}

// checkName refuses a name that cannot be a campaign's folder.
func checkName(name string) error {
	if strings.EqualFold(name, discovery.OutputFolder) {
		return &model.Problem{Cause: fmt.Sprintf("the name %q is that of the merged reports' folder", name), Remedy: "Choose another"}
	}
	plain := strings.ReplaceAll(strings.TrimSpace(name), " ", "-")
	if name == "" || len(plain) != len(name) || folderName(plain) != plain {
		example := cmp.Or(folderName(name), "firm-a")
		return &model.Problem{
			Cause:  fmt.Sprintf("the name %q cannot name a campaign's folder", name),
			Remedy: fmt.Sprintf("Use up to 60 letters, digits, spaces, dots, dashes and underscores, as in %q", example),
		}
	}
	return nil
}
