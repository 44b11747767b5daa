package sarif

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"auditdesk/model/importer"
)

// Text that results share is repeated in each, so its size is bounded.
const (
	maxShared = 4 << 10
	maxPlaces = 2000
)

var placeholder = regexp.MustCompile(`\{\{|\}\}|\{\d+\}`)

func (s *scan) message(result *sarif.Result, rule sarif.ReportingDescriptor) string {
	m := value(result.Message)
	id := value(m.ID)
	text := cmp.Or(value(m.Text), value(m.Markdown), shared(value(rule.MessageStrings[id].Text)), shared(value(s.driver.GlobalMessageStrings[id].Text)))
	if len(m.Arguments) == 0 {
		return text
	}
	room := 8 * maxShared
	return placeholder.ReplaceAllStringFunc(text, func(mark string) string {
		n, err := strconv.Atoi(mark[1 : len(mark)-1])
		switch {
		case mark == "{{" || mark == "}}":
			return mark[:1]
		case err != nil || n >= len(m.Arguments) || len(m.Arguments[n]) > room:
			return mark
		}
		room -= len(m.Arguments[n])
		return m.Arguments[n]
	})
}

func shared(text string) string {
	if len(text) <= maxShared {
		return text
	}
	return strings.ToValidUTF8(text[:maxShared], "") + "…"
}

var (
	sentenceEnd = regexp.MustCompile(`[.!?]\s+[A-Z(]|:\s*\n|\n\s*\n`)
	innerLink   = regexp.MustCompile(`\[([^\]]*)\]\(\d+\)`)
)

// title is the rule's short description or, where that says no more than its id, the message's first sentence.
func title(id string, rule sarif.ReportingDescriptor, message string) string {
	short := shared(value(value(rule.ShortDescription).Text))
	if strings.HasSuffix(short, id) && id != "" {
		short = ""
	}
	text := strings.TrimSpace(cmp.Or(short, innerLink.ReplaceAllString(shared(message), "$1"), id, "Untitled result"))
	if end := sentenceEnd.FindStringIndex(text); end != nil && end[0] > 0 {
		text = text[:end[0]]
	}
	return strings.TrimSuffix(text, ".")
}

// body is the scanner's message, then the places, then what the rule has to say.
func (s *scan) body(result *sarif.Result, id string, rule sarif.ReportingDescriptor, message string) string {
	var body importer.Body
	body.Add("", message)
	var places []string
	for _, location := range result.Locations[:min(len(result.Locations), maxPlaces)] {
		if place := s.place(value(location)); place != "" {
			places = append(places, "- "+place)
		}
	}
	if more := len(result.Locations) - maxPlaces; more > 0 {
		places = append(places, fmt.Sprintf("- and %d more", more))
	}
	body.Add(importer.AffectedCode, strings.Join(places, "\n"))
	if snippet := value(value(value(value(value(at(result.Locations, 0)).PhysicalLocation).Region).Snippet).Text); strings.TrimSpace(snippet) != "" {
		body.Add("Code", "    "+strings.ReplaceAll(strings.TrimRight(snippet, "\r\n"), "\n", "\n    "))
	}
	about := strings.TrimSpace(importer.Code(shared(id)) + " " + importer.Code(shared(value(s.driver.Name))))
	said := message
	for _, text := range []string{value(value(rule.FullDescription).Text), value(value(rule.Help).Text)} {
		if text = strings.TrimSpace(shared(text)); !strings.Contains(said, text) {
			about, said = about+"\n\n"+text, said+text
		}
	}
	body.Add("Rule", about)
	return body.String()
}

// place is a location in the form of a campaign's Affected Code.
func (s *scan) place(location sarif.Location) string {
	physical := value(location.PhysicalLocation)
	file := value(value(physical.ArtifactLocation).URI)
	if file == "" && physical.ArtifactLocation != nil {
		file = value(value(value(at(s.Artifacts, physical.ArtifactLocation.Index)).Location).URI)
	}
	if decoded, err := url.PathUnescape(file); err == nil {
		file = decoded
	}
	file = fmt.Sprintf("%.500s", strings.TrimPrefix(file, "file://"))
	var remarks []string
	switch region := value(physical.Region); {
	case file == "":
	case value(region.StartLine) > 0:
		file += ":" + strconv.Itoa(*region.StartLine)
		if value(region.EndLine) > *region.StartLine {
			file += "-" + strconv.Itoa(*region.EndLine)
		}
	case region.ByteOffset > 0 || region.ByteOffset == 0 && region.ByteLength != nil:
		remarks = append(remarks, extent("byte", region.ByteOffset, value(region.ByteLength)))
	case region.CharOffset > 0 || region.CharOffset == 0 && region.CharLength != nil:
		remarks = append(remarks, extent("character", region.CharOffset, value(region.CharLength)))
	}
	logical := value(at(location.LogicalLocations, 0))
	if name := cmp.Or(value(logical.FullyQualifiedName), value(logical.Name)); name != "" {
		remarks = append(remarks, "in "+importer.Code(name))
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
