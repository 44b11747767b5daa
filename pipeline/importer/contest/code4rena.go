package contest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/model/wording"
	"auditdesk/pipeline/importer/severity"
	"auditdesk/pipeline/shared/input"
)

// Code4rena is the format of a findings repository, or of its data folder alone.
//
//	data/alice-231.json    who submitted issue 231, with its title and risk
//	data/alice-Q.md        the text of her QA report
//	report.md              the final report
//	issues.json            the texts and labels, if the user has listed them with gh
var Code4rena = importer.FolderFormat{
	Recognises: func(folder fs.FS) bool { return dataFolder(folder) != "" },
	Read:       readCode4rena,
}

// "alice-231.json"
var recordName = regexp.MustCompile(`-\d+\.json$`)

type record struct {
	Handle string `json:"handle"`
	// Risk is a string, or a number in the first contests.
	Risk    json.RawMessage `json:"risk"`
	Title   string          `json:"title"`
	IssueID json.Number     `json:"issueId"`
	URL     string          `json:"issueUrl"`
}

var risks = map[string]model.Severity{
	"3": model.High, "2": model.Medium, "1": model.Low, "0": model.Informational,
	"Q": model.Low, "G": model.Informational, "A": model.Informational,
}

// textFiles end the name of the file with a report's text, by its risk.
var textFiles = map[string]string{"Q": "-Q.md", "G": "-G.md", "A": "-Analysis.md"}

// The first contests gave these risks to single findings too, which have titles of their own.
var bundleTitle = regexp.MustCompile(`(?i)^(?:QA Report|Gas Optimizations|Analysis)$`)

func records(folder fs.FS, dir string) []string {
	names, _ := fs.Glob(folder, path.Join(dir, "*.json")) // The pattern is valid.
	return slices.DeleteFunc(names, func(name string) bool { return !recordName.MatchString(name) })
}

func readRecord(folder fs.FS, name string) (record, error) {
	var r record
	data, err := input.ReadFS(folder, name, name)
	if err = cmp.Or(err, input.CheckText(name, data)); err != nil {
		return r, err
	}
	return r, input.JSON(name, data, &r)
}

// dataFolder is empty where there are no records.
func dataFolder(folder fs.FS) string {
	for _, dir := range []string{"data", "."} {
		names := records(folder, dir)
		for _, name := range names[:min(len(names), sampled)] {
			if r, err := readRecord(folder, name); err == nil && r.Handle != "" && r.Risk != nil {
				return dir
			}
		}
	}
	return ""
}

const issuesFile = "issues.json"

func readCode4rena(ctx context.Context, folder fs.FS) (*importer.Report, error) {
	issues, err := listedIssues(folder)
	if err != nil {
		return nil, err
	}
	c := collector{report: &importer.Report{Format: "Contest"}}
	textless := 0
	for _, name := range records(folder, dataFolder(folder)) {
		r, err := readRecord(folder, name)
		if err != nil {
			return nil, err
		}
		f := r.finding(name, issues)
		if err := r.readReport(ctx, folder, &f); err != nil {
			return nil, err
		}
		if f.Text == "" {
			textless++
			f.Text = "The text is in the GitHub issue " + importer.Code(cmp.Or(r.URL, f.ID)) + ".\n"
		}
		if err := cmp.Or(ctx.Err(), c.add(f)); err != nil {
			return nil, err
		}
	}
	if textless > 0 {
		c.report.Notes = append(c.report.Notes, fmt.Sprintf("%s only a title here. For the texts and labels, run in the repository: "+
			"gh issue list --state all --limit 10000 --json number,title,body,labels > %s",
			wording.Count(textless, "submission has", "submissions have"), issuesFile))
	}
	final, err := readText(ctx, folder, "report.md")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	followCredits(c.report.Findings, credits(final))
	return c.report, nil
}

func listedIssues(folder fs.FS) (map[string]issue, error) {
	data, err := input.ReadFS(folder, issuesFile, issuesFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err = cmp.Or(err, input.CheckText(issuesFile, data)); err != nil {
		return nil, err
	}
	issues, err := decodeIssues(issuesFile, data)
	byNumber := map[string]issue{}
	for _, i := range issues {
		byNumber[strconv.Itoa(i.Number)] = i
	}
	return byNumber, err
}

func (r record) risk() string { return strings.Trim(string(r.Risk), `"`) }

func (r record) finding(file string, issues map[string]issue) importer.Finding {
	f := importer.Finding{ID: r.IssueID.String(), Title: r.Title, Auditor: r.Handle, File: file}
	if rated, ok := risks[r.risk()]; ok {
		f.Rate(rated, fmt.Sprintf("its risk, %q", r.risk()))
	} else {
		severity.Rate(&f, r.risk(), "its risk")
	}
	// A report of many small points is judged alone, however like the others it reads.
	if ending, isReport := textFiles[r.risk()]; isReport && bundleTitle.MatchString(r.Title) {
		f.Judged.Group = strings.Trim(strings.TrimSuffix(ending, ".md"), "-") + "-" + f.ID
	}
	if i, listed := issues[f.ID]; listed {
		f.Text = i.Body
		i.judge(&f)
	}
	return f
}

// readReport gives a QA, gas or analysis report its text, where that lies beside its record.
func (r record) readReport(ctx context.Context, folder fs.FS, f *importer.Finding) error {
	ending, isReport := textFiles[r.risk()]
	name := path.Join(path.Dir(f.File), r.Handle+ending)
	if !isReport || !fs.ValidPath(name) {
		return nil
	}
	text, err := readText(ctx, folder, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	f.Text, f.File = text, name
	return err
}

// credit is an issue of the final report, and the submissions that it is credited to.
type credit struct {
	id      string
	numbers []string
	// complete is set where every finder is given with a link. The first reports only name them.
	complete bool
}

var (
	// "## [[H-01] title](…/issues/401)", then "*Submitted by [alice](…/issues/401), also found by [bob](…/issues/578)*"
	creditLines = regexp.MustCompile(`(?m)^## \[\[([HM]-\d+)\].*/issues/(\d+)\)\s+[*_]?Submitted by (.*)`)
	issueLink   = regexp.MustCompile(`/issues/(\d+)\)`)
)

func credits(report string) []credit {
	var all []credit
	for _, m := range creditLines.FindAllStringSubmatch(report, -1) {
		c := credit{id: m[1], numbers: []string{m[2]}}
		for _, link := range issueLink.FindAllStringSubmatch(m[3], -1) {
			c.numbers = append(c.numbers, link[1])
		}
		c.complete = len(c.numbers) > 1
		all = append(all, c)
	}
	return all
}

// followCredits gives each credited submission its issue. Where the report links every finder, a High or Medium that it
// leaves out was rejected or downgraded.
func followCredits(findings []importer.Finding, all []credit) {
	judged := map[string]importer.Judgement{}
	complete := len(all) > 0
	for _, c := range all {
		complete = complete && c.complete
		rated, _ := severity.OfID(c.id)
		for _, number := range c.numbers {
			judged[number] = importer.Judgement{Group: c.id, Severity: rated}
		}
	}
	for i := range findings {
		f := &findings[i]
		judgement, credited := judged[f.ID]
		switch {
		case credited:
			f.Judged, f.Verdict = judgement, importer.Verdict{}
		case complete && cmp.Or(f.Judged.Severity, f.Severity).Rank() <= model.Medium.Rank():
			f.Judged.Unawarded = true
		}
	}
}
