package c

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/zeroize/analyze/names"
)

// Comments and literals are matched too, so that the words in them are passed over.
var token = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#\s*include.*|\w+`)

// names lists where each sensitive name first occurs in each unit. It is a hint for an MCP resolver; the analysis does not rest on it.
func (p checker) names(ctx context.Context) error {
	return p.Check("Sensitive names", func() (string, error) {
		judge := names.New(p.Config)
		sensitive, scanned := func(name string) bool { return judge.Of(name).Sensitive() }, map[string]bool{}
		for _, unit := range p.Units {
			if scanned[unit.File] || ctx.Err() != nil {
				continue
			}
			scanned[unit.File] = true
			// A file that cannot be read fails its analysis, which says so.
			data, _ := input.Read(unit.File)
			p.Result.Candidates = append(p.Result.Candidates, scan(unit.File, input.Text(data), sensitive)...)
		}
		return fmt.Sprintf("%d found", len(p.Result.Candidates)), nil
	})
}

func scan(file, text string, sensitive func(string) bool) []zeroize.Candidate {
	var found []zeroize.Candidate
	seen := map[string]bool{}
	line, counted := 1, 0
	for _, span := range token.FindAllStringIndex(text, -1) {
		name := text[span[0]:span[1]]
		if seen[name] || strings.ContainsAny(name[:1], `/"'#0123456789`) {
			continue
		}
		seen[name] = true
		if sensitive(name) {
			line, counted = line+strings.Count(text[counted:span[0]], "\n"), span[0]
			found = append(found, zeroize.Candidate{Name: name, File: file, Line: line})
		}
	}
	return found
}
