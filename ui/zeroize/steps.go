package zeroize

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

func (w *workflow) pathPane(f zeroize.Finding) flow.Pane {
	return w.stepsPane("Path without a wipe", f, f.Path)
}

func (w *workflow) chainPane(f zeroize.Finding) flow.Pane {
	var steps []zeroize.PathStep
	for _, step := range f.Chain {
		steps = append(steps, zeroize.PathStep{File: step.File, Line: step.Line, Note: step.Place + ": " + step.Why()})
	}
	return w.stepsPane("How the secret gets there", f, steps)
}

// stepsPane quotes each step's line under what happens there.
func (w *workflow) stepsPane(title string, f zeroize.Finding, steps []zeroize.PathStep) flow.Pane {
	var page strings.Builder
	files := map[string][]string{}
	for _, step := range steps {
		file := cmp.Or(step.File, f.Location.File)
		if files[file] == nil {
			// Without the code, the line numbers and notes still show the way.
			code, _, _ := w.Code(file)
			files[file] = strings.Split(code, "\n")
		}
		fmt.Fprintln(&page, strings.TrimSuffix(fmt.Sprintf("// %s:%d: %s", path.Base(file), step.Line, escape.Line(step.Note)), ": "))
		if lines := files[file]; step.Line > 0 && step.Line <= len(lines) {
			fmt.Fprintln(&page, strings.TrimSpace(lines[step.Line-1]))
		}
	}
	return flow.Pane{Title: title, Text: page.String(), Language: f.Syntax()}
}
