package cli_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"auditdesk/model"
	"auditdesk/pipeline/shared/session"
	"auditdesk/ui/app/flow"
	"auditdesk/ui/app/uitest"
)

const keepAll = `{"answer":"keep"}` + "\n" + `{"answer":"keep"}` + "\n" + `{"answer":"keep"}` + "\n"

func TestPreviewMarksChangesAndShowsTheDiff(t *testing.T) {
	s := inNotes(t)
	wantResult(t, s.batch(t, keepAll, "--jsonl"), 0)
	app := s.open(t)
	app.Resize(120, 30)
	app.Press("l", "d", "esc", "enter")
	app.See("report.md changed", "kept/b.md unchanged", "kept/a.md stale", "• a.md: drop")
	app.Press("v")
	app.See("3 - a.md: drop ()")
	app.Press("v")
	app.See("-- a.md: keep ()", "+- a.md: drop ()")
	app.Press("w")
	wantListing(t, "out/kept", "b.md c.md")
}

func TestEditedFileIsReplacedOnlyWithLeave(t *testing.T) {
	s := inNotes(t)
	wantResult(t, s.batch(t, keepAll, "--jsonl"), 0)
	uitest.Write(t, "out/report.md", "mine")
	wantResult(t, s.batch(t, ""), 1, "report.md", "--overwrite")
	app := s.open(t)
	app.Press("enter", "w")
	app.See("Replace 1 edited file?")
	app.Press("esc")
	wantReport(t, "mine")
	app.Press("w", "y")
	wantReport(t, "# Sorted\n\n- a.md: keep ()\n- b.md: keep ()\n- c.md: keep ()\n")
}

func TestFileThatAppearsAfterThePreviewIsNotReplaced(t *testing.T) {
	app := inNotes(t).open(t, "--allow-open")
	app.Press("enter")
	uitest.Write(t, "out/report.md", "mine")
	app.Press("w")
	app.See("has changed since the preview", "edited")
	wantReport(t, "mine")
}

func TestPreviewLosesNoCellOfAWideTable(t *testing.T) {
	s := inNotes(t)
	var head, rule, row string
	for i := range 60 {
		head, rule, row = head+fmt.Sprintf("| h%02d ", i), rule+"|---", row+fmt.Sprintf("| cell%02d ", i)
	}
	s.extra = []model.File{{Path: "grid.md", Data: []byte(head + "|\n" + rule + "|\n" + row + "|\n")}}
	app := s.open(t, "--allow-open")
	app.Press("enter", "tab")
	var seen string
	for range 30 {
		seen += app.Screen()
		app.Press("right")
	}
	for i := range 60 {
		if !strings.Contains(seen, fmt.Sprintf("cell%02d", i)) {
			t.Errorf("cell %d never came into view", i)
		}
	}
	app.Press("/")
	app.Type("CELL07")
	app.Press("enter")
	app.See("cell07")
}

func TestSearchGoesThroughFilesAndFolds(t *testing.T) {
	s := inNotes(t)
	s.extra = []model.File{{
		Path: "folded.md",
		Data: []byte("[![Map](./map.svg)](./map.svg)\n\n<details>\n<summary>One</summary>\n\nfirst needle\n\n</details>\n\n" +
			"<details><summary>Two</summary>\n\nsecond secret\n\n</details>\n"),
		Figures: []model.Figure{{Target: "map.svg", Drawing: "main.go ████"}},
	}}
	app := s.open(t, "--allow-open")
	app.Press("enter", "/")
	app.Type("needle")
	app.Press("enter")
	app.See("folded.md · rendered", "▾ One", "first needle", "▸ Two", "main.go ████", "o open image")
	app.Miss("second secret")
	app.Press("}", "}", "enter")
	app.See("second secret", "▾ Two ◀")
	app.Press("*")
	app.Miss("first needle", "second secret")
	app.Press("/")
	app.Type("haystack")
	app.Press("enter")
	app.See(`"haystack" is in no file`)
}

func TestAKeyOpensTheImageInView(t *testing.T) {
	s := inNotes(t)
	tall := strings.Repeat("bar\n", 20)
	s.extra = []model.File{{
		Path: "maps.md", Data: []byte("![One](one.svg)\n\n![Two](two.svg)\n\nEnd."),
		Figures: []model.Figure{{Target: "one.svg", Drawing: tall}, {Target: "two.svg", Drawing: "bar"}},
	}}
	if _, err := exec.LookPath("touch"); err != nil {
		t.Skip("touch plays the viewer")
	}
	t.Setenv("BROWSER", "touch")
	app := s.open(t, "--allow-open")
	app.Press("enter", "tab", "end", "o")
	app.See("Opened two.svg")
	app.Until("the viewer", func() bool { _, err := os.Stat("out/two.svg"); return err == nil })
}

