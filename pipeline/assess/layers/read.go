package layers

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
)

// orientation is layer 0.
func orientation(f Facts, d *draft) {
	describeInstructions(f, d)
	describeDocs(f, d)
	firm := f.FirmLyingMaps()
	docs := f.DocGraph.Navigable() && len(firm) == 0
	status := assess.Partial
	if f.InstructionsGrade == "" && !docs {
		status = assess.Missing
	}
	switch {
	case !f.DocGraph.Available:
		d.say("No status is suggested without the doc scan")
	case f.InstructionsGrade == "":
		d.lacks(status, "no instruction file for agents is committed", writeInstructions(f))
	case !assess.GoodGrade(f.InstructionsGrade):
		d.lacks(status, "the instructions grade "+f.InstructionsGrade+", and Present needs B+", rewriteInstructions(f))
	case len(f.BrokenInstructionRefs) > 0:
		d.lacks(status, "the instructions have "+wording.Count(len(f.BrokenInstructionRefs), "broken reference"), MendReferences(f.Context))
	case f.DocGraph.Curated() == 0:
		d.lacks(status, "there are no docs", writeReadme())
	case !f.DocGraph.Navigable():
		d.lacks(status, "links reach "+wording.Percent(f.DocGraph.Reachability)+" of the docs, and Present needs 80%", linkOrphans(f.DocGraph))
	case len(firm) > 0:
		d.lacks(status, fmt.Sprintf("%s fell behind the code", wording.Codes(firm, 3)), updateDoc(firm[0]))
	case !f.DocStaleness.Available:
		d.say("No status is suggested, because only the docs' age is left to decide it")
	default:
		d.present("%s grades %s and links reach %s of %s", MainInstructions(f.Context), f.InstructionsGrade,
			wording.Percent(f.DocGraph.Reachability), wording.Count(f.DocGraph.Curated(), "doc"))
	}
}

// instructionPaths lists the instruction files that are no alias, those with the repository's grade first.
func instructionPaths(c *assess.Context) []string {
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(c.InstructionFiles)), func(p string) bool { return c.InstructionFiles[p].IsAlias })
	graded := func(p string) bool { return c.InstructionFiles[p].Grade == c.InstructionsGrade }
	slices.SortStableFunc(paths, func(a, b string) int { return trueFirst(graded(a), graded(b)) })
	return paths
}

// MainInstructions names the instruction file that earned the grade.
func MainInstructions(c *assess.Context) string {
	if paths := instructionPaths(c); len(paths) > 0 {
		return wording.Code(paths[0])
	}
	return "the instruction file"
}

func describeInstructions(f Facts, d *draft) {
	if f.InstructionsGrade == "" {
		d.say("No instruction file for agents is committed")
	}
	for _, path := range slices.Sorted(maps.Keys(f.InstructionFiles)) {
		switch file := f.InstructionFiles[path]; {
		case file.IsAlias:
			d.say("%s is an alias of %s", wording.Code(path), wording.Code(file.AliasTarget))
			continue
		case file.Subscores.Bloat > 0:
			d.say("%s grades %s, after a penalty of %s for bloat", wording.Code(path), file.Grade, wording.Count(file.Subscores.Bloat, "point"))
		default:
			d.say("%s grades %s", wording.Code(path), file.Grade)
		}
		d.Sources = append(d.Sources, assess.Source{Path: path})
	}
	if refs := f.BrokenInstructionRefs; len(refs) > 0 {
		d.say("%s: %s", wording.Agree(len(refs), "Broken reference", "Broken references"), wording.Some(wording.Each(refs, brokenRef), 3))
	}
	if files := f.UntrackedInstructions; len(files) > 0 {
		d.say("%s %s no credit", wording.Codes(files, 3), wording.Agree(len(files), "is untracked and earns", "are untracked and earn"))
	}
	if files := f.AncestorInstructions; len(files) > 0 {
		d.say("%s %s no credit", wording.Codes(files, 3), wording.Agree(len(files), "lies outside the repository and earns", "lie outside the repository and earn"))
	}
}

func brokenRef(ref assess.BrokenRef) string {
	if ref.Target != "" {
		return wording.Code(ref.Target) + " in " + wording.Code(ref.File())
	}
	return fmt.Sprintf("%s (%s)", wording.Code(ref.Path), cmp.Or(ref.Reason, "missing"))
}

