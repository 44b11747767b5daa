package assess

import (
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
)

const (
	// darkestCCN is the complexity of the darkest red.
	darkestCCN = 30
	// heavySurvivors is the share of surviving mutants from which a file is hatched both ways.
	heavySurvivors = 0.5
	// Cells under minCell pixels a side are merged, and folders are named down to namedDepth.
	minCell    = 4
	namedDepth = 3

	bannerHeight = 24
	badgeRadius  = 15
	listLeft     = 1170
	unmeasured   = "#d8dee4"
)

var treemapBox = box{margin, 88, listLeft - 2*margin, 830}

// heatmap is the picture in the making.
type heatmap struct {
	*canvas
	hotspots []assess.FileStats
	// cells holds where each hotspot was drawn.
	cells     map[string]box
	survivors map[string]float64
	// mostCommits is the churn of the strongest colour, or 0 where churn is not shown.
	mostCommits float64
}

// Heatmap draws the scored files as a treemap, and names the hotspots beside it.
func Heatmap(name string, c *assess.Context, files []assess.FileStats) []byte {
	h := &heatmap{
		canvas:   newCanvas("Complexity hotspots of "+name, wording.Count(len(files), "source file")+". Area is size in tokens."),
		hotspots: c.Hotspots(), cells: map[string]box{}, survivors: map[string]float64{},
	}
	for _, file := range files {
		if file.Commits != nil && !c.ChurnDegenerate {
			h.mostCommits = max(h.mostCommits, *file.Commits)
		}
	}
	for _, m := range c.TestPressure.PerFile {
		h.survivors[m.File] = m.Survived / max(1, m.Total)
	}
	const stripes = `<pattern id="%s" width="10" height="10" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">` +
		`<path d="%s" stroke="#000" stroke-opacity="0.35" stroke-width="1.5"/></pattern>`
	h.add("<defs>"+stripes+stripes+"</defs>", "diagonal", "M5 0V10", "crossed", "M5 0V10M0 5H10")
	h.drawTiles(tilesOf(files, 0), treemapBox, 0)
	h.drawHotspots()
	h.drawLegend()
	return h.finish()
}

func (h *heatmap) drawTiles(tiles []*tile, space box, depth int) {
	scale := space.w * space.h / max(1, tokensOf(tiles))
	var shown, merged []*tile
	var sizes []float64
	for _, t := range tiles {
		if t.tokens*scale < minCell*minCell {
			merged = append(merged, t)
		} else {
			shown = append(shown, t)
			sizes = append(sizes, t.tokens)
		}
	}
	if len(merged) > 0 {
		sizes = append(sizes, tokensOf(merged))
	}
	for i, cell := range squarify(sizes, space) {
		switch {
		case i == len(shown):
			h.rect(cell, unmeasured, wording.Count(len(merged), "small file or folder", "small files and folders"))
			h.markHotspots(merged, cell)
		case shown[i].file != nil:
			h.drawFile(shown[i], cell)
		default:
			h.drawFolder(shown[i], cell, depth)
		}
	}
}

// markHotspots notes a cell as the place of the hotspots among some tiles.
func (h *heatmap) markHotspots(tiles []*tile, cell box) {
	for _, t := range tiles {
		if t.file != nil && h.isHotspot(t.file.Path) {
			h.cells[t.file.Path] = cell
		}
		h.markHotspots(t.children, cell)
	}
}

func (h *heatmap) isHotspot(file string) bool {
	return slices.ContainsFunc(h.hotspots, func(hot assess.FileStats) bool { return hot.Path == file })
}

func (h *heatmap) drawFolder(folder *tile, cell box, depth int) {
	name := shorten(folder.name, cell.w-8, smallFont+1)
	legible := name == folder.name || len(name) > 10
	if depth >= namedDepth || !legible || cell.h < 2*bannerHeight {
		h.drawTiles(folder.children, cell, depth+1)
		return
	}
	shades := [namedDepth]string{"#32383f", "#6e7781", "#afb8c1"}
	colours := [namedDepth]string{paper, paper, ink}
	h.rect(cell, shades[depth], folder.name+": "+wording.Count(folder.tokens, "token"))
	h.text(cell.x+5, cell.y+18, label{text: name, size: smallFont, colour: colours[depth], bold: true})
	const edge = 2
	h.drawTiles(folder.children, box{cell.x + edge, cell.y + bannerHeight, cell.w - 2*edge, cell.h - bannerHeight - edge}, depth+1)
}

func (h *heatmap) drawFile(t *tile, cell box) {
	fill, colour := unmeasured, ink
	if ccn := t.file.MaxFnCCN; ccn != nil {
		fill, colour = heat(*ccn, h.strength(t.file.Commits))
	}
	tooltip := t.file.Path + ": " + wording.Count(t.file.LOC, "line") + ", " + strings.Join(riskOf(*t.file), ", ")
	h.rect(cell, fill, tooltip)
	if survivors := h.survivors[t.file.Path]; survivors > heavySurvivors {
		h.rect(cell, "url(#crossed)", tooltip)
	} else if survivors > assess.SurvivorLimit {
		h.rect(cell, "url(#diagonal)", tooltip)
	}
	h.markHotspots([]*tile{t}, cell)
	// A hotspot keeps the middle of its cell for its number.
	room := cell.h
	if h.isHotspot(t.file.Path) {
		room = cell.h/2 - badgeRadius
	}
	const lineHeight = smallFont + 2
	lines := wrapName(t.name, cell.w-6)
	if float64(len(lines)*lineHeight+3) > room {
		return
	}
	for i, line := range lines {
		h.text(cell.x+3, cell.y+float64((i+1)*lineHeight-1), label{text: line, size: smallFont, colour: colour})
	}
}

