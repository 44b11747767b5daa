package importer

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
)

// Job is one report to import.
type Job struct {
	// Path is a report's file or a contest's folder, and Into the folder of campaigns. Both are absolute.
	Path, Into string
	// name and commit are the user's, if any.
	name, commit string
	// found is set for a file that the user did not name. It is passed over if it is no report.
	found bool
}

var commitForm = regexp.MustCompile(`^[\pL\pN][\pL\pN._/@+-]*$`)

const longestCommit = 200

// Plan makes a job of each report, of each contest's folder, and of each report in any other folder.
// There is one name for each job, or none.
func Plan(reports []string, into string, names []string, commit string) ([]Job, error) {
	commit = strings.TrimSpace(commit)
	if commit != "" && (!commitForm.MatchString(commit) || len(commit) > longestCommit) {
		return nil, &model.Problem{Cause: "--commit is no hash, tag or branch name", Remedy: "Give one such as 1a2b3c4 or v1.2.0"}
	}
	var jobs []Job
	for _, report := range reports {
		path, err := filepath.Abs(report)
		if err != nil {
			return nil, input.Explain(report, err)
		}
		files := reportsIn(path)
		for _, file := range files {
			if len(names) > 0 || !slices.ContainsFunc(jobs, func(j Job) bool { return j.Path == file }) {
				jobs = append(jobs, Job{Path: file, Into: paths.Real(into), commit: commit, found: file != path})
			}
		}
	}
	if len(names) > 0 && len(names) != len(jobs) {
		return nil, &model.Problem{
			Cause:  "--name has to be given once for each report",
			Remedy: "Repeat it in the order of the reports, or leave it out",
		}
	}
	for i, name := range names {
		if err := checkName(name); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(names[:i], func(other string) bool { return strings.EqualFold(name, other) }) {
			return nil, &model.Problem{Cause: "two reports would both be named " + name, Remedy: "Give each its own with --name"}
		}
		jobs[i].name = name
	}
	return jobs, nil
}
