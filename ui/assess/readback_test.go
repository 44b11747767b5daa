package assess_test

import (
	"encoding/json"
	"fmt"
	"html"
	"regexp"
	"strings"
	"unicode"

	"auditdesk/model/assess"
)

// readBack reads the outputs as another tool would, and fails on any that breaks a promise of the format.
func (r repo) readBack() {
	r.t.Helper()
	var c assess.Context
	var card assess.Scorecard
	if json.Unmarshal([]byte(r.read(assess.ContextFile)), &c) != nil || json.Unmarshal([]byte(r.read(assess.ScorecardFile)), &card) != nil {
		r.t.Fatal("the context or the scorecard is not JSON")
	}
	report := r.read(assess.ReportFile)
	heading, block, _ := strings.Cut(*c.FindingsMarkdown, "\n")
	before, after, _ := strings.Cut(report, heading+"\n\n")
	note, after, _ := strings.Cut(after, "\n")
	after, intact := strings.CutPrefix(after, block)
	own := before + note + "\n" + after

	var points, denominator float64
	_, score, _ := strings.Cut(own, "\n**Score: ")
	score, _, _ = strings.Cut(score, "**")
	_, err := fmt.Sscanf(score, "%f / %f", &points, &denominator)
	for fault, found := range map[string]bool{
		"the findings heading does not occur once": strings.Count(report, assess.FindingsHeading) != 1,
		"the findings block is not intact":         !intact,
		"the table and actions.json differ":        !tableAgrees(own, r.actions()),
		"the folds do not balance, or open early":  !foldsBalance(own),
		"the band does not match the score":        err != nil || !strings.Contains(score, assess.BandOf(points, denominator).Name),
		"the scorecard is of another run":          card.RunID != c.RunID,
		"a value is unfilled":                      unfilled.MatchString(own),
		"a path is absolute":                       strings.Contains(own, r.dir) || strings.Contains(own, "/home/"),
	} {
		if found {
			r.t.Errorf("%s:\n%s", fault, report)
		}
	}
}

var (
	unfilled = regexp.MustCompile(`\bNaN\b|[+-]Inf\b|(<|&lt;)(nil|no value)>|%!\w?\(|\{[a-z_]+\}`)
	tableRow = regexp.MustCompile(`(?m)^\| (\d+ \| .*) \|$`)
)

// essence keeps the letters and digits, which escaping does not change.
func essence(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, html.UnescapeString(s))
}

func tableAgrees(report string, actions []assess.Action) bool {
	_, section, _ := strings.Cut(report, "\n## Top 3 Actions\n")
	section, _, _ = strings.Cut(section, "\n## ")
	rows := tableRow.FindAllStringSubmatch(section, -1)
	if len(rows) != len(actions) {
		return false
	}
	for i, a := range actions {
		layer := ""
		if a.Layer != nil {
			layer = fmt.Sprint(*a.Layer)
		}
		want := fmt.Sprint(a.Rank, a.Action, layer, a.Effort, a.FirstStep, a.DoneWhen, a.ScopeFence, a.Files)
		if strings.Count(rows[i][1], " | ") != 8 || essence(rows[i][1]) != essence(want) {
			return false
		}
	}
	return true
}

func foldsBalance(report string) bool {
	_, folded, _ := strings.Cut(report, "\n<details>\n")
	for _, fold := range strings.Split(folded, "\n<details>\n") {
		if strings.Count(fold, "\n</details>\n") != 1 {
			return false
		}
	}
	return !strings.Contains(folded, "\n## ") && !strings.Contains(folded, "\n[![") && !strings.Contains(folded, "\n**Score: ")
}
