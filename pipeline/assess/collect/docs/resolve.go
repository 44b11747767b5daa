package docs

import (
	"cmp"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"auditdesk/configs"
)

// resolveLinks turns each page's links into the pages and files that they lead to.
func (r *repository) resolveLinks() {
	usesWikiLinks := slices.ContainsFunc(r.pages, func(p *page) bool {
		return slices.ContainsFunc(p.links, func(l link) bool { return l.kind == wikiLink && r.wikiPage(l.target) != nil })
	})
	for _, p := range r.pages {
		for _, l := range p.links {
			// Where no wiki link leads anywhere, double brackets are just text.
			if l.kind != wikiLink || usesWikiLinks {
				r.resolve(p, l)
			}
		}
	}
	r.readNavigation()
	for _, p := range r.pages {
		slices.SortFunc(p.to, func(a, b *page) int { return strings.Compare(a.path, b.path) })
		p.to = slices.DeleteFunc(slices.Compact(p.to), func(other *page) bool { return other == p })
		p.others = slices.Compact(slices.Sorted(slices.Values(p.others)))
		p.broken = slices.Compact(slices.Sorted(slices.Values(p.broken)))
	}
}

// scheme matches the start of an address on the web, and a bare e-mail address, which no output may hold.
var scheme = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]*:|//|www\.|[\w.+-]+@)`)

func (l link) external() bool { return l.kind != wikiLink && scheme.MatchString(l.target) }

func (r *repository) resolve(from *page, l link) {
	// A template fills in its targets later.
	if l.external() || strings.ContainsAny(l.target, "{$<") {
		return
	}
	switch l.kind {
	case labelLink:
		// One that no page defines may be in a docstring, or in another project.
		from.link(r.byLabel[strings.ToLower(l.target)])
	case wikiLink:
		attachment := path.Ext(l.target) != "" && !IsDoc(l.target)
		if !from.link(r.wikiPage(l.target)) && !attachment {
			from.broken = append(from.broken, l.target)
		}
	case sphinxLink:
		r.resolveSphinx(from, l.target)
	case pathLink:
		r.resolvePath(from, l.target)
	}
}

// link adds a link to a page, and reports whether there is one.
func (p *page) link(to *page) bool {
	if to != nil {
		p.to = append(p.to, to)
	}
	return to != nil
}

