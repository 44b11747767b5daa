package markdown

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/pipeline/importer/severity"
)

// tally gathers counts by severity word, so that "Gas: 2" and "Informational: 3" add up while a repeated count does not.
type tally map[severity.Phrase]int

var (
	// "Total High-Severity Issues", "Number of low findings"
	countName = regexp.MustCompile(`(?i)^(?:total |number of |# of )+`)
	// "3 (2 resolved)", "3 issues"
	countRemark = regexp.MustCompile(`(?i)\s*(?:\(.*|issues?|findings?)$`)
)

func (t tally) add(name, digits string) {
	phrase, ok := severity.ReadPhrase(countName.ReplaceAllString(name, ""))
	n, err := strconv.Atoi(countRemark.ReplaceAllString(digits, ""))
	if !ok || phrase.Mixed || err != nil || n < 0 || n > importer.MaxFindings {
		return
	}
	ownRow := phrase.Word == "warning" || phrase.Severity == model.Informational && !strings.HasPrefix(phrase.Word, "info")
	if !ownRow {
		phrase.Word = ""
	}
	if _, seen := t[phrase]; !seen {
		t[phrase] = n
	}
}

func (t tally) bySeverity() map[model.Severity]int {
	counts := map[model.Severity]int{}
	for phrase, n := range t {
		counts[phrase.Severity] += n
	}
	return counts
}

// number reads a count, and is 0 for anything else.
func number(digits string) int {
	n, _ := strconv.Atoi(countRemark.ReplaceAllString(digits, ""))
	return n
}

// maxProse is how much text before the first finding is searched for sentences with totals.
const maxProse = 256 << 10

// leastEnumerated is how many severities a sentence or a row counts, if it gives the report's totals.
const leastEnumerated = 3

// preface is what the text around the findings says about them.
type preface struct {
	// told has the counts from sentences, and enumerated those from a sentence that goes through the severities.
	counted, headed, told, enumerated tally
	all, prose                        int
	index                             []listed
	indexed                           map[string]bool
	commit                            string
}

var (
	// "High: 2 issues (1 fixed)"
	countLine    = regexp.MustCompile(`^([^:|\d]{3,40}?)\s*(?:[:=]|\s[-–—])\s*(\d+)(?:\s+(?i:issues?|findings?))?(?: \([^()]*\))?[.,;]?$`)
	countInTitle = regexp.MustCompile(`[(\[](\d+)(?: \w+)?[)\]]$`)
	// "two high-severity", "15 received a risk rating in the category of HIGH severity"
	countInProse = regexp.MustCompile(`(?i)(?:^|[\s(])(\d+|one|two|three|four|five|six|seven|eight|nine|ten)\)? ` +
		`(?:(?:\w+ ){0,8}?(?:category of|rated(?: as)?) |(?:issues?|findings?) of )?` +
		`(critical|high|major|medium|minor|low|informational)` +
		`(?:[- ](?:severity|risk|issues?|findings?|notes?|vulnerabilit\w+|and)\b|[,.;)]|$)`)
	// "seven medium and low findings" counts neither.
	sharedCount  = regexp.MustCompile(`(?i)\b(?:critical|high|medium|low) and (?:high|medium|low|informational)\b`)
	totalInProse = regexp.MustCompile(`(?i)\btotal of (\d+) (?:unique )?(?:issues|findings|vulnerabilities)|` +
		`^total(?: number of)? (?:issues|findings)(?: found)?: (\d+)`)
	totalName        = regexp.MustCompile(`(?i)^total(?: (?:issues|findings))?:?$`)
	countColumn      = regexp.MustCompile(`(?i)total|count|found|number|amount|identified|discovered|quantity|reported|# of|no\. of`)
	statusColumn     = regexp.MustCompile(`(?i)^(?:open|fixed|resolved|acknowledged|closed|unresolved|pending|partially|mitigated)`)
	standingColumn   = regexp.MustCompile(`(?i)^(?:status|verdict|resolution|validity|outcome)$`)
	levelColumn      = regexp.MustCompile(`(?i)^(?:level|impact)$`)
	likelihoodColumn = regexp.MustCompile(`(?i)likelihood|probability|difficulty`)
	idColumn         = regexp.MustCompile(`(?i)^(?:(?:issue |finding )?id|(?:issue |finding )?#|no\.?|ref|number|index)$`)
	titleColumn      = regexp.MustCompile(`(?i)^(?:(?:issue |finding |no |# )?(?:title|name|description)|` +
		`issues?|findings?|summary|vulnerability)$`)
	commitLine = regexp.MustCompile(`(?i)\bcommit(?: (?:hash|id|sha))?\b[\s:|_*\x60()\[\]–—-]*` +
		`(?:\S*/(?:commit|tree)/)?([0-9a-f]{7,40})\b`)
	laterCommit = regexp.MustCompile(`(?i)fix|remediat|mitigat|final|re-?audit`)
	numberWords = strings.NewReplacer("one", "1", "two", "2", "three", "3", "four", "4", "five", "5",
		"six", "6", "seven", "7", "eight", "8", "nine", "9", "ten", "10")
)

