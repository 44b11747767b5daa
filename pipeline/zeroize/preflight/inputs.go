package preflight

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/analyze"
)

// FindProjects sets each analyser's build file to an absolute path, or to none if its languages are not asked for.
// Where the settings name no build file at all, each is looked for in the usual places.
// It returns the analysers that have one.
func FindProjects(analyzers []analyze.Analyzer, repo string, z *configs.Zeroize) (found []analyze.Analyzer) {
	named := slices.ContainsFunc(analyzers, func(a analyze.Analyzer) bool { return a.Applies(z) })
	wanted := func(language zeroize.Language) bool { return slices.Contains(z.Languages, language) }
	for _, a := range analyzers {
		path := a.Build.Setting(z)
		switch {
		case !slices.ContainsFunc(a.Languages, wanted):
			*path = ""
		case named:
			*path = given(repo, *path, a.Build.Name)
		default:
			*path = a.Build.Find(repo)
		}
		if a.Applies(z) {
			found = append(found, a)
		}
	}
	return found
}

// noProject says that a repository has nothing to analyse, and how to change that.
func noProject(analyzers []analyze.Analyzer, repo string) *model.Problem {
	var names, remedies, flags []string
	for _, a := range analyzers {
		names = append(names, a.Build.Name)
		flags = append(flags, a.Build.Flag)
		if a.Build.Remedy != "" {
			remedies = append(remedies, a.Build.Remedy)
		}
	}
	remedies = append(remedies, "name one with "+strings.Join(flags, " or "))
	return &model.Problem{
		File:   repo,
		Cause:  "has no " + strings.Join(names, " or ") + " for the languages asked for",
		Remedy: strings.Join(remedies, ", or "),
	}
}

// Relocate takes the build files of an earlier preflight along to another repository, so that the old one is not
// audited in its name. One from outside the old repository describes that one still, and is dropped.
func Relocate(analyzers []analyze.Analyzer, z *configs.Zeroize, from, to string) {
	for _, a := range analyzers {
		path := a.Build.Setting(z)
		switch {
		case from == to || !filepath.IsAbs(*path):
		case paths.Inside(from, *path):
			*path = filepath.Join(to, paths.Relative(from, *path))
		default:
			*path = ""
		}
	}
}

// given resolves a path from the current folder, or failing that from the repository. A folder stands for the file of that name in it.
func given(repo, path, name string) string {
	if path == "" {
		return ""
	}
	if !filepath.IsAbs(path) && !exists(path) && exists(filepath.Join(repo, path)) {
		path = filepath.Join(repo, path)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, name)
	}
	return absolute(path)
}

// absolute leaves a path as it is if the current folder is gone; reading it then says so.
func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil && path != "" {
		return full
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
