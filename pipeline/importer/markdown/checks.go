package markdown

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"auditdesk/model/importer"
	"auditdesk/model/wording"
)

// check compares the findings with the report's table of findings, its outline and the series of its ids.
func (r reading) check(p *preface) (layout importer.Layout) {
	found := map[string]bool{}
	for _, f := range r.spans {
		found[f.name] = f.name != ""
		if f.id != "" {
			found[f.key()] = true
		}
		for _, field := range r.fieldsIn(f.at, f.end) {
			if idColumn.MatchString(field.name) {
				found[label{id: field.value}.key()] = true
			}
		}
	}
	if len(p.index) > 0 {
		layout.Checks = append(layout.Checks, "its table of findings")
	}
	unlisted, outlined := r.checkOutline()
	if outlined {
		layout.Checks = append(layout.Checks, "its outline")
	}
	gaps, numbered := r.gaps()
	if numbered {
		layout.Checks = append(layout.Checks, "its ids")
	}
	layout.Mismatches = slices.Concat(few(r.checkIndex(p, found)), few(unlisted))
	layout.Gaps = slices.Concat(few(gaps), few(r.untitled()))
	return layout
}

// checkIndex finds the rows without a finding. A title may be worded otherwise in the table, so only ids are missed.
func (r reading) checkIndex(p *preface, found map[string]bool) (notes []string) {
	// If there are as many findings as rows, an id is only misspelt.
	if len(r.spans) == len(p.index) {
		return nil
	}
	for _, row := range p.index {
		if row.coded && !found[row.key()] && !found[words(row.title)] && !rejection(row.status) {
			notes = append(notes, r.note(row.at, "the report lists %s, but no such finding was recognised", row.id))
		}
	}
	return notes
}

// checkOutline finds the bookmarks that stand beside those of findings but lead to none.
func (r reading) checkOutline() (notes []string, used bool) {
	var families [][]Bookmark
	open := map[int]int{}
	for _, b := range r.Outline {
		maps.DeleteFunc(open, func(level, _ int) bool { return level > b.Level })
		if _, ok := open[b.Level]; !ok {
			open[b.Level] = len(families)
			families = append(families, nil)
		}
		families[open[b.Level]] = append(families[open[b.Level]], b)
	}
	// An outline may set a chapter on the level of its findings.
	holders := map[string]bool{}
	for _, h := range r.headings {
		holders[h.name] = holders[h.name] || h.holdsMarked
	}
	for _, family := range families {
		missed, taken := r.missedBookmarks(family, holders)
		if taken > 0 && taken >= len(missed) {
			used = true
			for _, b := range missed {
				where := "The table of contents"
				if b.Page > 0 {
					where = fmt.Sprintf("Page %d: the outline", b.Page)
				}
				notes = append(notes, fmt.Sprintf("%s has %.60q beside the findings, but it is not read as one.", where, b.Title))
			}
		}
	}
	return notes, used
}

// missedBookmarks sorts a parent's entries. Where some of those that lead to findings have an id, only an entry with one is missed.
func (r reading) missedBookmarks(family []Bookmark, holders map[string]bool) (missed []Bookmark, taken int) {
	withIDs := false
	var others []*heading
	for _, b := range family {
		h := newHeading(b.Page, b.Level, plain(b.Title))
		if r.leadsToFinding(h, b.Page) {
			taken++
			withIDs = withIDs || h.coded
		} else if h.band == nil && !h.namesOtherMatter() && !chapterOpening.has(h.name) && !holders[h.name] {
			others = append(others, h)
		}
	}
	for _, h := range others {
		if h.coded || !withIDs && h.level > 1 {
			missed = append(missed, Bookmark{Title: h.text, Page: h.at})
		}
	}
	return missed, taken
}

