package uitest

import (
	"fmt"
	"html"
	"image/color"
	"strings"

	"github.com/charmbracelet/x/cellbuf"
)

// The picture's geometry in pixels, and the colours of its terminal.
const (
	cellWidth, cellHeight, margin = 9, 18, 12
	paper, ink                    = "#16181d", "#dcdfe4"
)

// Picture returns the screen in colour, as SVG.
func (a *App) Picture() string {
	screen := cellbuf.NewBuffer(a.width, a.height)
	cellbuf.SetContent(screen, a.Raw())
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" xml:space="preserve" font-size="15"`+
		` font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace">`+"\n", a.width*cellWidth+2*margin, a.height*cellHeight+2*margin)
	fmt.Fprintf(&svg, `<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n", paper)
	for row, line := range screen.Lines {
		for _, word := range words(line) {
			word.draw(&svg, row)
		}
		svg.WriteString("\n")
	}
	return svg.String() + "</svg>\n"
}

// word is cells of one style. Each is placed by itself, so that the columns hold in any font.
type word struct {
	column, width int
	text          string
	style         cellbuf.Style
}

func words(line cellbuf.Line) (all []word) {
	for column := range line {
		cell := line.At(column)
		if cell.Rune == ' ' && !cell.Style.Attrs.Contains(cellbuf.ReverseAttr) {
			continue
		}
		last := len(all) - 1
		continues := last >= 0 && all[last].column+all[last].width == column && all[last].style.Equal(&cell.Style)
		if !continues {
			all = append(all, word{column: column, style: cell.Style})
			last++
		}
		all[last].text += cell.String()
		all[last].width += cell.Width
	}
	return all
}

func (w word) draw(svg *strings.Builder, row int) {
	x, y, width := margin+w.column*cellWidth, margin+row*cellHeight, w.width*cellWidth
	fill, looks := ink, ""
	if w.style.Fg != nil {
		rgb := color.RGBAModel.Convert(w.style.Fg).(color.RGBA)
		fill = fmt.Sprintf("#%02x%02x%02x", rgb.R, rgb.G, rgb.B)
	}
	if w.style.Attrs.Contains(cellbuf.ReverseAttr) {
		fmt.Fprintf(svg, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, x, y, width, cellHeight, fill)
		fill = paper
	}
	if w.style.Attrs.Contains(cellbuf.BoldAttr) {
		looks += ` font-weight="bold"`
	}
	if w.style.UlStyle != cellbuf.NoUnderline {
		looks += ` text-decoration="underline"`
	}
	const descent = 4
	fmt.Fprintf(svg, `<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`,
		x, y+cellHeight-descent, width, fill, looks, html.EscapeString(w.text))
}
