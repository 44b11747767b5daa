package signals

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
)

var (
	// [Token.sol](https://example.com/Token.sol)
	markdownLink = regexp.MustCompile(`\[([^\]]*)\]\([^)]*\)`)
	// (address to, uint256 amount)
	brackets = regexp.MustCompile(`\([^()]*\)`)
	// function src/Token.sol#mint, Token::mint, Token.mint or mint
	qualified = regexp.MustCompile(
		`^(?:(?:function|fn|func|def) +)?(?:\S*?([\pL\w$]+)(?:\.(?:sol|vy|rs))?(?:\.|::?|#))?([\pL\w$]+)(?:\s|$)`,
	)
	// src/Token.sol:10-12, Token.sol#L10-L12 or Token.sol lines 10-12
	fileLines = regexp.MustCompile(`^(.*?)(?:(?::L?|#L| +L| +lines? +)(\d+(?:-L?\d+)?).*)?$`)
	// deposit in src/Vault.sol
	within = regexp.MustCompile(`^([\w$]+) +(?:in|of) +(?:\S*/)?([A-Z]\w*)(?:\.sol)?$`)
	// deposit - the entry point, or deposit function
	functionRemark = regexp.MustCompile(`^(\S+) +(?:[-–—] .*|function)$`)
	// shares (uint128), or shares — what the user holds
	variableRemark = regexp.MustCompile(`^([\w$.\[\]]+) (?:\(.*\)|[–—] .*)$`)
	// https://github.com/org/repo/blob/main/
	repository = regexp.MustCompile(`^\w+://.*?/(?:blob|tree)/[^/]+/`)
	// N/A, _Not specified_ or none (no check at all)
	unknown = regexp.MustCompile(`(?i)^[ _*(<\[]*` +
		`(?:n/a|n\.a|na|none|null|nil|unknown|unspecified|not (?:applicable|specified|available|known)|tbd|todo|various|multiple|other)` +
		`[ _*.)>\]]*(?:$| \(| [-–—] |[:;—])`)
)

// mostValues bounds the list in one header line.
const mostValues = 16

// state sets a signal to what a person wrote for it. A function may bring its contract, and a file its lines.
func state(s *campaigns.Signals, key, text string, source campaigns.Signal, types *Vocabulary) {
	signal, brought := source, source
	for _, item := range list(withoutMarkup(key, text)) {
		value, extra := readValue(key, item, types)
		signal.Values = appendNew(signal.Values, value)
		brought.Values = appendNew(brought.Values, extra)
	}
	*field(s, key) = signal
	switch {
	case key == "function" && brought.Known():
		s.Contract = brought
	case key == "file" && brought.Known():
		s.Lines = brought
	}
}

func withoutMarkup(key, text string) string {
	text = strings.ReplaceAll(markdownLink.ReplaceAllString(text, "$1"), "`", "")
	if blank(text) {
		return ""
	}
	if key == "function" || key == "file" {
		// Twice, for parameters that have brackets of their own.
		text = brackets.ReplaceAllString(brackets.ReplaceAllString(text, ""), "")
	}
	return text
}

// readValue reads one item of a header line. Extra is the contract of a function, or the lines of a file.
func readValue(key, item string, types *Vocabulary) (value, extra string) {
	switch key {
	case "function":
		return function(item)
	case "file":
		return file(item)
	case "contract":
		return strings.TrimSuffix(path.Base(item), ".sol"), ""
	case "variable":
		return variableRemark.ReplaceAllString(item, "$1"), ""
	case "bug_type":
		return types.Name(item), ""
	}
	return item, ""
}

func appendNew(values []string, value string) []string {
	if value == "" || slices.Contains(values, value) {
		return values
	}
	return append(values, value)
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
		value = wording.OneLine(strings.Trim(value, " \t*."))
		if !blank(value) && len(values) < mostValues {
			values = append(values, value)
		}
	}
	return values
}

func blank(text string) bool {
	return unknown.MatchString(text) || !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

func function(text string) (name, contract string) {
	if m := within.FindStringSubmatch(text); m != nil {
		return m[1], m[2]
	}
	text = functionRemark.ReplaceAllString(text, "$1")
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
