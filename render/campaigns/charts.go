package campaigns

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	"auditdesk/render/escape"
)

const (
	// maxCharted is the most campaigns in a chart; the tables have them all.
	maxCharted   = 40
	longestLabel = 28
	// columnWidth is generous for 12px text, because the viewer chooses the font.
	columnWidth = 8
	margin      = 20
	headHeight  = 68
	ink, faint  = "#1f2328", "#59636e"
)

// label cuts a long name in the middle, because names often differ only at the end.
func label(name string) string {
	runes := []rune(escape.Line(name))
	shown := string(runes)
	for keep := longestLabel / 2; uniseg.StringWidth(shown) > longestLabel; keep-- {
		if 2*keep < len(runes) {
			shown = string(runes[:keep]) + "…" + string(runes[len(runes)-keep:])
		}
	}
	return shown
}

func widestLabel(names []string) int {
	widest := 0
	for _, name := range names {
		widest = max(widest, uniseg.StringWidth(label(name)))
	}
	return widest
}

func namesOf(auditors []campaigns.Auditor) []string {
	return wording.Each(auditors, func(a campaigns.Auditor) string { return a.Name })
}

func padded(s string, width int) string { return s + strings.Repeat(" ", width-uniseg.StringWidth(s)) }

func charted(r *campaigns.Result) (top []campaigns.Auditor, note string) {
	if len(r.Auditors) <= maxCharted {
		return r.Auditors, ""
	}
	return r.Auditors[:maxCharted], fmt.Sprintf(" The first %d of %d auditors by rank.", maxCharted, len(r.Auditors))
}

type svg struct{ strings.Builder }

// newSVG paints its own background, so that it reads on a dark page too.
func newSVG(width, height int, title, subtitle string) *svg {
	s := &svg{}
	width = max(width, 2*margin+len(subtitle)*13/2)
	fmt.Fprintf(s, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img"`+
		` font-family="Helvetica, Arial, sans-serif" font-size="12">`+"\n<title>%s</title>\n", width, height, title)
	s.box(0, 0, width, height, "#ffffff")
	s.text(margin, 30, ink, `font-size="16" font-weight="bold"`, title)
	s.text(margin, 50, faint, `text-anchor="start"`, subtitle)
	return s
}

