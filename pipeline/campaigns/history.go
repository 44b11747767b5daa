package campaigns

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model/campaigns"
	"auditdesk/pipeline/shared/git"
)

// history orders commits by the repositories at hand. It is a rulings.History.
type history struct {
	audited map[string]string
	// descends asks git.
	descends func(commit, earlier string) bool
}

func (r *Run) history(ctx context.Context) history {
	h := history{audited: map[string]string{}}
	for _, c := range r.Roster.Included() {
		h.audited[c.Name] = c.Commit
	}
	h.descends = func(commit, earlier string) bool {
		span := commit + ".." + earlier
		known, asked := r.ancestry[span]
		if !asked {
			known = slices.ContainsFunc(append([]string{r.Dir}, r.Roster.Search.Checkouts...), func(dir string) bool {
				// It fails for a commit that the repository lacks.
				beyond, err := git.Run(ctx, dir, "rev-list", "--max-count=1", span, "--")
				return err == nil && len(beyond) == 0
			})
		}
		if ctx.Err() == nil {
			r.ancestry[span] = known
		}
		return known
	}
	return h
}

func (h history) Audited(campaign string) string { return h.audited[campaign] }

// Such as 4f2a9c1 or release/v1.2, and nothing that git would take for an option or a range.
var revision = regexp.MustCompile(`^\w+([./-]\w+)*$`)

func (h history) Contains(commit, earlier string) bool {
	// A STATE.md may say "4f2a9c1 (main)".
	commit, _, _ = strings.Cut(commit, " ")
	earlier, _, _ = strings.Cut(earlier, " ")
	switch {
	case commit == "" || earlier == "":
		return false
	case campaigns.SameCommit(commit, earlier):
		return true
	}
	return revision.MatchString(commit) && revision.MatchString(earlier) && h.descends(commit, earlier)
}
