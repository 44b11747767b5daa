package assess

import (
	"math"
	"path"
	"slices"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
)

const (
	// Beyond groupFrom docs, those of a folder are drawn as one.
	groupFrom = 150
	// Docs at farthest links or more share a ring. The rim lies outside it.
	farthest = 3
	rimRing  = farthest + 1

	centreX, centreY = 800, 505
	rimWidth         = 430
	rimHeight        = 415
	// A side of a ring with up to sparse spots has them at its ends.
	sparse = 4
	// rowSpacing keeps the labels of a ring apart.
	rowSpacing = 19
)

// spot is a doc on the map, or a folder's docs at one distance.
type spot struct {
	name          string
	docs, lines   int
	ring          int
	orphan, lying bool
	x, y          float64
}

func (s *spot) caption() string {
	if s.docs > 1 {
		return s.name + " (" + wording.Whole(s.docs) + ")"
	}
	return s.name
}

func (s *spot) radius() float64 { return min(4+math.Sqrt(float64(s.lines))/4, 10) }

// ring is the spots at one distance from the entry points.
type ring struct {
	distance int
	// size is a share of the outermost ring's.
	size  float64
	spots []*spot
}

// capacity is how many spots fit down both sides.
func (r *ring) capacity() int { return 2 * int(2*rimHeight*r.size/rowSpacing) }

// layRings places the docs, and returns the rings that hold any, from the centre out, and the spot of each doc.
func layRings(m assess.DocMap, lying []string) (rings []*ring, spotOf []*spot) {
	var members [rimRing + 1][]int
	for i, doc := range m.Docs {
		distance := min(doc.Distance, farthest)
		if doc.Distance == assess.Unreached {
			distance = rimRing
		}
		members[distance] = append(members[distance], i)
	}
	rings = []*ring{{}}
	for distance := 1; distance <= rimRing; distance++ {
		if len(members[distance]) > 0 {
			rings = append(rings, &ring{distance: distance})
		}
	}
	spotOf = make([]*spot, len(m.Docs))
	for i, r := range rings {
		if i > 0 {
			// The first ring leaves room for the entry points' names.
			r.size = 1 - 0.62*float64(len(rings)-1-i)/math.Max(2, float64(len(rings)-2))
		}
		// Folders are cut shorter until the ring's docs fit.
		for _, depth := range []int{ungrouped, 8, 3, 2, 1, 0} {
			r.group(m.Docs, members[r.distance], lying, depth, spotOf)
			mustGroup := depth == ungrouped && len(m.Docs) > groupFrom
			if i == 0 || len(r.spots) <= r.capacity() && !mustGroup {
				break
			}
		}
		r.place()
	}
	return rings, spotOf
}

const ungrouped = -1

// group makes the ring's spots, joining the docs whose first folders, down to a depth, are the same. A lying map stays alone.
func (r *ring) group(docs []assess.MappedDoc, members []int, lying []string, depth int, spotOf []*spot) {
	r.spots = nil
	byFolder := map[string]*spot{}
	for _, i := range members {
		doc := docs[i]
		lies := slices.Contains(lying, doc.Path)
		key := doc.Path
		if depth != ungrouped && !lies {
			folders := strings.Split(path.Dir(doc.Path), "/")
			key = path.Clean(path.Join(folders[:min(depth, len(folders))]...)) + "/"
		}
		s := byFolder[key]
		if s == nil {
			s = &spot{name: doc.Path, ring: r.distance, orphan: true, lying: lies}
			byFolder[key] = s
			r.spots = append(r.spots, s)
		} else {
			s.name = key
		}
		s.docs++
		s.lines += doc.Lines
		s.orphan = s.orphan && doc.Orphan
		spotOf[i] = s
	}
}

// place stacks the entry points in the centre. On a ring it puts the spots down the right side and then the left,
// at even heights, so that level labels do not meet.
func (r *ring) place() {
	if r.distance == 0 {
		for i, s := range r.spots {
			s.x, s.y = centreX-70, centreY+(float64(i)-float64(len(r.spots)-1)/2)*30
		}
		return
	}
	half := (len(r.spots) + 1) / 2
	for side, spots := range [][]*spot{r.spots[:half], r.spots[half:]} {
		for i, s := range spots {
			height := (2*float64(i)+1)/float64(len(spots)) - 1
			if len(spots) <= sparse {
				// Near the top and the bottom a label has no other ring's spots beside it.
				height = math.Copysign(0.92-0.16*math.Floor(float64(i)/2), float64(i%2)-0.5)
			}
			across := math.Sqrt(1-height*height) * float64(1-2*side)
			s.x, s.y = centreX+across*rimWidth*r.size, centreY+height*rimHeight*r.size
		}
	}
}
