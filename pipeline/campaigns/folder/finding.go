package folder

import (
	"cmp"
	"fmt"
	"io/fs"
	"math"
	"path"
	"regexp"
	"strings"

	"auditdesk/model/campaigns"
	"auditdesk/model/wording/markup"
	"auditdesk/pipeline/shared/input"
)

const (
	issueFile      = "ISSUE.md"
	severityRemedy = "Use Critical, High, Medium, Low or Informational"
	// Files round a score such as 13/3 differently.
	scoreTolerance = 0.051
)

// entry is one folder under findings.
type entry struct {
	folder
	id     string
	status status
	// pending is set where the review has not come to a verdict.
	pending bool
	// One of these is set, unless the folder has a fault.
	finding   *campaigns.Finding
	uncounted *campaigns.Uncounted
}

// listing names the files of a finding's folder, as they are spelled.
type listing struct {
	result, issue, dispute, duplicate string
	pocs                              []string
}

var (
	pocName = regexp.MustCompile(`(?i)^poc(\.[a-z0-9_+-]{1,20}){1,3}$`)
	backup  = regexp.MustCompile(`(?i)\.(bak|orig|swp|tmp)$`)
)

func list(files []fs.DirEntry) listing {
	var l listing
	for _, file := range files {
		switch name := file.Name(); strings.ToLower(name) {
		case "result", "result.txt":
			l.result = cmp.Or(l.result, name)
		case "issue.md":
			l.issue = cmp.Or(l.issue, name)
		case "dispute.md":
			l.dispute = name
		case "duplicate.md":
			l.duplicate = name
		default:
			if pocName.MatchString(name) && !backup.MatchString(name) {
				l.pocs = append(l.pocs, name)
			}
		}
	}
	return l
}

func (e *entry) read(unreviewed bool) {
	files, err := fs.ReadDir(e.fsys, ".")
	if err != nil {
		e.failed(campaigns.Fault, "", err)
		return
	}
	l := list(files)
	var result verdict
	if l.result != "" {
		text, ok := e.text(campaigns.Fault, l.result)
		if !ok {
			return
		}
		if result, err = parseResult(text); err != nil {
			e.note(campaigns.Fault, l.result, err.Error(), "Make it one line: "+resultLayout)
			return
		}
		if !strings.EqualFold(result.id, e.id) {
			e.note(campaigns.Disagreement, l.result, fmt.Sprintf("gives the id %q; the folder's name is used", result.id), "")
		}
		if !e.counts(l.result, result) {
			e.compareUncounted(l, result)
			return
		}
	}
	switch {
	case l.issue == issueFile:
		e.readIssue(l, result, unreviewed)
	case l.issue != "":
		e.note(campaigns.Fault, l.issue, "is not spelled "+issueFile, "Rename it")
	case l.result != "":
		e.note(campaigns.Fault, issueFile, "is missing, though RESULT says "+result.status, "Restore it, or correct the status in RESULT")
	case l.dispute != "":
		e.counts(l.dispute, verdict{status: string(disputed)})
	case l.duplicate != "":
		e.counts(l.duplicate, verdict{status: string(duplicate)})
	default:
		e.pending = true
		e.note(campaigns.NotCounted, "", "has neither RESULT nor "+issueFile, "Finish its review")
		e.uncounted = &campaigns.Uncounted{ID: e.id, Why: "not reviewed yet"}
	}
}

// counts takes a file's status, and says why a finding that is not confirmed does not count.
func (e *entry) counts(file string, v verdict) bool {
	e.status = parseStatus(v.status)
	if e.status.confirmed() {
		return true
	}
	e.pending = e.status == inProgress
	e.uncounted = &campaigns.Uncounted{ID: e.id, Title: v.summary, Why: string(e.status), Disputed: e.status == disputed}
	switch {
	case e.status == unknown:
		e.uncounted.Why = fmt.Sprintf("the status %q is unknown", v.status)
		e.note(campaigns.Remark, file, "not counted: "+e.uncounted.Why, "Use Confirmed, Disputed, Duplicate or IN_PROGRESS")
		return false
	case e.status == duplicate && v.duplicateOf != "":
		e.uncounted.Why += " of " + v.duplicateOf
	default:
		e.explain(v.status)
	}
	e.note(campaigns.NotCounted, file, e.uncounted.Why, "")
	return false
}

// explain keeps the reason in a status such as "Disputed (out of scope)", unless there is one already.
func (e *entry) explain(said string) {
	_, detail, explained := strings.Cut(bare(said), "(")
	if explained && parseStatus(said) == e.status && e.uncounted.Why == string(e.status) {
		e.uncounted.Why += " (" + unescaped(detail)
	}
}

// compareUncounted shows an ISSUE.md that still calls a finding confirmed.
func (e *entry) compareUncounted(l listing, result verdict) {
	if l.issue == "" {
		return
	}
	if text, ok := e.text(campaigns.Remark, l.issue); ok {
		issue := parseHeader(text).verdict()
		e.compareStatus(issue, result)
		e.explain(issue.status)
	}
}

func (e *entry) compareStatus(issue, result verdict) {
	if !blank(issue.status) && !parseStatus(issue.status).agrees(e.status) {
		e.overruled("status", bare(issue.status), result.status)
	}
}

func (e *entry) overruled(what, theirs, ours string) {
	e.note(campaigns.Disagreement, issueFile, fmt.Sprintf("gives the %s %s; RESULT's %s is used", what, theirs, ours), "")
}

