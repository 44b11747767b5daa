package layers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/survey"
)

const noQuieting = "; no source edits to quiet old violations"

// mildCCN is the complexity up to which a repository's worst function shows no need of a limit.
const mildCCN = 24

// types is layer 2.
func types(f Facts, d *draft) {
	main, t := f.Survey.Main(), f.Survey.Types
	if main.Name == "" {
		d.say("No status is suggested: no tracked file is in a language that auditdesk knows")
		return
	}
	d.say("The main language is %s, with %s", main.Name, wording.Count(main.Files, "file"))
	switch {
	case t.Static:
		d.say("It is statically typed")
		d.present("the compiler checks types in %s", wording.Count(main.Files, main.Name+" file"))
	case t.Strict.Found():
		d.say("%s sets %s for %s", d.cite(t.Strict), wording.Code(t.Strict.What), t.Checker.What)
		d.present("%s puts %s in strict mode", d.cite(t.Strict), t.Checker.What)
	case t.Checker.Found():
		d.say("%s configures %s, but not in strict mode", d.cite(t.Checker), t.Checker.What)
		d.lacks(assess.Partial, "the "+t.Checker.What+" checker is not in strict mode",
			strictTypes(setup{t.Checker.Path, "Turn on strict mode for " + t.Checker.What + " in " + d.cite(t.Checker)}))
	default:
		d.say("No type checker is configured")
		first := cmp.Or(advice.Languages[main.Name].Types, advice.Languages[""].Types)
		d.lacks(assess.Missing, "no checker reads the "+main.Name+" code's types", strictTypes(first))
	}
}

func strictTypes(first setup) assess.Row {
	return assess.Row{
		Action:     "check types in strict mode",
		Phrase:     "turn on strict type checks in {file}",
		Source:     assess.Source{Path: first.File},
		FirstStep:  first.Step + ", and exempt the files that fail today",
		DoneWhen:   "Strict mode is committed, and the checker passes",
		ScopeFence: "The checker's configuration" + noQuieting,
		Effort:     assess.Medium,
	}
}

// highMarks names the marks of the High level that the code's complexity or size has reached.
func highMarks(c *assess.Context) []string {
	var marks []string
	check := func(value, mark float64, format string) {
		if value >= mark {
			marks = append(marks, fmt.Sprintf(format, wording.Whole(mark)))
		}
	}
	if fn := c.Stats.PerFunction(); fn.Known() {
		check(*fn.P95, assess.HighCCN, "a p95 of ccn %s")
		check(*fn.Max, assess.HighMaxCCN, "a function of ccn %s")
	}
	if c.HasCode() && c.Summary.LOC.Known() {
		check(*c.Summary.LOC.P95, assess.HighLOC, "a p95 of %s lines")
		check(*c.Summary.LOC.Max, assess.HighMaxLOC, "a file of %s lines")
	}
	return marks
}

func high(c *assess.Context) bool { return len(highMarks(c)) > 0 }

// linters is layer 3.
func linters(f Facts, d *draft) {
	if len(f.Survey.Linters) == 0 {
		if lint := f.Survey.CI.Step(survey.Lint); f.Own() && lint.Found() {
			d.say("CI runs %s, but no linter that can limit complexity is configured", wording.Code(lint.What))
		} else {
			d.say("No linter is configured")
		}
		d.lacks(assess.Missing, "no linter limits complexity or length", limitComplexity(f, survey.Linter{}))
		return
	}
	l := bestLinter(f.Survey)
	switch {
	case l.Rule.Found():
		d.say("%s enables %s for %s", d.cite(l.Rule), wording.Code(l.Rule.What), l.Tool)
	case l.Configured:
		d.say("%s configures %s, with no rule on complexity or length", d.cite(l.Hit), l.Tool)
	default:
		d.say("Only the default rules of %s apply, and none of them limits complexity or length", l.Tool)
	}
	if l.InCI.Found() {
		d.say("CI runs it through %s", d.cite(l.InCI.Hit))
	} else {
		d.say("No CI step runs it")
	}
	stale := f.Markers.Stale(assess.Suppression)
	switch {
	case !l.Rule.Found() && high(f.Context):
		const gap = "no rule limits complexity or length, and the code is already at the High level"
		d.lacks(assess.Missing, gap, limitComplexity(f, l))
	case !l.Rule.Found():
		d.lacks(assess.Partial, "no rule limits complexity or length", limitComplexity(f, l))
	case !l.InCI.Found():
		d.lacks(assess.Partial, "CI does not run "+l.Tool, runInCI(f, l))
	case stale > staleLimit:
		d.lacks(assess.Partial, fmt.Sprintf("%s are stale, and Present allows %d", wording.Count(stale, "suppression"), staleLimit),
			clearStale(f, assess.Suppression, "suppressions"))
	default:
		d.present("CI enforces %s from %s", wording.Code(l.Rule.What), wording.Code(l.Rule.Path))
	}
}