func (r reading) leadsToFinding(entry *heading, page int) bool {
	// A bookmark may lead to the foot of the page before, or nowhere.
	first, _ := slices.BinarySearchFunc(r.spans, page, func(f *span, page int) int { return r.page(f.at) - page })
	title := letters(entry.title)
	holdsTitle := func(f *span) bool {
		return len(title) > 3 && strings.Contains(letters(f.text), title[:min(len(title), 25)])
	}
	for _, f := range r.spans[first:] {
		if page > 0 && r.page(f.at) > page+1 {
			break
		}
		sameID := entry.id != "" && f.id != "" && entry.key() == f.key()
		// Without a page to go by, a short title such as "6.1.2 Token" is in many others.
		otherNumber := page == 0 && entry.number != "" && f.number != "" && entry.number != f.number
		if sameID || !otherNumber && holdsTitle(f) {
			return true
		}
	}
	// Its page may also be wrong altogether.
	return slices.ContainsFunc(r.spans, func(f *span) bool { return f.name == entry.name })
}

func letters(s string) string { return strings.ReplaceAll(words(s), " ", "") }

// widestGap is how many missing ids in a row are named.
const widestGap = 3

// gaps finds the ids that a series skips.
func (r reading) gaps() (notes []string, used bool) {
	series, inOneRun := r.numbered()
	others := r.otherNumbers()
	for _, name := range slices.Sorted(maps.Keys(series)) {
		numbers := slices.Sorted(maps.Keys(series[name]))
		// Ids that lie far apart, or out of order, are those of the firm's tracker.
		inOrder := slices.IsSortedFunc(numbers, func(a, b int) int { return series[name][a].at - series[name][b].at })
		if !inOrder || numbers[len(numbers)-1] > 2*len(numbers)+1 {
			continue
		}
		used = used || len(numbers) > 1
		previous := 0
		for _, n := range numbers {
			var missing []string
			for skipped := max(previous+1, n-widestGap); skipped < n; skipped++ {
				if id := fmt.Sprint(name, skipped); !others[id] && !inOneRun[skipped] {
					missing = append(missing, id)
				}
			}
			if missing != nil {
				notes = append(notes, r.note(series[name][n].at, "the ids skip %s before %s", wording.Join(missing), series[name][n].id))
			}
			previous = n
		}
	}
	return notes, used
}

// numbered has the findings of each series by number. inOneRun has the numbers where they run on
// through all series, as in H-1, M-2, M-3.
func (r reading) numbered() (series map[string]map[int]*span, inOneRun map[int]bool) {
	series, inOneRun = map[string]map[int]*span{}, map[int]bool{}
	restarts := false
	for _, f := range r.spans {
		name, n := f.series()
		if n < 0 {
			continue
		}
		if series[name] == nil {
			series[name] = map[int]*span{}
		}
		series[name][n] = f
		restarts = restarts || inOneRun[n]
		inOneRun[n] = true
	}
	if restarts {
		return series, nil
	}
	return series, inOneRun
}

// otherNumbers has the ids of chapters and sections, which may be numbered in one series with the findings.
func (r reading) otherNumbers() map[string]bool {
	ids := map[string]bool{}
	for _, h := range r.headings {
		if h.coded || h.band != nil || h.namesOtherMatter() || h.holdsMarked {
			ids[label{id: h.number}.key()] = true
		}
	}
	return ids
}

// untitled finds the descriptions whose titles were missed. Where most findings have one "Description", a second one in a
// finding is another's, and so is one that stands among the findings and is in none.
func (r reading) untitled() (notes []string) {
	once := 0
	for i, f := range r.spans {
		own := r.descriptions(f.at, f.end)
		if len(own) == 1 {
			once++
		}
		for _, at := range own[min(1, len(own)):] {
			notes = append(notes, r.note(at, "%s has a second description, which may be another finding's", f.shown()))
		}
		if i+1 == len(r.spans) || len(r.repeats) > 0 {
			continue
		}
		for _, at := range r.descriptions(f.end, r.spans[i+1].at) {
			notes = append(notes, r.note(at, "a description belongs to no finding"))
		}
	}
	if 2*once < len(r.spans) {
		return nil
	}
	return notes
}

// descriptions returns the lines that head one, as a heading or a bold label.
func (d *document) descriptions(from, to int) (lines []int) {
	for at := from; at < to && !d.opensDiscussion(at); at++ {
		l := d.lines[at]
		name := ""
		if m := boldPart.FindStringSubmatch(l.text); m != nil && l.opens && !l.quoted {
			name = m[1]
		} else if l.level > 0 {
			name = l.text
		}
		if name != "" && openingPart.has(words(name)) {
			lines = append(lines, at)
		}
	}
	return lines
}
