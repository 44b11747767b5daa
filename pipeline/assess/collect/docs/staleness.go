package docs

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"auditdesk/model/assess"
)

const (
	// trustedCommits is the churn from which a doc's subject has plainly moved.
	trustedCommits = 10
	// largeRepo is the number of code files from which folders need docs of their own.
	largeRepo = 40
	hubCount  = 10
)

// subject is the code that a doc covers.
type subject struct {
	method string
	// places are the folders or files to tell a reader of.
	places, files []string
}

// subjects finds the code of each doc.
type subjects struct {
	*repository
	// nearest holds the code whose closest README or index is a page.
	nearest map[*page][]string
	// foldersNamed holds the code folders, by their name in lower case.
	foldersNamed map[string][]string
	codeFolders  map[string]bool
}

func newSubjects(r *repository) *subjects {
	s := &subjects{repository: r, nearest: map[*page][]string{}, foldersNamed: map[string][]string{}, codeFolders: map[string]bool{}}
	pageOf := map[string]*page{".": nil}
	var closest func(dir string) *page
	closest = func(dir string) *page {
		if _, known := pageOf[dir]; !known {
			pageOf[dir] = cmp.Or(r.folderPage(dir), closest(path.Dir(dir)))
			name := strings.ToLower(path.Base(dir))
			s.foldersNamed[name] = append(s.foldersNamed[name], dir)
		}
		return pageOf[dir]
	}
	for _, file := range r.Code {
		s.codeFolders[path.Dir(file)] = true
		p := closest(path.Dir(file))
		s.nearest[p] = append(s.nearest[p], file)
	}
	return s
}

// codeAt lists the code file of a path, or the code under it.
func (s *subjects) codeAt(name string) []string {
	if _, isCode := slices.BinarySearch(s.Code, name); isCode {
		return []string{name}
	}
	// In byte order "0" follows "/".
	first, _ := slices.BinarySearch(s.Code, name+"/")
	end, _ := slices.BinarySearch(s.Code, name+"0")
	return s.Code[first:end]
}

func (s *subjects) of(p *page) subject {
	everything := subject{method: assess.RepoBaseline, files: s.Code}
	if path.Dir(p.path) == "." || words.Records.MatchString(p.path) {
		return everything
	}
	if files := s.nearest[p]; len(files) > 0 {
		return subject{assess.NearestAncestor, []string{path.Dir(p.path)}, files}
	}
	top, _, _ := strings.Cut(p.path, "/")
	if named := s.foldersNamed[stem(p.path)]; len(named) == 1 && slices.Contains(words.DocFolders, top) {
		return subject{assess.ParallelTree, named, s.codeAt(named[0])}
	}
	linked := subject{method: assess.ExplicitLinks}
	for _, name := range p.others {
		if files := s.codeAt(name); len(files) > 0 {
			linked.places = append(linked.places, name)
			linked.files = append(linked.files, files...)
		}
	}
	if len(linked.files) == 0 {
		return everything
	}
	linked.files = slices.Compact(slices.Sorted(slices.Values(linked.files)))
	return linked
}

// windowCommits gives the time of each commit in the window to any of the files, oldest first.
func (h *History) windowCommits(files []string) []time.Time {
	commits := map[string]time.Time{}
	for _, file := range files {
		for _, edit := range h.Edits[file] {
			if !edit.At.Before(h.WindowStart) {
				commits[edit.Commit] = edit.At
			}
		}
	}
	return slices.SortedFunc(maps.Values(commits), time.Time.Compare)
}

// measureStaleness compares each doc's last edit with the commits to its subject, and returns the subjects.
func (r *repository) measureStaleness(g *graph, into *assess.Context) map[string][]string {
	into.StaleHubs = []assess.StaleDoc{}
	staleness := &into.DocStaleness
	*staleness = assess.DocStaleness{Docs: []assess.StaleDoc{}}
	if r.History == nil {
		staleness.Reason = "there is no history"
		return nil
	}
	s := newSubjects(r)
	staleness.Available = true
	staleness.Association.CodeFiles = float64(len(r.Code))
	staleness.Modularity.Large = len(r.Code) >= largeRepo
	documented := slices.DeleteFunc(slices.Collect(maps.Keys(s.codeFolders)), func(dir string) bool { return r.folderPage(dir) == nil })
	staleness.Modularity.BaseDocRatio = share(len(documented), len(s.codeFolders))

	covered := map[string][]string{}
	allCommits := r.History.windowCommits(r.Code)
	rank := g.pageRank()
	for _, p := range g.curated {
		code := s.of(p)
		commits := allCommits
		if code.method != assess.RepoBaseline {
			covered[p.path] = code.files
			commits = r.History.windowCommits(code.files)
		}
		doc := r.staleDoc(p, code, commits)
		// Rounded, as the last digits differ between processors.
		doc.PageRank = math.Round(rank[p]*1e6) / 1e6
		staleness.Docs = append(staleness.Docs, doc)
	}
	into.StaleHubs = staleHubs(staleness.Docs)
	return covered
}

func (r *repository) staleDoc(p *page, code subject, commits []time.Time) assess.StaleDoc {
	doc := assess.StaleDoc{
		Path: p.path, Days: r.age(p.path), Confidence: assess.LowConfidence,
		Method: code.method, Subject: code.places, SubjectFiles: float64(len(code.files)),
	}
	last, committed := r.lastEdit(p.path)
	if !committed {
		return doc
	}
	older, _ := slices.BinarySearchFunc(commits, last.At.Add(time.Nanosecond), time.Time.Compare)
	doc.LastCommit = last.Commit
	doc.Churn = float64(len(commits) - older)
	doc.Ratio = doc.Churn
	specific := code.method != assess.RepoBaseline && len(code.files)*2 <= len(r.Code)
	if specific && doc.Churn >= trustedCommits && !r.History.Degenerate {
		doc.Confidence = assess.HighConfidence
	}
	source := r.sourceOf(p)
	if edit, known := r.lastEdit(source); known && !r.History.Degenerate {
		doc.Provenance.Source = source
		doc.Provenance.SourceNewer = new(edit.At.After(last.At))
		doc.Subject, doc.SubjectFiles = []string{source}, 0
	}
	return doc
}

// sourceOf is the tracked file that a doc is generated from, or empty.
func (r *repository) sourceOf(p *page) string {
	for _, name := range []string{r.Generated[p.path], path.Join(path.Dir(p.path), p.source), p.source} {
		if r.tracked[name] {
			return name
		}
	}
	return ""
}

// staleHubs orders the most central docs by how many readers they may mislead.
func staleHubs(docs []assess.StaleDoc) []assess.StaleDoc {
	hubs := slices.Clone(docs)
	slices.SortStableFunc(hubs, func(a, b assess.StaleDoc) int { return cmp.Compare(b.PageRank, a.PageRank) })
	hubs = hubs[:min(len(hubs), hubCount)]
	slices.SortStableFunc(hubs, func(a, b assess.StaleDoc) int {
		// "high" sorts before "low".
		return cmp.Or(strings.Compare(a.Confidence, b.Confidence), cmp.Compare(b.PageRank*b.Ratio, a.PageRank*a.Ratio))
	})
	return hubs
}
