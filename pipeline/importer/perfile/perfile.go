// Package perfile reads one auditor's report that is a folder with a file for each finding, such as H-01.md.
package perfile

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"auditdesk/model/importer"
	"auditdesk/pipeline/importer/markdown"
	"auditdesk/pipeline/importer/severity"
	"auditdesk/pipeline/shared/input"
)

// Format is that of such a folder. Taken file by file, it would be paid as many auditors.
var Format = importer.FolderFormat{
	Recognises: func(folder fs.FS) bool {
		findings, others := list(folder)
		return len(findings) > 1 && len(findings) > len(others)
	},
	Read: read,
}

var (
	// "H-01.md", "[M-2] Fee has no cap.md", "low_3_events.md"
	leadingID = regexp.MustCompile(`^\[?([A-Za-z]+[-_ ]?\d{1,3})(?:\D|$)`)
	heading   = regexp.MustCompile(`(?m)^#+ +(.+)`)
)

func idOf(name string) string {
	if m := leadingID.FindStringSubmatch(name); m != nil {
		return m[1]
	}
	return ""
}

// list sorts the markdown files into those that are named for a finding, and the others.
func list(folder fs.FS) (findings, others []string) {
	entries, _ := fs.ReadDir(folder, ".") // A folder that cannot be listed is not one of ours.
	for _, entry := range entries {
		name := entry.Name()
		_, rated := severity.OfID(idOf(name))
		switch {
		case !strings.EqualFold(path.Ext(name), ".md"):
		case rated:
			findings = append(findings, name)
		default:
			others = append(others, name)
		}
	}
	return findings, others
}

func read(ctx context.Context, folder fs.FS) (*importer.Report, error) {
	report := &importer.Report{Format: "Markdown"}
	findings, others := list(folder)
	for _, name := range findings {
		data, err := input.ReadFS(folder, name, name)
		if err = cmp.Or(ctx.Err(), err, input.CheckText(name, data)); err != nil {
			return nil, err
		}
		report.Findings = append(report.Findings, finding(name, data))
	}
	for _, name := range others {
		report.Notes = append(report.Notes, name+" is not named for a finding, and is not read.")
	}
	return report, nil
}

// finding is the whole file. Its own severity and status outrank its name.
func finding(name string, data []byte) importer.Finding {
	text := input.Text(data)
	f := importer.Finding{Title: strings.TrimSuffix(name, path.Ext(name))}
	if m := heading.FindStringSubmatch(text); m != nil {
		f.Title = m[1]
	}
	if own, err := markdown.Read(markdown.Input{Text: text, Saved: text}); err == nil && len(own.Findings) == 1 {
		f = own.Findings[0]
	}
	f.ID = idOf(name)
	f.File, f.Line = name, 0
	f.Text, f.Headed = input.Decode(data), heading.MatchString(text)
	if f.Severity == "" {
		byName, _ := severity.OfID(f.ID)
		f.Rate(byName, "its file's name")
	}
	return f
}
