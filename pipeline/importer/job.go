package importer

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/importer"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
)

// Job is one report to import.
type Job struct {
	// Report is the file, and Dir the campaign's folder. Both are absolute.
	Report, Dir string
	commit      string
	// named is set where the user chose the campaign's name, and so may replace another report's findings.
	named bool
}

// Plan gives each report its folder inside into. There is one name for each report, or none.
func Plan(reports []string, into string, names []string, commit string) ([]Job, error) {
	if len(names) > 0 && len(names) != len(reports) {
		return nil, &model.Problem{Cause: "--name has to be given once for each report", Remedy: "Repeat it in the order of the reports, or leave it out"}
	}
	if commit = strings.TrimSpace(commit); commit != "" && !commitForm.MatchString(commit) {
		return nil, &model.Problem{Cause: "--commit is no hash, tag or branch name", Remedy: "Give one such as 1a2b3c4 or v1.2.0"}
	}
	var files []string
	for _, report := range reports {
		if path, err := filepath.Abs(report); err != nil {
			return nil, input.Explain(report, err)
		} else if len(names) > 0 || !slices.Contains(files, path) {
			files = append(files, path)
		}
	}
	named := len(names) > 0
	if !named {
		names = defaultNames(files)
	}
	jobs := make([]Job, len(files))
	for i, name := range names {
		if err := checkName(name); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(names[:i], func(other string) bool { return strings.EqualFold(name, other) }) {
			return nil, &model.Problem{Cause: "two reports would both be named " + name, Remedy: "Give each its own with --name"}
		}
		jobs[i] = Job{Report: files[i], Dir: filepath.Join(paths.Real(into), name), commit: commit, named: named}
	}
	return jobs, nil
}

// Written reports whether the job's campaign exists.
func (j Job) Written() bool {
	_, err := os.Stat(filepath.Join(j.Dir, campaigns.StateFile))
	return err == nil
}

var (
	importedMark = regexp.MustCompile(`(?m)^\*\*Review:\*\* none`)
	givenCommit  = regexp.MustCompile(`(?m)^\*\*Commit:\*\* (.+)\n+\*\*Commit Source:\*\* given`)
	commitForm   = regexp.MustCompile(`^[\pL\pN][\pL\pN._/@+-]{0,199}$`)
)

// Begin reads the report and checks that it may be written to its folder. A commit given to an earlier import stands.
func (j Job) Begin(ctx context.Context) (*Review, error) {
	report, err := Read(ctx, j.Report)
	if err != nil {
		return nil, err
	}
	state, err := j.earlier(report)
	if err != nil {
		return nil, err
	}
	given := j.commit
	if m := givenCommit.FindStringSubmatch(state); m != nil && given == "" {
		given = strings.Trim(m[1], "` ")
	}
	review := &Review{Campaign: importer.Campaign{Report: report, Commit: cmp.Or(given, report.Commit), CommitGiven: given != ""}}
	review.Apply(model.Answers{})
	return review, nil
}

// earlier returns the STATE.md of an earlier import of this report, if there was one.
func (j Job) earlier(report *importer.Report) (string, error) {
	root, err := os.OpenRoot(j.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", input.Explain(j.Dir, err)
	}
	defer root.Close()
	data, err := input.ReadFS(root.FS(), campaigns.StateFile, filepath.Join(j.Dir, campaigns.StateFile))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	state := input.Text(data)
	if !importedMark.MatchString(state) {
		return "", &model.Problem{
			File: j.Dir, Cause: "holds a reviewed campaign, which an import would overwrite",
			Remedy: "Import under another name with: auditdesk import REPORT --name NAME",
		}
	}
	if !j.named && !sharesFinding(root.FS(), report) {
		return "", &model.Problem{
			File: j.Dir, Cause: "was imported from a report that shares no finding with this one",
			Remedy: "Run auditdesk import with --name: another name keeps both, and this name replaces it",
		}
	}
	return state, nil
}

// sharesFinding compares the titles by their letters and digits, which are the same in any file that holds them.
func sharesFinding(campaign fs.FS, report *importer.Report) bool {
	titles := map[string]bool{}
	for _, f := range report.Findings {
		titles[folderName(f.Title)] = true
	}
	results, _ := fs.Glob(campaign, "findings/*/RESULT") // The pattern is valid.
	return len(results) == 0 || slices.ContainsFunc(results, func(name string) bool {
		data, _ := input.ReadFS(campaign, name, name) // An unreadable one matches nothing.
		fields := strings.SplitN(input.Text(data), "|", 8)
		return titles[folderName(fields[len(fields)-1])]
	})
}
