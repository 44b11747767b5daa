package campaigns

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
)

const mostNames = 6

// Insights is a list of what stands out in the coverage.
func Insights(r *campaigns.Result) string {
	if len(r.Issues) == 0 {
		return "- No finding counts."
	}
	in := insights{r.Insights(), len(r.Issues), len(r.Campaigns)}
	lines := []string{in.solo(), in.severeSolo(), in.widest(), in.mostFound(), in.closest(), in.nothingNew(), in.contested()}
	return "- " + strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n- ")
}

// insights words each insight, or gives "" where there is nothing to say.
type insights struct {
	campaigns.Insights
	issues, campaigns int
}

func (in insights) ofAll(n int) string {
	return fmt.Sprintf("%d of %s (%s)", n, wording.Count(in.issues, "issue"), part(n, in.issues))
}

func (in insights) solo() string {
	return "Found by one campaign only: " + in.ofAll(len(in.Solo)) + "."
}

func (in insights) severeSolo() string {
	switch {
	case in.Severe == nil:
		return ""
	case in.SevereSolo == nil:
		return "Every Critical or High issue was found by at least two campaigns."
	}
	const layout = "Critical or High, and found by one campaign only: %d of %d (%s)."
	return fmt.Sprintf(layout, len(in.SevereSolo), len(in.Severe), some(in.SevereSolo, mostNames))
}

func (in insights) widest() string {
	return fmt.Sprintf("Widest coverage: %s, with %s%s.", some(in.Widest.Names, mostNames), in.ofAll(in.Widest.Count), each(in.Widest))
}

func each(leaders campaigns.Leaders) string { return wording.Agree(len(leaders.Names), "", " each") }

func (in insights) mostFound() string {
	most := in.MostFound
	if most.Count < 2 {
		return ""
	}
	return fmt.Sprintf("Found most often: %s, by %d of %d campaigns%s.", some(most.Names, mostNames), most.Count, in.campaigns, each(most))
}

func (in insights) closest() string {
	if in.Closest.Count == 0 {
		return ""
	}
	line := fmt.Sprintf("Largest overlap: %s share %s", some(in.Closest.Names, mostNames), wording.Count(in.Closest.Count, "issue"))
	if in.Level > 0 {
		line += ", level with " + wording.Count(in.Level, "other pair")
	}
	return line + "."
}

func (in insights) nothingNew() string {
	if in.NothingNew == nil {
		return "Every campaign found at least one issue that no other did."
	}
	const layout = "Without an issue of their own: %d of %d campaigns (%s)."
	return fmt.Sprintf(layout, len(in.NothingNew), in.campaigns, some(in.NothingNew, mostNames))
}

func (in insights) contested() string {
	if in.Contested == nil {
		return ""
	}
	const layout = "Rated differently by their finders, and counted at the highest severity: %s (%s)."
	return fmt.Sprintf(layout, wording.Count(len(in.Contested), "issue"), some(in.Contested, mostNames))
}

// Caveats is a block quote of what a reader has to know before trusting the figures, or empty.
func Caveats(r *campaigns.Result, grouping campaigns.Grouping) string {
	lines := provisional(r, grouping)
	flag := func(layout string, flagged func(*campaigns.Campaign) bool) {
		var names []string
		for _, c := range r.Campaigns {
			if flagged(c) {
				names = append(names, c.Name)
			}
		}
		if names != nil {
			lines = append(lines, fmt.Sprintf(layout, some(names, maxColumns)))
		}
	}
	flag("**Not reviewed:** the findings of %s were taken as reported and not reviewed.",
		func(c *campaigns.Campaign) bool { return c.Unreviewed })
	flag("**Unfinished:** the review of %s is not finished, so findings may be missing.",
		func(c *campaigns.Campaign) bool { return c.Unfinished != "" })
	flag("**Unpaid:** the findings of %s are listed, but earn nothing and do not divide anyone's points.",
		func(c *campaigns.Campaign) bool { return c.Unpaid })
	if commits := campaigns.Commits(r.Campaigns); len(commits) > 1 {
		audited := some(commits, mostNames)
		lines = append(lines, "**Different commits:** the campaigns audited "+audited+", so not all could find every issue.")
	}
	return quote(lines)
}

func quote(paragraphs []string) string {
	if paragraphs == nil {
		return ""
	}
	return "> " + strings.Join(paragraphs, "\n>\n> ")
}

func provisional(r *campaigns.Result, grouping campaigns.Grouping) (lines []string) {
	if !r.Confirmed {
		lines = append(lines, "**Provisional:** nobody has confirmed that the list of campaigns is complete.")
	}
	if open := len(grouping.Open); open > 0 {
		lines = append(lines, "**Provisional:** "+wording.Count(open, "pair of findings is", "pairs of findings are")+
			" not yet reviewed, and counted as distinct. DEDUP_GROUPS.md has the list.")
	}
	if r.Unsettled > 0 {
		lines = append(lines, "**Provisional:** "+wording.Count(r.Unsettled, "ruling has", "rulings have")+" to be made again.")
	}
	if grouping.ProbablyLeft() > 0 {
		lines = append(lines, "**Duplicates left:** "+DuplicatesLeft(grouping)+".")
	}
	return lines
}

// DuplicatesLeft words the estimate of the duplicates that nobody has merged.
func DuplicatesLeft(grouping campaigns.Grouping) string {
	left := grouping.ProbablyLeft()
	if left == 0 {
		return "probably no duplicate is left"
	}
	return "about " + wording.Count(left, "duplicate is", "duplicates are") + " probably left, " +
		wording.Agree(left, "counted as an issue of its own", "each counted as an issue of its own")
}
