package zeroize_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/session"
	"auditdesk/pipeline/shared/session/sessiontest"
	pipeline "auditdesk/pipeline/zeroize"
	"auditdesk/pipeline/zeroize/toolchain/clang/clangtest"
)

// victim is the variable that makes the test program run one command, for a test to kill it.
const victim = "AUDITDESK_TEST_COMMAND"

func TestMain(m *testing.M) {
	var c command
	if json.Unmarshal([]byte(os.Getenv(victim)), &c) == nil {
		_, _ = c.try(context.Background(), func(model.Progress) {})
		return
	}
	sessiontest.Main(m)
}

// bare renders no more than a run reads back.
var bare = pipeline.Renderer{
	Reports: func(a *zeroize.Audit) ([]model.File, error) {
		findings, err := model.JSON(map[string][]zeroize.Finding{"findings": a.Assembled})
		mapping, mappingErr := model.JSON(a.Mapping)
		files := []model.File{{Path: zeroize.FindingsFile, Data: findings}, {Path: zeroize.IDMappingFile, Data: mapping, Absorbs: true}}
		return files, errors.Join(err, mappingErr)
	},
	FinalResults: func(_ *zeroize.Audit, entries []json.RawMessage) (model.File, error) {
		data, err := model.JSON(map[string][]json.RawMessage{"results": entries})
		return model.File{Path: zeroize.FinalResultsFile, Data: data, Absorbs: true}, err
	},
	ErrorReport: func(model.Problem) (model.File, error) { return model.File{Path: zeroize.ErrorReportFile}, nil },
}

// command is a command line.
type command struct {
	Task               pipeline.Task
	Repo, Workdir      string
	RunPoCs, AllowGaps bool
	NoCFG, NoASM       bool
	MaxTUs             int
	Exclude            []string
}

func (c command) options() pipeline.Options {
	return pipeline.Options{
		Task: c.Task, Repo: c.Repo, Workdir: c.Workdir, RunPoCs: c.RunPoCs, AllowGaps: c.AllowGaps, FailOn: zeroize.Medium,
		Mode: session.Mode{Now: sessiontest.Clock, AllowOpen: true}, Render: bare,
		Flags: func(z *configs.Zeroize) {
			z.EnableCFG = z.EnableCFG && !c.NoCFG
			z.EnableASM = z.EnableASM && !c.NoASM
			z.MaxTUs = max(z.MaxTUs, c.MaxTUs)
			z.Exclude = append(z.Exclude, c.Exclude...)
		},
	}
}

func (c command) try(ctx context.Context, progress func(model.Progress)) (*pipeline.Run, error) {
	audit := pipeline.New(c.options())
	run := session.NewRun(audit, audit.Mode)
	defer run.Close()
	if err := run.Start(ctx, func(model.Check) {}); err != nil {
		return nil, err
	}
	if err := run.Walk(ctx, progress, nil); err != nil {
		return nil, err
	}
	if _, err := run.Save(ctx); err != nil {
		return nil, err
	}
	return audit, run.Finish()
}

func (c command) run(t *testing.T) *pipeline.Run {
	t.Helper()
	audit, err := c.try(t.Context(), func(model.Progress) {})
	if err != nil {
		t.Fatal(err)
	}
	return audit
}

// write puts a file in the repository.
func (c command) write(t *testing.T, name, text string) {
	t.Helper()
	path := filepath.Join(c.Repo, name)
	must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
}

// database lists units, each with its flags after its name.
func (c command) database(t *testing.T, units ...string) {
	t.Helper()
	var entries []string
	for _, unit := range units {
		entries = append(entries, fmt.Sprintf(`{"directory": ".", "file": %q, "command": "cc -c %s"}`, strings.Fields(unit)[0], unit))
	}
	c.write(t, "compile_commands.json", "["+strings.Join(entries, ",")+"]")
}

// project returns the command that audits a new repository, whose unit a.c has this text.
func project(t *testing.T, text string) command {
	t.Helper()
	clangtest.Find(t)
	c := command{Repo: t.TempDir(), Workdir: filepath.Join(t.TempDir(), "work")}
	c.write(t, "a.c", text)
	c.database(t, "a.c")
	return c
}

const prelude = "#include <string.h>\nvoid fetch(unsigned char *out, size_t size);\nvoid use(const void *data);\n"

// leak is a function that fills a secret, and then does what end says.
func leak(function, secret, end string) string {
	return fmt.Sprintf("void %s(void) {\n unsigned char %s[32];\n fetch(%[2]s, 32);\n use(%[2]s);\n %s\n}\n", function, secret, end)
}

// numbered gives each finding as its number, its object and its function.
func numbered(audit *pipeline.Run) (lines []string) {
	for _, f := range audit.Audit.Assembled {
		lines = append(lines, f.ID+" "+f.Object.Name+" in "+f.Function)
	}
	return lines
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func says(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want %q", err, words)
	}
}
