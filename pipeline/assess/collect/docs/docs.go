// Package docs measures a repository's docs: how they link to each other, which fell behind their code,
// and how good the instructions for agents are.
package docs

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"auditdesk/model/assess"
	"auditdesk/model/wording/markup"
	"auditdesk/pipeline/shared/input"
)

// Input is a repository as the collector has classified it. Paths lead from Dir, with forward slashes.
type Input struct {
	Dir string
	// Scope is the subtree that is measured, or empty for all.
	Scope string
	// Tracked holds every tracked path. Docs holds the docs of the whole repository, as links from outside
	// the scope count, and Code the production files inside the scope.
	Tracked, Docs, Code []string
	// Generated maps a generated doc to its source.
	Generated map[string]string
	// History is nil without git.
	History *History
}

// History is what the log says of each path.
type History struct {
	// Now is the moment from which ages count back.
	Now, WindowStart time.Time
	// Edits holds each path's commits through its renames, newest first.
	Edits map[string][]Edit
	// Removed reports whether a path once existed and no longer does. It may be nil.
	Removed func(path string) bool
	// Degenerate history says nothing of churn, and Shallow history nothing of ages.
	Degenerate, Shallow bool
}

// Edit is one commit to a file.
type Edit struct {
	Commit string
	At     time.Time
}

// Result is what the context has no key for.
type Result struct {
	// Subjects holds the code that each doc covers, unless that is all of it.
	Subjects map[string][]string
	// Instructions holds the text of each tracked instruction file.
	Instructions map[string]string
	Map          assess.DocMap
	// Unread lists the docs whose links are not counted, as they are unreadable or too large.
	Unread []string
}

// Measure fills in the context's keys on docs and instructions.
func Measure(ctx context.Context, in Input, into *assess.Context) (Result, error) {
	root, err := os.OpenRoot(in.Dir)
	if err != nil {
		return Result{}, input.Explain(in.Dir, err)
	}
	defer root.Close()
	r := newRepository(in, root)
	unread, err := r.readPages(ctx)
	if err != nil {
		return Result{}, err
	}
	r.resolveLinks()
	g := newGraph(r)
	into.DocGraph = g.summary()
	subjects := r.measureStaleness(g, into)
	if err := r.findDanglingNames(ctx, into); err != nil {
		return Result{}, err
	}
	return Result{Subjects: subjects, Instructions: r.gradeInstructions(into), Map: g.drawing(), Unread: unread}, nil
}

// repository is the input, indexed for look-ups.
type repository struct {
	Input
	root *os.Root
	// pages is sorted by path.
	pages  []*page
	byPath map[string]*page
	// tracked and folders hold every path that exists.
	tracked, folders map[string]bool
	pagesIn          map[string][]*page
	// byStem finds a wiki link's page, and byLabel a Sphinx reference's.
	byStem, byLabel map[string]*page
}

// page is one doc.
type page struct {
	path  string
	lines int
	content
	// to holds the pages that it links to, and others the tracked files and folders.
	to     []*page
	others []string
	broken []string
}

func newRepository(in Input, root *os.Root) *repository {
	in.Code = slices.Sorted(slices.Values(in.Code))
	r := &repository{
		Input: in, root: root,
		byPath: map[string]*page{}, byStem: map[string]*page{}, byLabel: map[string]*page{}, pagesIn: map[string][]*page{},
		tracked: map[string]bool{}, folders: map[string]bool{".": true},
	}
	for _, name := range in.Tracked {
		r.tracked[name] = true
		for dir := path.Dir(name); !r.folders[dir]; dir = path.Dir(dir) {
			r.folders[dir] = true
		}
	}
	return r
}

// maxDocBytes bounds a doc that is parsed.
const maxDocBytes = 2 << 20

func parsable(text string) bool { return len(text) <= maxDocBytes && markup.CheckInlines(text) == nil }

func (r *repository) readPages(ctx context.Context) (unread []string, err error) {
	for _, name := range slices.Sorted(slices.Values(r.Docs)) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if words.Templates.MatchString(name) {
			continue
		}
		text, err := r.read(name)
		p := &page{path: name, lines: countLines(text)}
		if err != nil || !parsable(text) {
			unread = append(unread, name)
		} else {
			p.content = parse(name, text)
		}
		r.add(p)
	}
	return unread, nil
}

func (r *repository) add(p *page) {
	r.pages = append(r.pages, p)
	r.byPath[p.path] = p
	r.pagesIn[path.Dir(p.path)] = append(r.pagesIn[path.Dir(p.path)], p)
	if r.byStem[stem(p.path)] == nil {
		r.byStem[stem(p.path)] = p
	}
	for _, label := range p.labels {
		r.byLabel[strings.ToLower(label)] = p
	}
}

func (r *repository) read(name string) (string, error) {
	data, err := input.ReadFS(r.root.FS(), name, name)
	return input.Text(data), err
}

func (r *repository) exists(name string) bool { return r.tracked[name] || r.folders[name] }

func (r *repository) inScope(name string) bool { return assess.Inside(name, r.Scope) }

// lastEdit is the newest commit to a file. It is false for a file without history.
func (r *repository) lastEdit(name string) (Edit, bool) {
	if r.History == nil || len(r.History.Edits[name]) == 0 {
		return Edit{}, false
	}
	return r.History.Edits[name][0], true
}

// age is the whole days since a file last changed, or nil where that is not known.
func (r *repository) age(name string) *float64 {
	last, known := r.lastEdit(name)
	if !known || r.History.Shallow {
		return nil
	}
	return new(float64(max(0, r.History.Now.Sub(last.At)/(24*time.Hour))))
}

// removed reports whether the history shows that a path is gone.
func (r *repository) removed(name string) bool {
	return !r.exists(name) && r.History != nil && r.History.Removed != nil && r.History.Removed(name)
}

// stem is a file's name in lower case, without its folder and extension.
func stem(name string) string {
	return strings.ToLower(strings.TrimSuffix(path.Base(name), path.Ext(name)))
}

func countLines(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
}

// share is part ÷ whole, and 0 of nothing.
func share(part, whole int) float64 {
	return float64(part) / float64(max(1, whole))
}
