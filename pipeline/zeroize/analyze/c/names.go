package c

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/zeroize/analyze/names"
	"auditdesk/pipeline/zeroize/toolchain/ctext"
)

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
	line := 1
	for kind, piece := range ctext.Pieces(text) {
		for row := range strings.Lines(piece) {
			for _, name := range identifiers(kind, row) {
				if !seen[name] && sensitive(name) {
					found = append(found, zeroize.Candidate{Name: name, File: file, Line: line})
				}
				seen[name] = true
			}
			line += strings.Count(row, "\n")
		}
	}
	return found
}

func identifiers(kind ctext.Kind, row string) []string {
	if directive, ok := strings.CutPrefix(strings.TrimSpace(row), "#"); kind != ctext.Code || ok && strings.Contains(directive, "include") {
		return nil
	}
	words := strings.FieldsFunc(row, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.DeleteFunc(words, func(word string) bool { return unicode.IsDigit(rune(word[0])) })
}
