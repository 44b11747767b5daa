// Package session runs any workflow, and holds the rules that all share: what counts as an answer, what an
// undo takes back, and when files may be written.
package session

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"

	"auditdesk/model"
	"auditdesk/pipeline/shared/store"
)

// Options say how a folder is opened.
type Options struct {
	// Private gives a new folder mode 0700.
	Private bool
	// DryRun keeps decisions in memory and touches nothing on disk.
	DryRun bool
	Now    func() time.Time
	// Parts and Others are those of an Output.
	Parts, Others []string
}

// Session is an output folder that this run has to itself.
type Session struct {
	Dir string
	// Warnings name the lines of the log that could not be used.
	Warnings []string

	options Options
	// withheld returns the permissions that the log must not have. It may be nil.
	withheld func() fs.FileMode
	folders  store.Folders
	by       string
	release  func()
	lines    []model.Decision
	answers  model.Answers
}

// Open locks the folder and reads its decisions.
func Open(dir string, options Options) (*Session, error) {
	s := &Session{Dir: dir, options: options, release: func() {}}
	s.folders = store.Folders{Dir: dir, Parts: options.Parts, Others: options.Others, Mode: 0o755}
	if options.Private {
		s.folders.Mode = 0o700
	}
	if !options.DryRun {
		var err error
		if s.release, err = s.folders.Lock(); err != nil {
			return nil, err
		}
	}
	if err := s.read(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Reload reads the log again, which a person or git may have changed. A dry run keeps what it has, as its answers are nowhere else.
func (s *Session) Reload() error {
	if s.options.DryRun {
		return nil
	}
	return s.read()
}

func (s *Session) read() error {
	lines, warnings, err := s.folders.ReadLog()
	if err != nil {
		return err
	}
	s.lines, s.Warnings = lines, warnings
	s.answers = model.Fold(lines...)
	for _, rivals := range s.answers.Conflicts() {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s: %d answers conflict, so none counts until you decide again: %s",
			store.LogName, len(rivals), Describe(rivals[0])))
	}
	return nil
}

// Close releases the folder.
func (s *Session) Close() { s.release() }

// Answers returns the standing answers.
func (s *Session) Answers() model.Answers { return s.answers }

// Record logs decisions as one batch.
func (s *Session) Record(decisions ...model.Decision) error { return s.record("", decisions) }

// Extend logs decisions as part of the last batch.
func (s *Session) Extend(decisions ...model.Decision) error {
	return s.record(batchOf(s.lines[len(s.lines)-1]), decisions)
}

func batchOf(d model.Decision) string {
	if d.Batch != "" {
		return d.Batch
	}
	return d.ID
}

func (s *Session) record(batch string, decisions []model.Decision) error {
	if s.by == "" {
		s.by = person(s.Dir)
	}
	previous := ""
	if len(s.lines) > 0 {
		previous = s.lines[len(s.lines)-1].ID
	}
	decisions = slices.Clone(decisions)
	inBatch := map[string]string{}
	for i := range decisions {
		d := &decisions[i]
		key := d.Key()
		d.Version, d.Batch = store.LogVersion, batch
		d.By, d.At = s.by, s.options.Now().UTC().Truncate(time.Second)
		// Chained to the line before, an id differs between git branches and needs no randomness.
		d.ID = model.Hash(previous, strconv.Itoa(len(s.lines)+i), fmt.Sprint(*d))
		if d.Kind != model.Undo && d.Answer != model.Skip && d.Answer != model.Noted {
			d.Replaces = s.answers.Behind(key)
			if id, ok := inBatch[key]; ok {
				d.Replaces = []string{id}
			}
			inBatch[key] = d.ID
		}
		previous, batch = d.ID, batchOf(*d)
	}
	if err := s.store(decisions); err != nil {
		return err
	}
	s.lines = append(s.lines, decisions...)
	s.answers = model.Fold(s.lines...)
	return nil
}

func (s *Session) store(decisions []model.Decision) error {
	if s.options.DryRun {
		return nil
	}
	// Looking at every source is too slow to do for each answer, so it is done for the first, and on writing.
	if s.withheld != nil {
		s.folders.Withheld, s.withheld = s.withheld(), nil
	}
	return s.folders.AppendLog(decisions, s.lines)
}

func (s *Session) undoable() []model.Decision {
	return slices.DeleteFunc(model.Live(s.lines), func(d model.Decision) bool { return d.Answer == model.Recorded })
}

// LastKind returns the kind of the last decision that still stands, or "".
func (s *Session) LastKind() string {
	if live := s.undoable(); len(live) > 0 {
		return live[len(live)-1].Kind
	}
	return ""
}

// Undo takes back the last batch that still stands, and returns it.
func (s *Session) Undo() ([]model.Decision, error) {
	live := s.undoable()
	if len(live) == 0 {
		return nil, errors.New("there is nothing to undo")
	}
	batch := batchOf(live[len(live)-1])
	live = slices.DeleteFunc(live, func(d model.Decision) bool { return batchOf(d) != batch })
	undo := model.Decision{Kind: model.Undo, Asked: Describe(live[0])}
	for _, d := range live {
		undo.Undoes = append(undo.Undoes, d.ID)
	}
	return live, s.Record(undo)
}

// Describe names what a decision was about.
func Describe(d model.Decision) string {
	if d.Asked != "" {
		return d.Asked
	}
	words := []string{d.Kind}
	for _, subject := range d.Subjects {
		words = append(words, subject.ID)
	}
	return strings.Join(words, " ")
}

// Began reports whether a decision of one of these kinds stands, a skip included.
func (s *Session) Began(kinds []string) bool {
	return slices.ContainsFunc(model.Live(s.lines), func(d model.Decision) bool { return slices.Contains(kinds, d.Kind) })
}
