package cli_test

import (
	"runtime"
	"testing"

	"auditdesk/pipeline/shared/session"
	"auditdesk/ui/app/flow"
	"auditdesk/ui/app/uitest"
)

func TestListKeepsItsCursorOnTheQuestion(t *testing.T) {
	s := inNotes(t)
	s.ranked = true
	app := s.open(t)
	app.Press("l", "down", "y", "d")
	app.See("open a.md ▸ [ ] drop b.md [ ] open c.md")
}

var intro = flow.Step{
	Step: session.Step{Name: "Intro"},
	View: flow.View{Overview: func() flow.Card { return flow.Card{Prompt: "Welcome."} }},
}

func TestUndoShowsTheQuestionFromAnyStep(t *testing.T) {
	s := inNotes(t)
	s.before = []flow.Step{intro}
	app := s.open(t)
	app.Press("enter", "y", "esc")
	app.See("Welcome.")
	app.Press("u")
	app.See("Keep a.md?", `Took back "keep"`)
	app.Press("y", "y", "y", "enter")
	app.See("● Preview")
	app.Press("u")
	app.See("Keep c.md?", "3 of 3")
}

func TestEditingReturnsToTheQuestionEvenIfTheEditorFails(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the editor here is a shell script")
	}
	s := inNotes(t)
	s.before = []flow.Step{intro}
	t.Setenv("VISUAL", `sh -c 'echo Sour. >>"$0"; exit 1'`)
	app := s.open(t)
	app.Press("enter", "l", "down", "enter", "e")
	app.See("Keep b.md?", "Sour.", "b.md has changed")
}

func TestNotesOnAnsweredQuestionsAreNotLost(t *testing.T) {
	app := inNotes(t).open(t)
	app.Press("y", "y", "y", "l", "enter", "n", "ripe", "enter", "esc", "enter")
	app.See("Note: ripe")
	app.Press("esc", "y")
	app.Press("down", "enter", "n", "mouldy", "enter", "d", "esc", "enter", "w")
	wantReport(t, "# Sorted\n\n- a.md: keep (ripe)\n- b.md: drop (mouldy)\n- c.md: keep ()\n")
}

func TestCheckingAgainReadsTheLogAgain(t *testing.T) {
	s := inNotes(t)
	const line = `{"kind":"note","subjects":[{"id":"a.md"}],"answer":"keep"}`
	uitest.Write(t, "out/decisions.jsonl", line[:30])
	app := uitest.Start(t, 80, 24, []string{"sort"}, s.entry())
	app.See("cut short")
	uitest.Write(t, "out/decisions.jsonl", line)
	app.Press("R")
	app.Miss("cut short")
	app.Press("enter")
	app.See("Keep b.md?")
}

func TestQuittingSaysWhetherTheFilesHoldTheAnswers(t *testing.T) {
	s := inNotes(t)
	app := s.open(t)
	app.Press("y", "y", "y", "enter", "w", "esc")
	if got, want := app.Quit().Stdout, "Wrote out (4 new).\n"; got != want {
		t.Errorf("after a look at the preview: %q, want %q", got, want)
	}
	app = s.open(t)
	app.Press("enter", "w", "esc", "u")
	want := "The files were written before your last change, and do not hold it.\nYour answers are saved in out. " +
		"Run the same command to go on.\n"
	if got := app.Quit().Stdout; got != want {
		t.Errorf("after an undo: %q, want %q", got, want)
	}
}

func TestNoAnswerIsTakenWhileTheQuestionCannotBeShown(t *testing.T) {
	app := inNotes(t).open(t)
	app.Resize(30, 8)
	app.Press("y")
	app.Resize(80, 24)
	app.See("Keep a.md?", "1 of 3")
}

func TestListSkipsASelection(t *testing.T) {
	app := inNotes(t).open(t)
	app.Press("y", "l", "*", "s")
	app.See("keep a.md", "skipped b.md", "skipped c.md", "skipped 2, left 1")
	app.Press("u")
	app.See("keep a.md", "open b.md", "open c.md")
}

func TestAReopenedRunDoesNotRepeatOldResults(t *testing.T) {
	app := uitest.Start(t, 80, 24, nil, inNotes(t).entry())
	app.Press("enter", "enter", "y", "y", "y", "enter", "w", "enter", "enter", "enter", "u")
	if got, want := app.Quit().Stdout, "Your answers are saved in out. Run the same command to go on.\n"; got != want {
		t.Errorf("%q, want %q", got, want)
	}
}
