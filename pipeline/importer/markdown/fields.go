package markdown

import (
	"regexp"
	"strings"
)

// labelled is a value under a name, such as "Status: Fixed". The name is as words returns it.
type labelled struct{ name, value string }

var (
	// "Impact: High | Status: Fixed", "Severity: Low · Status: Open"
	fieldBreak = regexp.MustCompile(`\s[|·•]\s`)
	// "Impact: High Likelihood: Low", where the columns of a page were run together
	nextField = regexp.MustCompile(`\s(?:Likelihood|Probability|Status|Impact|Difficulty):`)
	fieldForm = regexp.MustCompile(`^([\pL][\pL\d ()'’.]{1,30}?)\s*(?::|\s[-–—]\s)\s*(.*)`)
)

// fieldsIn lists what the finding on these lines says of itself: lines such as "Status: Fixed", rows and columns of
// tables, and the lines below headings. Other people's comments are left out.
func (d *document) fieldsIn(from, to int) []labelled {
	if d.fields.from == from && d.fields.to == to {
		return d.fields.list
	}
	var all []labelled
	for at := from + 1; at < to && !d.opensDiscussion(at); at++ {
		l := d.lines[at]
		if l.text == "" || l.quoted && at > from+quotedHead {
			continue
		}
		if t, ok := d.tableAt(at); ok {
			all = append(all, t.fields()...)
			at = t.lines[len(t.lines)-1]
			continue
		}
		all = append(all, d.fieldsAt(at, to)...)
	}
	d.fields = fieldCache{from, to, all}
	return all
}

// fieldCache holds the fields of the finding that was last asked for.
type fieldCache struct {
	from, to int
	list     []labelled
}

func (d *document) fieldsAt(at, to int) (all []labelled) {
	l := d.lines[at]
	head := l.text[:min(len(l.text), hintWithin)]
	alone := l.level > 0 || len(l.text) < 40 && l.bold()
	if !alone && !strings.ContainsAny(head[:min(len(head), 50)], ":-–—") {
		return nil
	}
	text := field(head)
	if name := strings.TrimSuffix(text, ":"); (alone || name != text) && !strings.Contains(name, ":") {
		return []labelled{{words(name), field(d.nextText(at, to))}}
	}
	for _, piece := range splitFields(text) {
		if m := fieldForm.FindStringSubmatch(piece); m != nil {
			all = append(all, labelled{words(m[1]), m[2]})
		}
	}
	return all
}

func splitFields(text string) []string {
	pieces := fieldBreak.Split(nextField.ReplaceAllString(text, " |$0"), -1)
	for i, piece := range pieces {
		pieces[i] = strings.Trim(piece, " |·•,;/")
	}
	return pieces
}

// fields reads a table of names beside values, or of names above one row of values.
func (t table) fields() (all []labelled) {
	if len(t.rows) == 2 {
		for column := range t.rows[0] {
			all = append(all, labelled{words(t.cell(0, column)), t.cell(1, column)})
		}
	}
	for row, cells := range t.rows {
		for column := 0; column+1 < len(cells) && len(cells) <= 4; column += 2 {
			all = append(all, labelled{words(t.cell(row, column)), t.cell(row, column+1)})
		}
	}
	return all
}
