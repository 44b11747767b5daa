// Package publish brings a repository's issues into line with a result, one write at a time.
// It plans from what GitHub holds, so resuming and updating are the same thing as a first run.
package publish

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"auditdesk/model"
	"auditdesk/pipeline/shared/store"
)

// LogName is the publication log's file name.
const LogName = "published.jsonl"

// version is that of the log's lines and of the marks.
const version = 1

type event string

const (
	// sending comes before a create, whose reply may never arrive, and refused after one that had no effect.
	sending event = "sending"
	refused event = "refused"
	// written, found and gone tell the state of an issue.
	written event = "written"
	found   event = "found"
	gone    event = "gone"

	linked    event = "linked"
	commented event = "commented"
	labelled  event = "labelled"
	finished  event = "finished"
)

// record is a line of the log.
type record struct {
	Version      int       `json:"version"`
	At           time.Time `json:"at"`
	Event        event     `json:"event"`
	Repository   string    `json:"repository"`
	RepositoryID int64     `json:"repository_id,omitempty"`

	Number int    `json:"number,omitempty"`
	ID     int64  `json:"id,omitempty"`
	URL    string `json:"url,omitempty"`
	mark
	// Parent is the top of the tree into which Number was linked.
	Parent int    `json:"parent,omitempty"`
	Label  string `json:"label,omitempty"`
	// Result fingerprints the issues as they were when a run finished.
	Result string `json:"result,omitempty"`
}

// sameRepository goes by id where it can, which outlasts a rename and tells a namesake apart.
func (r record) sameRepository(other record) bool {
	if r.RepositoryID == 0 || other.RepositoryID == 0 {
		return strings.EqualFold(r.Repository, other.Repository)
	}
	host, _, _ := strings.Cut(r.Repository, "/")
	return r.RepositoryID == other.RepositoryID && strings.HasPrefix(other.Repository, host+"/")
}

// Log is what has been published from an output folder.
type Log struct {
	// Warnings name the lines that could not be used.
	Warnings []string

	dir     string
	records []record
}

// ReadLog reads a folder's log, which need not exist.
func ReadLog(dir string) (*Log, error) {
	lines, err := store.ReadLines(dir, LogName)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return parseLog(dir, lines)
}

func parseLog(dir string, lines []string) (*Log, error) {
	log, file := &Log{dir: dir}, filepath.Join(dir, LogName)
	for i, line := range lines {
		if line == "" {
			continue
		}
		var r record
		decoder := json.NewDecoder(strings.NewReader(line))
		switch err := decoder.Decode(&r); {
		case errors.Is(err, io.ErrUnexpectedEOF):
			log.Warnings = append(log.Warnings, fmt.Sprintf("%s: line %d was cut short and is ignored; you may delete it", file, i+1))
		case r.Version > version:
			problem := model.Newer(file, r.Version)
			problem.Cause = fmt.Sprintf("line %d %s", i+1, problem.Cause)
			return nil, problem
		case err != nil || int(decoder.InputOffset()) < len(line) || !r.complete():
			return nil, &model.Problem{
				File:   file,
				Cause:  fmt.Sprintf("line %d is not a step of a publication", i+1),
				Remedy: "Mend or delete that line; published issues are found again on GitHub",
			}
		default:
			log.records = append(log.records, r)
		}
	}
	return log, nil
}

func (r record) complete() bool {
	switch r.Event {
	case written, found, gone, linked, commented:
		return r.Repository != "" && r.Number > 0
	case sending, refused, labelled, finished:
		return r.Repository != ""
	}
	return false
}

func (l *Log) add(r record) error {
	if err := store.Append(l.dir, LogName, r); err != nil {
		return err
	}
	l.records = append(l.records, r)
	return nil
}

// Repository names where the latest publication went, as HOST/OWNER/NAME. It is empty before the first.
func (l *Log) Repository() string { return l.latest().last().Repository }

// history is the records of one repository, oldest first.
type history []record

func (l *Log) of(repository record) history {
	return slices.DeleteFunc(slices.Clone(l.records), func(r record) bool { return !r.sameRepository(repository) })
}

// latest is the history of the repository in which an issue was last written or found.
func (l *Log) latest() history {
	for _, r := range slices.Backward(l.records) {
		if r.Number > 0 || r.Event == finished {
			return l.of(r)
		}
	}
	return l.of(history(l.records).last())
}

func (h history) last() record {
	if len(h) == 0 {
		return record{}
	}
	return h[len(h)-1]
}

// issues returns the last word on each issue, by number.
func (h history) issues() map[int]record {
	issues := map[int]record{}
	for _, r := range h {
		if r.Event == written || r.Event == found || r.Event == gone {
			issues[r.Number] = r
		}
	}
	return issues
}

// parent returns the last word on the parent that was last in use.
func (h history) parent() record {
	for _, r := range slices.Backward(h) {
		if (r.Event == written || r.Event == found) && (r.Kind == parentKind || r.Kind == hostKind) {
			return h.issues()[r.Number]
		}
	}
	return record{}
}

// sent reports whether a text with this checksum left from this folder.
func (h history) sent(sum string) bool {
	return slices.ContainsFunc(h, func(r record) bool { return r.Event == sending && r.Sum == sum })
}

// linkedUnder returns the issues whose latest link was into the tree of this parent.
func (h history) linkedUnder(parent int) map[int]bool {
	under := map[int]bool{}
	for _, r := range h {
		if r.Event == linked {
			under[r.Number] = r.Parent == parent
		}
	}
	return under
}

func (l *Log) writeTimes() []time.Time {
	var times []time.Time
	for _, r := range l.records {
		if slices.Contains([]event{written, linked, commented, labelled, refused}, r.Event) {
			times = append(times, r.At)
		}
	}
	return times
}
