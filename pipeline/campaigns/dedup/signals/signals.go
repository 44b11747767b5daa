// Package signals finds what a finding is about, and scores how far two findings agree on that.
package signals

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup/tokens"
)

// Extract takes each signal from a header line, else from Affected Code, else from the rest of the finding.
func Extract(doc *tokens.Document, types *Vocabulary) campaigns.Signals {
	var stated campaigns.Signals
	for _, header := range doc.Headers {
		if field(&stated, header.Key).Origin == "" {
			state(&stated, header.Key, header.Value, campaigns.Signal{Origin: campaigns.Header, Line: header.Line}, types)
		}
	}
	found := infer(doc, types, stated)
	for _, f := range stated.Fields() {
		if f.Origin != "" {
			*field(&found, f.Key) = *f.Signal
		}
	}
	return found
}

// Correct lays a reviewer's values, by Field.Key, over the signals. An empty value makes a signal unknown.
func Correct(found campaigns.Signals, values map[string]string, types *Vocabulary) campaigns.Signals {
	for _, f := range found.Fields() {
		if value, ok := values[f.Key]; ok {
			state(&found, f.Key, value, campaigns.Signal{Origin: campaigns.Corrected}, types)
		}
	}
	return found
}

func field(s *campaigns.Signals, key string) *campaigns.Signal {
	fields := s.Fields()
	return fields[slices.IndexFunc(fields, func(f campaigns.Field) bool { return f.Key == key })].Signal
}

var (
	markdownLink = regexp.MustCompile(`\[([^\]]*)\]\([^)]*\)`)
	brackets     = regexp.MustCompile(`\([^()]*\)`)
	qualified    = regexp.MustCompile(`^(?:(?:function|fn|func|def) +)?(?:\S*?([\pL\w$]+)(?:\.(?:sol|vy|rs))?(?:\.|::?|#))?([\pL\w$]+)(?:\s|$)`)
	fileLines    = regexp.MustCompile(`^(.*?)(?:(?::L?|#L| +L| +lines? +)(\d+(?:-L?\d+)?).*)?$`)
	within       = regexp.MustCompile(`^([\w$]+) +(?:in|of) +(?:\S*/)?([A-Z]\w*)(?:\.sol)?$`)
	remark       = regexp.MustCompile(`^(\S+) +(?:[-–—] .*|function)$`)
	gloss        = regexp.MustCompile(`^([\w$.\[\]]+) (?:\(.*\)|[–—] .*)$`)
	repository   = regexp.MustCompile(`^\w+://.*?/(?:blob|tree)/[^/]+/`)
)

// mostValues bounds the list in one header line.
const mostValues = 16

// state sets a signal to what a person wrote for it. A function may bring its contract, and a file its lines.
func state(s *campaigns.Signals, key, text string, at campaigns.Signal, types *Vocabulary) {
	signal, extra := at, at
	text = strings.ReplaceAll(markdownLink.ReplaceAllString(text, "$1"), "`", "")
	if blank(text) {
		text = ""
	}
	if key == "function" || key == "file" {
		text = brackets.ReplaceAllString(brackets.ReplaceAllString(text, ""), "")
	}
	for _, value := range list(text) {
		var more string
		switch key {
		case "function":
			value, more = function(value)
		case "contract":
			value = strings.TrimSuffix(path.Base(value), ".sol")
		case "variable":
			value = gloss.ReplaceAllString(value, "$1")
		case "file":
			value, more = file(value)
		case "bug_type":
			value = types.Name(value)
		}
		if value != "" && !slices.Contains(signal.Values, value) {
			signal.Values = append(signal.Values, value)
		}
		if more != "" && !slices.Contains(extra.Values, more) {
			extra.Values = append(extra.Values, more)
		}
	}
	*field(s, key) = signal
	switch {
	case key == "function" && extra.Known():
		s.Contract = extra
	case key == "file" && extra.Known():
		s.Lines = extra
	}
}

// list cuts text at the commas that are outside brackets, and drops the words that mean "not known".
func list(text string) []string {
	var values []string
	depth := 0
	for value := range strings.FieldsFuncSeq(text, func(r rune) bool {
		switch r {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		}
		return r == ',' && depth <= 0
	}) {
		value = strings.Join(strings.Fields(strings.Trim(value, " \t*.")), " ")
		if !blank(value) && len(values) < mostValues {
			values = append(values, value)
		}
	}
	return values
}

// unknown matches the words for "not known", also with a reason after them.
var unknown = regexp.MustCompile(`(?i)^[ _*(<\[]*(?:n/a|n\.a|na|none|null|nil|unknown|unspecified|not (?:applicable|specified|available|known)|` +
	`tbd|todo|various|multiple|other)[ _*.)>\]]*(?:$| \(| [-–—] |[:;—])`)

func blank(text string) bool {
	return unknown.MatchString(text) || !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

func function(text string) (name, contract string) {
	if m := within.FindStringSubmatch(text); m != nil {
		return m[1], m[2]
	}
	text = remark.ReplaceAllString(text, "$1")
	m := qualified.FindStringSubmatch(text)
	// Several plain words describe a place, and their first is no function's name.
	if m == nil || m[1] == "" && len(m[0]) < len(text) {
		return text, ""
	}
	return m[2], m[1]
}

func file(text string) (name, lines string) {
	m := fileLines.FindStringSubmatch(repository.ReplaceAllString(text, ""))
	name = strings.ReplaceAll(strings.TrimSpace(m[1]), `\`, "/")
	return strings.TrimLeft(strings.TrimPrefix(name, "./"), "/"), strings.ReplaceAll(m[2], "L", "")
}
