package markdown

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"auditdesk/model"
	"auditdesk/model/importer"
)

func layouts(t testing.TB) []txtar.File {
	archive, err := txtar.ParseFile("../../../testdata/import/layouts.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func read(source string) (*importer.Report, error) { return Read(Input{Text: source, Saved: source}) }

func describe(report *importer.Report) string {
	var out strings.Builder
	for _, f := range report.Findings {
		fmt.Fprintf(&out, "%s | %s | %s\n", f.ID, f.Severity, f.Title)
		if f.Verdict.Rejects() {
			fmt.Fprintln(&out, strings.TrimRight(fmt.Sprintf("  %s: %s %s", f.Verdict.Status, f.Verdict.Said, f.Verdict.Of), " "))
		}
		if f.Word != "" {
			fmt.Fprintf(&out, "  asked: %s\n", f.Word)
		}
	}
	var stated []string
	for _, severity := range model.Severities() {
		if n, ok := report.Stated.BySeverity[severity]; ok {
			stated = append(stated, fmt.Sprintf("%d %s", n, severity))
		}
	}
	if report.Stated.All > 0 {
		stated = append(stated, fmt.Sprintf("%d in all", report.Stated.All))
	}
	if stated != nil {
		out.WriteString("stated: " + strings.Join(stated, ", ") + "\n")
	}
	for _, gap := range report.Layout.Gaps {
		out.WriteString("gap: " + gap + "\n")
	}
	for _, note := range report.Notes {
		out.WriteString("note: " + note + "\n")
	}
	return out.String()
}

func TestLayouts(t *testing.T) {
	for _, file := range layouts(t) {
		t.Run(file.Name, func(t *testing.T) {
			source, want, _ := strings.Cut(string(file.Data), "====\n")
			report, err := read(source)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, describe(report)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAFindingKeepsItsPartsAndEndsAtTheNextChapter(t *testing.T) {
	first := "## [H-01] First  \n\ttext\n# Proof of Concept\ncode\n## A remark\nmore\n"
	second := "## [H-02] Second\n### Impact\nloss\n"
	source := "# High\n" + first + "\n\n" + second + "\n# Conclusion\nend"
	report, err := read(source)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{first, second}, []string{report.Findings[0].Text, report.Findings[1].Text}); diff != "" {
		t.Error(diff)
	}
}

func TestTheCommitIsTheReviewedOne(t *testing.T) {
	source := "Fixes review commit hash - 9999999\n\n" +
		"**Review commit hash** - [abc1234](https://example.com)\n\n# [H-1] First\ncommit 7777777\n"
	if report, err := read(source); err != nil || report.Commit != "abc1234" {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestTheAuthor(t *testing.T) {
	for preface, want := range map[string]string{
		"Prepared by: Ann Lee\n\nKiosk Labs engaged Trail & Hound to review it.": "Trail & Hound",
		"This review was conducted by Acme Security. It took a week.":            "Acme Security",
		"Acme Prime was commercially engaged to review Kiosk.":                   "Acme Prime",
		"**Auditors**\n\n[owl_42](https://example.com)":                          "owl_42",
		"---\nauthor: Acme\n---":                                                 "Acme",
		"**Auditors**\n\nAnn\n\nBob":                                             "",
		"We performed a review. Authorization is by role.":                       "",
	} {
		report, err := read(preface + "\n\n# [H-1] First\nAuditor: Mallory\n")
		if err != nil || report.Author != want {
			t.Errorf("%q: got %+v, %v; want %q", preface, report, err, want)
		}
	}
}

func TestAMarkedHeadingTakesTheRestOfItsFinding(t *testing.T) {
	report, err := read("## High\n### [H-1] First\nOne.\n\n**Second**\n\nTwo.\n## Conclusion\nEnd.\n")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range report.Layout.Reread([]int{5}).Findings {
		got = append(got, string(f.Severity), f.Text)
	}
	if diff := cmp.Diff([]string{"High", "### [H-1] First\nOne.\n", "High", "**Second**\n\nTwo.\n"}, got); diff != "" {
		t.Error(diff)
	}
	if again := report.Layout.Reread(nil); len(again.Findings) != 1 || again.Findings[0].Text != report.Findings[0].Text {
		t.Errorf("without the mark: %+v", again.Findings)
	}
}

func TestRefusals(t *testing.T) {
	for source, want := range map[string]string{
		"# Tool\n## 1. Install\n## 2. Use\n### Notes\n## ERC-20 support\n":       "Looked for",
		"# Summary\nOverall risk: High\n# High\nNone.\n":                         "Looked for",
		"# [H-1] A\n" + strings.Repeat("> ", maxNesting+1):                       "line 2 nests",
		strings.Repeat("- - - - - a\n", maxMarks/5+1):                            "in all",
		strings.Repeat("\n# a", maxHeadings+1):                                   "headings",
		strings.Repeat("# "+strings.Repeat("a", 1024)+"\n", maxHeadingText/1024): "MiB of headings",
		strings.Repeat("\n", maxLines+1):                                         "lines",
		strings.Repeat("a", maxSize+1):                                           "16 MiB",
	} {
		if _, err := read(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", source, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range layouts(f) {
		f.Add(string(file.Data))
	}
	f.Fuzz(func(t *testing.T, source string) {
		source = strings.ReplaceAll(source, "\r", "\n")
		report, err := read(source)
		if err != nil || report.Scanner {
			return
		}
		rest := source
		for _, finding := range report.Findings {
			var found bool
			if _, rest, found = strings.Cut(rest, finding.Text); !found || finding.Text == "" {
				t.Fatalf("%q is not the next piece of the report", finding.Text)
			}
		}
	})
}

// BenchmarkRead shows that the time for each byte stays level as a report grows.
func BenchmarkRead(b *testing.B) {
	for _, findings := range []int{100, 1000, 10_000} {
		var source strings.Builder
		for i := range findings {
			fmt.Fprintf(&source, "## [M-%d] A title\n\n**Severity:** Medium\n\n### Impact\n\n%s\n```go\nf()\n```\n",
				i+1, strings.Repeat("A line of prose about a pool.\n", 20))
		}
		b.Run(fmt.Sprint(findings), func(b *testing.B) {
			b.SetBytes(int64(source.Len()))
			for b.Loop() {
				if _, err := read(source.String()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
