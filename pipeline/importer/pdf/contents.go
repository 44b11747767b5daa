package pdf

import (
	"math"
	"regexp"
	"slices"
	"strconv"

	"auditdesk/pipeline/importer/markdown"
)

// "5.1 High Risk . . . . 12", or the number in a column of its own
var pageReference = regexp.MustCompile(`^(.*?[^\s.·…_])(?:((?:\s*[.·…_]){3,})\s*|\s)(\d{1,4})$`)

// leastEntries is how many entries make a page part of the table of contents.
const leastEntries = 4

// markContents finds a page's entries of the table of contents, whose words are those of headings.
func markContents(rows []*row, pageCount int) (entries []entry) {
	first, last := -1, -1
	previous, leaders := 0, 0
	for i, r := range rows {
		m := pageReference.FindStringSubmatch(r.text)
		if m == nil || m[2] == "" && !r.endsInColumnOfNumbers() {
			continue
		}
		page, _ := strconv.Atoi(m[3]) // The pattern allows only digits.
		if m[2] == "" && (page < max(1, previous) || page > pageCount) {
			return nil
		}
		if first < 0 {
			first = i
		}
		if m[2] != "" {
			leaders++
		}
		last, previous = i, page
		entries = append(entries, entry{title: m[1], left: r.first().left(), page: page})
	}
	if !isContents(entries, leaders, last-first) {
		return nil
	}
	for _, r := range rows[first : last+1] {
		r.contents = true
	}
	return entries
}

// isContents wants leaders, or else many rising numbers close together.
func isContents(entries []entry, leaders, rows int) bool {
	if len(entries) < leastEntries {
		return leaders > 0 && len(entries) > 1
	}
	return leaders > 0 || 3*len(entries) > rows && entries[len(entries)-1].page > entries[0].page
}

func (r *row) endsInColumnOfNumbers() bool {
	numbers := 0
	for _, c := range r.cells[1:] {
		if isDigits(c.text()) {
			numbers++
		}
	}
	return numbers == 1 && isDigits(r.cells[len(r.cells)-1].text())
}

// entry is a line of the table of contents.
type entry struct {
	title string
	left  float64
	page  int
}

// asOutline stands in for the bookmarks of a PDF that has none. Only entries with an id are kept, as the
// others may be the ends of wrapped titles. The printed page numbers need not be the file's, so none is given.
func asOutline(entries []entry) (outline []markdown.Bookmark) {
	entries = slices.DeleteFunc(entries, func(e entry) bool { return markdown.ReadTitle(e.title).ID == "" })
	var indents []float64
	for _, e := range entries {
		for len(indents) > 0 && indents[len(indents)-1] > math.Round(e.left)-4 {
			indents = indents[:len(indents)-1]
		}
		indents = append(indents, e.left)
		outline = append(outline, markdown.Bookmark{Title: e.title, Level: len(indents)})
	}
	return outline
}
