package actions

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
)

// The execution modes of actions.json.
const (
	characterizeFirst = "characterize_first"
	verifyThenRetire  = "verify_then_retire"
	refactorSafe      = "refactor_safe"
)

// kind is how a finding becomes a row. Its fill words the row; the Why that it writes is the fact, without the harm.
type kind struct {
	name, mode string
	layer      int
	effort     string
	fill       func(*Planner, *assess.Row)
}

// kinds lists the negative findings, worst first.
var kinds = []kind{
	{assess.HiddenCoupling, characterizeFirst, 4, assess.Medium, (*Planner).coupling},
	{assess.LyingMapFinding, verifyThenRetire, 0, assess.Small, (*Planner).lyingMap},
	{assess.UnexplainedComplexity, characterizeFirst, 0, assess.Medium, (*Planner).unexplained},
	{assess.UntrustedHotspot, characterizeFirst, 6, assess.Medium, (*Planner).untrusted},
	{assess.SelfReferentialTests, verifyThenRetire, 6, assess.Small, (*Planner).selfReferential},
	{assess.UnactionedIntent, verifyThenRetire, 8, assess.Small, (*Planner).markers},
	{assess.AccretionRatchet, refactorSafe, 3, assess.Medium, (*Planner).accretion},
	{assess.OrphanedUnderstanding, characterizeFirst, 8, assess.Small, (*Planner).orphaned},
	{assess.CandidateDeadWeight, verifyThenRetire, 1, assess.Medium, (*Planner).deadWeight},
	{assess.OverrideContradicts, characterizeFirst, 0, assess.Small, (*Planner).override},
}

// attentionRow is the row for a path, by its worst finding. An empty action is taken from that finding.
func (p *Planner) attentionRow(file, action string, findings []string) assess.Row {
	worst := kind{mode: characterizeFirst, effort: assess.Medium, fill: (*Planner).unknown}
	row := assess.Row{ID: "path/" + file, Path: file, Target: file, Files: []string{file}, Source: assess.Source{Path: file}}
	if i := slices.IndexFunc(kinds, func(k kind) bool { return slices.Contains(findings, k.name) }); i >= 0 {
		worst = kinds[i]
		row.Layer = &worst.layer
	} else if len(findings) > 0 {
		worst.name = findings[0]
	}
	row.Finding = worst.name
	row.Mode = worst.mode
	row.Effort = worst.effort
	row.Action = cmp.Or(action, p.Finding(row.Finding).Action, "review") + ": " + file
	worst.fill(p, &row)
	if row.Harm != "" {
		row.Why += ", so " + row.Harm
	}
	// With another collector's context the text stays that collector's, as other tools match it exactly.
	if p.Own() && row.Headline != "" {
		row.Formerly = row.Action
		row.Action = assess.Unmarked(row.Headline)
	}
	return row
}

func (p *Planner) unknown(row *assess.Row) {
	row.FirstStep = "Open " + wording.Code(row.Path)
	row.DoneWhen = "A commit makes the change that the action asks for, or a committed note says why none is needed"
	row.ScopeFence = "That path only; no change of behaviour"
	row.Why = "the collector flags " + wording.Code(row.Path)
	if row.Finding != "" {
		row.Why += " as " + wording.Code(row.Finding)
	}
}

var plainWord = regexp.MustCompile(`^[\pL\d_./@+,][\pL\d_./@+,-]*$`)

// command quotes the arguments, so that a hostile name stays a name when the command is pasted.
func command(start string, args ...string) string {
	for _, arg := range args {
		if !plainWord.MatchString(arg) {
			arg = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
		start += " " + arg
	}
	return wording.Code(start)
}

func (p *Planner) testsPass() string {
	if p.Survey != nil && p.Survey.TestCommand != "" {
		return wording.Code(p.Survey.TestCommand) + " passes"
	}
	return "the tests pass"
}

// cleared is the check for a finding that goes away once it is mended. Only our collector can be run to see that.
func (p *Planner) cleared(row *assess.Row) string {
	if !p.Own() {
		return ""
	}
	return "; `auditdesk assess` then no longer lists the file under " + wording.Code(row.Finding)
}

// find returns the first item that passes a test.
func find[T any](items []T, test func(T) bool) (item T, found bool) {
	if i := slices.IndexFunc(items, test); i >= 0 {
		return items[i], true
	}
	return item, false
}

func (p *Planner) stats(file string) assess.FileStats {
	stats, _ := find(p.Ranked(), func(s assess.FileStats) bool { return s.Path == file })
	stats.Path = file
	return stats
}

// worstFunction names a file's most complex function, with no figure that would change an action's text from run to run.
func worstFunction(file assess.FileStats) string {
	if file.MaxFnName == "" {
		return "the most complex function in " + wording.Code(file.Path)
	}
	return wording.Code(file.MaxFnName) + " in " + wording.Code(file.Path)
}

// firstPart limits a row to one function where the file does not fit a context window.
func (p *Planner) firstPart(row *assess.Row) {
	if p.HasCode() && p.Summary.Tokens.Budget != nil && p.stats(row.Path).Tokens > p.Summary.Tokens.Budget.Budget {
		row.ScopeFence += ". The file exceeds one context window, so this row is the first part: one function"
	}
}