func describeDocs(f Facts, d *draft) {
	switch g := f.DocGraph; {
	case !g.Available:
		d.say("Links between docs were not assessed: %s", g.Why())
	case g.Curated() == 0:
		d.say("There are no docs")
	default:
		d.say("Links reach %s of %s", wording.Percent(g.Reachability), wording.Count(g.Curated(), "doc"))
	}
	if firm := f.FirmLyingMaps(); len(firm) > 0 {
		d.say("%s fell behind the code %s", wording.Codes(firm, 3), wording.Agree(len(firm), "it covers", "they cover"))
	}
	if s := f.DocStaleness; !s.Available {
		d.say("The docs' age was not assessed: %s", s.Why())
	} else if s.Modularity.Large {
		d.say("In this large repository, %s of the code directories have a doc of their own", wording.Percent(s.Modularity.BaseDocRatio))
	}
	if upkeep := f.Archetype.Maintenance; f.Archetype.KnowledgeBase() {
		sentence := "The upkeep of the knowledge base is not documented"
		if upkeep.Documented {
			sentence = "The upkeep of the knowledge base is documented"
		}
		if upkeep.Gist != "" {
			sentence += "; " + upkeep.Gist + " describes one way to do it"
		}
		d.say("%s", sentence)
	}
}

// liveness is layer 1.
func liveness(f Facts, d *draft) {
	o := f.Observability
	signals := wording.Some(slices.Concat(o.Instrumented.Signals, o.Discoverable.Signals, o.Reachable.Signals), 5)
	if signals != "" {
		signals = ": " + signals
	}
	switch {
	case o.Rung == nil || o.Failed():
		d.say("Telemetry was not assessed, so no status is suggested: %s", o.Why())
	case *o.Rung >= 3:
		d.say("Telemetry is at rung 3 of 3%s", signals)
		d.say("That access depends on the agent having those tools")
		d.present("an agent can query the telemetry%s", signals)
	case *o.Rung >= 1:
		d.say("Telemetry is at rung %s of 3%s", wording.Whole(*o.Rung), signals)
		d.lacks(assess.Partial, "telemetry exists, but nothing in the repository lets an agent query it", queryTelemetry(signals))
	case f.Archetype.KnowledgeBase():
		d.say("No telemetry was found (rung 0 of 3)")
		d.lacks(assess.Missing, "nothing shows which pages are still in use", showUse("pages"))
	default:
		d.say("No telemetry was found (rung 0 of 3)")
		d.lacks(assess.Missing, "nothing shows which code is still in use", showUse("code"))
	}
	if d.Status != "" && d.Status != assess.Present {
		standIn := "complexity, churn and reachability"
		if !f.HasCode() {
			standIn = "churn and reachability"
		}
		d.say("Where no service is deployed, %s stand in for telemetry", standIn)
	}
	describeDeadCode(f.DeadCode, d)
}

func describeDeadCode(dead assess.DeadCode, d *draft) {
	var ran, idle []string
	for _, tool := range dead.Tools {
		if tool.Status == "ran" {
			ran = append(ran, tool.Name)
		} else {
			idle = append(idle, tool.Name)
		}
	}
	if len(ran) > 0 {
		d.say("%s found %s", wording.Codes(ran, 3), wording.Count(dead.Count, "dead-code candidate"))
	}
	if len(idle) > 0 {
		d.say("%s did not run, which costs nothing", wording.Codes(idle, 3))
	}
	if len(dead.Tools) == 0 && !dead.Available && dead.Reason != "" {
		d.say("Dead code was not assessed: %s", dead.Reason)
	}
}

