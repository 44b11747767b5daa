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
		gap := "links reach " + wording.Percent(f.DocGraph.Reachability) + " of the docs, and Present needs 80%"
		d.lacks(status, gap, linkOrphans(f.DocGraph))
	case len(firm) > 0:
		d.lacks(status, fmt.Sprintf("%s fell behind the code", wording.Codes(firm, 3)), updateDoc(firm[0]))
	case !f.DocStaleness.Available:
		d.say("No status is suggested, because only the docs' age is left to decide it")
	default:
		d.present("%s grades %s and %s", MainInstructions(f.Context), f.InstructionsGrade, f.DocGraph.Reach())
	}
}

// instructionPaths lists the instruction files that are no alias, those with the repository's grade first.
func instructionPaths(c *assess.Context) []string {
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(c.InstructionFiles)), func(p string) bool { return c.InstructionFiles[p].IsAlias })
	graded := func(p string) bool { return c.InstructionFiles[p].Grade == c.InstructionsGrade }
	slices.SortStableFunc(paths, func(a, b string) int { return TrueFirst(graded(a), graded(b)) })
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
			penalty := wording.Count(file.Subscores.Bloat, "point")
			d.say("%s grades %s, after a penalty of %s for bloat", wording.Code(path), file.Grade, penalty)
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
		lie := wording.Agree(len(files), "lies outside the repository and earns", "lie outside the repository and earn")
		d.say("%s %s no credit", wording.Codes(files, 3), lie)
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
		d.say("%s", g.Reach())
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

func writeInstructions(f Facts) assess.Row {
	row := assess.Row{
		Action:     "write one root instruction file for agents",
		Phrase:     "write instructions for agents in {file}",
		Source:     assess.Source{Path: "AGENTS.md"},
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
		row.Source.Path = file
		row.Action, row.Target = "commit the untracked instruction file: "+file, file
		row.FirstStep = "Read " + wording.Code(file) + " through, then `git add` it"
		if found := f.SensitiveInstructions[file]; len(found) > 0 {
			kinds := wording.Each(found, func(s assess.Sensitive) string { return strings.ReplaceAll(s.Category, "_", " ") })
			slices.Sort(kinds)
			content := wording.Join(slices.Compact(kinds))
			row.FirstStep = fmt.Sprintf("Redact the sensitive content in %s (%s), then `git add` it", wording.Code(file), content)
		}
	}
	return row
}

func rewriteInstructions(f Facts) assess.Row {
	file := MainInstructions(f.Context)
	row := assess.Row{
		Action:     "rewrite the instructions for agents",
		Phrase:     "rewrite the instructions for agents in {file}",
		FirstStep:  "Open " + file + " and replace general advice with this repository's paths, commands and rules",
		DoneWhen:   "The next run grades it B+ or better",
		ScopeFence: "Instruction files only; no source edits",
		Effort:     assess.Small,
	}
	paths := instructionPaths(f.Context)
	if len(paths) > 0 {
		row.Source.Path = paths[0]
		if lacking := lackingSignals(f.InstructionFiles[paths[0]].Subscores); f.Own() && len(lacking) > 0 {
			row.Action = "fill in the instructions for agents"
			row.Phrase = row.Action + " in {file}"
			row.FirstStep = "In " + file + ", add " + wording.Join(lacking)
		}
	}
	if len(paths) > 1 {
		others := paths[1:]
		row.DoneWhen += ", and " + wording.Codes(others, 3) + wording.Agree(len(others), " is an alias", " are aliases") + " of it"
	}
	return row
}

// lackingSignals names what an instruction file has too little of.
func lackingSignals(has assess.InstructionSignals) []string {
	var lacking []string
	if has.Checks == 0 {
		lacking = append(lacking, "the command that checks a change")
	}
	if has.Paths < 4 {
		lacking = append(lacking, "the paths where the main parts lie")
	}
	if has.Directives < 5 {
		lacking = append(lacking, "the choices to make by default")
	}
	if has.Reasons < 3 {
		lacking = append(lacking, "the reason for each rule")
	}
	return lacking
}

// MendReferences is the action for instructions that point at missing files.
func MendReferences(c *assess.Context) assess.Row {
	return assess.Row{
		Action:     "mend the broken references in the instructions for agents",
		Source:     assess.Source{Path: c.BrokenInstructionRefs[0].File()},
		FirstStep:  "Correct or remove " + brokenRef(c.BrokenInstructionRefs[0]),
		DoneWhen:   "The next run's `broken_instruction_refs` is empty",
		ScopeFence: "Those references only; add no empty file to satisfy one",
		Effort:     assess.Small,
	}
}

func writeReadme() assess.Row {
	return assess.Row{
		Action:     "write a README that maps the repository",
		Phrase:     "map the repository in {file}",
		Source:     assess.Source{Path: "README.md"},
		FirstStep:  "Create `README.md` with what the repository is for and where its parts lie",
		DoneWhen:   "It is committed, and the next run counts at least one doc",
		ScopeFence: "That file only; no source edits",
		Effort:     assess.Small,
	}
}

func linkOrphans(g assess.DocGraph) assess.Row {
	index := "README.md"
	if len(g.ThinIndexes) > 0 {
		index = g.ThinIndexes[0]
	} else if len(g.EntryPoints) > 0 && !slices.Contains(g.EntryPoints, index) {
		index = g.EntryPoints[0]
	}
	orphans := cmp.Or(wording.Codes(g.OrphansByWeight(), 3), wording.Codes(g.Unreachable, 3), "the docs that no link reaches")
	return assess.Row{
		Action:     "link the orphaned docs from an index",
		Source:     assess.Source{Path: index},
		FirstStep:  "In " + wording.Code(index) + ", add links to " + orphans,
		DoneWhen:   "The next run's links reach at least 80% of the docs",
		ScopeFence: "Index pages and links; move or rewrite no doc",
		Effort:     assess.Small,
	}
}

func updateDoc(path string) assess.Row {
	return assess.Row{
		Action:     "bring the doc up to date or remove it: " + path,
		Source:     assess.Source{Path: path},
		Target:     path,
		FirstStep:  "Open " + wording.Code(path) + " beside the code it covers",
		DoneWhen:   "The doc has a newer commit or is gone, and no link breaks",
		ScopeFence: "That doc and the links to it; no source edits",
		Effort:     assess.Small,
	}
}
