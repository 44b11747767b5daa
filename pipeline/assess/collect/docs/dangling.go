package docs

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model/assess"
)

// maxNames bounds the code names that are searched for, and maxDangling what is kept for a doc.
const (
	maxNames    = 200
	maxDangling = 10
)

// codeName matches a name that can only be code, such as `pkg.parseLine()` or `max_depth`. The group is its last part.
var codeName = regexp.MustCompile(`^(?:\w+(?:\.|::|#))*([A-Za-z]\w*?(?:[a-z][A-Z]|[a-z]_[a-z])\w*)(?:\(\))?$`)

// findDanglingNames lists, for each doc that fell behind, what it names that is not there. Age only suggests
// that a doc is wrong; these show where.
func (r *repository) findDanglingNames(ctx context.Context, c *assess.Context) error {
	lying := map[string]bool{}
	missing := map[string]bool{}
	for _, m := range c.LyingMaps() {
		lying[m.Path] = true
		for _, name := range codeNames(r.byPath[m.Path]) {
			if len(missing) < maxNames {
				missing[name] = true
			}
		}
	}
	if err := r.strikeOffUsed(ctx, missing); err != nil {
		return err
	}
	for i, doc := range c.DocStaleness.Docs {
		if !lying[doc.Path] {
			continue
		}
		p := r.byPath[doc.Path]
		unused := slices.DeleteFunc(codeNames(p), func(name string) bool { return !missing[name] })
		dangling := slices.Concat(r.removedPaths(p), p.broken, unused)
		c.DocStaleness.Docs[i].Dangling = dangling[:min(len(dangling), maxDangling)]
	}
	return nil
}

func codeNames(p *page) []string {
	var names []string
	for _, span := range p.quoted {
		if m := codeName.FindStringSubmatch(span); m != nil {
			names = append(names, m[1])
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// strikeOffUsed deletes each name that some tracked file other than a doc has, in its path or its text.
func (r *repository) strikeOffUsed(ctx context.Context, names map[string]bool) error {
	for _, file := range slices.Concat(r.Code, r.Tracked) {
		if len(names) == 0 || ctx.Err() != nil {
			break
		}
		if IsDoc(file) || assess.Inside(file, assess.Folder) {
			continue
		}
		text, _ := r.read(file) // A file that cannot be read uses no name.
		maps.DeleteFunc(names, func(name string, _ bool) bool { return strings.Contains(file, name) || strings.Contains(text, name) })
	}
	return ctx.Err()
}

// removedPaths lists the paths that a page quotes, from the top or from its folder, and that history shows are gone.
func (r *repository) removedPaths(p *page) []string {
	var gone []string
	for _, span := range p.quoted {
		fromTop, fromFolder := path.Clean(span), path.Join(path.Dir(p.path), span)
		// A bare name may mean a file of that name in any folder.
		if !strings.Contains(fromTop, "/") || r.exists(fromTop) || r.exists(fromFolder) {
			continue
		}
		if r.removed(fromTop) || r.removed(fromFolder) {
			gone = append(gone, span)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(gone)))
}
