package pages

import (
	"cmp"
	"math"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// LineEndHyphen is what PDFium gives for a hyphen that ends a line.
const LineEndHyphen = '\x02'

// ligatures come as control characters from those of TeX's fonts that do not say what their glyphs mean.
var ligatures = map[rune]string{0x1b: "ff", 0x1c: "fi", 0x1d: "fl", 0x1e: "ffi", 0x1f: "ffl"}

// textPage is a page whose characters are being gathered into words.
type textPage struct {
	*file
	text references.FPDF_TEXTPAGE
	// frame is the part of the page that is shown.
	frame structs.FPDF_FS_RECTF
	words []Word
	// turned counts the characters that do not run from left to right.
	turned   int
	previous character
	spaced   bool
}

type character struct {
	r rune
	setting
	box structs.FPDF_FS_RECTF
	// gap is the room before it, in parts of the font's size.
	gap float64
}

func (f *file) page(index int) (Page, error) {
	page := requests.Page{ByIndex: &requests.PageByIndex{Document: f.handle, Index: index}}
	frame, err := f.engine.FPDF_GetPageBoundingBox(&requests.FPDF_GetPageBoundingBox{Page: page})
	if err != nil {
		return Page{}, err
	}
	loaded, err := f.engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return Page{}, err
	}
	p := &textPage{file: f, text: loaded.TextPage, frame: frame.Rect}
	if err := p.readWords(); err != nil {
		return Page{}, err
	}
	p.addLinks(page)
	_, err = f.engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: p.text})
	return Page{Height: float64(p.frame.Top - p.frame.Bottom), Words: p.words, Turned: p.turned}, err
}

func (p *textPage) readWords() error {
	count, err := p.engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: p.text})
	if err != nil {
		return err
	}
	p.characters += count.Count
	if p.characters > maxCharacters {
		return tooLarge(maxCharacters, "characters")
	}
	var previous rune
	for index := range count.Count {
		code, err := p.engine.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: p.text, Index: index})
		if err != nil {
			return err
		}
		r := rune(code.Unicode)
		pair := utf16.DecodeRune(previous, r)
		if pair != unicode.ReplacementChar {
			r = pair
		}
		previous = r
		// Some fonts give every typed hyphen as the typographic one, which would hide ids and break code.
		if r == '\u2010' || r == '\u2011' {
			r = '-'
		}
		switch {
		case unicode.IsSpace(r):
			p.spaced = true
		case r == LineEndHyphen || unicode.IsGraphic(r) || ligatures[r] != "":
			if err := p.add(index, r); err != nil {
				return err
			}
		}
	}
	return nil
}

// add puts a character at the end of the last word, or starts another with it.
func (p *textPage) add(index int, r rune) error {
	loose, err := p.engine.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: p.text, Index: index})
	if err != nil {
		return err
	}
	box, last := loose.Rect, p.previous
	// The box is as high as the font, so the costly look at the setting is seldom needed while the height stays.
	moved := box.Top != last.box.Top || box.Bottom != last.box.Bottom
	gap := float64(box.Left-last.box.Right) / last.Size
	p.spaced = p.spaced || last.spaceFollows(gap)
	now := character{r: r, box: box, gap: gap, setting: last.setting}
	apart := math.Abs(gap) > 1 || len(p.words) == 0
	if moved || apart || p.spaced {
		now.setting, err = p.settingAt(index)
		if err != nil {
			return err
		}
	}
	p.previous = now
	switch {
	case now.turned:
		p.turned++
	case now.Size > 0 && box.Top > p.frame.Bottom && box.Bottom < p.frame.Top:
		p.place(now, last, p.spaced || apart || now.setting != last.setting)
	}
	return nil
}

// narrowestSpace is in parts of the font's size.
const narrowestSpace = 0.12

// spaceFollows finds the narrow spaces that PDFium misses, after letters that are set close. In a font that is
// drawn from shapes, and so has no name, most letters stand apart.
func (c character) spaceFollows(gap float64) bool {
	setClose := c.gap > -narrowestSpace && c.gap < narrowestSpace/3 && (c.Font != "" || c.gap < -0.01)
	return setClose && gap-min(0, c.gap) > narrowestSpace && gap > narrowestSpace/2
}

func (p *textPage) place(now, last character, startsWord bool) {
	if startsWord {
		left := float64(now.box.Left - p.frame.Left)
		p.words = append(p.words, Word{Left: left, Baseline: now.baseline, Style: now.Style, Spaced: p.spaced})
	} else {
		p.widths.note(last.Style, last.r, float64(now.box.Left-last.box.Left))
	}
	word := &p.words[len(p.words)-1]
	word.Text += cmp.Or(ligatures[now.r], string(now.r))
	word.Right = float64(now.box.Right - p.frame.Left)
	p.spaced = false
}
