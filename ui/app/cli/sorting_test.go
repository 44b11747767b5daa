package cli_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"auditdesk/model"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/session"
	"auditdesk/ui/app/flow"
	"auditdesk/ui/app/uitest"
)

// sorting is a whole workflow in small, for testing what all workflows share:
// it asks whether to keep or drop each file in notes/, and reports those kept.
type sorting struct {
	names   []string
	texts   map[string]string
	answers model.Answers

	// These let a test vary it.
	work    model.Work
	actions []flow.Action
	extra   []model.File
	send    *flow.Send
	// post does the sending.
	post model.Work
	// before are steps ahead of the notes.
	before []flow.Step
	// ranked lists the answered questions first, as a queue that ranks itself does.
	ranked bool
}

func (s *sorting) entry() flow.Entry {
	return flow.Entry{
		Name: "sort",
		Command: func(env *flow.Env) *cobra.Command {
			return &cobra.Command{Use: "sort", Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error {
				return env.Run(command.Context(), s.workflow())
			}}
		},
		Offer: func(*flow.Env, string) flow.Offer {
			return flow.Offer{Title: "Sort the notes", Status: "notes/ is here", Start: s.workflow}
		},
		Demo: func(context.Context, *flow.Env, string) *flow.Workflow { return s.workflow() },
	}
}

func (s *sorting) workflow() *flow.Workflow {
	line := func(q model.Question) any {
		return struct {
			Name string `json:"name"`
		}{q.Title}
	}
	w := &flow.Workflow{Pipeline: s, Views: map[string]flow.View{"Notes": {Card: s.card, Line: line, Actions: s.actions}}}
	for _, step := range s.before {
		w.Views[step.Name] = step.View
	}
	if s.send != nil {
		w.Pipeline, w.Send = posting{s}, s.send
	}
	return w
}

// posting is a sorting whose result is sent.
type posting struct{ *sorting }

func (p posting) Send(ctx context.Context, report func(model.Progress)) error {
	return p.post(ctx, report)
}

func (s *sorting) Locate(context.Context) (session.Output, error) {
	return session.Output{Dir: "out"}, nil
}

func (s *sorting) Apply(_ context.Context, answers model.Answers) error {
	s.answers = answers
	return nil
}

func (s *sorting) Steps() (steps []session.Step) {
	for _, step := range s.before {
		steps = append(steps, step.Step)
	}
	return append(steps, session.Step{Name: "Notes", Kinds: []string{"note"}, Work: s.work, Queue: model.ListQueue(s.questions)})
}

func (s *sorting) Preflight(_ context.Context, _ model.Answers, report func(model.Check)) error {
	entries, err := os.ReadDir("notes")
	if err != nil {
		return &model.Problem{File: "notes", Cause: "is missing", Remedy: "Make the folder"}
	}
	s.names, s.texts = nil, map[string]string{}
	for _, entry := range entries {
		data, readErr := input.Read(filepath.Join("notes", entry.Name()))
		s.names, s.texts[entry.Name()], err = append(s.names, entry.Name()), input.Text(data), errors.Join(err, readErr)
	}
	report(model.Check{Name: "Notes", State: model.CheckPassed, Detail: fmt.Sprint(len(entries), " found")})
	return err
}

func (s *sorting) questions() (all []model.Question) {
	for _, name := range s.names {
		all = append(all, s.answers.Resolve(model.Question{
			Kind: "note", Subjects: []model.Subject{{ID: name, Hash: model.Hash(s.texts[name])}},
			Title: name, Choices: []string{"keep", "drop"}, Required: true,
		}))
	}
	if s.ranked {
		slices.SortStableFunc(all, func(a, b model.Question) int { return len(b.Answer) - len(a.Answer) })
	}
	return all
}

func (s *sorting) card(q model.Question) flow.Card {
	drop := flow.Option{Key: "d", Answer: "drop"}
	if strings.Contains(s.texts[q.Title], "precious") {
		drop.Confirm = "It says that it is precious."
	}
	return flow.Card{
		Panes: []flow.Pane{
			{Title: q.Title, Text: s.texts[q.Title], Path: filepath.Join("notes", q.Title)},
			{Title: "As saved", Text: s.texts[q.Title], Language: "text", FirstLine: 1},
		},
		Prompt:  "Keep " + q.Title + "?",
		Options: []flow.Option{{Key: "y", Answer: "keep", Effect: "it is copied"}, drop},
	}
}

func (s *sorting) Files(context.Context) ([]model.File, error) {
	files := []model.File{{Path: "report.md", Data: []byte("# Sorted\n\n")}}
	for _, q := range s.questions() {
		files[0].Data = fmt.Appendf(files[0].Data, "- %s: %s (%s)\n", q.Title, q.Answer, q.Note)
		if q.Answer == "keep" {
			files = append(files, model.File{Path: "kept/" + q.Title, Data: []byte(s.texts[q.Title])})
		}
	}
	return append(files, s.extra...), nil
}

// inNotes moves the test to a folder with three notes.
func inNotes(t *testing.T) *sorting {
	t.Chdir(t.TempDir())
	uitest.Write(t, "notes/a.md", "# Apples\n\nThey are *red*.\n")
	uitest.Write(t, "notes/b.md", "# Beans\n\nThey are green.\n")
	uitest.Write(t, "notes/c.md", "# Cherries\n\nThey are precious.\n")
	return &sorting{}
}

// open starts the app and leaves the preflight.
func (s *sorting) open(t *testing.T, flags ...string) *uitest.App {
	t.Helper()
	app := uitest.Start(t, 80, 24, append([]string{"sort"}, flags...), s.entry())
	app.See("Ready.")
	app.Press("enter")
	return app
}

func (s *sorting) batch(t *testing.T, stdin string, flags ...string) uitest.Result {
	return uitest.Batch(t, stdin, append([]string{"sort"}, flags...), s.entry())
}

func wantReport(t *testing.T, want string) {
	t.Helper()
	if got := uitest.Read(t, "out/report.md"); got != want {
		t.Errorf("the report holds\n%s\nwant\n%s", got, want)
	}
}

func wantListing(t *testing.T, dir, want string) {
	t.Helper()
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("%s holds %q, want %q", dir, got, want)
	}
}

func wantResult(t *testing.T, got uitest.Result, status int, texts ...string) {
	t.Helper()
	if got.Status != status {
		t.Errorf("status %d, want %d: %+v", got.Status, status, got)
	}
	for _, text := range texts {
		if !strings.Contains(got.Stdout+got.Stderr, text) {
			t.Errorf("%q is not in the output: %+v", text, got)
		}
	}
}
