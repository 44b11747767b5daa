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
	title string
	// severity comes from a tag such as "[High]" or from the letter in the id; basis says which.
	severity model.Severity
	basis    string
}

const (
	code    = `[0-9]?[A-Z][A-Za-z0-9]*(?:[-_.][A-Za-z0-9]+)*?[-_‑–]#?\d+(?:[-.]\d+)*[a-z]?`
	divider = `(?:\s*[-–—:|.)]+\s+|\s*[:|]\s*|[.:]?\s+|[.:]?$)`
)

var (
	numberID = regexp.MustCompile(`^(?i:(?:issue|finding|bug|vulnerability|title)\s*)?(?:\[#?(\d{1,4}(?:\.\d+)*)\]|\(?#?(\d{1,3}(?:\.\d+)*|[A-Z](?:\.\d+){1,3}))` + divider)
	// "L2" and "C4" begin ordinary titles too, so they need a mark after them.
	codeID = regexp.MustCompile(`^(?i:(?:issue|finding|bug|vulnerability):?\s+)?(?:` +
		`[\[(]\s*([A-Za-z0-9][\w.‑–-]{0,30}?\s?[-‑–]?\s?\d+[a-z]?)\s*[\])]\s*[-–—:|.]*\s*|` +
		"`?(" + code + `|(?:[CHMLIGN]|NC)(?:0\d|[1-9]\d)|[HMIG]\d)` + "`?" + divider + `|` +
		`([CLW]\d+|(?i:critical|high|medium|low|info|informational|gas|suggestion) #?\d+)(?:[.:)]|\s[-–—|])\s*)`)
	letterID   = regexp.MustCompile(`^(?:Issue|Finding) ([A-Z]{1,2})[:.] `)
	amount     = regexp.MustCompile(`^\d+ [a-z]`)
	trailingID = regexp.MustCompile(`\s*[\[(](` + code + `)[\])]$`)
	// standard matches names that look like ids.
	standard   = regexp.MustCompile(`(?i)^(?:ERC|EIP|BEP|BIP|TRC|CW|SIP|SHA|AES|RSA|UTF|ISO|RFC|CWE|SWC|TLS|P|keccak|layer|step|phase|part|round|day|case|scenario|test|poc|option|example|figure|table|version|v|top|appendix)[-_ ‑–]?\d`)
	leadingTag = regexp.MustCompile(`^(?:[\[(]([^\])]{1,30})[\])]\s*[-–—:|]?|([\w -]{3,30}?)(?::|\s[-–—|]))\s*`)
	closingTag = regexp.MustCompile(`\s*(?:[\[(]([^\[\]()]{3,30})[\])]|\s[-–—|]\s([\w :]{3,30}?)(?: \([\d.]+\))?)$`)
	// closingBadge is what is left of a coloured label once the report is text.
	closingBadge = regexp.MustCompile(`\s(Critical|Major|Medium|Minor)(?:[\s✓]+(?:(?:Partially )?(?:Fixed|Addressed)|Acknowledged|Pending|Won't Fix))?$`)
	statusTag    = regexp.MustCompile(`(?i)^\[(?:fixed|resolved|acknowledged|new|open|closed|unresolved|partially \w+|no issue)\]\s*`)
	hyphens      = strings.NewReplacer("‑", "-", "–", "-", " - ", "-", "- ", "-", " -", "-", " #", "-", "#", "", " ", "-")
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
	if !l.cutCode() {
		l.cutTag(leadingTag)
		l.cutCode()
	}
	if m := trailingID.FindStringSubmatch(l.title); m != nil && !l.coded && !standard.MatchString(m[1]) {
		if _, rated := severity.OfID(m[1]); rated {
			l.id, l.coded, l.title = hyphens.Replace(m[1]), true, strings.TrimSuffix(l.title, m[0])
		}
	}
	l.cutTag(leadingTag)
	l.cutTag(closingTag)
	if !l.coded && strings.Contains(l.id, ".") {
		l.cutTag(closingBadge)
	}
	if severity, ok := severity.OfID(l.id); ok && l.severity == "" {
		l.severity, l.basis = severity, "its id"
	}
	l.title = strings.TrimSpace(emoji.ReplaceAllString(statusTag.ReplaceAllString(l.title, ""), ""))
	return l
}

func (l *label) cutCode() bool {
	m := codeID.FindStringSubmatch(l.title)
	if m == nil || standard.MatchString(m[1]+m[2]) {
		return false
	}
	l.id, l.coded, l.title = hyphens.Replace(m[1]+m[2]+m[3]), true, l.title[len(m[0]):]
	return true
}

