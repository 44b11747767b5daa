package cli_test

import (
	"context"
	"errors"
	"os"
	"runtime"
	"strings"
	"testing"

	"auditdesk/model"
	"auditdesk/ui/app/flow"
	"auditdesk/ui/app/uitest"
)

func TestFromPreflightToFiles(t *testing.T) {
	app := inNotes(t).open(t)
	app.Golden("queue-80x24")
	app.Press("enter")
	app.See("Not now: 3 required questions are open")
	app.Press("y", "n")
	app.Type("too green")
	app.Press("enter")
	app.See("Note: too green", "Keep b.md?", "2 of 3")
	app.Press("d", "y", "enter")
	wantListing(t, "out", "decisions.jsonl")
	app.Resize(120, 40)
	app.Golden("preview-120x40")
	app.Press("w")
	app.See("Wrote out (3 new)")
	wantResult(t, app.Quit(), 0, "Wrote out")
	wantReport(t, "# Sorted\n\n- a.md: keep ()\n- b.md: drop (too green)\n- c.md: keep ()\n")
	wantListing(t, "out/kept", "a.md c.md")
}

func TestResumeKeepsPlaceNoteAndUndo(t *testing.T) {
	s := inNotes(t)
	app := s.open(t)
	app.Press("y", "s", "n")
	app.Type("ask first")
	app.Press("enter", "q")
	wantResult(t, app.Quit(), 0, "Your answers are saved in out")

	app = s.open(t)
	app.See("Keep c.md?", "Note: ask first")
	app.Press("u", "u")
	app.See("Keep b.md?")
	app.Press("u")
	app.See("Keep a.md?", `Took back "keep"`)
	app.Press("u")
	app.See("nothing to undo")
}

func TestSkippedQuestionsBlockWriting(t *testing.T) {
	app := inNotes(t).open(t)
	app.Press("s", "y", "y")
	app.See("1 skipped question still open")
	app.Press("enter", "w")
	app.See("! Notes", "Not now: 1 required question is open")
	app.Press("esc", "s")
	app.See("Keep a.md?")
	app.Press("d", "enter", "w")
	wantListing(t, "out/kept", "b.md c.md")
}

func TestListAnswersSeveralAndUndoesThemTogether(t *testing.T) {
	app := inNotes(t).open(t)
	app.Press("l", "*", "d")
	app.See("drop a.md", "drop b.md", "open c.md", "answered 2, left 1", "precious")
	app.Press("u")
	app.See("open a.md", "open b.md")
	app.Press("/")
	app.Type("B.M")
	app.Press("enter")
	app.Miss("a.md")
	app.Press("y", "enter")
	app.See("Answered: keep")
	app.Press("d")
	app.See("drop b.md")
	app.Press("esc", "esc")
	app.See("Keep a.md?", "2 of 3")
}

func TestAnAnswerThatNeedsConfirming(t *testing.T) {
	app := inNotes(t).open(t)
	app.Press("y", "y", "d")
	app.See("It says that it is precious.")
	app.Press("esc")
	app.See("Keep c.md?")
	app.Press("d", "y")
	app.See("3 answered")
}

func TestEditingASubjectAsksAgain(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the editor here is a shell script")
	}
	s := inNotes(t)
	t.Setenv("VISUAL", `sh -c 'echo Sour. >>"$0"'`)
	app := s.open(t)
	app.Press("y", "l", "up", "e")
	app.See("Asked again: a.md changed since the answer \"keep\"", "Sour.")
}

func TestPreflightFailureNamesItsRemedy(t *testing.T) {
	t.Chdir(t.TempDir())
	s := &sorting{}
	app := uitest.Start(t, 80, 24, []string{"sort"}, s.entry())
	app.Press("enter")
	app.See("✗ Inputs notes: is missing", "→ Make the folder", "Not now")
	wantResult(t, app.Quit(), 1, "notes: is missing. Make the folder")
	wantListing(t, ".", "")

	app = uitest.Start(t, 80, 24, []string{"sort"}, s.entry())
	uitest.Write(t, "notes/a.md", "A")
	app.Press("R")
	app.See("1 found", "Ready.")
	wantResult(t, app.Quit(), 0)
}

