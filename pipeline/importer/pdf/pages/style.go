package pages

import (
	"math"
	"regexp"

	"github.com/klippa-app/go-pdfium/requests"
)

// setting is a character's style and line.
type setting struct {
	Style
	baseline float64
	// turned marks text that does not run from left to right, such as a watermark.
	turned bool
}

var (
	// subsetMark is as in "BAAAAA+Inter-Bold".
	subsetMark = regexp.MustCompile(`^[A-Za-z0-9]{6}\+`)
	// The short names are those of TeX's fonts, as in "CMBX12" and "SFTT1000".
	boldName = regexp.MustCompile(`(?i)bold|black|heavy|demi|medi|^(?:cm|sf)\w*bx|^sfsx|-(?:bd|sb|[6-9]00)`)
	monoName = regexp.MustCompile(`(?i)mono(?:[^t]|$)|courier|consol|menlo|monaco|code|typewriter|^(?:cm|sf)\w*tt|nimbusmon`)
)

func (p *textPage) settingAt(index int) (setting, error) {
	origin, err := p.engine.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: p.text, Index: index})
	if err != nil {
		return setting{}, err
	}
	size, err := p.engine.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: p.text, Index: index})
	if err != nil {
		return setting{}, err
	}
	matrix, err := p.engine.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: p.text, Index: index})
	if err != nil {
		return setting{}, err
	}
	m := matrix.Matrix
	s := setting{baseline: float64(p.frame.Top) - origin.Y, turned: math.Abs(float64(m.B)) > 0.1*math.Abs(float64(m.A))}
	s.Size = math.Round(math.Abs(size.FontSize*float64(m.D))*10) / 10
	// A font that is drawn from shapes has no name, and text that is filled with a pattern has no colour.
	if font, err := p.engine.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: p.text, Index: index}); err == nil {
		s.Font = subsetMark.ReplaceAllString(font.FontName, "")
	}
	if fill, err := p.engine.FPDFText_GetFillColor(&requests.FPDFText_GetFillColor{TextPage: p.text, Index: index}); err == nil {
		s.Colour = uint32(fill.R<<16 | fill.G<<8 | fill.B)
	}
	if s.Font == p.previous.Font {
		s.Bold, s.Mono = p.previous.Bold, p.previous.Mono
	} else {
		s.Bold, s.Mono = boldName.MatchString(s.Font), monoName.MatchString(s.Font)
	}
	return s, nil
}

// letterWidths counts, for each font, how many narrow letters move the pen as far as wide ones do.
type letterWidths map[Style]struct{ narrow, asWide int }

// typeface tells fonts apart. Those without a name differ in size at least.
func (s Style) typeface() Style {
	if s.Font == "" {
		return Style{Size: s.Size}
	}
	return Style{Font: s.Font}
}

// leastMonoWidth is the narrowest pitch of a font for code, in parts of its size. In prose, i and l take about 0.25.
const leastMonoWidth = 0.45

func (w letterWidths) note(style Style, r rune, advance float64) {
	if r != 'i' && r != 'l' {
		return
	}
	font := w[style.typeface()]
	font.narrow++
	if advance > leastMonoWidth*style.Size && advance < style.Size {
		font.asWide++
	}
	w[style.typeface()] = font
}

// markMonospaced finds the fonts for code whose names do not say so.
func (w letterWidths) markMonospaced(all []Page) {
	for _, page := range all {
		for i, word := range page.Words {
			font := w[word.typeface()]
			if font.narrow > 2 && 10*font.asWide > 8*font.narrow {
				page.Words[i].Mono = true
			}
		}
	}
}
