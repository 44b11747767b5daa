package markdown

import (
	"regexp"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/importer/severity"
)

// label is what the words of a heading say.
type label struct {
	// id is a code such as H-01, or a number such as 3.1.2.
	id    string
	coded bool
	// number is the one before a code, as in "5.2 (AB-02)".
	number string
	title  string
	// severity comes from a tag such as "[High]" or from the letter in the id; basis says which.
	severity model.Severity
	basis    string
}

const byID = "its id"

const (
	// "ACME-M-3", "Acme-L01" and "WP-M1", but not "Cross-L2"
	code    = `(?:[0-9]?[A-Z][A-Za-z0-9]*(?:[-_.][A-Za-z0-9]+)*?[-_‑–](?:#?|[CHMLIGN]\d)\d+(?:[-.]\d+)*[a-z]?|[A-Z]{2,6}-[CHMLIGN]\d)`
	divider = `(?:\s*[-–—:|.)]+\s+|\s*[:|]\s*|[.:]?\s+|[.:]?$)`
)

var (
	// "3.1.2 ", "Issue #4: ", "[07] ", "A.1 "
	numberID = regexp.MustCompile(`^(?i:(?:issue|finding|bug|vulnerability|title)\s*)?` +
		`(?:\[#?(\d{1,4}(?:\.\d+)*)\]|\(?#?(\d{1,3}(?:\.\d+)*|[A-Z](?:\.\d+){1,3}))` + divider)
	// "[H-01] ", "[Retest H-01] ", "Issue ACME-M-3: ", "G01 - ", "Low 2. "
	// "L2" and "C4" begin ordinary titles too, so they need a mark after them.
	codeID = regexp.MustCompile(`^(?i:(?:issue|finding|bug|vulnerability):?\s+)?(?:` +
		`[\[(]\s*([A-Za-z0-9][\w.‑–-]{0,30}?\s?[-‑–]?\s?\d+[a-z]?|[A-Z][\w-]{1,20} [CHMLIG]-\d+)\s*[\])]\s*[-–—:|.]*\s*|` +
		"`?(" + code + `|(?:[CHMLIGN]|NC)\d\d|[BFV][0-2]\d|[HMIG]\d)` + "`?" + divider + `|` +
		`([CLW]\d+|(?i:critical|high|medium|low|info|informational|gas|suggestion) #?\d+)(?:[.:)]|\s[-–—|])\s*)`)
	letterID   = regexp.MustCompile(`^(?:Issue|Finding) ([A-Z]{1,2})[:.] `)
	amount     = regexp.MustCompile(`^\d+ [a-z]`)
	trailingID = regexp.MustCompile(`\s*[\[(](` + code + `)[\])]$`)
	// standard matches names that look like ids, and ranges of lines.
	standard = regexp.MustCompile(`(?i)^(?:ERC|EIP|BEP|BIP|TRC|CW|SIP|SHA|AES|RSA|UTF|ISO|RFC|CWE|SWC|TLS|keccak|` +
		`layer|step|phase|part|round|day|case|scenario|test|poc|option|example|figure|table|version|v|top|appendix)[-_ ‑–]?\d|` +
		`^P[- ]?\d+$|^L\d{2,}-L?\d+$`)
	// "[High] ", "Medium - "
	leadingTag = regexp.MustCompile(`^(?:[\[(]([^\])]{1,30})[\])]\s*[-–—:|]?|([\w -]{3,30}?)(?::|\s[-–—|]))\s*`)
	// " (Low)", " - HIGH (7.5)"
	closingTag = regexp.MustCompile(`\s*(?:[\[(]([^\[\]()]{3,30})[\])]|\s[-–—|]\s([\w :]{3,30}?)(?: ?\([\d.]+\))?)$`)
	// closingBadge is what is left of a coloured label once the report is text.
	closingBadge = regexp.MustCompile(`\s(Critical|Major|Medium|Minor)` +
		`(?:[\s✓]+(?:(?:Partially )?(?:Fixed|Addressed)|Acknowledged|Pending|Won't Fix))?$`)
	statusTag = regexp.MustCompile(`(?i)^\[(?:fixed|resolved|acknowledged|new|open|closed|unresolved|partially \w+|no issue)\]\s*`)
	hyphens   = strings.NewReplacer("‑", "-", "–", "-", " - ", "-", "- ", "-", " -", "-", " #", "-", "#", "", " ", "-")
	// lookalikes are Cyrillic letters, typed by mistake in an id.
	lookalikes = strings.NewReplacer("[\u0421-", "[C-", "[\u041d-", "[H-", "[\u041c-", "[M-")
	lastNumber = regexp.MustCompile(`^(.*?)(\d+)[a-z]?$`)
)