func writeInstructions(f Facts) assess.Row {
	row := assess.Row{
		Action:     "write one root instruction file for agents",
		FirstStep:  "Create `AGENTS.md` with the layout, the rules for a change, and how to check one",
		DoneWhen:   "The file is committed, and the next run grades it B+ or better",
		ScopeFence: "That file only; another agent's file becomes an alias of it, not a copy",
		Effort:     assess.Small,
	}
	if f.Survey != nil && f.Survey.TestCommand != "" {
		row.FirstStep += " (" + wording.Code(f.Survey.TestCommand) + ")"
	}
	if len(f.UntrackedInstructions) > 0 {
		file := f.UntrackedInstructions[0]
		row.Action, row.Target = "commit the untracked instruction file: "+file, file
		row.FirstStep = "Read " + wording.Code(file) + " through, then `git add` it"
		if found := f.SensitiveInstructions[file]; len(found) > 0 {
			kinds := wording.Each(found, func(s assess.Sensitive) string { return strings.ReplaceAll(s.Category, "_", " ") })
			slices.Sort(kinds)
			row.FirstStep = fmt.Sprintf("Redact the sensitive content in %s (%s), then `git add` it", wording.Code(file), wording.Join(slices.Compact(kinds)))
		}
	}
	return row
}

func rewriteInstructions(f Facts) assess.Row {
	file := MainInstructions(f.Context)
	row := assess.Row{
		Action:     "rewrite the instructions for agents",
		FirstStep:  "Open " + file + " and replace general advice with this repository's paths, commands and rules",
		DoneWhen:   "The next run grades it B+ or better",
		ScopeFence: "Instruction files only; no source edits",
		Effort:     assess.Small,
	}
	if paths := instructionPaths(f.Context); len(paths) > 1 {
		row.DoneWhen += fmt.Sprintf(", and %s %s of it", wording.Codes(paths[1:], 3), wording.Agree(len(paths)-1, "is an alias", "are aliases"))
	}
	return row
}

// MendReferences is the action for instructions that point at missing files.
func MendReferences(c *assess.Context) assess.Row {
	return assess.Row{
		Action:     "mend the broken references in the instructions for agents",
		FirstStep:  "Correct or remove " + brokenRef(c.BrokenInstructionRefs[0]),
		DoneWhen:   "The next run's `broken_instruction_refs` is empty",
		ScopeFence: "Those references only; add no empty file to satisfy one",
		Effort:     assess.Small,
	}
}

func writeReadme() assess.Row {
	return assess.Row{
		Action:     "write a README that maps the repository",
		FirstStep:  "Create `README.md` with what the repository is for and where its parts lie",
		DoneWhen:   "It is committed, and the next run counts at least one doc",
		ScopeFence: "That file only; no source edits",
		Effort:     assess.Small,
	}
}

func linkOrphans(g assess.DocGraph) assess.Row {
	index, orphans := "an index page", "the docs that no link reaches"
	if pages := slices.Concat(g.ThinIndexes, g.EntryPoints); len(pages) > 0 {
		index = wording.Code(pages[0])
	}
	if len(g.ThinIndexes) == 0 && slices.Contains(g.EntryPoints, "README.md") {
		index = "`README.md`"
	}
	if len(g.Orphans) > 0 {
		orphans = wording.Codes(g.OrphansByWeight(), 3)
	}
	return assess.Row{
		Action:     "link the orphaned docs from an index",
		FirstStep:  "In " + index + ", add links to " + orphans,
		DoneWhen:   "The next run's links reach at least 80% of the docs",
		ScopeFence: "Index pages and links; move or rewrite no doc",
		Effort:     assess.Small,
	}
}

func updateDoc(path string) assess.Row {
	return assess.Row{
		Action:     "bring the doc up to date or remove it: " + path,
		Target:     path,
		FirstStep:  "Open " + wording.Code(path) + " beside the code it covers",
		DoneWhen:   "The doc has a newer commit or is gone, and no link breaks",
		ScopeFence: "That doc and the links to it; no source edits",
		Effort:     assess.Small,
	}
}

func queryTelemetry(signals string) assess.Row {
	return assess.Row{
		Action:     "make the existing telemetry queryable by an agent",
		FirstStep:  "Create `docs/runbook.md` with a command that reads what is already recorded" + signals,
		DoneWhen:   "The command returns live data, and the next run rates telemetry at rung 3",
		ScopeFence: "The runbook and read-only query tools; add no instrumentation",
		Effort:     assess.Medium,
	}
}

func showUse(what string) assess.Row {
	return assess.Row{
		Action:     "record which parts are still in use",
		FirstStep:  "Create `docs/runbook.md` and say where use of the " + what + " can be observed, or that it cannot",
		DoneWhen:   "The runbook is committed, and names a command or a person that can tell what is in use",
		ScopeFence: "The runbook and logging set-up; delete nothing",
		Effort:     assess.Medium,
	}
}
