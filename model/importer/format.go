package importer

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"auditdesk/model"
)

// Source is a report's file, as a reader gets it.
type Source struct {
	// Name is without the folder.
	Name string
	Data []byte
	// Text is Data decoded, with \n line ends. Saved has the same lines as they were saved, to cut findings from.
	// Both are empty for a file that is not text.
	Text, Saved string
	// Progress is never nil. A slow reader tells it how far it has come.
	Progress func(model.Progress)
}

// Extension is the end of the name, in lower case and with its dot.
func (s Source) Extension() string { return strings.ToLower(path.Ext(s.Name)) }

// Format is a kind of report, and the means to read it.
type Format struct {
	// Extensions mark a file as a report of this kind.
	Extensions []string
	// VagueExtensions are tried too, but most files that have them are something else.
	VagueExtensions []string
	// Binary formats read Data. They are known by Recognises alone, which is then given no Text.
	Binary bool
	// Recognises, if set, knows a file by its content, whatever its name.
	Recognises func(Source) bool
	// Read returns a report without findings only if it is unfinished, or its columns are not known.
	Read func(context.Context, Source) (*Report, error)
}

// FolderFormat is a way to lay out a contest's submissions, and the means to read it.
type FolderFormat struct {
	// Recognises looks at a few files only.
	Recognises func(fs.FS) bool
	// Read names files from the folder in its errors.
	Read func(context.Context, fs.FS) (*Report, error)
}

// HasKeys reports whether the file looks like JSON with all of these keys. Inside a string, their quotes would be escaped.
func (s Source) HasKeys(keys ...string) bool {
	text := strings.TrimSpace(s.Text)
	isJSON := strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") && strings.HasPrefix(strings.TrimSpace(text[1:]), "{")
	return isJSON && !slices.ContainsFunc(keys, func(key string) bool { return !strings.Contains(text, `"`+key+`"`) })
}
