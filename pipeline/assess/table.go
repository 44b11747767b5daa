package assess

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/actions"
)

// CellKeys lists the cells of a row that a person may edit, as decisions name them.
var CellKeys = []string{"action", "layer", "effort", "first_step", "done_when", "scope_fence", "files"}

// restored is the answer that puts an addressed path back, and detached the one that takes a gap off a row.
const (
	restored = "open"
	detached = "none"
)

// fillTable takes the first three candidates that are neither addressed nor attached to another row.
func (r *Result) fillTable(candidates []assess.Row) {
	r.drafts = map[string]assess.Row{}
	attached := map[string]bool{}
	for _, row := range candidates {
		r.drafts[row.ID] = row
	}
	for _, row := range candidates {
		if state, ok := r.addressed(row); ok {
			if row.Prescribed || state.State != assess.StateGone {
				r.Addressed = append(r.Addressed, state)
			}
			continue
		}
		if attached[row.ID] {
			continue
		}
		if len(r.Rows) == actions.TopRows || row.Reserve {
			r.Spare = append(r.Spare, row)
			continue
		}
		row, err := r.withCells(row, r.fields(KindRow, r.rowSubject(row), fmt.Sprintf("row %d", len(r.Rows)+1)), r.Rows)
		if err != nil {
			r.faults = append(r.faults, fmt.Sprintf("the edit of row %d is refused: %v", len(r.Rows)+1, err))
		}
		d, _ := r.answers.Lookup(KindAttach, r.rowSubject(r.drafts[row.ID]))
		if gap, ok := r.drafts[d.Answer]; ok && row.Prescribed && gap.Path == "" && !attached[gap.ID] {
			attached[gap.ID] = true
			row = withGap(row, gap)
		}
		row.Lifecycle = r.lifecycle(row)
		r.Rows = append(r.Rows, row)
	}
}

// withGap adds a layer's gap to a prescribed row.
func withGap(row, gap assess.Row) assess.Row {
	row.Attached = gap.Layer
	also := fmt.Sprintf("Also, for layer %d, %s", *gap.Layer, gap.Worded())
	row.DoneWhen = wording.Paragraph(row.DoneWhen, also, gap.DoneWhen)
	row.ScopeFence = wording.Paragraph(row.ScopeFence, fmt.Sprintf("For layer %d: %s", *gap.Layer, gap.ScopeFence))
	return row
}

// rowSubject holds while the generated action does, so an edited action keeps its identity from run to run.
func (r *Result) rowSubject(draft assess.Row) model.Subject {
	text := draft.Action
	if !r.Context.Own() {
		text = cmp.Or(draft.Formerly, text)
	}
	return model.Subject{ID: draft.ID, Hash: model.Hash(text)}
}

// pathSubject holds until the path's findings or its number of stale markers change.
func (r *Result) pathSubject(path string) model.Subject {
	var findings []string
	for _, f := range r.Context.Findings {
		if slices.Contains(f.Paths, path) {
			findings = append(findings, f.Name)
		}
	}
	slices.Sort(findings)
	markers := wording.Whole(r.Context.Markers.StaleByFile[path].Count)
	return model.Subject{ID: "path/" + path, Hash: model.Hash(append(findings, markers)...)}
}

func (r *Result) addressed(row assess.Row) (assess.Addressed, bool) {
	if row.Path == "" {
		return assess.Addressed{}, false
	}
	if r.inputs.Repo.Gone(row.Path) {
		return assess.Addressed{Path: row.Path, State: assess.StateGone, Reason: "It no longer exists in the repository."}, true
	}
	subject := r.pathSubject(row.Path)
	r.noteConflict(KindPath, subject, row.Path)
	d, decided := r.answers.Lookup(KindPath, subject)
	if earlier, was := r.answers.Latest(KindPath, subject); was && !decided && earlier.Answer != restored {
		r.notice("%s was marked %s, but its findings have changed since, so it is listed again.", row.Path, earlier.Answer)
	}
	if decided {
		state := assess.Addressed{Path: row.Path, State: d.Answer, Reason: r.inputs.Folder.Clean(d.Note)}
		valid := (d.Answer == assess.StateAddressed || d.Answer == assess.StateFalse) && state.Reason != ""
		if !valid && d.Answer != restored {
			r.faults = append(r.faults, row.Path+` can leave the table only as "addressed" or "false", with a reason in the note`)
		}
		return state, valid
	}
	supplied := r.inputs.supplied.Addressed
	if i := slices.IndexFunc(supplied, func(a assess.Addressed) bool { return a.Path == row.Path }); i >= 0 {
		return supplied[i], true
	}
	return assess.Addressed{}, false
}

