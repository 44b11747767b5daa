// Package input is the one way in for users' files: it bounds their size, decodes them, and words what goes wrong.
package input

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"auditdesk/model"
)

// MaxFileSize bounds any one input file.
const MaxFileSize = 64 << 20

// Read returns the bytes of a file that the user named. A missing file matches fs.ErrNotExist.
func Read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, Explain(path, err)
	}
	return read(path, info, func() (fs.File, error) { return os.Open(path) })
}

// ReadFS is Read inside a folder; shown is the name that messages give the file.
// With the FS of an os.Root, no symbolic link leads out of that folder.
func ReadFS(folder fs.FS, name, shown string) ([]byte, error) {
	info, err := fs.Stat(folder, name)
	if err != nil {
		return nil, Explain(shown, err)
	}
	return read(shown, info, func() (fs.File, error) { return folder.Open(name) })
}

// ReadIn reads a file under a folder. No path or symbolic link leads out of it.
func ReadIn(dir, name string) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, Explain(dir, err)
	}
	defer root.Close()
	return ReadFS(root.FS(), name, filepath.Join(dir, name))
}

func read(shown string, info fs.FileInfo, open func() (fs.File, error)) ([]byte, error) {
	// Checked before opening, because opening a named pipe blocks.
	if !info.Mode().IsRegular() {
		return nil, &model.Problem{File: shown, Cause: "is not a regular file", Remedy: "Put the file itself there"}
	}
	if info.Size() > MaxFileSize {
		return nil, &model.Problem{
			File:   shown,
			Cause:  fmt.Sprintf("is larger than the limit of %d MiB", MaxFileSize>>20),
			Remedy: "Check that it is the right file, or split it",
		}
	}
	file, err := open()
	if err != nil {
		return nil, Explain(shown, err)
	}
	defer file.Close()
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, MaxFileSize)); err != nil {
		return nil, Explain(shown, err)
	}
	return data.Bytes(), nil
}

// Explain turns a file system error into a Problem with a remedy.
func Explain(shown string, err error) error {
	problem := &model.Problem{File: shown, Cause: err.Error(), Remedy: "Check the path and try again", Err: err}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		problem.Cause = pathErr.Err.Error()
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		problem.Cause, problem.Remedy = "does not exist", "Check the path"
	case errors.Is(err, fs.ErrPermission):
		problem.Remedy = "Give your user access to it"
	case problem.Cause == "path escapes from parent":
		problem.Cause, problem.Remedy = "is a link that leads outside its folder", "Replace the link with the file itself"
	}
	return problem
}

// JSON decodes data into a value; an error names the file and the line.
func JSON[T any](shown string, data []byte, into *T) error {
	text := Text(data)
	if cause := tooMany(text); cause != "" {
		return &model.Problem{File: shown, Cause: cause, Remedy: "Check that it is the right file, or split it"}
	}
	err := json.Unmarshal([]byte(text), into)
	if err == nil {
		return nil
	}
	line := func(offset int64) int { return 1 + strings.Count(text[:min(int(offset), len(text))], "\n") }
	cause := err.Error()
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		cause = fmt.Sprintf("is not valid JSON at line %d: %v", line(syntax.Offset), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		cause = fmt.Sprintf("has an unexpected %s at line %d", wrong.Value, line(wrong.Offset))
		if wrong.Field != "" {
			cause += ", in " + wrong.Field
		}
	}
	return &model.Problem{File: shown, Cause: cause, Remedy: "Mend the file, or have its producer write it again", Err: err}
}

// Three bytes of JSON can decode to hundreds, so a file's size alone does not bound memory.
const (
	maxJSONValues = 4_000_000
	maxJSONList   = 200_000
	maxJSONDepth  = 10_000
)

// tooMany names the limit that JSON text is past, if any. It counts commas, and leaves syntax to the decoder.
func tooMany(text string) string {
	type level struct {
		isList bool
		commas int
	}
	var open []level
	values, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			i++
		case inString:
		case c == '[' || c == '{':
			values++
			open = append(open, level{isList: c == '['})
			if len(open) > maxJSONDepth {
				return fmt.Sprintf("nests deeper than the limit of %d levels", maxJSONDepth)
			}
		case len(open) == 0:
		case c == ']' || c == '}':
			open = open[:len(open)-1]
		case c == ',':
			values++
			top := &open[len(open)-1]
			top.commas++
			if top.isList && top.commas >= maxJSONList {
				return fmt.Sprintf("has a list with more than the limit of %d entries", maxJSONList)
			}
		}
	}
	if values > maxJSONValues {
		return fmt.Sprintf("has more than the limit of %d JSON values", maxJSONValues)
	}
	return ""
}
