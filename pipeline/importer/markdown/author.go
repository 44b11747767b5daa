package markdown

import (
	"regexp"
	"strings"
)

// properName is up to four capitalised words, as "Trail of Bits" or "yAudit".
const properName = `(?:\p{Ll}?\p{Lu}|0x)[\pL\d.&'-]*(?: (?:of |& )?\p{Lu}[\pL\d.&'-]*){0,3}`

var (
	// "Prepared by: Acme Security", "author: Acme", "Auditors"
	authorLabel = regexp.MustCompile(`(?i)^\|? ?(?:(?:audit(?:ing)? |security )?firm|auditors?|author|` +
		`(?:prepared|audited|reviewed|performed|conducted|presented) by)\b[\s:|]*(.*?)[\s|]*$`)
	// "Uniswap engaged Acme to review", "conducted by Acme", "Acme performed a security review"
	authorSentence = regexp.MustCompile(`\bengaged (?:with )?(` + properName + `) to\b|` +
		`\b(?:audit|review|assessment|report)(?: [\w.-]+){0,7} (?:conducted|performed|prepared|carried out|done) by (` + properName + `)|` +
		`(?:^|[.,] (?:[Tt]he )?)(` + properName + `)(?: team)? ` +
		`(?:(?:has )?(?:conducted|performed) an? (?:[\w-]+ ){0,3}(?:audit|review|assessment)|was (?:\w+ly )?engaged\b)`)
	wholeName = regexp.MustCompile(`^"?(` + properName + `|[\w.-]{3,30})"?$`)
	notAName  = regexp.MustCompile(`(?i)^(?:we|i|us|our|the|this|it|they|none|tbd|name|team|date|status|security|auditors?)\b`)
)

// maxAuthorLines is how far into a report its author is looked for.
const maxAuthorLines = 400

// author returns the firm or auditor that the text before the findings names, or "". A sentence outranks
// a label, which often names one of the firm's people. A list of names is none.
func (d *document) author(firstFinding int) string {
	labelled := ""
	for at, l := range d.lines[:min(firstFinding, maxAuthorLines)] {
		text := plain(l.text)
		if m := authorSentence.FindStringSubmatch(text); m != nil && !notAName.MatchString(m[1]+m[2]+m[3]) {
			name, _, _ := strings.Cut(m[1]+m[2]+m[3]+" ", ". ")
			return strings.TrimSpace(name)
		}
		if m := authorLabel.FindStringSubmatch(text); m != nil && labelled == "" {
			labelled = d.nameAt(at, m[1])
		}
	}
	return labelled
}

// nameAt returns the one name that stands after a label, or alone below it.
func (d *document) nameAt(at int, after string) string {
	if after == "" {
		var below []string
		for _, l := range d.lines[at+1 : min(len(d.lines), at+5)] {
			if name := plain(l.text); l.level == 0 && !l.bold() && wholeName.MatchString(name) {
				below = append(below, name)
			} else if l.text != "" {
				break
			}
		}
		after = strings.Join(below, ", ")
	}
	if m := wholeName.FindStringSubmatch(after); m != nil && !notAName.MatchString(m[1]) {
		return strings.TrimSuffix(m[1], ".")
	}
	return ""
}