// bestLinter is the one that comes nearest to enforcing a limit. There must be one.
func bestLinter(s *survey.Survey) survey.Linter {
	return slices.MinFunc(s.Linters, func(a, b survey.Linter) int {
		return cmp.Or(TrueFirst(a.Rule.Found(), b.Rule.Found()), TrueFirst(a.InCI.Found(), b.InCI.Found()))
	})
}

func runInCI(f Facts, l survey.Linter) assess.Row {
	return addToCI(f, "run the linter in CI", lintCommand(f, l.Advice))
}

// lintCommand words the command that runs a linter. Gradle runs all of Java's as part of one task.
func lintCommand(f Facts, linter survey.Advice) string {
	if f.Own() && strings.HasPrefix(linter.Command, "mvn ") && strings.HasPrefix(f.Survey.TestCommand, "./gradlew ") {
		return wording.Code("./gradlew check")
	}
	return wording.Code(linter.Command)
}

// measuredSize adds what the collector measured to layer 3.
func measuredSize(f Facts, d *draft) {
	var figures []string
	fn := f.Stats.PerFunction()
	watch := fn.Reaches(assess.WatchCCN, assess.WatchMaxCCN)
	if fn.Known() {
		figures = append(figures, "per-function ccn has p95 "+wording.Decimal(*fn.P95)+" and maximum "+wording.Decimal(*fn.Max))
	}
	if f.HasCode() && f.Summary.LOC.Known() {
		loc := f.Summary.LOC
		watch = watch || loc.Reaches(assess.WatchLOC, assess.WatchMaxLOC)
		figures = append(figures, "file length has p95 "+wording.Whole(*loc.P95)+" and maximum "+wording.Whole(*loc.Max)+" lines")
	}
	switch joined := strings.Join(figures, "; "); {
	case joined == "" && f.Survey != nil:
		d.say("There are no complexity figures, so only the configuration was judged")
	case joined == "":
	case high(f.Context):
		d.say("%s. That is the High level, which starts at %s", joined, strings.Join(highMarks(f.Context), " or "))
	case watch:
		d.say("%s. That is the Watch level, one below High", joined)
	default:
		d.say("%s. That is below the Watch level", joined)
	}
	if worst := f.WorstFunctions(); len(worst) > 0 {
		files := wording.Each(worst[:min(3, len(worst))], func(s assess.FileStats) string {
			return fmt.Sprintf("%s (%s)", wording.Code(s.Path), wording.Decimal(*s.MaxFnCCN))
		})
		d.say("Among the ranked files, the most complex functions are in %s", wording.Join(files))
	}
	if stale := f.Markers.Stale(assess.Suppression); stale > 0 {
		d.say("%s %s stale", wording.Count(stale, "suppression"), wording.Agree(stale, "is", "are"))
	}
}

// limitComplexity is the action for a linter without a limit, or for the zero linter where there is none.
func limitComplexity(f Facts, present survey.Linter) assess.Row {
	row := assess.Row{
		Action:     "enforce a limit on function complexity in the linter",
		Phrase:     "enforce a limit on function complexity in {file}",
		FirstStep:  "Commit a linter configuration with a complexity rule",
		DoneWhen:   "The rule is committed, and the linter passes in CI",
		ScopeFence: "The linter's configuration and its CI step" + noQuieting,
		Effort:     assess.Small,
	}
	linter := present.Advice
	if linter.Setting == "" {
		linter = survey.LinterFor(f.Survey.Main().Name)
	}
	if linter.Tool != "" {
		setting, file := wording.Code(linter.Setting), wording.Code(linter.File)
		row.Source.Path = linter.File
		row.FirstStep = fmt.Sprintf("Enable %s in %s", setting, file)
		if f.Own() && linter.Tool != present.Tool {
			row.FirstStep = fmt.Sprintf("Set up %s with %s in %s", linter.Tool, setting, file)
		}
		row.DoneWhen = fmt.Sprintf("%s is enabled, and %s passes in CI", setting, lintCommand(f, linter))
	}
	worst := worstToLint(f)
	overLimit := len(worst) > 0 && *worst[0].MaxFnCCN > assess.HighCCN
	switch {
	case !f.Own():
		row.FirstStep += ", and exempt the code that breaks it today"
	case overLimit:
		row.FirstStep += ", and exempt the code that breaks it today, such as " + Target(worst[0])
	}
	// A limit that the maintainers have declined, or that the code keeps unasked, is not among their first three jobs.
	measured := len(f.WorstFunctions()) > 0
	mild := len(worst) == 0 || *worst[0].MaxFnCCN <= mildCCN
	row.Reserve = present.Declined || measured && mild
	for _, file := range worst {
		if *file.MaxFnCCN >= assess.HighCCN && len(row.Files) < 3 {
			row.Files = append(row.Files, file.Path)
		}
	}
	return row
}