// nameWord matches the words of refresh_helper.go or JsonReader.java, each with the mark that ends it.
var nameWord = regexp.MustCompile(`.[^A-Z_.-]*[_-]?`)

// wrapName breaks a file's name between its words. It gives no line if a word is too wide.
func wrapName(name string, width float64) []string {
	lines := []string{""}
	for _, word := range nameWord.FindAllString(name, -1) {
		last := len(lines) - 1
		switch {
		case textWidth(word, smallFont) > width:
			return nil
		case textWidth(lines[last]+word, smallFont) > width:
			lines = append(lines, word)
		default:
			lines[last] += word
		}
	}
	return lines
}

// strength is a file's churn from 0 to 1, under a square root so that one busy file does not pale all others.
func (h *heatmap) strength(commits *float64) float64 {
	if commits == nil || h.mostCommits == 0 {
		return 1
	}
	return math.Sqrt(*commits / h.mostCommits)
}

// heatStops run from a simple function to darkestCCN.
var heatStops = [][3]float64{{255, 247, 226}, {253, 196, 130}, {236, 96, 62}, {150, 8, 20}}

// heat gives the fill for a complexity, greyer where strength is low, and a colour that can be read on it.
func heat(ccn, strength float64) (fill, text string) {
	position := min(max(ccn, 0)/darkestCCN, 1) * float64(len(heatStops)-1)
	stop := min(int(position), len(heatStops)-2)
	var rgb [3]float64
	for i := range rgb {
		rgb[i] = heatStops[stop][i] + (heatStops[stop+1][i]-heatStops[stop][i])*(position-float64(stop))
	}
	grey := 0.3*rgb[0] + 0.59*rgb[1] + 0.11*rgb[2]
	fill = "#"
	for _, channel := range rgb {
		fill += fmt.Sprintf("%02x", int(math.Round(grey+(channel-grey)*(0.4+0.6*strength))))
	}
	if grey < 135 {
		return fill, paper
	}
	return fill, ink
}

// riskOf words a file's worst function and churn.
func riskOf(file assess.FileStats) []string {
	facts := []string{"no functions counted"}
	if file.MaxFnCCN != nil {
		facts[0] = strings.TrimSpace(file.MaxFnName + " ccn " + wording.Decimal(*file.MaxFnCCN))
	}
	if file.Commits != nil {
		facts = append(facts, wording.Count(*file.Commits, "commit"))
	}
	return facts
}

func (h *heatmap) drawHotspots() {
	const rowHeight, textLeft = 80, listLeft + 2*badgeRadius + 10
	const width = pictureWidth - margin - textLeft
	h.text(listLeft, treemapBox.y+18, label{text: "Riskiest to change", size: labelFont + 2, bold: true})
	for i, file := range h.hotspots {
		if cell, drawn := h.cells[file.Path]; drawn {
			h.drawBadge(cell.x+cell.w/2, cell.y+cell.h/2, i+1)
		}
		y := treemapBox.y + 58 + float64(i*rowHeight)
		h.drawBadge(listLeft+badgeRadius, y, i+1)
		name := shorten(path.Base(file.Path), width, labelFont+2)
		h.text(textLeft, y, label{text: name, size: labelFont, bold: true})
		h.text(textLeft, y+20, label{text: riskLine(file, width), size: smallFont + 1})
		h.text(textLeft, y+39, label{text: shorten(path.Dir(file.Path)+"/", width, smallFont), size: smallFont, colour: faintInk})
	}
}

// riskLine is as much of riskOf as fits a width.
func riskLine(file assess.FileStats, width float64) string {
	facts := riskOf(file)
	if all := strings.Join(facts, ", "); textWidth(all, smallFont+1) <= width {
		return all
	}
	return shorten(facts[0], width, smallFont+1)
}

func (h *heatmap) drawBadge(x, y float64, rank int) {
	h.circle(x, y, disc{radius: badgeRadius, fill: paper, stroke: ink})
	h.text(x, y+6, label{text: strconv.Itoa(rank), size: smallFont + 1, anchor: "middle", bold: true})
}

func (h *heatmap) drawLegend() {
	const top, swatch = 945, 44
	x := float64(margin)
	caption := func(text string) {
		h.text(x, top+22, label{text: text, size: labelFont})
		x += textWidth(text, labelFont) + 4
	}
	sample := func(text, fill, colour string) {
		h.rect(box{x, top, swatch, 30}, fill, "")
		h.text(x+swatch/2, top+21, label{text: text, size: smallFont, colour: colour, anchor: "middle"})
		x += swatch
	}
	caption("Worst function's ccn")
	for ccn := 5.0; ccn <= darkestCCN; ccn += 5 {
		fill, colour := heat(ccn, 1)
		sample(wording.Whole(ccn), fill, colour)
	}
	sample("none", unmeasured, ink)
	if h.mostCommits > 0 {
		x += 30
		caption("Commits")
		for _, commits := range []float64{0, h.mostCommits} {
			fill, colour := heat(darkestCCN*0.75, h.strength(&commits))
			sample(wording.Whole(commits), fill, colour)
		}
	}
	if len(h.survivors) > 0 {
		x += 30
		caption("Surviving mutants over")
		sample("30%", "url(#diagonal)", ink)
		sample("50%", "url(#crossed)", ink)
	}
}
