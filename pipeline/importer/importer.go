// Package importer turns audit reports, as their authors gave them, into campaigns.
//
// A format (formats.go) reads a file or a folder as a report. The report gets a folder (placement.go), and a Review
// holds it under the user's answers. A report by several auditors is written as a campaign for each (auditors.go).
package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/importer"
	"auditdesk/model/wording"
	"auditdesk/pipeline/campaigns/dedup/tokens"
	"auditdesk/pipeline/shared/input"
)

// Read finds the findings in a report's file, or in a contest's folder.
func Read(ctx context.Context, path string) (*importer.Report, error) {
	return new(reader).read(ctx, path)
}

// reader parses a file once for as long as its bytes stay the same, since a run reads its inputs again before it writes.
type reader struct {
	parsed map[string]*importer.Report
	// progress may be nil.
	progress func(model.Progress)
}

func (r *reader) read(ctx context.Context, path string) (*importer.Report, error) {
	if isFolder(path) {
		return readFolder(ctx, path)
	}
	data, err := input.Read(path)
	if err != nil {
		return nil, err
	}
	key := model.Hash(path, string(data))
	if report := r.parsed[key]; report != nil {
		return report, nil
	}
	report, err := r.parse(ctx, filepath.Base(path), data)
	if problem, ok := errors.AsType[*model.Problem](err); ok {
		problem.File = path
	}
	if r.parsed == nil {
		r.parsed = map[string]*importer.Report{}
	}
	r.parsed[key] = report
	return report, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (r *reader) parse(ctx context.Context, name string, data []byte) (*importer.Report, error) {
	file := importer.Source{Name: name, Data: data, Progress: r.progress}
	if r.progress == nil {
		file.Progress = func(model.Progress) {}
	}
	content := string(data)
	if !isBinary(file) {
		file.Text, file.Saved = input.Text(data), input.Decode(data)
		if err := unreadable(file); err != nil {
			return nil, err
		}
		content = wording.OneLine(file.Text)
	}
	report, err := readAs(ctx, file)
	if err != nil {
		return nil, err
	}
	report.File, report.Content = name, model.Hash(content)
	if err := finish(report); err != nil {
		return nil, err
	}
	return report, nil
}

// finish does what is the same for every format.
func finish(report *importer.Report) error {
	if len(report.Findings) > importer.MaxFindings {
		return importer.TooMany("findings")
	}
	settleAuditors(report)
	settleDuplicates(report.Findings)
	complete(report.Findings)
	for i := range report.Findings {
		if err := withinLimits(&report.Findings[i]); err != nil {
			return err
		}
	}
	return nil
}

const longestTitle = 300

// complete gives each finding a title of one line, an id that can name a folder, its PoC and its hash.
func complete(findings []importer.Finding) {
	for _, own := range byAuditor(findings) {
		assignIDs(own)
	}
	twins := map[string]int{}
	for i := range findings {
		f := &findings[i]
		f.Title = cmp.Or(wording.OneLine(f.Title), f.ID)
		if title := []rune(f.Title); len(title) > longestTitle {
			f.Title = string(title[:longestTitle]) + "…"
		}
		text := Readable(f)
		if f.PoC == nil {
			f.PoC = findPoC(text)
		}
		f.Hash = model.Hash(f.Title, string(f.Severity), wording.OneLine(text))
		// Leaving out one of two equal findings must not take the other with it.
		twins[f.Hash]++
		if twins[f.Hash] > 1 {
			f.Hash = model.Hash(f.Hash, strconv.Itoa(twins[f.Hash]))
		}
	}
}

// headerRoom is as large as the lines that we put above a finding's text can get.
var headerRoom = strings.Repeat(strings.Repeat(".", 1<<10)+"\n", 16)

// withinLimits refuses a finding that a campaign could not be read with.
func withinLimits(f *importer.Finding) error {
	text := Readable(f)
	// The file keeps its own line ends, which may be longer.
	err := campaigns.CheckIssue(text + headerRoom + strings.Repeat(".", max(0, len(f.Text)-len(text))))
	if err == nil {
		return nil
	}
	return &model.Problem{Cause: fmt.Sprintf("the finding %s: %v", f.Subject().ID, err), Remedy: "Shorten that, or break it up"}
}

// ForScreen returns a finding's text with its links to code as file names and lines.
func ForScreen(f *importer.Finding) string { return tokens.ShortenLinks(Readable(f)) }

// Readable returns a finding's text with plain line ends. Its Text keeps the line ends that the report was saved with.
func Readable(f *importer.Finding) string { return ReadableText(f.Text) }

// ReadableText is Readable for any piece of a report.
func ReadableText(saved string) string { return input.Text([]byte(saved)) }
