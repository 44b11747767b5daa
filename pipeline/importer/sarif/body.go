package sarif

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model/importer"
)

// Text that results share is repeated in each, so its size is bounded.
const (
	maxShared = 4 << 10
	maxPlaces = 2000
	maxFlows  = 10
)

// "{0}", and "{{" for a brace
var placeholder = regexp.MustCompile(`\{\{|\}\}|\{\d+\}`)

func (s *scan) message(r *result, rule *rule) string {
	m := r.Message
	text := cmp.Or(m.Text, m.Markdown, shared(rule.Messages[m.ID].Text), shared(s.Tool.Driver.Messages[m.ID].Text))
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
		return string(m.Arguments[n])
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
	// "[user-provided value](1)" leads to the related location with that id.
	innerLink = regexp.MustCompile(`\[([^\]]*)\]\((\d+)\)`)
)

// title is the rule's short description or, where that says no more than its id, the message's first sentence.
func title(id string, rule *rule, message string) string {
	short := shared(rule.ShortDescription.Text)
	if strings.HasSuffix(short, id) && id != "" {
		short = ""
	}
	text := strings.TrimSpace(cmp.Or(short, innerLink.ReplaceAllString(shared(message), "$1"), id, "Untitled result"))
	if end := sentenceEnd.FindStringIndex(text); end != nil && end[0] > 0 {
		text = text[:end[0]]
	}
	return strings.TrimSuffix(text, ".")
}

// linked makes the links in a message lead to files and lines.
func (s *scan) linked(r *result, message string) string {
	targets := map[scalar]*location{}
	for _, l := range slices.Concat(r.Locations, r.Related) {
		if l != nil {
			targets[l.ID] = l
		}
	}
	room := maxPlaces
	return innerLink.ReplaceAllStringFunc(message, func(link string) string {
		m := innerLink.FindStringSubmatch(link)
		target := targets[scalar(m[2])]
		room--
		if target == nil || room < 0 {
			return link
		}
		return fmt.Sprintf("[%s](%s)", m[1], s.link(target))
	})
}

// body is the scanner's message, then the places, then what the rule has to say.
func (s *scan) body(r *result, id string, rule *rule, message string) string {
	var body importer.Body
	body.Add("", s.linked(r, message))
	body.Add(importer.AffectedCode, list("- ", r.Locations, s.place))
	if len(r.Locations) > 0 && r.Locations[0] != nil {
		snippet := strings.TrimRight(r.Locations[0].Physical.Region.Snippet.Text, "\r\n")
		body.Add("Code", "    "+strings.ReplaceAll(snippet, "\n", "\n    "))
	}
	body.Add("Related Locations", list("- ", r.Related, s.explained))
	flows := s.flows(r)
	for i, steps := range flows[:min(len(flows), maxFlows)] {
		heading := "Flow"
		if len(flows) > 1 {
			heading = fmt.Sprintf("Flow %d of %d", i+1, len(flows))
		}
		body.Add(heading, list("1. ", steps, s.explained))
	}
	about := strings.TrimSpace(importer.Code(shared(id)) + " " + importer.Code(shared(s.Tool.Driver.Name)))
	said := message
	for _, text := range []string{rule.FullDescription.Text, rule.Help.Text} {
		text = strings.TrimSpace(shared(text))
		if !strings.Contains(said, text) {
			about += "\n\n" + text
			said += text
		}
	}
	body.Add("Rule", about)
	return body.String()
}