// readPreface reads the lines that belong to no finding.
func (d *document) readPreface(spans []*span) *preface {
	p := &preface{counted: tally{}, headed: tally{}, told: tally{}, enumerated: tally{}, indexed: map[string]bool{}}
	for at, next := 0, 0; at < len(d.lines); at++ {
		if next < len(spans) && at >= spans[next].at {
			at = spans[next].end - 1
			next++
			continue
		}
		l := d.lines[at]
		if t, ok := d.tableAt(at); ok {
			p.readCounts(t)
			p.readIndex(t)
		}
		if !strings.ContainsAny(l.text, "0123456789") && !severityHint.MatchString(l.text) {
			continue
		}
		text := plain(l.text)
		if p.commit == "" && next == 0 {
			// The hash may be whole only in a link's address.
			p.commit = cmp.Or(reviewedCommit(text), reviewedCommit(l.text[:min(len(l.text), maxLabel)]))
		}
		p.readLine(text, l.level > 0, next == 0)
	}
	return p
}

func reviewedCommit(text string) string {
	m := commitLine.FindStringSubmatchIndex(text)
	if m == nil || laterCommit.MatchString(text[max(0, m[0]-30):m[0]]) {
		return ""
	}
	return text[m[2]:m[3]]
}

func (p *preface) readLine(text string, heading, beforeFindings bool) {
	if m := countLine.FindStringSubmatch(text); m != nil {
		p.counted.add(m[1], m[2])
	}
	if m := countInTitle.FindStringSubmatch(text); m != nil && heading {
		p.headed.add(strings.TrimSuffix(text, m[0]), m[1])
	}
	if !beforeFindings || strings.Contains(text, "|") {
		return
	}
	p.prose += len(text)
	if p.prose > maxProse {
		return
	}
	counts := countInProse.FindAllStringSubmatch(sharedCount.ReplaceAllString(text, ""), -1)
	into := p.told
	if len(counts) >= leastEnumerated {
		into = p.enumerated
	}
	for _, m := range counts {
		if !heading {
			into.add(m[2], numberWords.Replace(strings.ToLower(m[1])))
		}
	}
	if m := totalInProse.FindStringSubmatch(text); m != nil && p.all == 0 {
		p.all, _ = strconv.Atoi(m[1] + m[2])
	}
}

