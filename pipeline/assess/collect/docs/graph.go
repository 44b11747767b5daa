package docs

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"auditdesk/model/assess"
)

const (
	// An index with fewer than minIndexLinks links is no map.
	minIndexLinks  = 3
	maxBrokenLinks = 60

	// A raw tree has at least rawDocs docs, of which these shares are unconnected and link to the web.
	rawDocs        = 10
	rawUnconnected = 0.9
	rawExternal    = 0.5

	damping        = 0.85
	pageRankRounds = 50
)

// graph is the links between the pages.
type graph struct {
	*repository
	incoming map[*page][]*page
	// distance holds the pages that links reach.
	distance map[*page]int
	entries  []*page
	// curated and raw divide the pages inside the scope.
	curated, raw []*page
	rawTrees     []assess.RawTree
}

func newGraph(r *repository) *graph {
	g := &graph{repository: r, incoming: map[*page][]*page{}, distance: map[*page]int{}}
	for _, p := range r.pages {
		for _, to := range p.to {
			g.incoming[to] = append(g.incoming[to], p)
		}
	}
	g.entries = g.entryPoints()
	for _, entry := range g.entries {
		g.distance[entry] = 0
	}
	for queue := slices.Clone(g.entries); len(queue) > 0; queue = queue[1:] {
		for _, to := range queue[0].to {
			if !g.reached(to) {
				g.distance[to] = g.distance[queue[0]] + 1
				queue = append(queue, to)
			}
		}
	}
	g.setRawTreesAside()
	return g
}

func (g *graph) reached(p *page) bool {
	_, reached := g.distance[p]
	return reached
}

func (g *graph) orphan(p *page) bool { return len(g.incoming[p]) == 0 && !g.reached(p) }

// entryPoints are the pages where a reader starts; failing those, the one that most pages link to.
func (g *graph) entryPoints() []*page {
	var starts []*page
	for _, top := range []string{".", cmp.Or(g.Scope, ".")} {
		starts = append(starts, g.folderPage(top))
		for _, p := range g.pagesIn[top] {
			if slices.Contains(words.FolderPages, stem(p.path)) || slices.Contains(words.EntryPages, stem(p.path)) {
				starts = append(starts, p)
			}
		}
		for _, dir := range words.DocFolders {
			starts = append(starts, g.folderPage(path.Join(top, dir)))
		}
	}
	// GitHub shows these as if they were at the top.
	starts = append(starts, g.byPath[".github/README.md"], g.byPath[".github/CONTRIBUTING.md"])
	for _, name := range words.InstructionFiles {
		starts = append(starts, g.byPath[name])
	}
	entries := slices.DeleteFunc(slices.Clone(g.pages), func(p *page) bool { return !slices.Contains(starts, p) && !g.opensSite(p) })
	if len(entries) == 0 && len(g.pages) > 0 {
		return []*page{slices.MaxFunc(g.pages, func(a, b *page) int { return len(g.incoming[a]) - len(g.incoming[b]) })}
	}
	return entries
}

// opensSite reports whether a page is the menu of a site, or the first page of a Sphinx one.
func (g *graph) opensSite(p *page) bool {
	sphinxRoot := stem(p.path) == "index" && g.tracked[path.Join(path.Dir(p.path), "conf.py")]
	return sphinxRoot || slices.Contains(words.MenuPages, path.Base(p.path))
}

// setRawTreesAside finds the outermost folders of collected source material, which nobody means to link.
func (g *graph) setRawTreesAside() {
	under := map[string][]*page{}
	for _, p := range g.pages {
		for dir := path.Dir(p.path); dir != "." && g.inScope(dir); dir = path.Dir(dir) {
			under[dir] = append(under[dir], p)
		}
	}
	raw := map[*page]bool{}
	g.rawTrees = []assess.RawTree{}
	for _, dir := range slices.Sorted(maps.Keys(under)) {
		pages := under[dir]
		if raw[pages[0]] || !g.isRaw(pages) {
			continue
		}
		g.rawTrees = append(g.rawTrees, assess.RawTree{Path: dir, Files: float64(len(pages))})
		for _, p := range pages {
			raw[p] = true
		}
	}
	for _, p := range g.pages {
		if raw[p] {
			g.raw = append(g.raw, p)
		} else if g.inScope(p.path) {
			g.curated = append(g.curated, p)
		}
	}
}

