// Package store keeps an output folder safe: its lock, its decision log, and the writing of its files.
package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/shared/input"
)

// LogName is the decision log's file name.
const LogName = "decisions.jsonl"

// LogVersion is the format of the lines that this program writes.
const LogVersion = 1

// ReadLog returns a folder's decisions, oldest first, and a warning for each line that it had to pass over.
func ReadLog(dir string) (lines []model.Decision, warnings []string, err error) {
	data, err := input.ReadIn(dir, LogName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	return ParseLog(filepath.Join(dir, LogName), data)
}

// Both sides of a git conflict are kept, which is the right merge for an append-only file.
var conflictMarker = regexp.MustCompile(`^(<{7}|={7}|>{7}|\|{7})( |$)`)

// ReadLines returns the lines of an append-only file. Those that hold no record come back empty.
func ReadLines(dir, name string) ([]string, error) {
	data, err := input.ReadIn(dir, name)
	if err != nil {
		return nil, err
	}
	return splitLines(filepath.Join(dir, name), data)
}

func splitLines(file string, data []byte) ([]string, error) {
	if input.IsUTF16(data) {
		return nil, &model.Problem{File: file, Cause: "is UTF-16, to which lines cannot be added", Remedy: "Save it as UTF-8"}
	}
	lines := strings.Split(input.Text(data), "\n")
	for i, line := range lines {
		// A power cut can leave zero bytes where a line was to go.
		lines[i] = strings.Trim(line, " \t\x00")
		if conflictMarker.MatchString(lines[i]) {
			lines[i] = ""
		}
	}
	return lines, nil
}

// ParseLog is ReadLog for a log that has been read already.
func ParseLog(file string, data []byte) (lines []model.Decision, warnings []string, err error) {
	texts, err := splitLines(file, data)
	if err != nil {
		return nil, nil, err
	}
	earlier := map[string][]string{}
	for i, line := range texts {
		if line == "" {
			continue
		}
		d, err := parseLine(line)
		if errors.Is(err, io.ErrUnexpectedEOF) {
			warnings = append(warnings, fmt.Sprintf("%s: line %d was cut short and is ignored; you may delete it", file, i+1))
			continue
		}
		if problem, ok := errors.AsType[*model.Problem](err); ok {
			problem.File, problem.Cause = file, fmt.Sprintf("line %d %s", i+1, problem.Cause)
			return nil, nil, problem
		}
		key := d.Key()
		if d.ID == "" {
			// A line written by hand outranks what stands above it, and can be undone like any other.
			d.ID, d.Replaces = model.Hash(line, fmt.Sprint(len(earlier[key]))), earlier[key]
		}
		earlier[key] = append(earlier[key], d.ID)
		lines = append(lines, d)
	}
	return lines, warnings, nil
}

// parseLine fails with io.ErrUnexpectedEOF for a torn line, and with a Problem for any other.
func parseLine(line string) (model.Decision, error) {
	var d model.Decision
	decoder := json.NewDecoder(strings.NewReader(line))
	err := decoder.Decode(&d)
	const mend = "Mend or delete that line"
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return d, err
	case d.Version > LogVersion:
		return d, model.Newer("", d.Version)
	case err != nil:
		return d, &model.Problem{Cause: "is not a decision: " + err.Error(), Remedy: mend}
	case int(decoder.InputOffset()) < len(line):
		return d, &model.Problem{Cause: "goes on after its decision", Remedy: "Put each decision on a line of its own"}
	case d.Kind == "":
		return d, &model.Problem{Cause: `has no "kind"`, Remedy: mend}
	}
	return d, nil
}

// AppendLog adds decisions to a folder's log. They are on disk when it returns.
func AppendLog(dir string, decisions []model.Decision) error {
	return Append(dir, LogName, decisions...)
}

// Append adds records to an append-only file, a JSON line each. They are on disk when it returns.
func Append[T any](dir, name string, records ...T) error {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	for _, d := range records {
		if err := encoder.Encode(d); err != nil {
			return err
		}
	}
	if err := appendLines(dir, name, data.Bytes(), 0o644); err != nil {
		return unwritable(filepath.Join(dir, name), err)
	}
	return nil
}

func appendLines(dir, name string, data []byte, mode fs.FileMode) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	file, err := root.OpenFile(name, os.O_RDWR|os.O_CREATE, mode)
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	last := []byte{'\n'}
	if size > 0 {
		if _, err := file.ReadAt(last, size-1); err != nil {
			return err
		}
	}
	if last[0] != '\n' {
		data = append([]byte{'\n'}, data...)
	}
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	if err != nil {
		// The answer is reported as not taken, so no part of it may stay.
		return errors.Join(err, file.Truncate(size))
	}
	if size == 0 {
		syncDir(root, ".")
	}
	return nil
}