func (r *repository) wikiPage(target string) *page {
	target = strings.TrimSuffix(target, `\`)
	name := strings.TrimSuffix(strings.ToLower(path.Base(target)), ".md")
	return cmp.Or(r.pageNamed(target), r.byStem[name], r.byStem[strings.ReplaceAll(name, " ", "-")])
}

// pageNamed finds the page at a path, which may lack its extension, be the built page, or be a symbolic link.
func (r *repository) pageNamed(name string) *page {
	if p := r.byPath[name]; p != nil {
		return p
	}
	if r.tracked[name] {
		return r.byPath[r.linkTarget(name)]
	}
	for _, extension := range words.DocExtensions {
		if p := r.byPath[strings.TrimSuffix(name, ".html")+extension]; p != nil {
			return p
		}
	}
	return nil
}

// linkTarget is the path that a symbolic link leads to, or empty for any other file.
func (r *repository) linkTarget(name string) string {
	target, err := r.root.Readlink(name)
	if err != nil {
		return ""
	}
	return path.Join(path.Dir(name), target)
}

// folderPage is the README or index of a folder, or nil.
func (r *repository) folderPage(dir string) *page {
	for _, wanted := range words.FolderPages {
		for _, p := range r.pagesIn[dir] {
			if stem(p.path) == wanted {
				return p
			}
		}
	}
	return r.pageNamed(path.Join(dir, "README.md"))
}

// address is a link's target as a path, without its fragment, query and escapes.
func address(target string) string {
	if end := strings.IndexAny(target, "#?"); end >= 0 {
		target = target[:end]
	}
	if plain, err := url.PathUnescape(target); err == nil {
		return plain
	}
	return target
}

func (r *repository) resolvePath(from *page, target string) {
	target = address(target)
	if target == "" {
		return
	}
	// A path from the top may also be an address on the site that is built from the docs.
	rooted := path.IsAbs(target)
	name := path.Join(path.Dir(from.path), target)
	if rooted {
		name = path.Join(".", target)
	}
	if r.linkTo(from, name) || from.link(r.byLabel[strings.ToLower(target)]) {
		return
	}
	for _, root := range r.siteRoots(from, rooted) {
		if r.linkTo(from, path.Join(root, target)) {
			return
		}
	}
	// MkDocs and its like build each page as a folder, which is where a link without an extension starts.
	if path.Ext(target) == "" && !rooted && from.link(r.pageNamed(path.Join(from.path, target))) {
		return
	}
	builtPage := path.Ext(name) == ".html" || rooted && !IsDoc(name)
	if fs.ValidPath(name) && !builtPage && !r.underTrackedEntry(name) {
		from.broken = append(from.broken, target)
	}
}

// siteRoots lists the folders above a page that a link may start from. Any can be the top of a site,
// and docsify, known by its sidebar, starts every link there.
func (r *repository) siteRoots(from *page, rooted bool) []string {
	var roots []string
	for dir := path.Dir(from.path); dir != "."; dir = path.Dir(dir) {
		if rooted || r.tracked[path.Join(dir, "_sidebar.md")] {
			roots = append(roots, dir)
		}
	}
	return roots
}

// linkTo adds a link to whatever has a path, and reports whether anything has.
func (r *repository) linkTo(from *page, name string) bool {
	if !r.folders[name] && from.link(r.pageNamed(name)) {
		return true
	}
	if !r.exists(name) {
		return false
	}
	from.others = append(from.others, name)
	if r.folders[name] && !from.link(cmp.Or(r.folderPage(name), r.pageNamed(name))) {
		from.to = append(from.to, r.pagesIn[name]...)
	}
	return true
}

// underTrackedEntry reports whether a path leads into a submodule or through a linked folder, where we cannot look.
func (r *repository) underTrackedEntry(name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if r.tracked[dir] {
			return true
		}
	}
	return false
}

// sphinxPages are the pages that Sphinx makes itself.
var sphinxPages = []string{"genindex", "modindex", "py-modindex", "search"}

func (r *repository) resolveSphinx(from *page, target string) {
	base := path.Dir(from.path)
	if path.IsAbs(target) {
		for base != "." && !r.tracked[path.Join(base, "conf.py")] {
			base = path.Dir(base)
		}
	}
	name := path.Join(base, target)
	if strings.Contains(target, "*") {
		for _, p := range r.pages {
			if matched, _ := path.Match(name, strings.TrimSuffix(p.path, path.Ext(p.path))); matched {
				from.link(p)
			}
		}
		return
	}
	found := from.link(r.pageNamed(name)) || r.exists(name) || r.tracked[name+".ipynb"]
	if !found && fs.ValidPath(name) && !slices.Contains(sphinxPages, path.Base(name)) {
		from.broken = append(from.broken, target)
	}
}

// readNavigation counts the nav of an MkDocs site as links from its home page. Without a nav, the site lists every page.
func (r *repository) readNavigation() {
	for _, name := range r.Tracked {
		if base := path.Base(name); base != "mkdocs.yml" && base != "mkdocs.yaml" {
			continue
		}
		var site struct {
			Dir string    `yaml:"docs_dir"`
			Nav yaml.Node `yaml:"nav"`
		}
		settings, err := r.read(name)
		if err != nil || configs.CheckYAML(settings) != nil || yaml.Unmarshal([]byte(settings), &site) != nil {
			continue
		}
		dir := path.Join(path.Dir(name), cmp.Or(site.Dir, "docs"))
		if home := cmp.Or(r.folderPage(dir), r.folderPage(".")); home != nil {
			r.linkNavigation(home, dir, &site.Nav)
		}
	}
}

func (r *repository) linkNavigation(home *page, dir string, nav *yaml.Node) {
	switch nav.Kind {
	case 0: // There is no nav.
		for _, p := range r.pages {
			if strings.HasPrefix(p.path, dir+"/") {
				home.link(p)
			}
		}
	case yaml.ScalarNode:
		home.link(r.byPath[path.Join(dir, nav.Value)])
	default:
		for _, item := range nav.Content {
			r.linkNavigation(home, dir, item)
		}
	}
}

// IsDoc goes by the extension.
func IsDoc(name string) bool {
	return slices.Contains(words.DocExtensions, strings.ToLower(path.Ext(name)))
}
