package assess

import (
	"bytes"
	"fmt"
	"html"
	"strings"
	"unicode/utf8"

	"auditdesk/render/escape"
)

// Both pictures have this size. A page shows them at little over half of it, so no label is under smallFont.
const (
	pictureWidth  = 1600
	pictureHeight = 1000
	margin        = 20

	titleFont = 28
	labelFont = 19
	smallFont = 16

	ink      = "#1f2328"
	faintInk = "#57606a"
	paper    = "#ffffff"
	alarm    = "#cf222e"
)

// box is a rectangle, from its top left corner.
type box struct{ x, y, w, h float64 }

func (b box) overlaps(other box) bool {
	return b.x < other.x+other.w && other.x < b.x+b.w && b.y < other.y+other.h && other.y < b.y+b.h
}

// canvas builds an SVG without scripts or links. All text passes through xmlText.
type canvas struct{ bytes.Buffer }

func newCanvas(title, subtitle string) *canvas {
	c := &canvas{}
	c.add(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]d %[2]d" width="%[1]d" height="%[2]d" role="img" `+
		`font-family="Helvetica, Arial, 'Liberation Sans', sans-serif">`, pictureWidth, pictureHeight)
	c.add(`<title>%s</title>`, xmlText(title))
	c.rect(box{0, 0, pictureWidth, pictureHeight}, paper, "")
	c.text(margin, 42, label{text: shorten(title, pictureWidth-2*margin, titleFont), size: titleFont, bold: true})
	c.text(margin, 70, label{text: subtitle, size: labelFont, colour: faintInk})
	return c
}

func (c *canvas) add(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

func (c *canvas) finish() []byte {
	c.add("</svg>")
	return c.Bytes()
}

// rect draws a box with a thin white edge, and a tooltip unless that is empty.
func (c *canvas) rect(b box, fill, tooltip string) {
	c.add(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s" stroke="%s" stroke-width="0.7">%s</rect>`,
		b.x, b.y, b.w, b.h, fill, paper, tooltipOf(tooltip))
}

// disc is a filled circle with an outline.
type disc struct {
	radius       float64
	fill, stroke string
	dashed       bool
	tooltip      string
}

func (c *canvas) circle(x, y float64, d disc) {
	dashes := ""
	if d.dashed {
		dashes = ` stroke-dasharray="3 3"`
	}
	c.add(`<circle cx="%.1f" cy="%.1f" r="%.1f" fill="%s" stroke="%s" stroke-width="2"%s>%s</circle>`,
		x, y, d.radius, d.fill, d.stroke, dashes, tooltipOf(d.tooltip))
}

func tooltipOf(text string) string {
	if text == "" {
		return ""
	}
	return "<title>" + xmlText(text) + "</title>"
}

// label is one line of text. Its anchor is "start", the default, "middle" or "end".
type label struct {
	text, colour, anchor string
	size                 float64
	bold                 bool
}

// text draws a label with its baseline at y. The pointer passes through it, to the tooltip below.
func (c *canvas) text(x, y float64, l label) {
	style := ""
	if l.anchor != "" {
		style += ` text-anchor="` + l.anchor + `"`
	}
	if l.bold {
		style += ` font-weight="bold"`
	}
	if l.colour == "" {
		l.colour = ink
	}
	c.add(`<text x="%.1f" y="%.1f" font-size="%.0f" fill="%s"%s pointer-events="none">%s</text>`,
		x, y, l.size, l.colour, style, xmlText(l.text))
}

// notXML replaces the two characters that XML forbids and that are no controls.
var notXML = strings.NewReplacer("\ufffe", "\ufffd", "\uffff", "\ufffd")

func xmlText(s string) string {
	return html.EscapeString(notXML.Replace(strings.ToValidUTF8(escape.Line(s), "\ufffd")))
}

// runeWidth estimates a character's width as a share of the font's size, erring on the wide side.
func runeWidth(r rune) float64 {
	switch {
	case strings.ContainsRune("fijlrt./ ,()-I", r):
		return 0.34
	case r >= utf8.RuneSelf || strings.ContainsRune("mwMW@%", r):
		return 0.95
	case r >= 'A' && r <= 'Z':
		return 0.72
	}
	return 0.58
}

func textWidth(s string, size float64) float64 {
	width := 0.0
	for _, r := range s {
		width += runeWidth(r) * size
	}
	return width
}

// shorten fits a path into a width by dropping its start, since the end tells most.
func shorten(s string, width, size float64) string {
	excess := textWidth(s, size) - width
	if excess <= 0 {
		return s
	}
	excess += textWidth("…", size)
	for i, r := range s {
		if excess <= 0 {
			return "…" + s[i:]
		}
		excess -= runeWidth(r) * size
	}
	return ""
}