func (g *graph) isRaw(pages []*page) bool {
	unconnected := pathsWhere(pages, func(p *page) bool { return len(p.to)+len(g.incoming[p]) == 0 })
	external := pathsWhere(pages, func(p *page) bool { return slices.ContainsFunc(p.links, link.external) })
	return len(pages) >= rawDocs && share(len(unconnected), len(pages)) >= rawUnconnected && share(len(external), len(pages)) >= rawExternal
}

// pathsWhere lists the pages that pass a test. The list is never nil, which JSON would write as null.
func pathsWhere(pages []*page, test func(*page) bool) []string {
	paths := []string{}
	for _, p := range pages {
		if test(p) {
			paths = append(paths, p.path)
		}
	}
	return paths
}

func brokenLinks(pages []*page) []assess.BrokenRef {
	broken := []assess.BrokenRef{}
	for _, p := range pages {
		for _, target := range p.broken {
			broken = append(broken, assess.BrokenRef{From: p.path, Target: target, InRecord: words.Records.MatchString(p.path)})
		}
	}
	return broken
}

func (g *graph) summary() assess.DocGraph {
	orphans := pathsWhere(g.curated, g.orphan)
	unreachable := pathsWhere(g.curated, func(p *page) bool { return !g.reached(p) })
	broken := brokenLinks(g.curated)
	return assess.DocGraph{
		Scan:          assess.Scan{Available: true},
		Count:         float64(len(g.curated) + len(g.raw)),
		CuratedCount:  new(float64(len(g.curated))),
		Reachability:  share(len(g.curated)-len(unreachable), len(g.curated)),
		OrphanRate:    share(len(orphans), len(g.curated)),
		Islands:       float64(g.islands()),
		Dangling:      float64(len(broken)),
		EntryPoints:   pathsWhere(g.entries, func(*page) bool { return true }),
		Orphans:       orphans,
		Unreachable:   unreachable,
		ThinIndexes:   pathsWhere(g.curated, g.thinIndex),
		BrokenLinks:   broken[:min(len(broken), maxBrokenLinks)],
		RawTrees:      g.rawTrees,
		RawCount:      float64(len(g.raw)),
		RawOrphanRate: share(len(pathsWhere(g.raw, g.orphan)), len(g.raw)),
		RawBroken:     float64(len(brokenLinks(g.raw))),
	}
}

// thinIndex reports whether a page is named as an index, and links to few pages although its folder has more.
func (g *graph) thinIndex(p *page) bool {
	neighbours := len(g.pagesIn[path.Dir(p.path)]) - 1
	return slices.Contains(words.IndexPages, stem(p.path)) && len(p.to) < min(minIndexLinks, neighbours)
}

// islands counts the groups of curated pages with no link between them, in either direction.
func (g *graph) islands() int {
	seen := map[*page]bool{}
	islands := 0
	for _, start := range g.curated {
		if seen[start] {
			continue
		}
		islands++
		for queue := []*page{start}; len(queue) > 0; queue = queue[1:] {
			if p := queue[0]; !seen[p] {
				seen[p] = true
				queue = append(append(queue, p.to...), g.incoming[p]...)
			}
		}
	}
	return islands
}

// pageRank is the chance that a reader who follows links at random is on each page.
func (g *graph) pageRank() map[*page]float64 {
	count := float64(len(g.pages))
	rank := map[*page]float64{}
	for _, p := range g.pages {
		rank[p] = 1 / count
	}
	for range pageRankRounds {
		next := make(map[*page]float64, len(g.pages))
		// A reader on a page without links starts again anywhere.
		restarting := 1 - damping
		for _, p := range g.pages {
			if len(p.to) == 0 {
				restarting += damping * rank[p]
			}
			for _, to := range p.to {
				next[to] += damping * rank[p] / float64(len(p.to))
			}
		}
		for _, p := range g.pages {
			next[p] += restarting / count
		}
		rank = next
	}
	return rank
}

func (g *graph) drawing() assess.DocMap {
	var m assess.DocMap
	index := map[*page]int{}
	for i, p := range g.curated {
		index[p] = i
		doc := assess.MappedDoc{Path: p.path, Lines: p.lines, Distance: assess.Unreached, Orphan: g.orphan(p)}
		if g.reached(p) {
			doc.Distance = g.distance[p]
		}
		m.Docs = append(m.Docs, doc)
	}
	for from, p := range g.curated {
		for _, target := range p.to {
			if to, drawn := index[target]; drawn {
				m.Links = append(m.Links, [2]int{from, to})
			}
		}
	}
	return m
}
