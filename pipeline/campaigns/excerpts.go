package campaigns

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup/tokens"
	"auditdesk/pipeline/shared/git"
	"auditdesk/pipeline/shared/input"
)

// MaxExcerpts is how many of the places that a finding names are read.
const MaxExcerpts = 3

const (
	maxSourceBytes  = 2 << 20
	maxExcerptLines = 300
	// contextLines are shown above and below the lines that a finding names.
	contextLines = 10
)

// Excerpt is the audited code that a finding points to.
type Excerpt struct {
	// Place is as the card shows it, and Path is the file in the repository.
	Place, Path string
	// Commit is abbreviated. It is empty where none is known, and the text is that of HEAD.
	Commit string
	Text   string
	// FirstLine is the number of the first line of Text, and Line the first that the finding names.
	FirstLine, Line int
}

// Excerpts reads the lines that a finding names from the repository that holds its campaign, or the one in which the run began.
// A link that names a commit is read there, since its line numbers are those of that commit.
func (d *Duplicates) Excerpts(ctx context.Context, f *campaigns.Finding) ([]Excerpt, error) {
	references := d.References(f)
	dirs := []string{d.run.Dir}
	if f.Path != "" {
		dirs = []string{filepath.Dir(f.Path), d.run.Dir}
	}
	var excerpts []Excerpt
	var firstErr error
	for _, ref := range references[:min(len(references), MaxExcerpts)] {
		excerpt, err := readExcerpt(ctx, dirs, ref, d.auditedCommit(f))
		if err == nil {
			excerpts = append(excerpts, excerpt)
		} else if firstErr == nil {
			firstErr = err
		}
	}
	switch {
	case len(references) == 0:
		return nil, &model.Problem{Cause: f.Key() + " names no lines of a file"}
	case excerpts == nil:
		return nil, firstErr
	}
	return excerpts, nil
}

func (d *Duplicates) auditedCommit(f *campaigns.Finding) string {
	for _, c := range d.run.Roster.Included() {
		if c.Name == f.Campaign {
			return c.Commit
		}
	}
	return ""
}

// c8300e7
var commitHash = regexp.MustCompile(`^[0-9a-fA-F]{7,64}$`)

func readExcerpt(ctx context.Context, dirs []string, ref tokens.Reference, audited string) (Excerpt, error) {
	var revisions []string
	if commitHash.MatchString(ref.Revision) {
		revisions = append(revisions, ref.Revision)
	}
	if audited != "" {
		revisions = append(revisions, audited)
	}
	known := revisions != nil
	if !known {
		revisions = []string{"HEAD"}
	}
	var err error = &model.Problem{
		Cause:  "no repository at hand has the commit " + revisions[len(revisions)-1],
		Remedy: "Run auditdesk in a checkout of the audited code",
	}
	for _, revision := range revisions {
		for _, dir := range dirs {
			commit, failure := git.Run(ctx, dir, "rev-parse", "--verify", "--quiet", "--short", "--end-of-options", revision+"^{commit}")
			if failure != nil {
				continue
			}
			excerpt, failure := readAt(ctx, dir, strings.TrimSpace(string(commit)), ref)
			if failure != nil {
				err = failure
				continue
			}
			if !known {
				excerpt.Commit = ""
			}
			return excerpt, nil
		}
	}
	return Excerpt{}, err
}

func readAt(ctx context.Context, dir, commit string, ref tokens.Reference) (Excerpt, error) {
	listing, err := git.Run(ctx, dir, "ls-tree", "-r", "-z", "--name-only", "--full-tree", commit)
	if err != nil {
		return Excerpt{}, err
	}
	files := closestFiles(strings.Split(string(listing), "\x00"), ref.Path)
	if len(files) == 0 {
		return Excerpt{}, &model.Problem{Cause: ref.Path + " is not in commit " + commit}
	}
	if len(files) > 1 {
		return Excerpt{}, &model.Problem{Cause: fmt.Sprintf("%d files at %s could be %s", len(files), commit, ref.Path)}
	}
	object := commit + ":" + files[0]
	printed, err := git.Run(ctx, dir, "cat-file", "-s", object)
	if err != nil {
		return Excerpt{}, err
	}
	if size, _ := strconv.Atoi(strings.TrimSpace(string(printed))); size > maxSourceBytes {
		return Excerpt{}, &model.Problem{File: files[0], Cause: "is too large to show"}
	}
	data, err := git.Run(ctx, dir, "cat-file", "blob", object)
	if err != nil {
		return Excerpt{}, err
	}
	lines := slices.Collect(strings.Lines(input.Text(data)))
	if ref.From > len(lines) {
		return Excerpt{}, &model.Problem{File: files[0], Cause: fmt.Sprintf("has no line %d at %s", ref.From, commit)}
	}
	first := max(ref.From-contextLines, 1)
	last := min(ref.To+contextLines, first+maxExcerptLines-1, len(lines))
	text := strings.Join(lines[first-1:last], "")
	return Excerpt{Place: ref.String(), Path: files[0], Commit: commit, Text: text, FirstLine: first, Line: ref.From}, nil
}

// closestFiles returns the file with the wanted path. Failing that, it returns the files whose paths end with it,
// or else the longest path that it ends with: a finding may leave out leading folders, or add some.
func closestFiles(files []string, wanted string) []string {
	wanted = path.Clean(wanted)
	var longer []string
	shorter := ""
	for _, file := range files {
		switch {
		case file == wanted:
			return []string{file}
		case strings.HasSuffix(file, "/"+wanted):
			longer = append(longer, file)
		case strings.HasSuffix(wanted, "/"+file) && len(file) > len(shorter):
			shorter = file
		}
	}
	if longer == nil && shorter != "" {
		return []string{shorter}
	}
	return longer
}