func TestWheelScrollsThePaneUnderThePointer(t *testing.T) {
	s := inNotes(t)
	uitest.Write(t, "notes/a.md", "- first\n"+strings.Repeat("- next\n", 50))
	app := s.open(t)
	app.Wheel(10, 15)
	app.See("• first")
	app.Miss("- first")
	app.Wheel(10, 3)
	app.Miss("• first")
}

func TestEveryScreenFillsAnySizeExactly(t *testing.T) {
	s := inNotes(t)
	uitest.Write(t, "notes/a.md", "# 監査\n\n"+strings.Repeat("清算関数は古い価格を使う。", 40)+"\n\n| 名前 | 値 |\n|---|---|\n| 監査👩‍💻 | é |\n")
	app := s.open(t, "--allow-open")
	for _, key := range []string{"z", "z", "?", "esc", "n", "esc", "l", "tab", "/", "esc", "esc", "y", "enter", "tab", "l", "esc", "w"} {
		app.Press(key)
		for _, size := range [][2]int{{40, 12}, {81, 25}, {100, 13}, {201, 60}} {
			app.Resize(size[0], size[1])
			lines := strings.Split(app.Raw(), "\n")
			for _, line := range lines {
				if len(lines) != size[1] || ansi.StringWidth(line) != size[0] {
					t.Fatalf("after %s the frame is not %v:\n%s", key, size, app.Screen())
				}
			}
		}
	}
	app.Resize(30, 5)
	app.See("Make the terminal larger")
}

func TestSendingWaitsForItsConfirmation(t *testing.T) {
	s := inNotes(t)
	sent := 0
	agreed := false
	s.post = func(context.Context, func(model.Progress)) error {
		if !agreed {
			return &session.ConsentError{Message: "pass --confirm"}
		}
		sent++
		return nil
	}
	s.send = &flow.Send{
		Verb:   "post",
		Drafts: func() ([]model.File, error) { return []model.File{{Path: "letter", Data: []byte("Dear **all**")}}, nil },
		Plan:   func() []string { return []string{"post one letter"} },
		Confirm: func() *flow.Form {
			return &flow.Form{Fields: []flow.Field{{Label: "Type post"}}, Submit: func(values []string) (flow.Outcome, error) {
				if values[0] != "post" {
					return flow.Outcome{}, errors.New("that is not the word")
				}
				agreed = true
				return flow.Outcome{}, nil
			}}
		},
	}
	wantResult(t, s.batch(t, "", "--allow-open"), 3, "post one letter", "pass --confirm")
	wantResult(t, s.batch(t, "", "--allow-open", "--dry-run"), 0, "post one letter")
	app := s.open(t, "--allow-open")
	app.Press("enter")
	app.See("Dear all", "○ Post")
	app.Press("w", "enter")
	app.See("that is not the word")
	if sent != 0 {
		t.Fatal("sent without a confirmation")
	}
	app.Type("post")
	app.Press("enter")
	if app.See("Wrote out"); sent != 1 {
		t.Errorf("sent %d times", sent)
	}
}

func TestWhatHasChangedSinceThePreviewIsNotWrittenUnseen(t *testing.T) {
	app := inNotes(t).open(t)
	app.Press("y", "y", "y", "enter")
	uitest.Write(t, "notes/d.md", "# Dates\n")
	app.Press("w")
	app.See("Keep d.md?", "has changed, and 1 required question is open")
	wantListing(t, "out", "decisions.jsonl")

	app.Press("y", "enter")
	log := uitest.Read(t, "out/decisions.jsonl")
	uitest.Write(t, "out/decisions.jsonl", strings.Replace(log, `"answer":"keep"`, `"answer":"drop"`, 1))
	app.Press("w")
	app.See("● Preview", "has changed since the preview")
	wantListing(t, "out", "decisions.jsonl")
	app.Press("w")
	wantReport(t, "# Sorted\n\n- a.md: drop ()\n- b.md: keep ()\n- c.md: keep ()\n- d.md: keep ()\n")
}