func (l *label) cutTag(tag *regexp.Regexp) {
	m := tag.FindStringSubmatchIndex(l.title)
	if m == nil || l.severity != "" || m[1]-m[0] == len(l.title) {
		return
	}
	word := string(tag.ExpandString(nil, "$1$2", l.title, m))
	rated, ok := model.ParseSeverity(word)
	if phrase, isPhrase := severity.ReadPhrase(word); isPhrase {
		// "Note: …" and "High impact: …" begin sentences as often as titles.
		rated, ok = phrase.Severity, !phrase.Mixed && !everyday[phrase.Word] && !strings.Contains(strings.ToLower(word), "impact")
		// "… (gas saving)" is a remark on a finding of any severity.
		ok = ok && (tag == leadingTag || phrase.Word != "gas")
	} else if m[2] < 0 {
		ok = false
	}
	if ok {
		l.severity, l.basis, l.title = rated, "its heading", l.title[:m[0]]+l.title[m[1]:]
	}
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

// words is a title as the vocabularies below spell it.
func words(title string) string { return strings.Join(severity.Words(title), " ") }

// everyday are severity words that also head ordinary sections.
var everyday = map[string]bool{
	"note": true, "comment": true, "warning": true, "recommendation": true, "observation": true, "suggestion": true,
	"improvement": true, "enhancement": true, "information": true, "design": true, "mitigated": true, "insight": true,
	"bestpractice": true, "codequality": true, "optimization": true, "optimisation": true,
}

var (
	// partName matches the headings inside a finding.
	partName = regexp.MustCompile(`^(?:(?:detailed|technical|vulnerability|finding|issue|bug|recommended|suggested|proposed|possible|coded|relevant|affected|attack|exploit|exploitation|internal|external|additional|client|team|developer|sponsor|project|customer|auditor|s|code|github|the|potential) )*` +
		`(?:description|details?|summary|synopsis|feasibility|impacts?|likelihood|difficulty|severity|risk|status|type|category|context|background|root cause|` +
		`proof of (?:concepts?|code)|po[cs]s?|scenarios?|path|vector|steps to reproduce|reproduction(?: steps)?|pre ?conditions|prerequisites|` +
		`recommendations?|remediations?|mitigations?(?: steps?)?|fix(?:es)?|solutions?|resolution|response|comments?|commentary|update|discussion|` +
		`locations?(?: of affected code)?|lines of code|snippets?|code|files?|links?|references?|tools? used|found by|assessed type|examples?|notes?|target|evidence|results?|output)` +
		`(?: (?:and )?(?:explanation|details?|description|impact|recommendations?))?$`)
	// corePart matches the parts that few other chapters have.
	corePart = regexp.MustCompile(`description|vulnerability detail|technical detail|recommend|remediation|mitigation|proof of`)
	// chapterName matches the chapters that surround the findings.
	chapterName = regexp.MustCompile(`^(?:(?:executive|audit|review|project|protocol|system|findings?|issues?|results?|contest|security|assessment|legal|final|closing|general|files) )*` +
		`(?:summary|overview|introduction|intro|conclusions?|remarks|scope|disclaimers?|disclosures?|methodology|contents|recommendations|references|acknowledge?ments|changelog|glossary)$|` +
		`^(?:table of contents|appendi(?:x|ces)|annex)\b`)
	// chapterOpening begins the names of such chapters, and of some findings.
	chapterOpening = regexp.MustCompile(`^(?:about|summary of|list of)\b`)
	// recapName matches chapters that repeat findings given in full elsewhere.
	recapName = regexp.MustCompile(`\b(?:summary|overview|contents|index|list of|appendix|retest|(?:mitigation|fix|remediation)e?s? (?:review|status|log|verification))\b`)
	// scaleName matches chapters that explain the severities.
	scaleName = regexp.MustCompile(`^(?:\w+ ){0,2}(?:(?:severity|risk|impact|vulnerability|findings?|issues?) (?:levels?|classifications?|criteria|definitions?|categories|matrix|ratings?|explanation|scale)|methodology|classification of \w+)(?: \w+)?$`)
	// findingsName matches a chapter that holds findings of any severity.
	findingsName = regexp.MustCompile(`^(?:(?:detailed|detected|specific|security|audit|all|identified|open|resolved|technical) )*(?:findings?|issues?|vulnerabilities)(?: (?:details?|report|found|identified|suggestions|and \w+(?: \w+)?))?$`)
	unratedName  = regexp.MustCompile(`^(?:client reported|undetermined|unrated|unknown)(?: (?:severity|risk|findings|issues))*$`)
)