// readCounts reads a table with a row, or else a column, for each severity.
func (p *preface) readCounts(t table) {
	counts := tally{}
	total := ""
	for row := range t.rows {
		// Another table may stand beside this one.
		for column := range t.rows[row] {
			name := t.cell(row, column)
			if totalName.MatchString(name) {
				total = cmp.Or(total, t.countBeside(row, column))
			} else if t.namesCount(row, column) {
				counts.add(name, t.countBeside(row, column))
			}
		}
	}
	if len(counts) == 0 {
		for column := range t.rows[0] {
			counts.add(t.cell(0, column), t.countBelow(column))
		}
		total = cmp.Or(t.countBelow(t.column(totalName)), total)
	}
	if len(counts) == 0 {
		counts = t.countsInCells()
	}
	// "Recommendation | 10" alone is an entry of the contents.
	if !slices.ContainsFunc(slices.Collect(maps.Keys(counts)), func(phrase severity.Phrase) bool { return !everyday.has(phrase.Word) }) {
		return
	}
	// A later table may count the same findings under other words.
	known := p.counted.bySeverity()
	for phrase, n := range counts {
		if _, counted := known[phrase.Severity]; !counted {
			p.counted[phrase] = n
		}
	}
	if p.all == 0 {
		p.all = number(total)
	}
}

var countInCell = regexp.MustCompile(`^(\pL+):? (\d+)$`)

// countsInCells reads "| High 0 | Medium 2 | Low 7 |".
func (t table) countsInCells() tally {
	counts := tally{}
	for column := range t.rows[0] {
		if m := countInCell.FindStringSubmatch(t.cell(0, column)); m != nil {
			counts.add(m[1], m[2])
		}
	}
	if len(counts) < leastEnumerated {
		return nil
	}
	return counts
}

// namesCount tells the "High" of a table of counts from that of a list of findings, which may have a number beside it too.
func (t table) namesCount(row, column int) bool {
	return column == 0 || len(strings.Fields(t.cell(row, column))) > 1 && t.column(severityColumn) < 0
}

// countBeside is a row's count of findings: its own column, the sum of the columns by status, or its only number.
func (t table) countBeside(row, name int) string {
	var numbers []string
	for column := name + 1; column < len(t.rows[row]); column++ {
		cell := t.cell(row, column)
		if row > 0 && countColumn.MatchString(t.cell(0, column)) {
			return cell
		}
		if isCount.MatchString(cell) {
			numbers = append(numbers, cell)
		} else if cell != "-" && cell != "" {
			break
		}
	}
	if len(numbers) == 1 {
		return numbers[0]
	}
	if numbers == nil || !statusColumn.MatchString(t.cell(0, name+1)) {
		return ""
	}
	sum := 0
	for _, n := range numbers {
		sum += number(n)
	}
	return strconv.Itoa(sum)
}

// countBelow is a column's count of findings: its only row, its total, or the sum of the rows by status.
func (t table) countBelow(column int) string {
	last := len(t.rows) - 1
	if last == 1 || last > 1 && totalName.MatchString(t.cell(last, 0)) {
		return t.cell(last, column)
	}
	if last == 0 || column < 0 {
		return ""
	}
	sum := 0
	for row := 1; row <= last; row++ {
		if !statusColumn.MatchString(t.cell(row, 0)) {
			return ""
		}
		sum += number(t.cell(row, column))
	}
	return strconv.Itoa(sum)
}

var isCount = regexp.MustCompile(`^\d+(?:$| ?\(| issue| finding)`)

// totals takes each severity's count from the plainest source that has one.
func (p *preface) totals() importer.Totals {
	indexed := map[model.Severity]int{}
	for _, row := range p.index {
		indexed[row.severity]++
	}
	stated := importer.Totals{BySeverity: map[model.Severity]int{}, All: p.all}
	for _, source := range []map[model.Severity]int{
		p.told.bySeverity(), p.enumerated.bySeverity(), indexed, p.headed.bySeverity(), p.counted.bySeverity(),
	} {
		maps.Copy(stated.BySeverity, source)
	}
	return stated
}

func (p *preface) statesFindings() bool {
	stated := p.totals()
	return stated.All > 0 || slices.ContainsFunc(model.Severities(), func(s model.Severity) bool { return stated.BySeverity[s] > 0 })
}
