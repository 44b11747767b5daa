package assess

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
)

// DocLine gives the reachability, and whether the trouble is finding docs or trusting them.
func (v view) DocLine() string {
	g := v.Context.DocGraph
	if !g.Available {
		return wording.Sentence("The docs were not assessed: " + g.Why())
	}
	if g.Curated() == 0 {
		return "The repository has no docs."
	}
	trust, docs := v.DocTrust()
	verdict := verdicts[trust].unmapped
	if g.Navigable() {
		verdict = verdicts[trust].navigable
	}
	return wording.Paragraph(g.Reach(), strings.Replace(verdict, "{docs}", wording.Codes(docs, 2), 1))
}

// verdicts words each verdict on the docs, where links reach enough of them and where they do not.
var verdicts = map[assess.Trust]struct{ navigable, unmapped string }{
	assess.DocsCurrent: {
		"Finding them is no trouble, and none is known to be out of date",
		"The trouble is finding docs rather than trusting them: they lack a map",
	},
	assess.DocsOfUnknownAge: {
		"Finding them is no trouble; whether they are current was not assessed",
		"The trouble is finding docs, as they lack a map; whether they are current was not assessed",
	},
	assess.DocsDoubted: {
		"Finding them is no trouble, but {docs} may be out of date",
		"The trouble is mainly finding docs, as they lack a map, though {docs} may be out of date",
	},
	assess.DocsBehind: {
		"The trouble is trusting docs rather than finding them: {docs} fell behind the code",
		"The trouble is both finding docs and trusting them: they lack a map, and {docs} fell behind the code",
	},
}

// Navigability gives the paragraphs on the docs.
func (v view) Navigability() []string {
	g := v.Context.DocGraph
	var paragraphs []string
	switch {
	case !g.Available:
		paragraphs = []string{wording.Sentence("Links between docs were not assessed: " + g.Why()), v.lyingMaps()}
	case g.Curated() == 0 && len(g.RawTrees) == 0:
		if v.HasDocMap() {
			return []string{"The repository has no docs."}
		}
		return []string{"The repository has no docs, so there is no doc map."}
	case g.Curated() == 0:
		paragraphs = []string{"The repository has no curated docs.", rawTrees(g)}
	default:
		paragraphs = []string{links(g), rawTrees(g), v.lyingMaps()}
	}
	key := "The doc map is left out, because the collector wrote no " + wording.Code(assess.DocGraphFile) + "."
	if v.HasDocMap() {
		key = "In the doc map, the centre is the entry point and the rim is unreachable; a dashed ring is an orphan, " +
			"red is stale, and size is length. Open the SVG itself to hover over a doc."
	}
	return append(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), key)
}

func links(g assess.DocGraph) string {
	start := "an entry point, of which none was found"
	if n := len(g.EntryPoints); n > 0 {
		start = wording.Agree(n, "the entry point ", "the entry points ") + wording.Codes(g.EntryPoints, 5)
	}
	parts := []string{
		fmt.Sprintf("Of %s, %s can be reached by following links from %s",
			wording.Count(g.Curated(), "doc"), wording.Percent(g.Reachability), start),
		orphans(g),
		fmt.Sprintf("The docs form %s (%s)", wording.Count(g.Islands, "island"),
			wording.Agree(g.Islands, "a group joined by links", "groups with no link between them")),
		brokenLinks(g),
	}
	if n := len(g.ThinIndexes); n > 0 {
		thin := wording.Agree(n, " is named as an index page but links", " are named as index pages but link")
		parts = append(parts, wording.Codes(g.ThinIndexes, 3)+thin+" to too little")
	}
	if !g.Navigable() {
		parts = append(parts, "Anyone can list the directory, so what is missing is a map, and links from an index page supply one")
	}
	return wording.Paragraph(parts...)
}

func orphans(g assess.DocGraph) string {
	n := len(g.Orphans)
	if n == 0 {
		return "There is no orphan (a doc that nothing links to)"
	}
	return fmt.Sprintf("There %s %s (%s that nothing links to): %s", wording.Agree(n, "is", "are"), wording.Count(n, "orphan"),
		wording.Agree(n, "a doc", "docs"), wording.Codes(g.OrphansByWeight(), 3))
}

func brokenLinks(g assess.DocGraph) string {
	if g.Dangling <= 0 {
		return "No link is broken"
	}
	count := wording.Count(g.Dangling, "link is", "links are") + " broken"
	named := wording.Each(g.BrokenLinks[:min(3, len(g.BrokenLinks))], func(l assess.BrokenRef) string {
		return wording.Code(l.Target) + " in " + wording.Code(l.From)
	})
	switch {
	case len(named) == 0:
		return count
	case g.Dangling > float64(len(named)):
		return count + ", among them " + wording.Join(named)
	}
	return count + ": " + wording.Join(named)
}

func rawTrees(g assess.DocGraph) string {
	if len(g.RawTrees) == 0 {
		return ""
	}
	trees := wording.Each(g.RawTrees, func(t assess.RawTree) string {
		return fmt.Sprintf("%s (%s)", wording.Code(t.Path), wording.Count(t.Files, "file"))
	})
	return fmt.Sprintf("These figures leave out the raw source material in %s. "+
		"As background, not as a gap: it has %s, an orphan rate of %s and %s.",
		wording.Join(trees), wording.Count(g.RawCount, "doc"), wording.Percent(g.RawOrphanRate), wording.Count(g.RawBroken, "broken link"))
}

func (v view) lyingMaps() string {
	if s := v.Context.DocStaleness; !s.Available {
		return wording.Sentence("Whether docs fell behind their code was not assessed: " + s.Why())
	}
	const named = 3
	parts := []string{"A lying map is a doc that is stale (many days since it changed) while its subject churn " +
		"(commits to the code it covers) is high; " +
		"the greater its centrality (how much other docs point at it), the more readers it misleads"}
	doubted := v.DoubtedDocs()
	var rest []string
	for i, doc := range doubted {
		inTable := slices.ContainsFunc(v.Rows, func(row assess.Row) bool { return row.Path == doc.Path })
		if i < named || inTable {
			parts = append(parts, doubt(doc))
		} else {
			rest = append(rest, doc.Path)
		}
	}
	switch {
	case len(rest) > 0:
		parts = append(parts, wording.Codes(rest, named)+wording.Agree(len(rest), " is", " are")+" in doubt too")
	case len(doubted) > 0:
	case v.Context.ChurnDegenerate || v.Context.Commit.Shallow:
		parts = append(parts, "No doc qualifies, because the history is too thin to tell")
	case len(v.Context.LyingMaps()) > 0:
		parts = append(parts, "No doc qualifies, other than those that the assessor left out of the Top 3")
	default:
		parts = append(parts, "No doc qualifies")
	}
	return wording.Paragraph(parts...)
}

func doubt(doc assess.LyingMap) string {
	name := wording.Code(doc.Path)
	if doc.OnlyFlagged {
		return name + " is worth a look: the collector flags it, although its figures do not show that it fell behind"
	}
	facts := wording.Count(doc.Churn, "subject commit")
	if doc.Days != nil {
		facts = wording.Count(*doc.Days, "day") + " stale, " + facts
	}
	if doc.Provenance.SourceNewer != nil {
		facts += ", generated from a source that is now newer"
	}
	if len(doc.Dangling) > 0 {
		facts += "; it names " + wording.Codes(doc.Dangling, 3) + ", which the repository does not have"
	}
	if doc.Firm {
		return fmt.Sprintf("%s qualifies (%s)", name, facts)
	}
	return fmt.Sprintf("%s (%s) is only worth a look, as its subject is over half of the code", name, facts)
}