// worstToLint lists the files whose worst function shows what a limit is for, the most complex first.
// The main language's linter reads no other language, and a long switch would only be exempted.
func worstToLint(f Facts) []assess.FileStats {
	linter := survey.LinterFor(f.Survey.Main().Name)
	return slices.DeleteFunc(f.WorstFunctions(), func(file assess.FileStats) bool {
		language := survey.LanguageOf(file.Path)
		unread := language != "" && survey.LinterFor(language) != linter
		justASwitch := file.MostlySwitch() && *file.MaxFnCCN-file.MaxFnCases <= mildCCN
		return f.Own() && (unread || justASwitch || file.LeftAlone != "")
	})
}

func clearStale(f Facts, family, noun string) assess.Row {
	row := assess.Row{
		Action:     "clear the stale " + noun,
		FirstStep:  "Open the files under `promissory_markers.stale_by_file` in `run-context.json`",
		DoneWhen:   fmt.Sprintf("The next run counts at most %d stale %s", staleLimit, noun),
		ScopeFence: "Those markers and the lines they cover; add no suppression or skip",
		Effort:     assess.Medium,
	}
	if i := slices.IndexFunc(f.Markers.Offenders, func(o assess.Offender) bool { return o.Family == family }); i >= 0 {
		row.Source = assess.Source{Path: f.Markers.Offenders[i].Path, Line: int(f.Markers.Offenders[i].Line)}
		row.FirstStep = "Open " + wording.Code(fmt.Sprintf("%s:%d", row.Source.Path, row.Source.Line))
	}
	for _, file := range f.Hotspots() {
		if slices.Contains(f.Markers.StaleByFile[file.Path].Families, family) && len(row.Files) < 3 {
			row.Files = append(row.Files, file.Path)
		}
	}
	return row
}

// structure is layer 4.
func structure(f Facts, d *draft) {
	all := f.Survey.Boundaries
	if len(all) == 0 {
		d.say("No boundary rules were found, and no test or script is named for architecture, conventions or boundaries")
		usual := advice.Languages[f.Survey.Main().Name].Boundaries
		first := cmp.Or(usual, advice.Languages[""].Boundaries)
		d.lacks(assess.Missing, "no tool or test checks which parts may depend on which", assess.Row{
			Action:     "check one boundary of the architecture in CI",
			Phrase:     "check one boundary of the architecture with a rule in {file}",
			Source:     assess.Source{Path: first.File},
			FirstStep:  first.Step + " for a boundary that holds today",
			DoneWhen:   "The check passes in CI, and fails on a trial import across the boundary",
			ScopeFence: "The rule and its CI step; move no code",
			Effort:     assess.Medium,
			// Without a tool for the language, a newcomer would have to invent the check.
			Reserve: usual == setup{},
		})
		return
	}
	name := func(b survey.Boundary) string {
		if b.What == "" {
			return d.cite(b.Hit)
		}
		return fmt.Sprintf("%s (%s)", d.cite(b.Hit), b.What)
	}
	enforced := slices.DeleteFunc(slices.Clone(all), func(b survey.Boundary) bool { return !b.InCI.Found() })
	if len(enforced) == 0 {
		d.say("The structure is checked in %s, which no CI step runs", wording.Some(wording.Each(all[:min(4, len(all))], name), 4))
		remedy := addToCI(f, "run the check of the structure in CI", "the check in "+name(all[0]))
		d.lacks(assess.Partial, "CI does not run the check of the structure", remedy)
		return
	}
	d.say("The structure is checked in %s", wording.Join(wording.Each(enforced[:min(4, len(enforced))], name)))
	d.say("CI runs %s through %s", wording.Code(enforced[0].InCI.What), d.cite(enforced[0].InCI.Hit))
	d.present("CI checks the structure with %s", name(enforced[0]))
}
