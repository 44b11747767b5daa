package contest

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model/importer"
	"auditdesk/model/wording"
	"auditdesk/pipeline/importer/severity"
	"auditdesk/pipeline/shared/input"
)

// Sherlock is the format of a judging repository: a file for each submission, loose or sorted into folders.
//
//	012.md               not judged yet
//	001-H/048-best.md    one of the first group, which is High
//	invalid/002.md       rejected
//	README.md            the final report, after the appeals
var Sherlock = importer.FolderFormat{Recognises: isSherlock, Read: readSherlock}

var (
	// "001", "001-H"
	groupFolder = regexp.MustCompile(`(?i)^\d+(?:-([a-z]+))?$`)
	// "invalid", "invalid-001", "false"
	rejectedFolder = regexp.MustCompile(`(?i)^(?:invalid|false|closed|excluded)(?:-\d+)?$`)
	// "011-m.md" has the claim in the first contests.
	claimInName = regexp.MustCompile(`(?i)^\d+-([hml])\.md$`)
)

const (
	finalReport = "README.md"
	// judgedDepth allows for a group inside the folder of a verdict.
	judgedDepth = 2
	// sampled is how many files tell whether a folder holds submissions.
	sampled = 6
)

func isJudgesFolder(name string) bool {
	_, rated := severity.ReadPhrase(name)
	return rated || groupFolder.MatchString(name) || rejectedFolder.MatchString(name) || strings.EqualFold(name, "unlabeled")
}

// listing is the markdown files of a repository, and the folders that are not the judges'.
type listing struct{ files, passed []string }

// add lists a folder until there are more files than the limit.
func (l *listing) add(folder fs.FS, dir string, depth, limit int) error {
	entries, err := fs.ReadDir(folder, dir)
	if err != nil {
		return input.Explain(dir, err)
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case len(l.files) > limit, strings.HasPrefix(entry.Name(), "."), strings.EqualFold(entry.Name(), finalReport):
		case entry.IsDir() && depth > 0 && (dir != "." || isJudgesFolder(entry.Name())):
			if err := l.add(folder, name, depth-1, limit); err != nil {
				return err
			}
		case entry.IsDir():
			l.passed = append(l.passed, name)
		case strings.EqualFold(path.Ext(name), ".md"):
			l.files = append(l.files, name)
		}
	}
	return nil
}

func isSherlock(folder fs.FS) bool {
	var l listing
	if l.add(folder, ".", judgedDepth, sampled) != nil {
		return false
	}
	submissions := 0
	for _, name := range l.files {
		data, _ := input.ReadFS(folder, name, name) // Reading the contest says why.
		s, ok := parseSubmission(input.Text(data[:min(len(data), headWithin)]))
		_, rated := severity.Cell(claimOf(s, name))
		if ok && (rated || severity.Verdict(s.claim).Rejects()) {
			submissions++
		}
	}
	return submissions > 0 && 2*submissions >= len(l.files)
}

func claimOf(s submission, name string) string {
	if m := claimInName.FindStringSubmatch(path.Base(name)); m != nil && s.claim == "" {
		return m[1]
	}
	return s.claim
}

func readSherlock(ctx context.Context, folder fs.FS) (*importer.Report, error) {
	var l listing
	if err := l.add(folder, ".", judgedDepth, importer.MaxFindings); err != nil {
		return nil, err
	}
	c := collector{report: &importer.Report{Format: "Contest"}}
	for _, name := range l.files {
		text, err := readText(ctx, folder, name)
		if err != nil {
			return nil, err
		}
		s, ok := parseSubmission(text)
		if !ok && numberIn(path.Base(name)) == "" {
			l.passed = append(l.passed, name)
		} else if err := c.add(sherlockFinding(s, name)); err != nil {
			return nil, err
		}
	}
	// Our own campaigns lie there after an import from inside the folder.
	if passed := slices.DeleteFunc(l.passed, func(name string) bool { return name == "audit_review" }); len(passed) > 0 {
		c.report.Notes = []string{"Not read, as neither a submission nor a folder of the judges': " + wording.Some(passed, 5) + "."}
	}
	final, err := readText(ctx, folder, finalReport)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	followFinalReport(c.report, finalIssues(final))
	rateUnclaimed(c.report.Findings)
	return c.report, nil
}

func sherlockFinding(s submission, name string) importer.Finding {
	s.claim = claimOf(s, name)
	f := s.finding()
	dir, base := path.Split(name)
	dir = strings.TrimSuffix(dir, "/")
	f.File, f.ID = name, cmp.Or(numberIn(base), strings.TrimSuffix(base, path.Ext(base)))
	// In the first contests each group's best submission is renamed, and has lost its number.
	if base == "1-report.md" {
		f.ID = path.Base(dir) + "-report"
	}
	if m := groupFolder.FindStringSubmatch(path.Base(dir)); m != nil {
		f.Judged.Group = dir
		f.Judged.Severity, _ = severity.Value(m[1])
	}
	top, _, _ := strings.Cut(dir, "/")
	if phrase, ok := severity.ReadPhrase(top); ok {
		f.Judged.Severity = phrase.Severity
	}
	switch {
	case rejectedFolder.MatchString(top):
		f.Verdict, f.Judged = importer.Verdict{Status: importer.Disputed, Said: "the judges put it in " + top}, importer.Judgement{}
	case f.Judged.Group != "":
		f.Verdict = importer.Verdict{}
	}
	return f
}

// rateUnclaimed gives the judges' severity to a submission that claims none.
func rateUnclaimed(findings []importer.Finding) {
	for i := range findings {
		if f := &findings[i]; f.Severity == "" && f.Judged.Severity != "" {
			f.Rate(f.Judged.Severity, "the judges, as it claims none")
		}
	}
}
