package pdf

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"auditdesk/pipeline/importer/markdown"
	"auditdesk/pipeline/importer/pdf/pages"
)

// document is a PDF's rows, with the habits of its typesetting.
type document struct {
	rows []*row
	// body is the style of most of the prose. pitch is the distance between its lines, in parts of its size.
	body  pages.Style
	pitch float64
	// left and right are the edges of the prose.
	left, right float64
	// vocabulary has every word, and hyphenates is set where words are broken at the ends of lines.
	vocabulary map[string]bool
	hyphenates bool
	outline    []markdown.Bookmark
	// bookmarks has the letters of the outline's titles, by page.
	bookmarks map[int][]string
	// running is what the headers and footers say.
	running []string
	// lastHeadingEnd is the row after the latest heading that was written.
	lastHeadingEnd int
	// titleDue is set after a severity's heading or a description, where the next description is a new finding's.
	titleDue bool
}

func newDocument(file *pages.Document) *document {
	d := &document{vocabulary: map[string]bool{}, bookmarks: map[int][]string{}}
	joinLetters(file.Pages)
	d.findBody(file.Pages)
	lines := make([][]*line, len(file.Pages))
	heights := make([]float64, len(file.Pages))
	for i, page := range file.Pages {
		lines[i], heights[i] = linesOf(page, i+1), page.Height
	}
	d.running = withoutRunningText(lines, heights, d.body.Size)
	var contents []entry
	for _, page := range lines {
		rows := rowsOf(page)
		contents = append(contents, markContents(rows, len(file.Pages))...)
		d.rows = append(d.rows, rows...)
	}
	d.markCards()
	d.measure()
	d.findHyphenation()
	for _, b := range file.Outline {
		d.outline = append(d.outline, markdown.Bookmark(b))
		d.bookmarks[b.Page] = append(d.bookmarks[b.Page], letters(b.Title))
	}
	if d.outline == nil {
		d.outline = asOutline(contents)
	}
	return d
}

// commonWords make up much of any English prose, and little of code or of tables.
var commonWords = map[string]bool{"the": true, "of": true, "to": true, "and": true, "is": true, "a": true, "that": true, "be": true}

// findBody takes the style in which most prose is set. If that is monospaced, it marks no code.
func (d *document) findBody(all []pages.Page) {
	const proseWeight = 100
	weights := map[pages.Style]int{}
	for _, page := range all {
		for _, w := range page.Words {
			d.vocabulary[bare(w.Text)] = true
			switch {
			case !commonWords[w.Text]:
				weights[w.Style]++
			case w.Mono:
				weights[w.Style] += proseWeight / 4
			default:
				weights[w.Style] += proseWeight
			}
		}
	}
	d.body = commonest(weights, func(a, b pages.Style) int {
		return cmp.Or(cmp.Compare(a.Size, b.Size), cmp.Compare(a.Font, b.Font), cmp.Compare(a.Colour, b.Colour))
	})
	if !d.body.Mono {
		return
	}
	d.body.Mono = false
	family, _, _ := strings.Cut(d.body.Font, "-")
	for _, page := range all {
		for i, w := range page.Words {
			page.Words[i].Mono = w.Mono && !strings.HasPrefix(w.Font, family)
		}
	}
}

// commonest breaks a tie by order, so that a file is always read alike.
func commonest[T comparable](counts map[T]int, order func(a, b T) int) (most T) {
	for _, value := range slices.SortedFunc(maps.Keys(counts), order) {
		if counts[value] > counts[most] {
			most = value
		}
	}
	return most
}

func (d *document) measure() {
	pitches, lefts := map[float64]int{}, map[float64]int{}
	var rights []float64
	for i, r := range d.rows {
		l := r.first()
		if !r.single() || l.share(d.isBody) < 0.5 {
			continue
		}
		lefts[math.Round(l.left())]++
		rights = append(rights, l.right())
		if i > 0 && startsLower(l.text) && d.rows[i-1].first().page == l.page {
			pitches[math.Round((l.baseline-d.rows[i-1].first().baseline)/d.body.Size*20)/20]++
		}
	}
	d.pitch = cmp.Or(commonest(pitches, cmp.Compare), 1.3)
	d.left = commonest(lefts, cmp.Compare)
	if len(rights) > 0 {
		slices.Sort(rights)
		d.right = rights[len(rights)*9/10]
	}
}

func (d *document) findHyphenation() {
	for i, r := range d.rows[min(1, len(d.rows)):] {
		above := d.rows[i].first()
		stem, broken := strings.CutSuffix(above.words[len(above.words)-1].Text, string(pages.LineEndHyphen))
		d.hyphenates = d.hyphenates || broken && d.vocabulary[bare(stem)+bare(r.first().words[0].Text)]
	}
}

// close reports whether two lines stand as near as those of a paragraph.
func (d *document) close(above, below *line) bool {
	size := max(above.look.Size, below.look.Size, d.body.Size)
	return below.baseline > above.baseline && below.baseline-above.baseline < 1.18*d.pitch*size
}

// full reports whether a line may have been wrapped.
func (d *document) full(l *line) bool { return l.right()-d.left > 0.6*(d.right-d.left) }
