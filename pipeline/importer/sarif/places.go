package sarif

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"auditdesk/model/importer"
)

// maxBases bounds a chain of uriBaseId, which may also be a circle.
const maxBases = 10

// file resolves a location as far as the project's root. The absolute base above that is the scanning machine's.
func (s *scan) file(artifact artifactLocation) string {
	if artifact.URI == "" {
		artifact = at(s.Artifacts, artifact.Index).Location
	}
	path, baseID := artifact.URI, artifact.Base
	for range maxBases {
		base, known := s.Bases[baseID]
		if !known || base.URI == "" || isAbsolute(base.URI) || isAbsolute(path) {
			break
		}
		path, baseID = fmt.Sprintf("%.500s/%s", strings.TrimSuffix(base.URI, "/"), path), base.Base
	}
	if decoded, err := url.PathUnescape(path); err == nil {
		path = decoded
	}
	return fmt.Sprintf("%.500s", strings.TrimPrefix(path, "file://"))
}

func isAbsolute(uri string) bool { return strings.HasPrefix(uri, "/") || strings.Contains(uri, ":/") }

// place is a location in the form of a campaign's Affected Code. It is empty for one that names nothing.
func (s *scan) place(l *location) string {
	if l == nil {
		return ""
	}
	file, region := s.file(l.Physical.Artifact), l.Physical.Region
	var remarks []string
	switch {
	case file == "":
	case region.StartLine > 0:
		file = importer.Place(file, region.StartLine, region.EndLine)
	case region.ByteOffset != nil && *region.ByteOffset >= 0:
		remarks = append(remarks, extent("byte", *region.ByteOffset, region.ByteLength))
	case region.CharOffset != nil && *region.CharOffset >= 0:
		remarks = append(remarks, extent("character", *region.CharOffset, region.CharLength))
	}
	if len(l.Logical) > 0 && l.Logical[0].QualifiedName+l.Logical[0].Name != "" {
		remarks = append(remarks, "in "+importer.Code(cmp.Or(l.Logical[0].QualifiedName, l.Logical[0].Name)))
	}
	if file != "" && remarks != nil {
		return importer.Code(file) + " - " + strings.Join(remarks, ", ")
	}
	return importer.Code(file) + strings.Join(remarks, ", ")
}

func extent(unit string, offset, length int) string {
	if length <= 1 {
		return fmt.Sprintf("%s %d", unit, offset)
	}
	return fmt.Sprintf("%ss %d to %d", unit, offset, offset+length-1)
}

// explained is place with what the scanner says of it.
func (s *scan) explained(l *location) string {
	place := s.place(l)
	if place == "" || strings.TrimSpace(l.Message.Text) == "" {
		return place
	}
	return fmt.Sprintf("%s: %s", place, importer.Code(fmt.Sprintf("%.200s", l.Message.Text)))
}

// link is the address of a location, from the project's root.
func (s *scan) link(l *location) string {
	address := url.URL{Path: s.file(l.Physical.Artifact)}
	if line := l.Physical.Region.StartLine; line > 0 {
		address.Fragment = "L" + strconv.Itoa(line)
	}
	return strings.NewReplacer("(", "%28", ")", "%29").Replace(address.String())
}

// list words the first locations, each as an item with the mark.
func list(mark string, locations []*location, word func(*location) string) string {
	var items []string
	for _, l := range locations[:min(len(locations), maxPlaces)] {
		if place := word(l); place != "" {
			items = append(items, mark+place)
		}
	}
	if more := len(locations) - maxPlaces; more > 0 {
		items = append(items, fmt.Sprintf("%sand %d more", mark, more))
	}
	return strings.Join(items, "\n")
}

// flows returns the steps of each path from a source to the result.
func (s *scan) flows(r *result) [][]*location {
	var flows [][]*location
	for _, flow := range r.CodeFlows {
		for _, thread := range flow.ThreadFlows {
			steps := make([]*location, len(thread.Locations))
			for i, step := range thread.Locations {
				steps[i] = cmp.Or(step.Location, at(s.FlowLocations, step.Index).Location)
			}
			flows = append(flows, steps)
		}
	}
	return flows
}
