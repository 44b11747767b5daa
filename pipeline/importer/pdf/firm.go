package pdf

import (
	_ "embed"
	"strings"

	"auditdesk/pipeline/importer/severity"
)

//go:embed firms.txt
var knownFirms string

// firm returns the known firm that the running text names, else the cover, else the file's properties, or "".
// The rest of a report may as well name another firm's library or earlier audit.
func (d *document) firm(fileAuthor string) string {
	var cover []string
	for _, r := range d.rows {
		if r.first().page > 1 {
			break
		}
		cover = append(cover, r.text)
	}
	for _, text := range []string{strings.Join(d.running, " "), strings.Join(cover, " "), fileAuthor} {
		if named := firmsIn(text); len(named) == 1 {
			return named[0]
		}
	}
	return ""
}

func firmsIn(text string) (named []string) {
	spelt := func(s string) string { return " " + strings.Join(severity.Words(s), " ") + " " }
	text = spelt(text)
	for firm := range strings.Lines(knownFirms) {
		if !strings.HasPrefix(firm, "#") && strings.Contains(text, spelt(firm)) {
			named = append(named, strings.TrimSpace(firm))
		}
	}
	return named
}
