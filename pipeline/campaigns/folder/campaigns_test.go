package folder

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/campaigntest"
)

type files = map[string]string

const (
	result = "H-01|Confirmed|High|High|4|High|High|The summary\n"
	issue  = "# The title\n\n**Severity:** High\n**Status:** Confirmed\n\n## Quality\n\n**Finding Score:** 4/5\n"
)

// read takes RESULT, ISSUE.md and the like to be H-01's, and any path from / to be the campaign's.
func read(tb testing.TB, given files) *campaigns.Campaign {
	fsys := fstest.MapFS{"STATE.md": {Data: []byte("**Commit:** abc1234\n")}}
	for name, content := range given {
		name, atTop := strings.CutPrefix(name, "/")
		if !atTop {
			name = "findings/H-01/" + name
		}
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return new(Reader).ReadFS(tb.Context(), fsys)
}

func describe(c *campaigns.Campaign) string {
	var lines []string
	for _, f := range c.Findings {
		score := "unscored"
		if f.Scored {
			score = fmt.Sprint(f.Score)
		}
		lines = append(lines, fmt.Sprintf("%s %s %s: %s", f.ID, f.Severity, score, f.Title))
	}
	for _, n := range c.Notices {
		lines = append(lines, fmt.Sprintf("%s in %s: %s", n.Kind, strings.TrimPrefix(n.File, "findings/H-01/"), n.Text))
	}
	if c.Unfinished != "" {
		lines = append(lines, "unfinished: "+c.Unfinished)
	}
	return strings.Join(lines, "\n")
}

func TestWhatCounts(t *testing.T) {
	const counted, bare = "H-01 High 4: The title", "# The title\n"
	const noResult = "\nremark in findings/H-01: has no RESULT; counted by the header of ISSUE.md"
	with := func(row, issue string) files { return files{"RESULT": row, "ISSUE.md": issue} }
	for name, test := range map[string]struct {
		given files
		want  string
	}{
		"clean":                  {with(result, issue), counted},
		"overstated":             {with("H-01|Confirmed (overstated)|Critical|Med|3.5|H|H|s", bare), "H-01 Medium 3.5: The title"},
		"case and spaces":        {with("\n h-01 | CONFIRMED | high | HIGH | 4.0 | h | h | s \n\n", issue), counted},
		"a header row":           {with("Results\nID|Status|a|b|c|d|e|f\n"+result, issue), counted},
		"a table row":            {with("| H-01 | Confirmed | High | High | 4/5 | High | High | s |", issue), counted},
		"decimal comma":          {with("H-01|Confirmed|L|L|4,33|H|H|s", bare), "H-01 Low 4.33: The title"},
		"gas":                    {with("H-01|Confirmed|Gas|Design/Mitigated|0|H|H|s", bare), "H-01 Informational 0: The title"},
		"no assessed severity":   {with("H-01|Confirmed|Crit|N/A||H|H|s", bare), "H-01 Critical unscored: The title"},
		"score only in ISSUE.md": {with("H-01|Confirmed|High|High||H|H|s", issue), counted},
		"assessed only in header": {
			with("H-01|Confirmed|High||4|H|H|s", bare+"**Severity:** High -> Assessed: Low"),
			"H-01 Low 4: The title",
		},
		"heading in a code block": {with(result, "```sh\n# a comment\n**Severity:** Low\n```\n# The title\n"), counted},
		"no heading": {with("H-01|Confirmed|H|H|4|H|H|a || b|dup:H-02|VALIDATION: x|y", "Text"),
			"H-01 High 4: a || b\nremark in ISSUE.md: has no # heading; the title \"a || b\" is used"},

		"no RESULT, arrow": {
			files{"ISSUE.md": bare + "**Severity:** High → Assessed: Medium\n## x\n**Finding Score:** 4.33/5"},
			"H-01 Medium 4.33: The title" + noResult,
		},
		"no RESULT, brackets": {
			files{"ISSUE.md": bare + "- **severity**: High (assessed: low)"},
			"H-01 Low unscored: The title" + noResult,
		},
		"no RESULT, two lines": {
			files{"ISSUE.md": bare + "Severity: High\n**Assessed Severity:** Low"},
			"H-01 Low unscored: The title" + noResult,
		},
		"no RESULT, disputed": {files{"ISSUE.md": bare + "**Status:** Disputed"}, "not counted in ISSUE.md: Disputed"},
		"only DISPUTE.md":     {files{"DISPUTE.md": bare}, "not counted in DISPUTE.md: Disputed"},
		"only a PoC": {
			files{"POC.sol": ""},
			"not counted in findings/H-01: has neither RESULT nor ISSUE.md\nunfinished: 1 in progress",
		},
		"duplicate": {
			files{"RESULT": "H-01|Duplicate|High|High|0|H|H|s|dup:H-02"},
			"not counted in RESULT: Duplicate of H-02",
		},
		"in progress": {
			files{"RESULT": "H-01|IN_PROGRESS|||||||dispatched"},
			"not counted in RESULT: IN_PROGRESS\nunfinished: 1 in progress",
		},
		"unknown status": {
			files{"RESULT": "H-01|Unconfirmed|H|H|1|H|H|s"},
			`remark in RESULT: not counted: the status "Unconfirmed" is unknown`,
		},
		"a loose file": {
			files{"/findings/H-01.md": bare, "/findings/.DS_Store": ""},
			"remark in findings/H-01.md: is not counted: a finding is a folder",
		},

		"RESULT wins": {with("H-02|Confirmed|High|Low|2|H|H|s", issue), "H-01 Low 2: The title\n" +
			"disagreement in RESULT: gives the id \"H-02\"; the folder's name is used\n" +
			"disagreement in ISSUE.md: gives the severity High; RESULT's Low is used\n" +
			"disagreement in ISSUE.md: gives the score 4/5; RESULT's 2 is used"},
		"RESULT disputes": {with("H-01|Disputed|High|High|0|H|H|s", issue),
			"not counted in RESULT: Disputed\ndisagreement in ISSUE.md: gives the status Confirmed; RESULT's Disputed is used"},
		"unknown severity that is overruled": {with("H-01|Confirmed|Major|High|4|H|H|s", issue),
			counted + "\nremark in RESULT: has the unknown severity \"Major\"; High is used"},

		"unknown severity": {
			with("H-01|Confirmed|High|Severe|4|H|H|s", issue),
			`fault in RESULT: has the unknown severity "Severe"`,
		},
		"two severities": {
			with("H-01|Confirmed|High|Low/Medium|4|H|H|s", issue),
			`fault in RESULT: has the unknown severity "Low/Medium"`,
		},
		"no severity":       {with("H-01|Confirmed|||4|H|H|s", bare), "fault in RESULT: gives no severity"},
		"score above 5":     {with("H-01|Confirmed|H|H|7|H|H|s", issue), `fault in RESULT: has the score "7"`},
		"score out of 10":   {with("H-01|Confirmed|H|H|4/10|H|H|s", issue), `fault in RESULT: has the score "4/10"`},
		"score not numeric": {with("H-01|Confirmed|H|H|NaN|H|H|s", issue), `fault in RESULT: has the score "NaN"`},
		"cut short":         {with("H-01|Confirmed|High", issue), "fault in RESULT: has 3 fields, not 8"},
		"empty RESULT":      {with(" \n", issue), "fault in RESULT: is empty"},
		"two results":       {with(result+result, issue), "fault in RESULT: has 2 lines of fields, not one"},
		"commas":            {with("H-01,Confirmed,High", issue), "fault in RESULT: has no line of fields divided by |"},
		"no ISSUE.md":       {files{"RESULT": result}, "fault in ISSUE.md: is missing, though RESULT says Confirmed"},
		"empty ISSUE.md":    {with(result, ""), "fault in ISSUE.md: is empty"},
		"no verdict": {
			files{"ISSUE.md": bare, "DISPUTE.md": bare},
			"fault in ISSUE.md: has no status, and lies beside DISPUTE.md without a RESULT",
		},
		"self-identified invalid": {files{"RESULT": "H-01|Disputed|High|N/A|0|H|H|s",
			"/SCORECARD.md": "|Category|Count|Percentage|\n|-|-|-|\n" +
				"|Disputed|0|0%|\n|Self-identified invalid (correct)|1|—|\n"}, "not counted in RESULT: Disputed"},
		"a score that is not bold": {
			with("H-01|Confirmed|H|H||H|H|s", bare+"## Quality\nFinding Score: 2/5"),
			"H-01 High 2: The title",
		},
		"a score in an open code block": {with("H-01|Confirmed|H|H||H|H|s", bare+"```\nx }```\n**Finding Score:** 2/5"),
			"H-01 High unscored: The title\n" +
				"remark in ISSUE.md: names a score in a heading, a table or code; it is not used, so the quality is 1"},
		"assessed as none": {
			with("H-01|Confirmed|High|None|4|H|H|s", issue),
			`fault in RESULT: has the unknown severity "None"`,
		},
		"gas optimization": {with("H-01|Confirmed|Gas Optimization||4|H|H|s", bare), "H-01 Informational 4: The title"},
		"UTF-16 without a mark": {
			with(strings.Join(strings.Split(result, ""), "\x00"), issue),
			"fault in RESULT: is not text in UTF-8, or in UTF-16 with a byte order mark",
		},
		"Windows-1252": {
			with(result, "# Caf\xe9\n"),
			"fault in ISSUE.md: is not in UTF-8: line 1 has the byte 0xE9, as in Windows-1252 or the like",
		},

		"STATE.md has more": {files{"RESULT": result, "ISSUE.md": issue,
			"/STATE.md": "**Total Findings:** 3\n\nH-02|Confirmed|H|H|5|H|H|s\nH-03|IN_PROGRESS|||||||dispatched\n"},
			counted + "\ndisagreement in STATE.md: lists H-02 as confirmed, but it has no folder and is not counted\n" +
				"unfinished: 1 in progress; 1 of the 3 findings that STATE.md gives are here"},
		"SCORECARD.md differs": {files{"RESULT": result, "ISSUE.md": issue, "/SCORECARD.md": "Category | Count | Percentage\n--|--|--\n" +
			"Confirmed (severity accurate) | 2 | 100%\nDisputed | 0 | 0%\n\n" +
			"| ID | Title | Status | Assessed Severity |\n|-|-|-|-|\n| H-01 | a | b | Confirmed | Low |\n"},
			counted + "\ndisagreement in SCORECARD.md: gives H-01 the severity Low; its own High is used\n" +
				"disagreement in SCORECARD.md: counts 2 as Confirmed (severity accurate); the findings give 1"},
		"imported, with the auditor's own score": {files{"RESULT": "H-01|Confirmed|High|High||||The title", "ISSUE.md": issue,
			"/STATE.md": "**Review:** none (imported as reported)"}, "H-01 High unscored: The title"},
	} {
		t.Run(name, func(t *testing.T) {
			c := read(t, test.given)
			if diff := cmp.Diff(test.want, describe(c)); diff != "" {
				t.Error(diff)
			}
			for _, fault := range c.NoticesOf(campaigns.Fault) {
				if fault.Remedy == "" {
					t.Errorf("%q has no remedy", fault.Text)
				}
			}
		})
	}
}

func TestSavedAnotherWay(t *testing.T) {
	clean := files{"RESULT": result, "ISSUE.md": issue, "/STATE.md": "**Commit:** `abc1234`\n**Review:** done\n"}
	want := read(t, clean)
	for name, save := range map[string]func(string) string{
		"CRLF":            strings.NewReplacer("\n", "\r\n").Replace,
		"trailing spaces": strings.NewReplacer("\n", "  \n\n").Replace,
		"BOM":             func(s string) string { return "\uFEFF" + strings.TrimSpace(s) },
		"UTF-16": func(s string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return encoded
		},
	} {
		saved := files{}
		for file, content := range clean {
			saved[file] = save(content)
		}
		got := read(t, saved)
		if describe(got) != "H-01 High 4: The title" || got.Commit != "abc1234" || got.Unreviewed {
			t.Fatalf("%s: %s at %q", name, describe(got), got.Commit)
		}
		if f := got.Findings[0]; f.Hash != want.Findings[0].Hash || f.Raw != saved["ISSUE.md"] {
			t.Errorf("%s changes the hash or the bytes", name)
		}
	}
	if read(t, files{"RESULT": result, "ISSUE.md": issue + "More."}).Findings[0].Hash == want.Findings[0].Hash {
		t.Error("new words leave the hash as it was")
	}
}

func TestLinksStayInside(t *testing.T) {
	top := campaigntest.Dir(t)
	dir := filepath.Join(top, "firm-a")
	campaigntest.Campaign(t, dir, "One", "Two")
	campaigntest.Write(t, top, files{"outside/ISSUE.md": issue, "outside/RESULT": result, "firm-a/findings/H-01/PoC.t.sol": "ours"})
	campaigntest.Link(t, filepath.Join(top, "outside/ISSUE.md"), filepath.Join(dir, "findings/H-01/POC.py"))
	campaigntest.Link(t, "../../outside", filepath.Join(dir, "findings/H-03"))
	if err := os.Remove(filepath.Join(dir, "findings/H-02/ISSUE.md")); err != nil {
		t.Fatal(err)
	}
	campaigntest.Link(t, "../../../outside/ISSUE.md", filepath.Join(dir, "findings/H-02/ISSUE.md"))

	c := new(Reader).ReadDir(t.Context(), dir)
	want := "H-01 High 5: One\n" +
		"remark in POC.py: is a link that leads outside its folder; it is not used\n" +
		"fault in findings/H-02/ISSUE.md: is a link that leads outside its folder\n" +
		"fault in findings/H-03: is a link that leads outside its folder"
	if diff := cmp.Diff(want, describe(c)); diff != "" {
		t.Fatal(diff)
	}
	if poc := c.Findings[0].PoC; poc.Name != "PoC.t.sol" || poc.Raw != "ours" {
		t.Errorf("the PoC is %+v", poc)
	}
}

func TestMarkupThatWouldTakeMinutesToParse(t *testing.T) {
	for unit, limit := range map[string]int{">": 200, " > ": 200, "- ": 200, "12.\t": 200, "[a](": 1000} {
		within := read(t, files{"RESULT": result, "ISSUE.md": "# The title\n" + strings.Repeat(unit, limit) + "x"})
		past := read(t, files{"RESULT": result, "ISSUE.md": "# The title\n" + strings.Repeat(unit, limit+1) + "x"})
		refused := strings.HasPrefix(describe(past), "fault in ISSUE.md: line 2 ") &&
			strings.Contains(describe(past), fmt.Sprint("the limit of ", limit))
		if describe(within) != "H-01 High 4: The title" || !refused {
			t.Errorf("%q gives %q within the limit and %q past it", unit, describe(within), describe(past))
		}
	}
}

func TestLimitsOnAFile(t *testing.T) {
	for want, given := range map[string]files{
		"fault in RESULT: is larger than the limit of 1 MiB":         {"RESULT": strings.Repeat("|", 1<<20+1), "ISSUE.md": issue},
		"fault in ISSUE.md: is larger than the limit of 4 MiB":       {"RESULT": result, "ISSUE.md": strings.Repeat("a", 4<<20+1)},
		"fault in ISSUE.md: has more than the limit of 100000 lines": {"RESULT": result, "ISSUE.md": strings.Repeat("- a\r", 100_001)},
	} {
		if got := describe(read(t, given)); !strings.HasPrefix(got, want) {
			t.Errorf("got %.200s, want %s", got, want)
		}
	}
}

func TestLimitOnAllCampaigns(t *testing.T) {
	var reader Reader
	reader.total.Store(maxBytes + 1)
	c := reader.ReadFS(t.Context(), fstest.MapFS{"STATE.md": {}})
	if got := describe(c); !strings.Contains(got, "fault in STATE.md: is past the limit of 1024 MiB") {
		t.Error(got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(
		result,
		issue,
		"**Total Findings:** 2\nH-02|IN_PROGRESS|||||||x",
		"|Category|Count|\n|Disputed|1|\n\n|ID|Status|\n|H-01|Disputed|",
	)
	f.Add("|", "#\u00a0x\n~~~\n**Severity:** → Assessed:", "|", "|\n|")
	f.Fuzz(func(t *testing.T, result, issue, state, scorecard string) {
		c := read(t, files{"RESULT": result, "ISSUE.md": issue, "/STATE.md": state, "/SCORECARD.md": scorecard})
		for _, f := range c.Findings {
			if f.Title == "" || f.Severity == "" || !(f.Score >= 0 && f.Score <= 5) || f.Raw != issue {
				t.Errorf("%+v", f)
			}
		}
		if len(c.Findings) == 0 && !strings.Contains(fmt.Sprint(c.Notices), "findings/H-01") {
			t.Error("the finding was dropped without a notice")
		}
	})
}
