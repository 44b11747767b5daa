package importer

import (
	"context"
	"path"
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
	// Read never returns a report without findings.
	Read func(context.Context, Source) (*Report, error)
}
