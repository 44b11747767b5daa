package zeroize_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/session"
	"auditdesk/pipeline/shared/session/sessiontest"
	pipeline "auditdesk/pipeline/zeroize"
	"auditdesk/pipeline/zeroize/sandbox/sandboxtest"
	"auditdesk/pipeline/zeroize/toolchain/clang/clangtest"
)

const unwiped = `#include <stddef.h>
void fetch(unsigned char *out, size_t size);
void use(const void *data);

void unlock(void) {
    unsigned char key[32];
    fetch(key, sizeof key);
    use(key);
}
`

// bare renders no more than a run needs to know its stage.
var bare = pipeline.Renderer{
	Reports: func(*zeroize.Audit) ([]model.File, error) { return []model.File{{Path: zeroize.FindingsFile}}, nil },
	FinalResults: func(_ *zeroize.Audit, entries []json.RawMessage) (model.File, error) {
		data, err := model.JSON(map[string][]json.RawMessage{"results": entries})
		return model.File{Path: zeroize.FinalResultsFile, Data: data}, err
	},
	ErrorReport: func(model.Problem) (model.File, error) { return model.File{Path: zeroize.ErrorReportFile}, nil },
}

// project returns the options for auditing a repository whose one function leaves a key on the stack.
func project(t *testing.T) pipeline.Options {
	t.Helper()
	clangtest.Find(t)
	repo := t.TempDir()
	for name, text := range map[string]string{
		"unlock.c":              unwiped,
		"compile_commands.json": `[{"directory": ".", "file": "unlock.c", "command": "cc -c unlock.c"}]`,
	} {
		if err := os.WriteFile(filepath.Join(repo, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	mode := session.Mode{Now: sessiontest.Clock}
	return pipeline.Options{Repo: repo, Workdir: filepath.Join(t.TempDir(), "work"), Mode: mode, Render: bare}
}

func TestTheGateFailsOnAFindingAtItsLimit(t *testing.T) {
	t.Parallel()
	options := project(t)
	options.Task = pipeline.AnalyzeStage
	audit := pipeline.New(options)
	run := sessiontest.Start(t, audit, options.Mode)
	run.WalkThrough()
	run.Write()
	found := audit.Audit.Assembled
	if len(found) != 1 || found[0].Category != zeroize.MissingSourceZeroize || found[0].Object.Name != "key" {
		t.Fatalf("the findings are %+v", found)
	}
	audit.FailOn = zeroize.Critical
	if err := audit.Verdict(); err != nil {
		t.Errorf("at critical: %v", err)
	}
	audit.FailOn = zeroize.Low
	if verdict, failed := errors.AsType[*pipeline.FindingsError](audit.Verdict()); !failed || verdict.Count != 1 {
		t.Errorf("at low: %v", audit.Verdict())
	}
}

func TestAPoCRunsOnlyOnConsentGivenInThisRun(t *testing.T) {
	t.Parallel()
	options := project(t)
	sandboxtest.Need(t)
	first := sessiontest.Start(t, pipeline.New(options), options.Mode)
	first.WalkThrough()
	first.AnswerNext(pipeline.StepConsent, pipeline.AnswerRun)
	first.Close()

	audit := pipeline.New(options)
	second := sessiontest.Start(t, audit, options.Mode)
	second.WalkThrough()
	_, refused := errors.AsType[*session.ConsentError](audit.PoCs.Rerun(t.Context(), "ZA-0001", second.Progress))
	if audit.Audit.PoCs.Ran || !refused {
		t.Fatal("a PoC ran on the consent in the log")
	}
	second.AnswerNext(pipeline.StepConsent, pipeline.AnswerRun)
	second.WalkThrough()
	if result := audit.Audit.Assembled[0].PoC.Result; result != zeroize.Exploitable {
		t.Errorf("the PoC's result is %q; the log has %q", result, second.Log)
	}
}
