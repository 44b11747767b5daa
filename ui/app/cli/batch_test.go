package cli_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/ui/app/uitest"
)

func TestBatchListsOpenQuestionsAndWritesNothing(t *testing.T) {
	s := inNotes(t)
	wantResult(t, s.batch(t, "", "--yes"), 3, "open  note: a.md", "3 required questions are open")
	wantListing(t, ".", "notes")
	wantResult(t, s.batch(t, "", "--allow-open"), 0, "Wrote out (1 new)")
	wantResult(t, s.batch(t, "", "--allow-open"), 0, "out is up to date")
}

func TestDryRunChangesNothing(t *testing.T) {
	wantResult(t, inNotes(t).batch(t, keepAll, "--jsonl", "--dry-run"), 0, "new      out/kept/a.md")
	wantListing(t, ".", "notes")
}

type line struct {
	Kind, Name, Error string
	Files, Open       []string
}

func linesOf(t *testing.T, stdout string) (lines []line) {
	t.Helper()
	for text := range strings.Lines(stdout) {
		var l line
		if err := json.Unmarshal([]byte(text), &l); err != nil {
			t.Fatalf("standard output holds %q: %v", text, err)
		}
		l.Error, _, _ = strings.Cut(l.Error, " ")
		lines = append(lines, l)
	}
	return lines
}

func TestJSONLConversation(t *testing.T) {
	s := inNotes(t)
	result := s.batch(t, strings.Join([]string{
		"\uFEFF" + `{"answer": "drop"}`, `{"answer": "undo"}`, ``, `{"answer": " KEEP", "note": "ripe"}`,
		`keep`, `{"answer": "eat"}`, `{"answer": "skip", "note": "later"}`,
	}, "\r\n"), "--jsonl")
	want := []line{
		{Kind: "note", Name: "a.md"}, {Kind: "note", Name: "b.md"}, {Kind: "note", Name: "a.md"}, {Kind: "note", Name: "b.md"},
		{Kind: "note", Name: "b.md", Error: "expected"}, {Kind: "note", Name: "b.md", Error: `"eat"`}, {Kind: "note", Name: "c.md"},
		{Kind: "done", Files: []string{}, Open: []string{"note: b.md", "note: c.md"}},
	}
	if diff := cmp.Diff(want, linesOf(t, result.Stdout)); diff != "" || result.Status != 3 {
		t.Fatalf("status %d, (-want +got):\n%s", result.Status, diff)
	}

	result = s.batch(t, `{"answer":"drop"}`+"\n"+`{"answer":"drop"}`, "--jsonl")
	want = []line{
		{Kind: "note", Name: "b.md"},
		{Kind: "note", Name: "c.md"},
		{Kind: "done", Files: []string{"out/report.md", "out/kept/a.md"}},
	}
	if diff := cmp.Diff(want, linesOf(t, result.Stdout)); diff != "" || result.Status != 0 {
		t.Fatalf("status %d, (-want +got):\n%s", result.Status, diff)
	}
	wantReport(t, "# Sorted\n\n- a.md: keep (ripe)\n- b.md: drop (later)\n- c.md: drop ()\n")
}

func TestLogsOfTwoBranchesAskOnlyWhereTheyConflict(t *testing.T) {
	s := inNotes(t)
	branch := func(answers string) string {
		s.batch(t, answers, "--jsonl", "--allow-open")
		log := uitest.Read(t, "out/decisions.jsonl")
		if err := os.RemoveAll("out"); err != nil {
			t.Fatal(err)
		}
		return log
	}
	ours, theirs := branch(keepAll), branch(`{"answer":"keep"}`+"\n"+`{"answer":"drop"}`)
	uitest.Write(t, "out/decisions.jsonl", "<<<<<<< HEAD\n"+ours+"=======\n"+theirs+">>>>>>> other\n")
	wantResult(t, s.batch(t, ""), 3, "1 required question is open", "b.md (asked again: the log holds answers that conflict")
	wantResult(t, s.batch(t, `{"answer":"drop"}`, "--jsonl"), 0)
	wantResult(t, s.batch(t, ""), 0)
	wantListing(t, "out/kept", "a.md c.md")
}

func TestWrongUsageAndSettings(t *testing.T) {
	s := inNotes(t)
	uitest.Write(t, "wrong.yaml", "pot: [")
	uitest.Write(t, "unknown.yaml", "colour: red\n")
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{"srot", 2, `unknown command "srot"`},
		{"sort --nonsense", 2, "auditdesk sort --help"},
		{"sort extra", 2, "extra"},
		{"demo nothing", 2, "nothing"},
		{"sort --config none.yaml", 1, "none.yaml: does not exist"},
		{"sort --config wrong.yaml", 1, "wrong.yaml: is not valid YAML"},
		{"sort --config unknown.yaml --allow-open", 0, `line 1: the unknown key "colour"`},
		{"config", 0, "pot:"},
		{"--version", 0, "auditdesk version test"},
		{"completion bash", 0, "complete "},
		{"", 0, "notes/ is here"},
	} {
		t.Run(c.args, func(t *testing.T) {
			wantResult(t, uitest.Batch(t, "", strings.Fields(c.args), s.entry()), c.status, c.want)
		})
	}
	t.Setenv("SOURCE_DATE_EPOCH", "yesterday")
	wantResult(t, s.batch(t, ""), 1, `SOURCE_DATE_EPOCH is "yesterday"`)
}

func TestEachCommandHasAManualPage(t *testing.T) {
	s := inNotes(t)
	wantResult(t, uitest.Batch(t, "", []string{"man", "pages"}, s.entry()), 0)
	uitest.Contains(t, uitest.Read(t, "pages/auditdesk-sort.1"), ".SH SYNOPSIS", "--dry-run")
}
