package markdown

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/pipeline/importer/severity"
)

// rate takes the severity from the best source that gives one, and says where the sources disagree.
func (d *document) rate(finding *importer.Finding, f *span, row listed) (doubt string) {
	own := d.severityIn(f.at, f.end)
	byTitle, titleBasis := f.severityByTitle()
	revised := d.revisionIn(f)
	switch {
	case revised.severity != "":
		finding.Severity, finding.Basis = revised.severity, fmt.Sprintf("its revision, %q", revised.word)
		if first := cmp.Or(own.severity, byTitle); first != "" && first != revised.severity {
			return fmt.Sprintf("%s was revised from %s to %s", f.shown(), first, revised.severity)
		}
	case own.severity != "":
		finding.Severity, finding.Basis = own.severity, fmt.Sprintf("its severity line, %q", own.word)
		if byTitle != "" && byTitle != own.severity {
			source := cmp.Or(f.basis, "its section")
			return fmt.Sprintf("%s is %s by its severity line, but %s by %s", f.shown(), own.severity, byTitle, source)
		}
	case own.word != "" && byTitle == "":
		finding.Word = own.word
		finding.Basis = fmt.Sprintf("its severity line says %q, which is no severity that we know", own.word)
	case byTitle != "":
		finding.Severity, finding.Basis = byTitle, titleBasis
		return f.doubtOnTitle(own.word)
	default:
		d.rateFromElsewhere(finding, f, row)
	}
	return ""
}

// severityByTitle is the severity in the finding's heading, else in that of its section.
func (f *span) severityByTitle() (rated model.Severity, basis string) {
	if f.severity != "" {
		return f.severity, f.basis
	}
	if rated := f.section.sectionSeverity(); rated != "" {
		return rated, fmt.Sprintf("its section, %q", f.section.text)
	}
	return "", ""
}

func (f *span) doubtOnTitle(unknownWord string) string {
	rated, basis := f.severityByTitle()
	if unknownWord != "" {
		return fmt.Sprintf("%s has the unknown severity %q, and is %s by %s", f.shown(), unknownWord, rated, basis)
	}
	// Low and informational findings often share a section.
	section := f.section.sectionSeverity()
	if section != "" && section != rated && min(section.Rank(), rated.Rank()) < model.Low.Rank() {
		return fmt.Sprintf("%s is %s by %s, but %s by its section", f.shown(), rated, basis, section)
	}
	return ""
}

func (d *document) rateFromElsewhere(finding *importer.Finding, f *span, row listed) {
	impact, likelihood := d.halvesIn(f.at, f.end)
	byImpact, _ := severity.Value(impact)
	if m := scoreInTitle.FindStringSubmatch(f.title); m != nil && byImpact == "" {
		byImpact = severityOfScore(m[1])
	}
	switch {
	case row.severity != "":
		finding.Severity, finding.Basis = row.severity, "the report's table of findings"
	case strings.HasPrefix(f.key(), "QA"):
		finding.Severity, finding.Basis = model.Low, byID
	case impact != "" && likelihood != "":
		severity.Halves(finding, impact, likelihood)
	case byImpact != "":
		finding.Severity, finding.Basis = byImpact, "its impact or CVSS line"
	default:
		finding.Basis = "the report gives it no severity"
	}
}

// "CVSS v3.1: 7.5 (High)"
var scoreField = regexp.MustCompile(`(?i)^cvss[\w .-]*$`)

// "Sweep is open (CVSS: 8.6)"
var scoreInTitle = regexp.MustCompile(`(?i)[(\[]cvss(?: score)?:? (\d+\.\d)[)\]]$`)

// severityOfScore reads a bare score, such as "7.5".
func severityOfScore(text string) model.Severity {
	score, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return ""
	}
	rated, _ := severity.OfScore(score)
	return rated
}

// halvesIn reads "Impact: High", or "CVSS: 7.5 (High)", and a likelihood that makes it only half of a rating.
func (d *document) halvesIn(from, to int) (impact, likelihood string) {
	for _, f := range d.fieldsIn(from, to) {
		_, rates := severity.Value(f.value)
		f.name = strings.TrimPrefix(f.name, "risk ")
		switch {
		case impact == "" && rates && (f.name == "impact" || scoreField.MatchString(f.name)):
			impact = f.value
		case likelihood == "" && (f.name == "likelihood" || f.name == "probability") && !strings.EqualFold(f.value, "n/a"):
			likelihood = fmt.Sprintf("%.30s", f.value)
		}
	}
	return impact, likelihood
}

var (
	revisedName = regexp.MustCompile(`^(?:revised|final|adjusted|updated|new|corrected|judged|agreed) ` +
		`(?:severity|risk)(?: level| rating)?$|` +
		`^severity (?:revised|final|after (?:review|triage|judging))$`)
	// "Downgraded to Low", "The severity was lowered from High to Medium after the call"
	revisionSaid = regexp.MustCompile(`(?i)(?:^|[(\[;,.] ?)(?:(?:the |this )?(?:severity|finding|issue|rating) (?:was |is |has been )?)?` +
		`((?:(?:down|up)graded|lowered|raised|reduced|revised|re-?classified)(?: severity)?(?: from \w+)? (?:to|as) (\w+))`)
)

// revisionIn returns the last change that the report makes to a finding's severity.
func (d *document) revisionIn(f *span) (last rated) {
	said := func(text string) {
		if m := revisionSaid.FindStringSubmatch(text); m != nil {
			if phrase, ok := severity.ReadPhrase(m[2]); ok {
				last = rated{word: m[1], severity: phrase.Severity}
			}
		}
	}
	said(f.text)
	for _, field := range d.fieldsIn(f.at, f.end) {
		switch {
		case revisedName.MatchString(field.name):
			if revised, ok := severity.Value(field.value); ok {
				last = rated{word: field.value, severity: revised}
			}
		case statusName.has(field.name), field.name == "update", field.name == "note":
			said(field.value)
		}
	}
	return last
}
