package pdf

import (
	_ "embed"
	"regexp"
	"strings"
)

//go:embed firms.txt
var knownFirms string

// firm returns the one known firm that is named where a report names its author, else the cover's byline, or "".
// The rest of a report may as well name another firm's library or earlier audit.
func (d *document) firm(fileAuthor, fileName string) string {
	var cover, about []string
	for _, r := range d.rows {
		if r.first().page == 1 {
			cover = append(cover, r.text)
		}
		if aboutFirm.MatchString(r.text) {
			about = append(about, r.text)
		}
	}
	for _, texts := range [][]string{d.running, about, cover, {fileAuthor}, {fileName}} {
		if named := firmsIn(strings.Join(texts, " ")); len(named) == 1 {
			return named[0]
		}
	}
	for _, text := range about {
		if m := aboutAuditors.FindStringSubmatch(text); m != nil {
			return m[1]
		}
	}
	for _, text := range cover {
		if m := byline.FindStringSubmatch(text); m != nil {
			return m[1]
		}
	}
	return ""
}

var (
	// "3 About Acme Security"
	aboutFirm = regexp.MustCompile(`(?i)^[\d. ]*about(?: \S+){1,3}$`)
	// aboutAuditors leaves out "About Kiosk", which is as often the client.
	aboutAuditors = regexp.MustCompile(`^[\d. ]*About (\p{Lu}\S+(?: \p{Lu}\S+)? (?:Security|Cybersecurity|Audits))$`)
	// "by Acme", "Conducted by the Acme Security team:"
	byline = regexp.MustCompile(`^(?:[Bb]y:?|[A-Z]\w+ed by the) (\p{Lu}[\pL\d&]+(?: \p{Lu}[\pL\d&]+){0,2})(?: team:?)?$`)
)

func firmsIn(text string) (named []string) {
	// The digits count: "Secure3" is not in "Secure Vault".
	words := func(s string) []string {
		return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !isAlphanumeric(r) })
	}
	text = " " + strings.Join(words(text), " ") + " "
	holds := func(firm, between string) bool {
		return strings.Contains(text, " "+strings.Join(words(firm), between)+" ")
	}
	for firm := range strings.Lines(knownFirms) {
		if !strings.HasPrefix(firm, "#") && (holds(firm, " ") || holds(firm, "")) {
			named = append(named, strings.TrimSpace(firm))
		}
	}
	return named
}