func (s *svg) box(x, y, width, height int, fill string) {
	fmt.Fprintf(s, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`+"\n", x, y, width, height, fill)
}

func (s *svg) text(x, y int, fill, attributes, words string) {
	fmt.Fprintf(s, `<text x="%d" y="%d" fill="%s" %s>`, x, y, fill, attributes)
	_ = xml.EscapeText(s, []byte(words)) // A builder takes every write.
	s.WriteString("</text>\n")
}

func (s *svg) bytes() []byte { return []byte(s.String() + "</svg>\n") }

const rightAligned = `text-anchor="end"`

func leaderboardSVG(r *campaigns.Result) []byte {
	const rowHeight, barWidth, valueWidth = 24, 380, 230
	top, note := charted(r)
	left := margin + 28 + columnWidth*widestLabel(namesOf(top)) + 8
	subtitle := fmt.Sprintf("Shares of the %s pot.%s", r.Rules.Pot, note)
	s := newSVG(left+barWidth+valueWidth, headHeight+rowHeight*len(top)+margin/2, "Leaderboard", subtitle)
	for i, a := range top {
		y, length := headHeight+i*rowHeight, bar(a, top[0], barWidth)
		s.text(margin+16, y+13, faint, rightAligned, number(a.Rank))
		s.text(left-8, y+13, ink, rightAligned, label(a.Name))
		s.box(left, y, length, 18, "#2f6fba")
		s.text(left+length+6, y+13, ink, `text-anchor="start"`, fmt.Sprintf("%s · %s points", a.Share, Points(a.Points)))
	}
	return s.bytes()
}

// bar is at least 1 long for any points at all.
func bar(a, leader campaigns.Auditor, full int) int {
	if a.Points.Sign() == 0 {
		return 0
	}
	return max(1, int(float64(full)*a.Percent/leader.Percent+0.5))
}

func leaderboardDrawing(r *campaigns.Result) string {
	const barWidth = 24
	top, note := charted(r)
	width := widestLabel(namesOf(top))
	lines := []string{fmt.Sprintf("Shares of the %s pot.%s", r.Rules.Pot, note), ""}
	for _, a := range top {
		blocks := strings.Repeat("█", bar(a, top[0], barWidth))
		lines = append(lines, fmt.Sprintf("%2d %s %s %s", a.Rank, padded(label(a.Name), width), blocks, a.Share))
	}
	return strings.Join(lines, "\n")
}

// heat is the overlap of the charted campaigns, those with the most issues first.
type heat struct {
	names  []string
	counts [][]int
	// most is the largest count off the diagonal.
	most     int
	subtitle string
}

func newHeat(r *campaigns.Result) heat {
	h := heat{subtitle: "Issues that both campaigns found. The diagonal is each one's total."}
	order := make([]int, len(r.Campaigns))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(r.Coverage[b].Issues, r.Coverage[a].Issues) })
	if len(order) > maxCharted {
		h.subtitle += fmt.Sprintf(" The %d of %d campaigns with the most issues.", maxCharted, len(order))
		order = order[:maxCharted]
	}
	for _, i := range order {
		var row []int
		for _, j := range order {
			row = append(row, r.Overlap[i][j])
			if i != j {
				h.most = max(h.most, r.Overlap[i][j])
			}
		}
		h.names = append(h.names, r.Campaigns[i].Name)
		h.counts = append(h.counts, row)
	}
	return h
}

// colours returns a cell's background and the colour of its number.
func (h heat) colours(row, column int) (fill, text string) {
	const white = "#ffffff"
	shades := [][2]string{{"#d6e6f7", ink}, {"#a9cbee", ink}, {"#74aae0", ink}, {"#2f6fba", white}, {"#17457c", white}}
	count := h.counts[row][column]
	switch {
	case row == column:
		return "#d1d9e0", ink
	case count == 0:
		return "#f6f8fa", ink
	}
	shade := shades[(count*len(shades)-1)/h.most]
	return shade[0], shade[1]
}

func overlapSVG(r *campaigns.Result) []byte {
	h, cell := newHeat(r), 44
	if long(r) {
		cell = 24
	}
	names := columnWidth * widestLabel(h.names)
	left, top := margin+names+8, headHeight+names*3/4+8
	side := cell * len(h.names)
	s := newSVG(left+side+names*3/4+margin, top+side+margin, "Coverage overlap", h.subtitle)
	for i, name := range h.names {
		x, y := left+i*cell+cell/2, top+i*cell
		s.text(x, top-6, ink, fmt.Sprintf(`transform="rotate(-45 %d %d)"`, x, top-6), label(name))
		s.text(left-8, y+cell/2+4, ink, rightAligned, label(name))
		for j, count := range h.counts[i] {
			fill, colour := h.colours(i, j)
			s.box(left+j*cell, y, cell-1, cell-1, fill)
			if count > 0 || i == j {
				s.text(left+j*cell+cell/2, y+cell/2+4, colour, `text-anchor="middle"`, number(count))
			}
		}
	}
	return s.bytes()
}

func overlapDrawing(r *campaigns.Result) string {
	h := newHeat(r)
	width := widestLabel(h.names)
	// The first count is the largest.
	cell := max(len(number(h.counts[0][0])), len(number(len(h.counts)))) + 1
	head := strings.Repeat(" ", width+3)
	var rows []string
	for i, name := range h.names {
		head += fmt.Sprintf("%*d", cell, i+1)
		row := fmt.Sprintf("%2d %s", i+1, padded(label(name), width))
		for _, count := range h.counts[i] {
			shown := "·"
			if count > 0 {
				shown = number(count)
			}
			row += fmt.Sprintf("%*s", cell, shown)
		}
		rows = append(rows, row)
	}
	return strings.Join(append([]string{h.subtitle, "", head}, rows...), "\n")
}
