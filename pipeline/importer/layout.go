package importer

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/model/wording"
)

// The kinds of decision that mend how a document was divided into findings, and their answers.
const (
	// KindHeading says whether a heading starts a finding.
	KindHeading = "heading"
	IsFinding   = "finding"
	IsText      = "text"

	// KindJoin says whether a finding is only the rest of the one before it.
	KindJoin = "join"
	Join     = "join"
	Apart    = "apart"
)

// Piece is a finding or another heading of a document, as the reader took it, and the question that changes that.
type Piece struct {
	model.Question
	importer.Heading
	// Finding is nil for a heading that starts none.
	Finding *importer.Finding
	// Marked is set for a finding that the user has made of a heading. Its Question takes that back.
	Marked *model.Question
}

// Joined reports whether the piece is a finding that the user has made part of the one before it.
func (p Piece) Joined() bool { return p.Kind == KindJoin && p.Answer == Join }

// applyLayout divides the report again, with the headings that the user has marked and the findings that they have joined.
func (r *Review) applyLayout(answers model.Answers) error {
	read := r.Report
	r.Pieces = nil
	if read.Layout.Reread == nil {
		return nil
	}
	marks := r.markedHeadings(answers)
	revised := *read
	if len(marks) > 0 {
		again := read.Layout.Reread(slices.Collect(maps.Keys(marks)))
		revised.Findings, revised.Layout = again.Findings, again.Layout
		revised.Stated, revised.Notes = again.Stated, again.Notes
	}
	findings := r.findingPieces(answers, revised.Findings, marks)
	r.Pieces = append(r.Pieces, findings...)
	slices.SortStableFunc(r.Pieces, func(a, b Piece) int { return a.Line - b.Line })
	if len(marks) == 0 && !slices.ContainsFunc(findings, Piece.Joined) {
		return nil
	}
	revised.Findings = joined(findings)
	revised.Notes = slices.Concat(revised.Notes, changeNotes(findings))
	r.Report = &revised
	return finish(r.Report)
}

// markedHeadings adds a piece for each heading that starts no finding, and returns the others by their lines.
func (r *Review) markedHeadings(answers model.Answers) map[int]*model.Question {
	marks := map[int]*model.Question{}
	names := anchors{}
	for _, h := range r.Report.Layout.Headings {
		q := r.scoped(answers.Resolve(model.Question{
			Kind: KindHeading, Subjects: names.subject(h.Text), Choices: []string{IsFinding, IsText},
			Title: fmt.Sprintf("the heading %.80q", h.Text),
		}))
		if q.Answer == IsFinding {
			marks[h.Line] = &q
		} else {
			r.Pieces = append(r.Pieces, Piece{Question: q, Heading: h})
		}
	}
	return marks
}

func (r *Review) findingPieces(answers model.Answers, findings []importer.Finding, marks map[int]*model.Question) []Piece {
	pieces := make([]Piece, len(findings))
	names := anchors{}
	for i := range findings {
		f := &findings[i]
		title := fmt.Sprintf("the finding %.80q", wording.OneLine(f.Title))
		q := model.Question{Kind: KindJoin, Subjects: names.subject(f.Title), Title: title}
		if i > 0 {
			q.Choices = []string{Join, Apart}
		}
		pieces[i] = Piece{
			Question: r.scoped(answers.Resolve(q)), Finding: f, Marked: marks[f.Line],
			Heading: importer.Heading{Text: f.Title, Line: f.Line, Page: f.Page, Excerpt: f.Text},
		}
	}
	return pieces
}

// anchors names headings by their words, which outlast a revision of the report as their lines and ids may not.
type anchors map[string]int

func (a anchors) subject(text string) []model.Subject {
	name := folderName(strings.ToLower(fmt.Sprintf("%.40s", text))) + "#" + model.Hash(wording.OneLine(text))[:8]
	a[name]++
	if a[name] > 1 {
		name += "-" + strconv.Itoa(a[name])
	}
	return []model.Subject{{ID: name}}
}

func joined(pieces []Piece) (findings []importer.Finding) {
	for _, p := range pieces {
		if !p.Joined() {
			findings = append(findings, *p.Finding)
			continue
		}
		before := &findings[len(findings)-1]
		before.Text = strings.TrimRight(before.Text, "\r\n") + "\n\n" + p.Finding.Text
	}
	return findings
}

func changeNotes(pieces []Piece) (notes []string) {
	for _, p := range pieces {
		text := wording.OneLine(p.Text)
		switch {
		case p.Joined():
			notes = append(notes, fmt.Sprintf("%s: %.60q was joined to the finding before it on import.", p.Place(), text))
		case p.Marked != nil:
			notes = append(notes, fmt.Sprintf("%s: %.60q was marked as a finding on import.", p.Place(), text))
		}
	}
	return notes
}

// Place is the page of a PDF, else the line.
func (p Piece) Place() string {
	if p.Page > 0 {
		return "Page " + strconv.Itoa(p.Page)
	}
	return "Line " + strconv.Itoa(p.Line)
}
