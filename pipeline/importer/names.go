package importer

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/pipeline/campaigns/discovery"
)

var (
	unsafeRun = regexp.MustCompile(`[^\pL\pN._-]+|\.{2,}`)
	// device matches the names that Windows keeps for itself.
	device = regexp.MustCompile(`(?i)^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)`)
	number = regexp.MustCompile(`^\d+$`)
)

// folderName makes text a name that every file system takes. It may come out empty.
func folderName(text string) string {
	name := strings.Trim(unsafeRun.ReplaceAllString(text, "-"), "-.")
	if name = strings.TrimRight(fmt.Sprintf("%.60s", name), "-."); device.MatchString(name) {
		return "_" + name
	}
	return name
}

// assignIDs keeps the report's own ids where it can. Findings without one, or numbered anew in each
// section, go by the letter of their severity.
func assignIDs(findings []importer.Finding) {
	uses := map[string]int{}
	restarts := false
	for i := range findings {
		f := &findings[i]
		f.ID = folderName(f.ID)
		uses[strings.ToLower(f.ID)]++
		restarts = restarts || uses[f.ID] > 1 && number.MatchString(f.ID)
	}
	taken := map[string]bool{}
	counts := map[string]int{}
	free := func(format, stem string, first int) string {
		for {
			counts[format+stem]++
			if id := fmt.Sprintf(format, stem, counts[format+stem]+first-1); !taken[strings.ToLower(id)] && uses[strings.ToLower(id)] == 0 {
				return id
			}
		}
	}
	for i := range findings {
		f := &findings[i]
		letter := string(cmp.Or(f.Severity, "F"))[:1]
		if restarts && number.MatchString(f.ID) {
			if f.ID = letter + "-" + f.ID; uses[strings.ToLower(f.ID)] > 0 {
				f.ID = free("%s-%d", f.ID, 2)
			}
		}
		switch {
		case f.ID == "":
			f.ID = free("%s-%02d", letter, 1)
		case taken[strings.ToLower(f.ID)]:
			f.ID = free("%s-%d", f.ID, 2)
		}
		taken[strings.ToLower(f.ID)] = true
	}
}

// defaultNames gives each report's campaign a name of its own: the file's, with its folder's or its
// extension where that is needed to tell two apart.
func defaultNames(paths []string) []string {
	stem := func(path string) string {
		name := folderName(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
		if folder := folderName(filepath.Base(filepath.Dir(path))); strings.EqualFold(name, "readme") && folder != "" {
			return folder
		}
		if name == "" || strings.EqualFold(name, discovery.OutputFolder) {
			return strings.TrimPrefix(name+"-report", "-")
		}
		return name
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = stem(path)
		var sameName, sameFolder bool
		for j, other := range paths {
			if i != j && strings.EqualFold(stem(other), names[i]) {
				sameName, sameFolder = true, sameFolder || filepath.Dir(other) == filepath.Dir(path)
			}
		}
		switch {
		case sameFolder:
			names[i] = folderName(names[i] + "-" + strings.TrimPrefix(filepath.Ext(path), "."))
		case sameName:
			names[i] = folderName(filepath.Base(filepath.Dir(path)) + "-" + names[i])
		}
	}
	return names
}

// checkName refuses a name that cannot be a campaign's folder.
func checkName(name string) error {
	if strings.EqualFold(name, discovery.OutputFolder) {
		return &model.Problem{Cause: fmt.Sprintf("the name %q is that of the folder for the merged reports", name), Remedy: "Choose another"}
	}
	if plain := strings.ReplaceAll(strings.TrimSpace(name), " ", "-"); name == "" || len(plain) != len(name) || folderName(plain) != plain {
		return &model.Problem{
			Cause:  fmt.Sprintf("the name %q cannot name a campaign's folder", name),
			Remedy: fmt.Sprintf("Use up to 60 letters, digits, spaces, dots, dashes and underscores, as in %q", cmp.Or(folderName(name), "firm-a")),
		}
	}
	return nil
}
