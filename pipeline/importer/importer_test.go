package importer

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"auditdesk/model"
	"auditdesk/model/importer"
)

var samples = []string{"firm-a.md", "contest.md", "internal.csv", "scanners.sarif"}

func sample(t testing.TB, name string) string {
	data, err := os.ReadFile("../../testdata/import/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func parse(t *testing.T, name, content string) *importer.Report {
	t.Helper()
	report, err := new(reader).parse(t.Context(), name, []byte(content))
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func expect(t *testing.T, report *importer.Report, want ...string) {
	t.Helper()
	var got []string
	for _, f := range report.Findings {
		got = append(got, fmt.Sprintf("%s %s %s", f.ID, f.Severity, f.Title))
	}
	if diff := cmp.Diff(want, append(got, report.Notes...)); diff != "" {
		t.Error(diff)
	}
}

func TestSARIF(t *testing.T) {
	report := parse(t, "scan.sarif", sample(t, "scanners.sarif"))
	expect(t, report,
		"pragma-1 Informational Several compiler versions",
		"reentrancy-eth-1 High Reentrancy",
		"reentrancy-eth-2 High Reentrancy",
		"sql-injection-1 Critical The query takes user input",
		"unused-1 Low An import is unused",
		"zero-address-1 High An address is not checked",
		"no-level-1 Medium No level is given",
		"1 result is left out as suppressed.",
		"1 result is left out as passed or not applicable.")
	for i, want := range map[int]string{
		1: "Pool.withdraw() writes balances after a call.\n\n## Affected Code\n\n- `src/My Pool.sol:88-97`\n",
		3: "- `b.py:7`\n",
		5: "- `src/Oracle.sol` - bytes 0 to 15\n- `src/Pool.sol` - bytes 700 to 709\n",
	} {
		if !strings.Contains(report.Findings[i].Text, want) {
			t.Errorf("%q lacks %q", report.Findings[i].Text, want)
		}
	}
	if report.Commit != "1a2b3c4d" {
		t.Errorf("commit %q", report.Commit)
	}
}

func TestCSV(t *testing.T) {
	report := parse(t, "a.csv", sample(t, "internal.csv"))
	expect(t, report, "INT-1 Medium Fee can exceed 100%", "INT-2  Keys are kept on one laptop")
	want := "setFee takes any value; \"10001\" locks withdrawals.\nCap it.\n\n## Affected Code\n\n- `src/Pool.sol:20-22`\n"
	if got := report.Findings[0].Text; got != want {
		t.Errorf("got %q", got)
	}
}

func TestCSVAsSpreadsheetsSaveIt(t *testing.T) {
	for name, content := range map[string]string{
		"plain.csv":    "Title,Severity\nA,High\nB,Low\n",
		"order.csv":    " SEVERITY ,Owner,finding_title\nhigh,,A\n L ,,B",
		"tabs.txt":     "Name\tRisk\nA\tHigh\n\t\nB\tLow\n",
		"excel.csv":    "sep=;\nTitle;Severity;;\nA;High;;\nB;Low;;\nTotal;2;;\n",
		"repeated.csv": "Title,Severity\nA,High\nTitle,Severity\nB,Low\n",
		"score.csv":    "Title;CVSS Score\nA;7,5\nB;2\n",
		"spaced.csv":   "Title, Severity\n\"A\", \"High\"\n\"B\", \"Low\"\n",
		"judged.csv":   "Title,Severity,Final Severity\nA,Low,High\nB,Low,\n",
	} {
		t.Run(name, func(t *testing.T) { expect(t, parse(t, name, content), "H-01 High A", "L-01 Low B") })
	}
}

func TestTheWayAFileIsSavedChangesNoFinding(t *testing.T) {
	for _, name := range samples {
		clean := strings.ReplaceAll(strings.TrimPrefix(sample(t, name), "\uFEFF"), "\r\n", "\n")
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
		want := parse(t, name, clean)
		windows, oldMac := strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r")
		for _, saved := range []string{"\uFEFF" + clean, windows, oldMac, wide} {
			asSaved := []string{".Text", ".Excerpt", ".Reread", ".With"}
			sameText := cmp.FilterPath(func(p cmp.Path) bool { return slices.Contains(asSaved, p.Last().String()) }, cmp.Ignore())
			if diff := cmp.Diff(want, parse(t, name, saved), sameText); diff != "" {
				t.Errorf("%s as %.10q: %s", name, saved, diff)
			}
		}
	}
}

func TestTextIsKeptByteForByte(t *testing.T) {
	finding := "## [H-1] First \r\n\r\ncafé\t\x1b[1m  \r\n"
	report := parse(t, "a.md", "\uFEFF# Report\r\n"+finding+"\r\n## [H-2] Second")
	if got := report.Findings[0].Text; got != finding {
		t.Errorf("got %q", got)
	}
}

func TestIDsAreUniqueFolderNames(t *testing.T) {
	expect(t, parse(t, "a.csv", "ID,Title,Severity\n../../x,A,H\nCON,B,H\n,C,H\nH-01,D,H\nh-01,E,H\n1,F,M\n1,G,L\n$(a)|b,H,L\n..,I,?\n"),
		"x High A", "_CON High B", "H-02 High C", "H-01 High D", "h-01-2 High E", "M-1 Medium F", "L-1 Low G", "a-b Low H", "F-01  I")
}

func TestBadInputNamesItsCause(t *testing.T) {
	for _, c := range [][3]string{
		{"a.csv", "Title,Severity\ncaf\xe9,High\n", "line 2 has the byte 0xE9"},
		{"a.md", "%PDF-1.7", "is a PDF"},
		{"a.xlsx", "PK", "Save the sheet"},
		{"a.docx", "PK", "pandoc"},
		{"a.md", "<!DOCTYPE html>\n<h2>[H-1] A</h2>\n", "pandoc"},
		{"a.md", " \n", "is empty"},
		{"a.md", "a\x00b\x00", "is not text"},
		{"a.md", "# Notes\n", "Looked for"},
		{"a.csv", "Only one column\nA\n", "Looked for"},
		{"a.csv", "Title,Severity,Body\nA,High," + strings.Repeat(">", 300), "the finding H-01: line 1 nests"},
		{"a.csv", "Title,Severity\n", "rows below the header"},
		{"a.csv", "Title,Severity\n\"A,High\nB,Low\n", "line 2 opens a quotation"},
		{"a.csv", "Title,Severity\nA, and B,High\n", "line 2 has 3 cells"},
		{"a.csv", "Title,Severity,severity\nA,High,Low\n", "columns 2 and 3"},
		{"a.csv", "Title,Severity\n" + strings.Repeat("A,H\n", importer.MaxFindings+1), "limit"},
		{"a.csv", "Title,Severity" + strings.Repeat("\n", 2_000_001), "limit of 2000000 lines"},
		{"a.csv", "Title,Severity\nA,High\nB,Low,\"" + strings.Repeat("b", 5<<20), "line 3 starts a row that is longer"},
		{"a.sarif", "{\n\"runs\": [", "line 2"},
		{"a.json", `{"name": "pool"}`, "Looked for: a SARIF log"},
		{"a.json", `[1]`, "Looked for: a SARIF log"},
		{"a.sarif", `{"version": "1.0.0", "runs": []}`, "version"},
		{"a.sarif", `{"version": "2.1.0", "runs": [null, {"results": [null, {"suppressions": [{}]}]}]}`, "left out as suppressed"},
		{"a.sarif", `{"version": "2.1.0", "runs": [{"results": [` + strings.Repeat("{},", importer.MaxFindings) + `{}]}]}`, "limit"},
	} {
		if _, err := new(reader).parse(t.Context(), c[0], []byte(c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s %.40q: got %v, want %q", c[0], c[1], err, c[2])
		}
	}
}

func TestPlanNamesCampaigns(t *testing.T) {
	want := map[string]string{
		"x/Firm A.md": "Firm-A", "a/review.md": "a-review", "b/review.md": "b-review", "c/scan.sarif": "scan-sarif",
		"c/scan.csv": "scan-csv", "contest/README.md": "contest", "cross-audit.md": "cross-audit-report",
		"acme/Final_Audit_Report.md": "acme", "report.md": "unnamed", "audits/report.md": "unnamed",
	}
	files := slices.Sorted(maps.Keys(want))
	jobs, err := Plan(append(files, files[0]), "out", nil, "")
	if err != nil || len(jobs) != len(files) {
		t.Fatal(jobs, err)
	}
	for i, name := range namesByFile(jobs) {
		if name != want[files[i]] {
			t.Errorf("%s is named %s, want %s", files[i], name, want[files[i]])
		}
	}
	for _, names := range [][]string{{"a"}, {"a", "A"}, {"a", "../b"}, {"a", ""}, {"a", "cross-audit"}, {"a", ".git"}} {
		if _, err := Plan([]string{"a.md", "b.md"}, "out", names, ""); err == nil {
			t.Errorf("the names %q were taken", names)
		}
	}
}

func TestADecisionOnAChangedFindingIsAskedAgain(t *testing.T) {
	before := parse(t, "a.md", "# [H-1] A\none\n# [H-2] B\ntwo\n")
	answers := model.Fold(question(&before.Findings[0]).Decide(Omit, ""), question(&before.Findings[1]).Decide("low", ""))
	review := &Review{read: parse(t, "a.md", "Preface\n# [H-1] A\nrevised\n# [H-2] B\ntwo\n")}
	if err := review.apply(answers); err != nil {
		t.Fatal(err)
	}
	if asked := review.Asked(); len(asked) != 1 || !strings.Contains(asked[0].Reason, "H-1 changed") {
		t.Errorf("asked %+v", asked)
	}
	if review.Entries[0].Omitted || review.Entries[1].Assessed != model.Low {
		t.Errorf("entries %+v", review.Entries)
	}
}

func TestInvisibleCharactersHideNoFinding(t *testing.T) {
	coloured := "\x1b[31m## [H-2] B\x1b[0m\n"
	report := parse(t, "a.md", "## [H-1] A\x1b]0;left open\n"+coloured+"## \x1b[1m[H-3]\x1b[0m C\nSeverity: \x1b[33mHigh\x1b[0m\n"+
		"\u200b## [H-4] D\n\ufeff## [H-5] E\n\f## [H-6] F\n## \u202e[H-7] G\n#[H-8] H\n")
	expect(t, report, "H-1 High A", "H-2 High B", "H-3 High C", "H-4 High D", "H-5 High E", "H-6 High F", "H-7 High G", "H-8 High H")
	if got := report.Findings[1].Text; got != coloured {
		t.Errorf("got %q", got)
	}
}

func TestMarkdownWithATitlePageInHTML(t *testing.T) {
	expect(t, parse(t, "a.md", "<!DOCTYPE html>\n<html><body><h1>Audit</h1></body></html>\n\n# Findings\n## [H-1] A\n"), "H-1 High A")
}

func TestADecisionFollowsItsFindingToANewID(t *testing.T) {
	before := parse(t, "a.csv", "Title,Severity\nA,High\nB,High\nC,High\nC,High\n").Findings
	review := &Review{read: parse(t, "a.csv", "Title,Severity\nNew,High\nA,High\nB,High\nC,High\nC,High\n")}
	log := []model.Decision{
		question(&before[0]).Decide(Omit, ""), question(&before[1]).Decide("low", ""), question(&before[3]).Decide(Omit, ""),
	}
	check := func(want string) {
		t.Helper()
		if err := review.apply(model.Fold(log...)); err != nil {
			t.Fatal(err)
		}
		var got string
		for i, e := range review.Entries {
			got += e.Title + ":" + review.Questions[i].Answer + " "
		}
		if got != want || len(review.Asked()) > 0 {
			t.Errorf("got %q, want %q; asked %+v", got, want, review.Asked())
		}
	}
	check("New: A:omit B:low C: C:omit ")
	// This replaces the log's answer under H-02, which B had before.
	log = append(log, question(review.Entries[1].Finding).Decide(Keep, ""))
	check("New: A:keep B:low C: C:omit ")
}

func TestWhatWeAddToABodyStaysText(t *testing.T) {
	report := parse(t, "a.csv", "Title,Severity,File,<img src=x>\x1b\nA,High,a\u202e\x1b[2J.sol,b\n")
	want := "## Affected Code\n\n- `a‹U+202E›␛[2J.sol`\n\n## `<img src=x>␛`\n\nb\n"
	if diff := cmp.Diff(want, report.Findings[0].Text); diff != "" {
		t.Error(diff)
	}
}