// issueText returns a finding with only its text, or nil after a fault.
func (e *entry) issueText() *campaigns.Finding {
	raw, ok := e.bytes(campaigns.Fault, issueFile)
	if !ok {
		return nil
	}
	f := &campaigns.Finding{ID: e.id, Raw: string(raw), UTF16: input.IsUTF16(raw)}
	if f.Text, ok = e.decode(campaigns.Fault, issueFile, raw); !ok {
		return nil
	}
	if f.Text == f.Raw {
		f.Text = f.Raw // One copy in memory.
	}
	if strings.TrimSpace(f.Text) == "" {
		e.note(campaigns.Fault, issueFile, "is empty", "Put the finding's text there")
		return nil
	}
	if err := markup.Check(f.Text); err != nil {
		e.note(campaigns.Fault, issueFile, err.Error(), "Break that line up")
		return nil
	}
	return f
}

func (e *entry) readIssue(l listing, result verdict, unreviewed bool) {
	f := e.issueText()
	if f == nil {
		return
	}
	f.Summary = result.summary
	head := parseHeader(f.Text)
	issue := head.verdict()
	if unreviewed {
		issue.score, head.strayScore = "", "" // Any such line is the auditor's own.
		// An import escapes the title in its heading, and keeps it as it is in RESULT.
		head.title = cmp.Or(result.summary, head.title)
	}
	if l.result != "" {
		e.compareStatus(issue, result)
	} else if !e.countsWithoutResult(l, issue) {
		return
	}
	severityOK := e.severity(f, l.result, result, issue)
	scoreOK := e.score(f, l.result, result, issue)
	if !severityOK || !scoreOK {
		return
	}
	if !f.Scored && head.strayScore != "" {
		e.note(campaigns.Remark, issueFile, "names a score in a heading, a table or code; it is not used, so the quality is 1",
			"Give it a line of its own, as **Finding Score:** 4/5")
	}
	f.Title = head.title
	if f.Title == "" {
		f.Title = cmp.Or(result.summary, e.id)
		e.note(campaigns.Remark, issueFile, fmt.Sprintf("has no # heading; the title %q is used", f.Title), "")
	}
	f.Claimed, _ = parseSeverity(cmp.Or(strings.TrimSpace(result.claimed), issue.claimed))
	f.Hash, f.PoC = fingerprint(f.Text), e.poc(l.pocs)
	e.finding = f
}

func (e *entry) countsWithoutResult(l listing, issue verdict) bool {
	if blank(issue.status) {
		if rival := cmp.Or(l.dispute, l.duplicate); rival != "" {
			e.note(campaigns.Fault, issueFile, "has no status, and lies beside "+rival+" without a RESULT", "Add a **Status:** line")
			return false
		}
		issue.status = "Confirmed"
	}
	if !e.counts(issueFile, issue) {
		return false
	}
	if rival := cmp.Or(l.dispute, l.duplicate); rival != "" {
		e.note(campaigns.Disagreement, rival, "lies beside a confirmed "+issueFile+", which is used", "")
	}
	e.note(campaigns.Remark, "", "has no RESULT; counted by the header of "+issueFile, "")
	return true
}

// severity takes the first word given: the assessed severity before the auditor's, RESULT before ISSUE.md.
func (e *entry) severity(f *campaigns.Finding, resultFile string, result, issue verdict) bool {
	for _, said := range []struct{ file, word string }{
		{resultFile, result.assessed}, {issueFile, issue.assessed}, {resultFile, result.claimed}, {issueFile, issue.claimed},
	} {
		// None is a verdict, not a gap for the auditor's claim to fill.
		if blank(said.word) && fold(said.word) != "none" {
			continue
		}
		severity, known := parseSeverity(said.word)
		switch {
		case known:
			f.Severity = cmp.Or(f.Severity, severity)
		case f.Severity == "":
			e.note(campaigns.Fault, said.file, fmt.Sprintf("has the unknown severity %q", bare(said.word)), severityRemedy)
			return false
		default:
			e.note(campaigns.Remark, said.file, fmt.Sprintf("has the unknown severity %q; %s is used", bare(said.word), f.Severity), "")
		}
	}
	if f.Severity == "" {
		e.note(campaigns.Fault, cmp.Or(resultFile, issueFile), "gives no severity", severityRemedy)
		return false
	}
	if theirs, known := parseSeverity(cmp.Or(strings.TrimSpace(issue.assessed), issue.claimed)); known && theirs != f.Severity {
		e.overruled("severity", string(theirs), string(f.Severity))
	}
	return true
}

func (e *entry) score(f *campaigns.Finding, resultFile string, result, issue verdict) bool {
	file, said := resultFile, result.score
	if blank(said) {
		file, said = issueFile, issue.score
	}
	if blank(said) {
		return true
	}
	f.Score, f.Scored = parseScore(said)
	if !f.Scored {
		e.note(campaigns.Fault, file, fmt.Sprintf("has the score %q", bare(said)), "Give a number from 0 to 5, or none")
		return false
	}
	if theirs, known := parseScore(issue.score); !blank(issue.score) && (!known || math.Abs(theirs-f.Score) > scoreTolerance) {
		e.overruled("score", bare(issue.score), bare(said))
	}
	return true
}

func (e *entry) poc(names []string) *campaigns.PoC {
	var poc *campaigns.PoC
	for _, name := range names {
		if poc != nil {
			e.note(campaigns.Remark, name, "is a second PoC; "+poc.Name+" is used", "")
		} else if raw, ok := e.bytes(campaigns.Remark, name); ok {
			poc = &campaigns.PoC{Name: name, Raw: string(raw), Text: input.Text(raw)}
		}
	}
	return poc
}

func findingDir(id string) string { return path.Join("findings", id) }
