package assess

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
)

const (
	entryColour     = "#1a7f37"
	reachedColour   = "#0969da"
	unreachedColour = "#afb8c1"
)

// docMap is the picture in the making.
type docMap struct {
	*canvas
	// taken holds the room that spots and labels fill.
	taken []box
}

// DocMap draws the docs in rings, by the number of links that lead to them from an entry point.
func DocMap(name string, c *assess.Context, m assess.DocMap) []byte {
	d := &docMap{canvas: newCanvas("Doc map of "+name, wording.Sentence(c.DocGraph.Reach()))}
	rings, spotOf := layRings(m, c.FirmLyingMaps())
	var spots []*spot
	for _, r := range rings {
		d.drawRing(r)
		spots = append(spots, r.spots...)
	}
	d.drawLinks(m.Links, spotOf)
	for _, s := range spots {
		d.circle(s.x, s.y, s.disc())
		d.taken = append(d.taken, box{s.x - 4, s.y - 4, 8, 8})
	}
	// The entry points and lying maps have first call on the room, and then the outermost ring, which has most.
	outermost := rings[len(rings)-1].distance
	slices.Reverse(spots)
	for _, s := range spots {
		if s.prominent() {
			d.drawLabel(s, s.ring == outermost)
		}
	}
	for _, s := range spots {
		if !s.prominent() {
			d.drawLabel(s, s.ring == outermost)
		}
	}
	d.drawLegend()
	return d.finish()
}

func (s *spot) prominent() bool { return s.ring == 0 || s.lying }

func distanceName(distance int) string {
	switch distance {
	case 0:
		return "entry point"
	case rimRing:
		return "not reached"
	case farthest:
		return fmt.Sprintf("%d or more links away", farthest)
	}
	return wording.Count(distance, "link") + " away"
}

func (s *spot) disc() disc {
	d := disc{radius: s.radius(), fill: reachedColour, stroke: paper}
	d.tooltip = fmt.Sprintf("%s: %s, %s", s.caption(), wording.Count(s.lines, "line"), distanceName(s.ring))
	switch {
	case s.lying:
		d.fill = alarm
		d.tooltip += ", behind its code"
	case s.ring == 0:
		d.fill = entryColour
	case s.ring == rimRing:
		d.fill = unreachedColour
	}
	if s.orphan {
		d.stroke, d.dashed = ink, true
	}
	return d
}

func (d *docMap) drawRing(r *ring) {
	if r.distance == 0 {
		return
	}
	d.add(`<ellipse cx="%d" cy="%d" rx="%.1f" ry="%.1f" fill="none" stroke="#d0d7de" stroke-width="2"/>`,
		centreX, centreY, rimWidth*r.size, rimHeight*r.size)
	name, top := distanceName(r.distance), centreY-rimHeight*r.size
	d.text(centreX, top-7, label{text: name, size: smallFont, colour: faintInk, anchor: "middle", bold: true})
	width := textWidth(name, smallFont)
	d.taken = append(d.taken, box{centreX - width/2, top - 22, width, smallFont})
}

// drawLinks draws each pair of spots once. A link that leads outward is how a reader gets there, so it is stronger.
func (d *docMap) drawLinks(links [][2]int, spotOf []*spot) {
	drawn := map[[2]*spot]bool{}
	for _, link := range links {
		from, to := spotOf[link[0]], spotOf[link[1]]
		if from == to || drawn[[2]*spot{from, to}] {
			continue
		}
		drawn[[2]*spot{from, to}] = true
		opacity := 0.1
		if to.ring > from.ring {
			opacity = 0.3
		}
		d.add(`<path d="M%.1f %.1fL%.1f %.1f" stroke="%s" stroke-opacity="%.1f"/>`, from.x, from.y, to.x, to.y, reachedColour, opacity)
	}
}

// drawLabel names a spot on its outer side or, failing that, on its inner one. Only a prominent one may cover something.
func (d *docMap) drawLabel(s *spot, outermost bool) {
	l := label{text: s.caption(), size: smallFont, bold: s.prominent()}
	if s.lying {
		l.colour = alarm
	}
	if !outermost && !s.prominent() && s.docs == 1 {
		l.text = path.Base(s.name)
		// Many docs have one of these names.
		if name := strings.ToLower(l.text); strings.HasPrefix(name, "readme.") || strings.HasPrefix(name, "index.") {
			l.text = path.Join(path.Base(path.Dir(s.name)), l.text)
		}
	}
	gap := s.radius() + 5
	rightward := s.x >= centreX || s.ring == 0
	l.text = shorten(l.text, min(s.x, pictureWidth-s.x)-gap-5, l.size+0.5)
	width := textWidth(l.text, l.size)
	sides := []box{{s.x + gap, s.y - 8, width, smallFont}, {s.x - gap - width, s.y - 8, width, smallFont}}
	if !rightward {
		slices.Reverse(sides)
	}
	free := slices.IndexFunc(sides, func(side box) bool { return !slices.ContainsFunc(d.taken, side.overlaps) })
	if free < 0 && !s.prominent() {
		return
	}
	room := sides[max(free, 0)]
	d.taken = append(d.taken, room)
	d.add(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s" fill-opacity="0.75"/>`, room.x, room.y, room.w, room.h, paper)
	if room.x < s.x {
		room.x, l.anchor = room.x+room.w, "end"
	}
	d.text(room.x, s.y+5.5, l)
}

func (d *docMap) drawLegend() {
	const y = 968
	x := margin + 10.0
	for _, key := range []struct {
		spot
		meaning string
	}{
		{spot{ring: 0}, "entry point"},
		{spot{ring: 1}, "reached by links"},
		{spot{ring: rimRing}, "not reached"},
		{spot{ring: rimRing, orphan: true}, "orphan: nothing links to it"},
		{spot{ring: 1, lying: true}, "fell behind its code"},
	} {
		sample := key.disc()
		sample.radius, sample.tooltip = 9, ""
		d.circle(x, y, sample)
		d.text(x+16, y+7, label{text: key.meaning, size: labelFont})
		x += textWidth(key.meaning, labelFont) + 55
	}
	d.text(x, y+7, label{text: "Size is length; (n) counts a folder's docs.", size: labelFont, colour: faintInk})
}
