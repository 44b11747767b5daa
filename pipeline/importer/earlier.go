package importer

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"auditdesk/model/campaigns"
	"auditdesk/model/importer"
	"auditdesk/model/wording/markup"
	"auditdesk/pipeline/shared/input"
)

// earlier is a report that an earlier run imported, or a campaign that someone reviewed.
type earlier struct {
	// name is the folder with its decisions.
	name     string
	reviewed bool
	// file and content are as in its Report. content is empty where the first release imported it.
	file, content string
	givenCommit   string
	// campaigns has each of its folders, by the auditor's name in lower case. That is "" where it is one campaign.
	campaigns map[string]string

	into   string
	titles map[string]bool
}

// readEarlier lists what a folder of campaigns holds.
func readEarlier(into string) ([]*earlier, error) {
	entries, err := os.ReadDir(into)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, input.Explain(into, err)
	}
	var all []*earlier
	byName := map[string]*earlier{}
	for _, entry := range entries {
		dir := filepath.Join(into, entry.Name())
		data, err := input.ReadIn(dir, campaigns.StateFile)
		if errors.Is(err, fs.ErrNotExist) || !isFolder(dir) {
			continue
		}
		// What cannot be read is taken for someone's review, and left alone.
		fields := stateFields(input.Text(data))
		content, _ := input.ReadIn(dir, importer.ContentFile) // Without it, the titles have to tell.
		e := &earlier{
			name: entry.Name(), reviewed: !strings.HasPrefix(fields["Review"], "none"),
			file: fields["Report"], content: strings.TrimSpace(input.Text(content)), campaigns: map[string]string{}, into: into,
		}
		if strings.HasPrefix(fields["Commit Source"], "given") {
			e.givenCommit = fields["Commit"]
		}
		auditor := ""
		if whole := fields["Part of"]; !e.reviewed && checkName(whole) == nil {
			e.name, auditor = whole, strings.ToLower(fields["Auditor"])
		}
		if byName[e.name] == nil {
			byName[e.name] = e
			all = append(all, e)
		}
		byName[e.name].campaigns[auditor] = entry.Name()
	}
	return all, nil
}

// stateFields returns the first value of each "**Key:** value" line.
func stateFields(state string) map[string]string {
	fields := map[string]string{}
	for line := range strings.Lines(state) {
		if key, value, ok := markup.Field(strings.TrimSpace(line)); ok {
			fields[key] = cmp.Or(fields[key], strings.Trim(value, "` "))
		}
	}
	return fields
}

// lettersAndDigits is what stays the same of a text in any file that holds it.
func lettersAndDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func (e *earlier) sameFileName(name string) bool {
	return !e.reviewed && lettersAndDigits(e.file) == lettersAndDigits(name)
}

// overlap counts different titles: the earlier import's, a report's, and those in both.
type overlap struct{ before, now, shared int }

func (e *earlier) overlap(report *importer.Report) overlap {
	if e.titles == nil {
		e.readTitles()
	}
	titles := map[string]bool{}
	for _, f := range report.Findings {
		titles[lettersAndDigits(f.Title)] = true
	}
	o := overlap{before: len(e.titles), now: len(titles)}
	for title := range titles {
		if e.titles[title] {
			o.shared++
		}
	}
	return o
}

func (e *earlier) readTitles() {
	e.titles = map[string]bool{}
	for _, folder := range e.campaigns {
		dir := filepath.Join(e.into, folder)
		results, _ := fs.Glob(os.DirFS(dir), "findings/*/RESULT") // The pattern is valid.
		for _, name := range results {
			data, _ := input.ReadIn(dir, name) // An unreadable one matches nothing.
			fields := strings.SplitN(input.Text(data), "|", 8)
			title, _, _ := strings.Cut(fields[len(fields)-1], "|dup:")
			e.titles[lettersAndDigits(title)] = true
		}
	}
}

// some is also true where the earlier import has nothing to lose.
func (o overlap) some() bool { return o.shared > 0 || o.before == 0 }

func (o overlap) most() bool { return 2*o.shared > min(o.before, o.now) }

// nearlyAll is more than two auditors ever word alike: five titles, and four in five of each report's.
func (o overlap) nearlyAll() bool { return o.shared >= 5 && 5*o.shared >= 4*max(o.before, o.now) }
