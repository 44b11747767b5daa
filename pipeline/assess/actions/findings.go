package actions

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/layers"
	"auditdesk/pipeline/assess/survey"
)

// The execution modes of actions.json.
const (
	characterizeFirst = "characterize_first"
	verifyThenRetire  = "verify_then_retire"
	refactorSafe      = "refactor_safe"
)

const refactorBoundary = "refactor_boundary"

type kind struct {
	name, mode string
	layer      int
	effort     string
	fill       func(*Planner, *assess.Row)
}

// kinds lists the negative findings, worst first.
var kinds = []kind{
	{"hidden_coupling", characterizeFirst, 4, assess.Medium, (*Planner).coupling},
	{"lying_map", verifyThenRetire, 0, assess.Small, (*Planner).lyingMap},
	{"unexplained_complexity", characterizeFirst, 0, assess.Medium, (*Planner).unexplained},
	{"untrusted_hotspot", characterizeFirst, 6, assess.Medium, (*Planner).untrusted},
	{"self_referential_tests", verifyThenRetire, 6, assess.Small, (*Planner).selfReferential},
	{"unactioned_intent", verifyThenRetire, 8, assess.Small, (*Planner).markers},
	{"accretion_ratchet", refactorSafe, 3, assess.Medium, (*Planner).accretion},
	{"orphaned_understanding", characterizeFirst, 8, assess.Small, (*Planner).orphaned},
	{"candidate_dead_weight", verifyThenRetire, 1, assess.Medium, (*Planner).deadWeight},
	{"override_contradicts_signals", characterizeFirst, 0, assess.Small, (*Planner).override},
}