func readLabel(text string) label {
	l := label{title: statusTag.ReplaceAllString(lookalikes.Replace(text), "")}
	if m := numberID.FindStringSubmatch(l.title); m != nil && !amount.MatchString(l.title) {
		l.id, l.title = m[1]+m[2], l.title[len(m[0]):]
	} else if m := letterID.FindStringSubmatch(l.title); m != nil {
		l.id, l.title = m[1], l.title[len(m[0]):]
	}
	l.number = l.id
	if !l.cutCode() {
		l.cutTag(leadingTag)
		l.cutWordBeforeCode()
		l.cutCode()
	}
	if m := trailingID.FindStringSubmatch(l.title); m != nil && !l.coded && !standard.MatchString(m[1]) {
		if _, rated := severity.OfID(m[1]); rated {
			l.id, l.coded = hyphens.Replace(m[1]), true
			l.title = strings.TrimSuffix(l.title, m[0])
		}
	}
	l.cutTag(leadingTag)
	l.cutTag(closingTag)
	if !l.coded && strings.Contains(l.id, ".") {
		l.cutTag(closingBadge)
	}
	if severity, ok := severity.OfID(l.id); ok && l.severity == "" {
		l.severity, l.basis = severity, byID
	}
	l.title = strings.TrimSpace(emoji.ReplaceAllString(statusTag.ReplaceAllString(l.title, ""), ""))
	return l
}

func (l *label) cutCode() bool {
	m := codeID.FindStringSubmatch(l.title)
	if m == nil || standard.MatchString(m[1]+m[2]) {
		return false
	}
	l.id, l.coded = hyphens.Replace(m[1]+m[2]+m[3]), true
	l.title = l.title[len(m[0]):]
	return true
}

// cutWordBeforeCode reads "Informational I01 - Title".
func (l *label) cutWordBeforeCode() {
	word, rest, _ := strings.Cut(l.title, " ")
	if len(word) < 3 || l.severity != "" {
		return
	}
	if rated, ok := model.ParseSeverity(word); ok && (&label{title: rest}).cutCode() {
		l.severity, l.basis = rated, "its heading"
		l.title = rest
	}
}

func (l *label) cutTag(tag *regexp.Regexp) {
	m := tag.FindStringSubmatchIndex(l.title)
	if m == nil || l.severity != "" || m[1]-m[0] == len(l.title) {
		return
	}
	word := string(tag.ExpandString(nil, "$1$2", l.title, m))
	bracketed := m[2] >= 0
	if rated := l.severityOfTag(word, bracketed, tag == leadingTag); rated != "" {
		l.severity, l.basis = rated, "its heading"
		l.title = l.title[:m[0]] + l.title[m[1]:]
	}
}

func (l *label) severityOfTag(word string, bracketed, leading bool) model.Severity {
	phrase, isPhrase := severity.ReadPhrase(word)
	switch {
	case !isPhrase && bracketed:
		rated, _ := model.ParseSeverity(word)
		return rated
	case !isPhrase, phrase.Mixed, strings.Contains(strings.ToLower(word), "impact"):
		return ""
	case everyday.has(phrase.Word) && (!bracketed || l.id == ""):
		// "Note: …" begins a sentence as often as a title.
		return ""
	case phrase.Word == "gas" && !leading:
		// "… (gas saving)" is a remark on a finding of any severity.
		return ""
	}
	return phrase.Severity
}

// series splits an id into what it shares with its neighbours and its number: H-02 is "H-" and 2.
func (l label) series() (string, int) {
	m := lastNumber.FindStringSubmatch(l.id)
	if m == nil {
		return "", -1
	}
	n, _ := strconv.Atoi(m[2])
	return strings.ToUpper(m[1]), n
}

// key is the same for H-1 and h-01.
func (l label) key() string {
	series, n := l.series()
	return series + strconv.Itoa(n) + l.id[len(strings.TrimRight(l.id, "abcdefghijklmnopqrstuvwxyz")):]
}

func (l label) follows(previous label) bool {
	series, n := l.series()
	before, m := previous.series()
	return m >= 0 && series == before && n == m+1
}

// opensSeries reports whether the id is the first of a severity, as M-01 is.
func (l label) opensSeries() bool {
	_, n := l.series()
	return n == 1 && l.severity != ""
}