func TestSecondRunIsRefused(t *testing.T) {
	s := inNotes(t)
	s.open(t)
	wantResult(t, (&sorting{}).batch(t, ""), 1, "out: is in use by another auditdesk")
}

func TestSlowWorkShowsProgressAndCancels(t *testing.T) {
	s := inNotes(t)
	hang := true
	s.work = func(ctx context.Context, report func(model.Progress)) error {
		if hang {
			report(model.Progress{Label: "peeling", Done: 1, Total: 4})
			<-ctx.Done()
		}
		return ctx.Err()
	}
	app := uitest.Start(t, 80, 24, []string{"sort"}, s.entry())
	app.Tap("enter")
	app.Tap("R")
	app.Await("1 of 4")
	app.Tap("R")
	app.Press("esc")
	app.See("Cancelled")
	hang = false
	app.Press("R")
	app.See("Keep a.md?", "1 of 3")
}

func TestActionsLeadThroughDialogs(t *testing.T) {
	s := inNotes(t)
	form := &flow.Form{Title: "Why", Fields: []flow.Field{{Label: "Reason"}, {Label: "Story", Value: "once", Lines: true}}}
	var chosen []int
	form.Submit = func(values []string) (flow.Outcome, error) {
		if values[0] == "" {
			return flow.Outcome{}, errors.New("give a reason")
		}
		outcome := flow.Outcome{Message: "Dropped: " + strings.ReplaceAll(values[1], "\n", "+")}
		for _, row := range chosen {
			outcome.Record = append(outcome.Record, s.questions()[row].Decide("drop", values[0]))
		}
		return outcome, nil
	}
	s.actions = []flow.Action{{Key: "g", Label: "group", Help: "drop several notes", Do: func() (flow.Outcome, error) {
		return flow.Outcome{Picker: &flow.Picker{
			Title: "Group", Ticks: true,
			Rows: []flow.Row{
				{Cells: []string{"a"}, Ticked: true},
				{Cells: []string{"b"}, Ticked: true},
				{Cells: []string{"c"}, Ticked: true},
			},
			Choices: []flow.Choice{{Key: "enter", Label: "drop", Do: func(rows []int) (flow.Outcome, error) {
				chosen = rows
				return flow.Outcome{Form: form}, nil
			}}},
		}}, nil
	}}}
	app := s.open(t)
	app.Press("?")
	app.See("g drop several notes", "u take back the last decision")
	app.Press("esc", "g", "down", "space", "enter", "enter")
	app.See("give a reason")
	app.Type("quite old?")
	app.Press("tab", "enter")
	app.Type("twice")
	app.Press("ctrl+s")
	app.See("Dropped: once+twice", "Keep b.md?", "3 of 3")
	app.Press("u")
	app.See("Keep a.md?", "1 of 3")
}

func TestHomeStartsAWorkflowAndTakesItBack(t *testing.T) {
	app := uitest.Start(t, 80, 24, nil, inNotes(t).entry())
	app.See("Sort the notes", "notes/ is here")
	app.Press("enter", "enter", "y", "y", "y", "enter", "w", "enter")
	app.See("Sort the notes")
	wantListing(t, "out/kept", "a.md b.md c.md")
}

func TestHostileTextCannotReachTheTerminal(t *testing.T) {
	s := inNotes(t)
	hostile := "\x1b]0;title\a \x1b[2J &#27;[31m `&#x1b;[2J` \u202Egnp \u009b31m <!-- hidden --> Vec<u8>"
	uitest.Write(t, "notes/a.md", hostile+"\n\n| a |\n|---|\n| "+hostile+" |\n")
	if err := os.Rename("notes/a.md", "notes/a\x1b[2J.md"); err != nil {
		t.Skip("this file system takes no such name")
	}
	app := s.open(t, "--allow-open")
	app.Resize(200, 30)
	app.See("␛]0;title␇", "&#27;[31m", "‹U+202E›gnp", "<!-- hidden -->", "Vec<u8>")
	for _, key := range []string{"z", "l", "y", "esc", "enter", "tab", "v", "v", "l"} {
		app.Press(key)
		for _, bad := range []string{"\x1b]", "\x1b[2J", "\x1b[31m", "\a", "\u202E", "\u009b"} {
			if strings.Contains(app.Raw(), bad) {
				t.Fatalf("after %s the frame holds %q", key, bad)
			}
		}
	}
}
