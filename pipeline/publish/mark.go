package publish

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/publish/github"
)

const (
	maxMark = 4000
	// MaxPart is the most characters of text in a body or comment, which leaves room for its mark.
	MaxPart = github.MaxBody - maxMark
)

type kind string

const (
	issueKind  kind = "issue"
	parentKind kind = "parent"
	// groupKind is an intermediate parent.
	groupKind kind = "group"
	// hostKind is someone else's issue that serves as the parent. Only its comments are ours.
	hostKind kind = "existing-parent"
)

// mark is the hidden last line of all that we post. It lets a run recognise its own work without the log.
type mark struct {
	Kind kind `json:"kind,omitempty"`
	// Set is shared by the issues of one aggregation. Another in the same repository may use the same finding ids.
	Set      string          `json:"set,omitempty"`
	Findings []model.Subject `json:"findings,omitempty"`
	rating
	// Part counts from 1, which is the body where that is ours. Parts is set on a body.
	Part  int `json:"part,omitempty"`
	Parts int `json:"parts,omitempty"`
	// Under is the number of the existing parent that an issue was written for. The log has its own record of that.
	Under int `json:"-"`
	// Sum is the checksum of the text as we wrote it.
	Sum string `json:"sum,omitempty"`
}

// checksum ignores what a trip through GitHub and its web editor does to a text.
func checksum(title, text string) string {
	tidy := func(s string) string { return strings.TrimSpace(github.AsRead(strings.ReplaceAll(s, "\r\n", "\n"))) }
	return model.Hash(tidy(title), tidy(text))
}

// stamp returns text with the mark below it. Findings that do not fit are left to the log.
func (m mark) stamp(text string) string {
	fields := url.Values{"v": {strconv.Itoa(version)}, "kind": {string(m.Kind)}, "set": {m.Set}, "sum": {m.Sum}}
	if m.Severity != "" {
		fields.Set("severity", string(m.Severity))
	}
	if m.Status != "" {
		fields.Set("status", string(m.Status))
	}
	for name, value := range map[string]int{"part": m.Part, "parts": m.Parts, "under": m.Under} {
		if value > 0 {
			fields.Set(name, strconv.Itoa(value))
		}
	}
	const opening, closing = "\n\n<!-- auditdesk ", " -->"
	line := opening + fields.Encode()
	for _, finding := range m.Findings {
		field := "&f=" + finding.Hash + "+" + url.QueryEscape(finding.ID)
		if len(line)+len(field)+len(closing) <= maxMark {
			line += field
		}
	}
	return strings.TrimRight(text, "\n") + line + closing
}

// markLine matches a line such as:
//
//	<!-- auditdesk kind=issue&set=9f2c&sum=41d0&v=1&f=77ab+firm-a%2FH-01 -->
var markLine = regexp.MustCompile(`(?m)^<!-- auditdesk (\S+) -->\r?$`)

// readMark returns a body's mark, the text around it, and the mark's version, which is 0 where there is none.
// The last mark counts, since an auditor's code block may hold one too.
func readMark(body string) (m mark, text string, format int) {
	all := markLine.FindAllStringSubmatchIndex(body, -1)
	if all == nil {
		return mark{}, body, 0
	}
	at := all[len(all)-1]
	fields, err := url.ParseQuery(body[at[2]:at[3]])
	number := func(name string) int {
		n, _ := strconv.Atoi(fields.Get(name))
		return max(n, 0)
	}
	if err != nil || number("v") == 0 {
		return mark{}, body, 0
	}
	m = mark{
		Kind:   kind(fields.Get("kind")),
		Set:    fields.Get("set"),
		rating: rating{Severity: model.Severity(fields.Get("severity")), Status: campaigns.Status(fields.Get("status"))},
		Part:   number("part"),
		Parts:  number("parts"),
		Under:  number("under"),
		Sum:    fields.Get("sum"),
	}
	for _, field := range fields["f"] {
		hash, id, _ := strings.Cut(field, " ")
		m.Findings = append(m.Findings, model.Subject{ID: id, Hash: hash})
	}
	return m, body[:at[0]] + body[at[1]:], number("v")
}

// carriedBy reports whether a body is the very post that the mark was made for.
func (m mark) carriedBy(body string) bool {
	other, _, _ := readMark(body)
	return other.Sum == m.Sum && other.Set == m.Set && other.Kind == m.Kind && other.Part == m.Part
}