// Address takes a path out of the table, as addressed or as a false finding.
func (r *Result) Address(path, state, reason string) (model.Decision, error) {
	if r.inputs.Folder.Clean(reason) == "" {
		return model.Decision{}, errors.New("give a reason: the report shows it under the table")
	}
	d := decision(KindPath, r.pathSubject(path), path, state)
	d.Note = strings.TrimSpace(reason)
	return d, nil
}

// Restore puts an addressed path back.
func (r *Result) Restore(a assess.Addressed) (model.Decision, error) {
	if a.State == assess.StateGone {
		return model.Decision{}, errors.New(a.Path + " no longer exists")
	}
	return decision(KindPath, r.pathSubject(a.Path), a.Path, restored), nil
}

func cells(row assess.Row) map[string]string {
	layer := ""
	if row.Layer != nil {
		layer = strconv.Itoa(*row.Layer)
	}
	return map[string]string{
		"action": row.Action, "layer": layer, "effort": row.Effort, "first_step": row.FirstStep,
		"done_when": row.DoneWhen, "scope_fence": row.ScopeFence, "files": cmp.Or(strings.Join(row.Files, ", "), "-"),
	}
}

// withCells lays edited cells over a row. After an error the row is as it was.
func (r *Result) withCells(draft assess.Row, text map[string]string, others []assess.Row) (assess.Row, error) {
	row := draft
	row.Action = cmp.Or(text["action"], row.Action)
	row.FirstStep = cmp.Or(text["first_step"], row.FirstStep)
	row.DoneWhen = cmp.Or(text["done_when"], row.DoneWhen)
	row.ScopeFence = cmp.Or(text["scope_fence"], row.ScopeFence)
	row.Effort = cmp.Or(strings.ToLower(text["effort"]), row.Effort)
	if text["layer"] != "" {
		n, err := strconv.Atoi(text["layer"])
		if err != nil || n < 0 || n >= assess.LayerCount || !r.Context.Archetype.Applies(n) {
			return draft, errors.New("the layer must be a number from 0 to 8 that applies to this repository")
		}
		row.Layer = &n
	}
	if row.Layer != nil && !r.Context.Archetype.Applies(*row.Layer) {
		row.Layer = nil
	}
	if text["files"] != "" {
		row.Files = fileList(text["files"])
	}
	row.Edited = row.Action != draft.Action
	if err := checkEdit(row, others); err != nil {
		return draft, err
	}
	return row, nil
}

// fileList reads paths with commas between them. A dash stands for none.
func fileList(cell string) []string {
	var files []string
	for file := range strings.SplitSeq(cell, ",") {
		if file := strings.Trim(file, " `"); file != "" && file != "-" {
			files = append(files, file)
		}
	}
	return files
}

func checkEdit(row assess.Row, others []assess.Row) error {
	namesPath := !row.Edited || strings.Contains(row.Action, row.Path)
	switch {
	case !slices.Contains([]string{assess.Small, assess.Medium, assess.Large}, row.Effort):
		return errors.New("the effort must be small, medium or large")
	case row.Prescribed && (!namesPath || !slices.Contains(row.Files, row.Path)):
		return fmt.Errorf("the action and the files must name %s; to drop it, mark it addressed or false", row.Path)
	case slices.ContainsFunc(others, func(other assess.Row) bool { return other.ID != row.ID && other.Action == row.Action }):
		return errors.New("another row has the same action, and the action is a row's identity")
	}
	return nil
}

// RowText holds the cells to start an edit from.
func (r *Result) RowText(row assess.Row) map[string]string {
	draft := r.drafts[row.ID]
	text := cells(draft)
	maps.Copy(text, r.typed(KindRow, r.rowSubject(draft)))
	return text
}

// EditRow replaces a row's cells. An empty cell brings back the generated text.
func (r *Result) EditRow(row assess.Row, text map[string]string) (model.Decision, error) {
	draft := r.drafts[row.ID]
	d := r.edit(KindRow, r.rowSubject(draft), draft.Action, text, cells(draft))
	_, err := r.withCells(draft, d.Fields, slices.Concat(r.Rows, r.Spare))
	return d, err
}

// Attachable lists the gaps that can be added to a prescribed row.
func (r *Result) Attachable() []assess.Row {
	return slices.DeleteFunc(slices.Concat(r.Rows, r.Spare), func(row assess.Row) bool { return row.Path != "" })
}

// Attach adds a gap to a prescribed row; the zero gap takes it off again.
func (r *Result) Attach(row, gap assess.Row) model.Decision {
	draft := r.drafts[row.ID]
	return decision(KindAttach, r.rowSubject(draft), draft.Action, cmp.Or(gap.ID, detached))
}
