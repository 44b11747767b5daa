package findings

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/collect/history"
)

// knowsAuthors reports whether the history reaches back to each file's first author.
func (d *deriver) knowsAuthors() bool { return d.Window != nil && !d.Window.Shallow() }

func (d *deriver) selfReferential() evidence {
	if !d.knowsAuthors() {
		return nil
	}
	found := evidence{}
	for _, row := range d.Ranking.Band() {
		code, test := d.Window.Edits[row.Path], d.Window.Edits[row.TestFile]
		if len(code) == 0 || len(test) == 0 || row.TestFile == row.Path {
			continue
		}
		// An import of many files says nothing of how two of them were written.
		first := test[len(test)-1]
		bornTogether := first.Created && first.Commit == code[len(code)-1].Commit && first.Size <= history.MaxChangeSet
		alone := slices.ContainsFunc(test, func(e history.Edit) bool { return !slices.Contains(e.Files, row.Path) })
		if bornTogether && !alone && len(d.Window.Authors(row.TestFile)) <= 1 {
			found[row.Path] = fmt.Sprintf("%s came in the same commit, has one author and never changed without it",
				wording.Code(row.TestFile))
		}
	}
	return found
}

func (d *deriver) orphaned() evidence {
	if !d.knowsAuthors() {
		return nil
	}
	found := evidence{}
	active, owners := d.Window.Active(), d.owners()
	for _, row := range d.complexFiles() {
		edits, authors := d.Window.Edits[row.Path], d.Window.Authors(row.Path)
		if len(edits) == 0 || slices.ContainsFunc(authors, active) || owners.cover(row.Path) {
			continue
		}
		who := "it last changed on " + edits[0].At.Format(time.DateOnly) + ", none of its authors committed in the window"
		if len(authors) == 0 {
			who = "only bots have edited it"
		}
		found[row.Path] = fmt.Sprintf("holds %s; %s, and no CODEOWNERS entry covers it", worstFunction(row), who)
	}
	return found
}

// ownerRule is a line of CODEOWNERS.
type ownerRule struct {
	pattern string
	owned   bool
}

type ownerRules []ownerRule

func (d *deriver) owners() (rules ownerRules) {
	places := []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"}
	i := slices.IndexFunc(places, d.Tree.Has)
	if i < 0 {
		return nil
	}
	// A GitLab section, "[Docs] @writers", names owners for the rules that have none.
	sectionOwned := false
	for line := range strings.Lines(d.Tree.Text(places[i])) {
		line, _, _ = strings.Cut(line, "#")
		switch fields := strings.Fields(line); {
		case len(fields) == 0:
		case strings.HasPrefix(strings.TrimPrefix(fields[0], "^"), "["):
			sectionOwned = strings.Contains(line, "@")
		default:
			rules = append(rules, ownerRule{fields[0], len(fields) > 1 || sectionOwned})
		}
	}
	return rules
}

// cover reports whether the last rule that matches a file names an owner.
func (rules ownerRules) cover(name string) bool {
	for _, rule := range slices.Backward(rules) {
		if rule.matches(name) {
			return rule.owned
		}
	}
	return false
}

// matches follows gitignore: a pattern without an inner slash applies at any depth, and a folder takes in all below it.
func (r ownerRule) matches(name string) bool {
	pattern := strings.TrimSuffix(r.pattern, "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	if !strings.HasSuffix(pattern, "/*") || pattern == "**/*" {
		pattern += "/**"
	}
	parts := strings.Split(name, "/")
	// reached[i] is set where the pattern so far can have used up i parts of the path.
	reached := make([]bool, len(parts)+1)
	reached[0] = true
	for glob := range strings.FieldsFuncSeq(pattern, func(c rune) bool { return c == '/' }) {
		next := make([]bool, len(reached))
		next[0] = glob == "**" && reached[0]
		for i, part := range parts {
			fits, _ := path.Match(glob, part)
			next[i+1] = reached[i] && fits || glob == "**" && (reached[i+1] || next[i])
		}
		reached = next
	}
	return reached[len(parts)]
}
