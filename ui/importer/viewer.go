package importer

import (
	"errors"
	"fmt"

	pipeline "auditdesk/pipeline/importer"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

// editable is the report's path, unless an editor could only spoil the file.
func editable(r *pipeline.Review) string {
	if r.IsPDF() {
		return ""
	}
	return r.Path
}

func openAction(r *pipeline.Review, page int) flow.Action {
	return flow.Action{
		Key: openKey, Label: "open PDF", Help: fmt.Sprintf("Open the PDF at page %d", page),
		Do: func() (flow.Outcome, error) { return open(r, page) },
	}
}

// openChoice leaves the list open, as the user comes back to it.
func openChoice(at func(row int) (r *pipeline.Review, page int), list func() *flow.Picker) flow.Choice {
	return flow.Choice{Key: openKey, Label: "open PDF", Do: func(rows []int) (flow.Outcome, error) {
		outcome, err := open(at(rows[0]))
		outcome.Picker = list()
		return outcome, err
	}}
}

func open(r *pipeline.Review, page int) (flow.Outcome, error) {
	if !r.IsPDF() {
		return flow.Outcome{}, errors.New("this report is no PDF: e opens it in your editor")
	}
	atPage, err := pipeline.ShowPage(r.Path, page)
	if !atPage {
		return flow.Outcome{Message: fmt.Sprintf("Opened %s. Go to page %d.", escape.Line(r.Report.File), page)}, err
	}
	return flow.Outcome{Message: fmt.Sprintf("Opened %s at page %d.", escape.Line(r.Report.File), page)}, err
}