// attentionRow is the row for a path, by its worst finding. An empty action is taken from that finding.
func (p *Planner) attentionRow(file, action string, findings []string) assess.Row {
	row := assess.Row{ID: "path/" + file, Path: file, Files: []string{file}, Source: assess.Source{Path: file}, Mode: characterizeFirst}
	if i := slices.IndexFunc(kinds, func(k kind) bool { return slices.Contains(findings, k.name) }); i >= 0 {
		row.Finding, row.Mode, row.Layer, row.Effort = kinds[i].name, kinds[i].mode, new(kinds[i].layer), kinds[i].effort
		kinds[i].fill(p, &row)
	} else {
		row.Effort = assess.Medium
		row.FirstStep = "Open " + wording.Code(file)
		row.DoneWhen = "A commit makes the change that the action asks for, or a committed note says why none is needed"
		row.ScopeFence = "That path only; no change of behaviour"
		row.Why = "the collector flags " + wording.Code(file)
		if len(findings) > 0 {
			row.Finding = findings[0]
			row.Why += " as " + wording.Code(row.Finding)
		}
	}
	row.Action, row.Target = cmp.Or(action, p.Finding(row.Finding).Action, "review")+": "+file, file
	return row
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

func (p *Planner) stats(file string) assess.FileStats {
	ranked := p.Ranked()
	if i := slices.IndexFunc(ranked, func(s assess.FileStats) bool { return s.Path == file }); i >= 0 {
		return ranked[i]
	}
	return assess.FileStats{Path: file}
}

// firstPart limits a row to one function where the file does not fit a context window.
func (p *Planner) firstPart(row *assess.Row) {
	if p.HasCode() && p.Summary.Tokens.Budget != nil && p.stats(row.Path).Tokens > p.Summary.Tokens.Budget.Budget {
		row.ScopeFence += ". The file exceeds one context window, so this row is the first part: one function"
	}
}

func (p *Planner) coupling(row *assess.Row) {
	row.FirstStep = command("git log --stat --full-diff --", row.Path)
	row.Why = wording.Code(row.Path) + " looks self-contained, yet its commits keep touching other places"
	var strongest assess.Pair
	for _, pair := range p.Behaviour.Pairs {
		if assess.Inside(pair.B, row.Path) {
			pair.A, pair.B = pair.B, pair.A
		}
		if assess.Inside(pair.A, row.Path) && !assess.Inside(pair.B, row.Path) && pair.Count > strongest.Count {
			strongest = pair
		}
	}
	if strongest.Count > 0 {
		row.FirstStep = command("git log --stat --", strongest.A, strongest.B)
		row.Why = fmt.Sprintf("%s looks self-contained, yet %s changed together with %s in %s",
			wording.Code(row.Path), wording.Code(strongest.A), wording.Code(strongest.B), wording.Count(strongest.Count, "commit"))
	}
	row.Why += ", so an edit made there alone can break something elsewhere"
	row.DoneWhen = "A committed note or boundary test states what " + wording.Code(row.Path) + " depends on"
	row.ScopeFence = "That note or test; move no code"
}

func (p *Planner) lyingMap(row *assess.Row) {
	row.FirstStep = "Take the doc's last commit from " + command("git log -1 --", row.Path) + ", and list the later commits to the code it covers"
	row.Why = wording.Code(row.Path) + " fell behind the code it covers"
	for _, doc := range p.DocStaleness.Docs {
		if doc.Path != row.Path || doc.Days == nil {
			continue
		}
		row.Why = fmt.Sprintf("%s last changed %s ago, and the code it covers had %s in the churn window",
			wording.Code(row.Path), wording.Count(*doc.Days, "day"), wording.Count(doc.Churn, "commit"))
		if doc.Method == "nearest-ancestor" && p.RunDate != "" {
			row.FirstStep = command("git log --oneline --since="+since(p.RunDate, *doc.Days)+" --", path.Dir(row.Path))
		}
	}
	row.Why += ", so a reader may act on what is no longer true"
	row.DoneWhen = wording.Code(row.Path) + " has a newer commit or is gone, and no link breaks"
	row.ScopeFence = "That doc and the links to it; no source edits"
}

func (p *Planner) unexplained(row *assess.Row) {
	row.FirstStep = "Open " + layers.Target(p.stats(row.Path)) + ", and find who to ask with " + command("git shortlog -sn HEAD --", row.Path)
	row.DoneWhen = "A contract written by a person is committed: what the code is for, its inputs and its invariants"
	row.ScopeFence = "Docs and comments; no logic, and no generated text"
	row.Why = wording.Code(row.Path) + " is complex and nothing records what it is for, so a change cannot be told from a bug"
	p.firstPart(row)
}

func (p *Planner) orphaned(row *assess.Row) {
	row.FirstStep = "List the authors with " + command("git shortlog -sn HEAD --", row.Path) + ", and open " + layers.Target(p.stats(row.Path))
	row.DoneWhen = "A committed owners entry names a person for " + wording.Code(row.Path)
	row.ScopeFence = "The owners file, docs and comments; no logic"
	row.Why = wording.Code(row.Path) + " is complex, with neither a human author nor recorded intent, so nobody can vouch for a change to it"
}

func (p *Planner) untrusted(row *assess.Row) {
	row.FirstStep = "List the surviving mutants of " + wording.Code(row.Path)
	if stats := p.stats(row.Path); stats.MaxFnCCN != nil {
		row.FirstStep = "List the surviving mutants of " + layers.Target(stats)
	}
	share := "at least 30% of the"
	for _, m := range p.TestPressure.PerFile {
		if m.File == row.Path && m.Total > 0 {
			share = wording.Whole(m.Survived) + " of " + wording.Whole(m.Total)
		}
	}
	row.DoneWhen = "A new mutation run leaves under 30% of the mutants in " + wording.Code(row.Path) + " alive"
	row.ScopeFence = "Test files only"
	row.Why = fmt.Sprintf("%s mutants in %s survived, so a real bug there could pass the tests too", share, wording.Code(row.Path))
	p.firstPart(row)
}

func (p *Planner) selfReferential(row *assess.Row) {
	test := "the test file beside " + wording.Code(row.Path)
	if name := survey.TestOf(p.Repo, row.Path); name != "" {
		test, row.Source = wording.Code(name), assess.Source{Path: name}
	}
	row.FirstStep = "Open " + test + " and check each expected value against the requirement, not against the code"
	row.DoneWhen = "A commit or pull request records a reviewer other than the author, and " + p.testsPass()
	row.ScopeFence = "That test file; no change to the code under test"
	row.Why = wording.Code(row.Path) + " and its tests share a commit, so the tests may only repeat the author's assumptions and pass a wrong result"
}

func (p *Planner) markers(row *assess.Row) {
	var stale assess.StaleMarkers
	if p.Markers.Available {
		stale = p.Markers.StaleByFile[row.Path]
	}
	families := stale.Families
	if len(families) == 0 {
		families = []string{"todo", "deprecation", assess.Suppression, assess.DisabledTest}
	}
	if len(families) == 1 {
		row.Layer = new(cmp.Or(map[string]int{assess.Suppression: 3, assess.DisabledTest: 5}[families[0]], *row.Layer))
	}
	row.FirstStep = command("git grep -niE", strings.Join(wording.Each(families, func(family string) string {
		return cmp.Or(map[string]string{
			"todo": "todo|fixme|hack|xxx", "deprecation": "deprecat",
			assess.Suppression: "noqa|nolint|ignore|disable|suppress", assess.DisabledTest: "skip|xfail",
		}[family], family)
	}), "|"), "./"+row.Path)
	if i := slices.IndexFunc(p.Markers.Offenders, func(o assess.Offender) bool { return o.Path == row.Path }); i >= 0 {
		row.Source.Line = int(p.Markers.Offenders[i].Line)
		row.FirstStep = "Open " + wording.Code(fmt.Sprintf("%s:%d", row.Path, row.Source.Line))
	}
	row.DoneWhen = "Each stale marker in " + wording.Code(row.Path) + " is resolved, removed, linked to an issue or recorded as not a promise"
	row.ScopeFence = "Those markers; add no suppression or skip"
	row.Why = wording.Code(row.Path) + " holds markers of unfinished work"
	if p.Markers.Aged() && stale.Count > 0 {
		names := wording.Each(families, func(f string) string { return strings.NewReplacer("todo", "TODO", "_", " ").Replace(f) })
		row.Why = fmt.Sprintf("%s holds %s (%s)%s outlived %s of the file", wording.Code(row.Path), wording.Count(stale.Count, "stale marker"),
			strings.Join(names, ", "), wording.Agree(stale.Count, " that", ", and the oldest"), wording.Count(stale.MaxSurvived, "edit"))
	}
	row.Why += ", so a reader cannot tell a live promise from a forgotten one"
}

func (p *Planner) accretion(row *assess.Row) {
	stats := p.stats(row.Path)
	var measures []string
	if stats.MaxFnCCN != nil {
		measures = append(measures, "`max_fn_ccn` below "+wording.Decimal(*stats.MaxFnCCN))
	}
	if stats.LOC > 0 {
		measures = append(measures, "`loc` below "+wording.Whole(stats.LOC))
	}
	row.FirstStep = "Pin " + layers.Target(stats) + " with a test of what it does today"
	row.DoneWhen = fmt.Sprintf("The next run shows %s for the file, and %s", cmp.Or(strings.Join(measures, " or "), "a lower `loc` than this one"), p.testsPass())
	row.ScopeFence = "One extraction; same behaviour; no reformatting"
	row.Why = wording.Code(row.Path) + " has only grown"
	for _, f := range p.Accretion.Files {
		if f.Path == row.Path && p.Accretion.Reliable {
			row.Why = fmt.Sprintf("%s grew by %s in %s, with deletions at %s of its churn", wording.Code(row.Path),
				wording.Count(f.Additions, "line"), wording.Count(f.Commits, "commit"), wording.Percent(f.Deletions))
		}
	}
	row.Why += ", so each change has more to read and more to break"
	p.firstPart(row)
}

func (p *Planner) deadWeight(row *assess.Row) {
	var symbols []string
	for _, c := range p.DeadCode.Candidates {
		if c.Path == row.Path {
			symbols = append(symbols, c.Symbol)
		}
	}
	row.FirstStep = "Search for callers of the code in " + wording.Code(row.Path) + ", here and in the repositories that use this one"
	flagged := "some of its code"
	if len(symbols) > 0 {
		row.FirstStep = command("git grep -nwF -e", symbols[0]) + ", then search the repositories that use this one"
		flagged = wording.Codes(symbols, 3)
	}
	row.DoneWhen = "Proof of use is recorded, or the code is gone and " + p.testsPass()
	row.ScopeFence = "The flagged symbols; delete nothing unproven"
	row.Why = fmt.Sprintf("%s is complex and nothing here refers to %s, so people may be maintaining code that never runs", wording.Code(row.Path), flagged)
}

func (p *Planner) override(row *assess.Row) {
	row.FirstStep = "Open the archetype marker in " + wording.Code(row.Path)
	if details := p.Archetype.Contradiction; details != "" {
		row.FirstStep += ". " + wording.Sentence(details)
	}
	row.DoneWhen = "The marker is removed, or its reason is written beside it"
	row.ScopeFence = "That line only"
	row.Why = "the archetype marker in " + wording.Code(row.Path) + " disagrees with the file mix, so the wrong layers may be scored"
}
