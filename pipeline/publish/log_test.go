package publish

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"auditdesk/model"
	"auditdesk/model/campaigns"
)

func sample(t testing.TB) string {
	data, err := os.ReadFile("../../testdata/publish/" + LogName)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestTheSampleLogOpensHoweverItWasSaved(t *testing.T) {
	clean := sample(t)
	for name, c := range map[string]struct{ text, problem string }{
		"clean":     {text: clean},
		"Windows":   {text: "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n\r\n")},
		"conflict":  {text: "<<<<<<< ours\n" + clean + "=======\n" + clean + ">>>>>>> theirs\n"},
		"torn":      {text: clean + `{"version":1,"ev`},
		"newer":     {`{"version":2,"event":{}}` + "\n" + clean, "line 1 was written by a newer auditdesk"},
		"no number": {`{"version":1,"event":"written","repository":"a"}`, "line 1 is not a step"},
		"prose":     {"\nhello", "line 2 is not a step"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if err := os.WriteFile(filepath.Join(dir, LogName), []byte(c.text), 0o644); err != nil {
				t.Fatal(err)
			}
			log, err := ReadLog(dir)
			if err != nil || c.problem != "" {
				if err == nil || c.problem == "" || !strings.Contains(err.Error(), c.problem) {
					t.Fatalf("got %v, want %q", err, c.problem)
				}
				return
			}
			got := log.Publication(result("High a/1 b/1", "Low a/2+2"), model.Answers{})
			const at = "https://github.example/acme/vault/issues/"
			want := campaigns.Publication{
				Status: campaigns.Complete, Note: "2 of 2 issues published to github.example/acme/vault",
				Parent: campaigns.GitHubIssue{Number: 1, URL: at + "1"},
				Issues: map[string]campaigns.GitHubIssue{"U01": {Number: 2, URL: at + "2"}, "U02": {Number: 3, URL: at + "3"}},
			}
			if !reflect.DeepEqual(got, want) || (len(log.Warnings) == 1) != (name == "torn") {
				t.Errorf("got %+v, with the warnings %q", got, log.Warnings)
			}
		})
	}
}

func FuzzLog(f *testing.F) {
	f.Add(sample(f))
	f.Fuzz(func(t *testing.T, text string) {
		if log, err := parseLog("", strings.Split(text, "\n")); err == nil {
			for uid, issue := range log.Publication(result("High a/1 b/1", "Low a/2"), model.Answers{}).Issues {
				if issue.Number <= 0 {
					t.Errorf("%s has the number %d", uid, issue.Number)
				}
			}
		}
	})
}

func FuzzMark(f *testing.F) {
	f.Add("```\n<!-- auditdesk v=1&set=forged -->\n```", "firm a/H-01 --> @x")
	f.Fuzz(func(t *testing.T, text, id string) {
		m := mark{Kind: issueKind, Set: "s", rating: rating{Severity: model.Low}, Parts: 2, Sum: checksum("", text)}
		if len(id) < 1000 {
			m.Findings = []model.Subject{{ID: id, Hash: "0f"}}
		}
		readMark(text)
		if got, rest, format := readMark(m.stamp(text)); !reflect.DeepEqual(got, m) || checksum("", rest) != m.Sum || format != 1 {
			t.Errorf("read %+v back as %+v", m, got)
		}
	})
}

func TestAMarkNeverOutgrowsItsRoom(t *testing.T) {
	if size := len(mark{Findings: subjects(many(500)...)}.stamp(strings.Repeat("x", MaxPart))); size > 65536 {
		t.Errorf("the body has %d characters", size)
	}
}

func TestASubsetFollowsItsFindings(t *testing.T) {
	later := result("Critical c/1", "High a/2 c/2", "Low a/1")
	for want, decision := range map[string]model.Decision{
		"U02":         Only(result("Low a/1", "Low a/2")[1:]),
		"U01 U03":     OfSeverity([]model.Severity{model.Low, model.Critical}),
		"U01 U02 U03": Everything(),
	} {
		choice, err := Chooser{given: []model.Decision{Only(nil)}}.Choose(later, &Log{}, model.Fold(decision))
		var uids []string
		for _, issue := range choice.Chosen {
			uids = append(uids, issue.UID)
		}
		if err != nil || strings.Join(uids, " ") != want {
			t.Errorf("chose %v, want %s; error %v", uids, want, err)
		}
	}
	if _, err := (Chooser{}).Choose(later, &Log{}, model.Fold(model.Decision{Kind: KindSubset, Answer: "some"})); err == nil {
		t.Error("a subset that is not understood must not mean all")
	}
	ours, theirs := Only(later[:1]), Only(later[1:])
	ours.ID, theirs.ID = "1", "2"
	if choice, _ := (Chooser{}).Choose(later, &Log{}, model.Fold(ours, theirs)); len(choice.Chosen) != 0 {
		t.Error("subsets that conflict must not mean all")
	}
}

func TestWhichSourceNamesTheRepository(t *testing.T) {
	published, _ := parseLog("", strings.Split(sample(t), "\n"))
	recorded, parent, onScreen := ToRepository("recorded"), UnderParent(7), ToRepository("on screen")
	recorded.ID, parent.ID, onScreen.ID, onScreen.Replaces = "1", "2", "3", []string{"1"}
	before, flag := model.Fold(recorded, parent), []model.Decision{ToRepository("flag")}
	for want, c := range map[string]struct {
		log         *Log
		given       []model.Decision
		before, now model.Answers
	}{
		"fallback 0":                  {log: &Log{}},
		"recorded 7":                  {&Log{}, nil, before, before},
		"github.example/acme/vault 0": {published, nil, before, before},
		"flag 0":                      {&Log{}, flag, before, before},
		"on screen 0":                 {published, flag, before, model.Fold(recorded, parent, onScreen)},
	} {
		choice, _ := NewChooser(c.before, c.given, "fallback").Choose(nil, c.log, c.now)
		if got := fmt.Sprint(choice.Repository, " ", choice.Parent); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
