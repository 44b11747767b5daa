// Package pdftest makes PDFs for tests from a plain description of their pages.
//
// Each line of the description is a line on the page, a blank one leaves room, and "===" starts the next page.
// Marks in braces change how the rest of the line is set:
//
//	{r10} {b14} {c9}    regular, bold or monospaced type of that size; a line starts as {r10}
//	{x300} {y780}       a place, in points from the left or from the top
//	{link ADDRESS}      a link over the 50 points after the last {x}
//	{outline 2 TITLE}   a bookmark of that level, to this page
//	{turned}            the text runs diagonally
package pdftest

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	pageHeight = 800
	margin     = 60
)

// The numbers of the objects that every file has.
const (
	catalog = 1 + iota
	pageTree
	outlineRoot
)

// Build returns the file. Each extra is put in its trailer.
func Build(description string, extra ...string) []byte {
	f := &file{objects: make([]string, outlineRoot)}
	var kids []string
	for text := range strings.SplitSeq(description, "===\n") {
		kids = append(kids, fmt.Sprintf("%d 0 R", f.addPage(text)))
	}
	f.objects[catalog-1] = fmt.Sprintf("<< /Type /Catalog /Pages %d 0 R /Outlines %d 0 R >>", pageTree, outlineRoot)
	f.objects[pageTree-1] = fmt.Sprintf("<< /Type /Pages /Kids [%s] /Count %d >>", strings.Join(kids, " "), len(kids))
	f.objects[outlineRoot-1] = "<< " + f.addOutline(f.bookmarks) + " >>"

	out := bytes.NewBufferString("%PDF-1.4\n")
	index := fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(f.objects)+1)
	for i, object := range f.objects {
		index += fmt.Sprintf("%010d 00000 n \n", out.Len())
		fmt.Fprintf(out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	const end = "%strailer\n<< /Size %d /Root %d 0 R %s >>\nstartxref\n%d\n%%%%EOF\n"
	return fmt.Appendf(out.Bytes(), end, index, len(f.objects)+1, catalog, strings.Join(extra, " "), out.Len())
}

type file struct {
	objects   []string
	bookmarks []bookmark
}

type bookmark struct {
	level, page int
	title       string
}

func (f *file) add(object string) (number int) {
	f.objects = append(f.objects, object)
	return len(f.objects)
}

// addOutline adds the entries, and returns the key that leads to the first.
func (f *file) addOutline(entries []bookmark) string {
	if len(entries) == 0 {
		return ""
	}
	first, rest := entries[0], entries[1:]
	below := slices.IndexFunc(rest, func(b bookmark) bool { return b.level <= first.level })
	if below < 0 {
		below = len(rest)
	}
	children, next := f.addOutline(rest[:below]), strings.Replace(f.addOutline(rest[below:]), "First", "Next", 1)
	entry := fmt.Sprintf("<< /Title %s /Dest [%d 0 R /Fit] %s %s >>", literal(first.title), first.page, children, next)
	return fmt.Sprintf("/First %d 0 R", f.add(entry))
}

// page is one that is being drawn.
type page struct {
	*file
	number  int
	x, y    float64
	content strings.Builder
	links   []string
}

func (f *file) addPage(description string) (number int) {
	p := &page{file: f, number: f.add(""), y: 2 * margin}
	for line := range strings.Lines(description) {
		p.draw(strings.TrimSuffix(line, "\n"))
	}
	font := func(name string) string {
		return "<< /Type /Font /Subtype /Type1 /Encoding /WinAnsiEncoding /BaseFont /" + name + " >>"
	}
	stream := f.add(fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", p.content.Len(), &p.content))
	f.objects[p.number-1] = fmt.Sprintf("<< /Type /Page /Parent %d 0 R /MediaBox [0 0 600 %d] /Contents %d 0 R /Annots [%s] "+
		"/Resources << /Font << /r %s /b %s /c %s >> >> >>",
		pageTree, pageHeight, stream, strings.Join(p.links, " "), font("Helvetica"), font("Helvetica-Bold"), font("Courier"))
	return p.number
}

var (
	markOrText = regexp.MustCompile(`\{(?:([rbcxy])(\d+)|(link|outline|turned) ?([^}]*))\}|\{?[^{]*`)
	typeSize   = regexp.MustCompile(`\{[rbc](\d+)\}`)
)

func (p *page) draw(line string) {
	size := 10
	if m := typeSize.FindStringSubmatch(line); m != nil {
		size, _ = strconv.Atoi(m[1]) // The pattern allows only digits.
	}
	p.x = margin
	p.y += 1.3 * float64(size)
	p.content.WriteString("BT /r 10 Tf ")
	p.move("1 0 0 1")
	for _, m := range markOrText.FindAllStringSubmatch(line, -1) {
		p.apply(m[1]+m[3], m[2]+m[4], m[0])
	}
	p.content.WriteString("ET\n")
}

func (p *page) apply(mark, value, text string) {
	number, _ := strconv.ParseFloat(value, 64) // Only some marks have one.
	switch mark {
	case "r", "b", "c":
		fmt.Fprintf(&p.content, "/%s %s Tf ", mark, value)
	case "x":
		p.x = number
		p.move("1 0 0 1")
	case "y":
		p.y = number
		p.move("1 0 0 1")
	case "turned":
		p.move("0.7 0.7 -0.7 0.7")
	case "link":
		const link = "<< /Subtype /Link /Rect [%g %g %g %g] /A << /S /URI /URI %s >> >>"
		p.links = append(p.links, fmt.Sprintf(link, p.x, pageHeight-p.y-2, p.x+50, pageHeight-p.y+9, literal(value)))
	case "outline":
		p.bookmarks = append(p.bookmarks, bookmark{level: int(value[0] - '0'), page: p.number, title: value[2:]})
	default:
		p.content.WriteString(literal(text) + " Tj ")
	}
}

func (p *page) move(turn string) { fmt.Fprintf(&p.content, "%s %g %g Tm ", turn, p.x, pageHeight-p.y) }

func literal(text string) string {
	return "(" + strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`, "•", `\225`).Replace(text) + ")"
}
