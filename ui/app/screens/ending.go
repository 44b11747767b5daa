package screens

import (
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/shared/session"
	"auditdesk/ui/app/flow"
)

// ending is what the program would leave behind if the user quit now.
type ending struct {
	// farewell stays on the terminal, and verdict decides the exit status.
	farewell []string
	verdict  error
	// written holds the answers with which this run's files were last written.
	written *model.Answers
}

// retractResults takes the headline results out of the farewell if a decision has changed since they were written.
func (e *ending) retractResults(s *session.Session) {
	if e.written == nil || s == nil {
		return
	}
	same := func(a, b model.Decision) bool { return a.ID == b.ID }
	if !slices.EqualFunc(e.written.History(), s.Answers().History(), same) {
		e.written = nil
		e.farewell = []string{"The files were written before your last change, and do not hold it."}
	}
}

// close releases the folder, and returns what the terminal should show afterwards.
func (n *navigator) close() ([]string, error) {
	e := &n.ending
	if n.run == nil {
		return e.farewell, e.verdict
	}
	defer n.run.Close()
	s := n.run.Session
	e.retractResults(s)
	answered := s != nil && len(s.Answers().History()) > 0
	if answered && e.written == nil && !n.env.DryRun {
		how := "Run the same command to go on."
		if n.run.Resume != nil {
			how = n.run.Resume()
		}
		e.farewell = append(e.farewell, strings.TrimSpace("Your answers are saved in "+flow.Shown(s.Dir)+". "+how))
	}
	return e.farewell, e.verdict
}
