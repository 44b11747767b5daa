package importer

import (
	"context"
	"slices"
	"strings"

	"auditdesk/model/importer"
	"auditdesk/pipeline/importer/contest"
	"auditdesk/pipeline/importer/markdown"
	"auditdesk/pipeline/importer/pdf"
	"auditdesk/pipeline/importer/perfile"
	"auditdesk/pipeline/importer/sarif"
	"auditdesk/pipeline/importer/sheet"
	"auditdesk/pipeline/importer/slither"
	"auditdesk/pipeline/importer/weaudit"
)

// formats are the kinds of report that can be read. Where several may fit a file, the earlier is tried first.
var formats = []importer.Format{
	pdf.Format,
	sarif.Format,
	slither.Format,
	weaudit.Format,
	contest.Issues,
	contest.Submission,
	markdown.Format,
	sheet.CSV,
	sheet.Workbook,
	sheet.Records,
}

// folderFormats are the kinds of folder that are read as one report.
var folderFormats = []importer.FolderFormat{
	contest.Code4rena,
	contest.Sherlock,
	perfile.Format,
}

// Extensions lists the endings of the files that hold reports, without their dots.
func Extensions() []string {
	var all []string
	for _, format := range formats {
		for _, extension := range slices.Concat(format.Extensions, format.VagueExtensions) {
			all = append(all, extension[1:])
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// candidates returns the formats that a file may be in: those that know it by its content, else those
// that go by its extension, else markdown.
func candidates(file importer.Source) []importer.Format {
	var byName []importer.Format
	for _, format := range formats {
		if format.Recognises != nil && format.Recognises(file) {
			return []importer.Format{format}
		}
		if !format.Binary && slices.Contains(slices.Concat(format.Extensions, format.VagueExtensions), file.Extension()) {
			byName = append(byName, format)
		}
	}
	if byName == nil {
		return []importer.Format{markdown.Format}
	}
	return byName
}

// isBinary reports whether a format that is not text knows the file.
func isBinary(file importer.Source) bool {
	return slices.ContainsFunc(formats, func(format importer.Format) bool { return format.Binary && format.Recognises(file) })
}

// readAs tries each format that the file may be in. If none reads it, the first one says why.
func readAs(ctx context.Context, file importer.Source) (*importer.Report, error) {
	var first error
	for _, format := range candidates(file) {
		report, err := format.Read(ctx, file)
		if err == nil {
			return report, nil
		}
		if first == nil {
			first = err
		}
	}
	return nil, first
}

// formatNamed returns the format that a file's extension names. A vague extension names none.
func formatNamed(name string) (importer.Format, bool) {
	extension := importer.Source{Name: name}.Extension()
	at := slices.IndexFunc(formats, func(format importer.Format) bool { return slices.Contains(format.Extensions, extension) })
	if at < 0 {
		return importer.Format{}, false
	}
	return formats[at], true
}

// mayBeReport also takes the vague extensions, and those of documents that have to be converted first.
func mayBeReport(name string) bool {
	extension := importer.Source{Name: name}.Extension()
	readable := slices.Contains(Extensions(), strings.TrimPrefix(extension, "."))
	return readable || slices.Contains(workbooks, extension) || slices.Contains(documents, extension)
}
