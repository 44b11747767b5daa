package zeroize_test

import (
	"errors"
	"os"
	"testing"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/session"
	"auditdesk/pipeline/shared/session/sessiontest"
	pipeline "auditdesk/pipeline/zeroize"
	"auditdesk/pipeline/zeroize/sandbox/sandboxtest"
)

var unwiped = prelude + leak("unlock", "key", "")

func TestTheGateFailsOnAFindingAtItsLimit(t *testing.T) {
	t.Parallel()
	c := project(t, unwiped)
	c.Task = pipeline.AnalyzeStage
	audit := c.run(t)
	same(t, []string{"ZA-0001 key in unlock"}, numbered(audit))
	audit.FailOn = zeroize.Critical
	must(t, audit.Gate())
	audit.FailOn = zeroize.Low
	if verdict, failed := errors.AsType[*pipeline.FindingsError](audit.Gate()); !failed || verdict.Count != 1 {
		t.Errorf("at low: %v", audit.Gate())
	}
}

func TestTheGatePassesOnlyOnWhatWasChecked(t *testing.T) {
	t.Parallel()
	for unit, reason := range map[string]string{
		"lib/broken.c": "absent.h", "lib/gone.c": "it does not exist", "lib/start.S": "neither C nor C++", "lib/late.c": "max_tus is 1",
	} {
		c := project(t, "int n;\n")
		c.write(t, "lib/broken.c", "#include \"absent.h\"\n")
		c.write(t, "lib/start.S", "")
		c.write(t, "lib/late.c", unwiped)
		c.database(t, "a.c", unit)
		if unit == "lib/late.c" {
			c.MaxTUs = 1
		}
		audit := c.run(t)
		says(t, audit.Gate(), "1 gap in the analysis, such as "+unit)
		says(t, audit.Gate(), reason)
		audit.AllowGaps = true
		must(t, audit.Gate())
		c.Exclude = []string{"lib"}
		must(t, c.run(t).Gate())
		c.Exclude = nil
		says(t, c.run(t).Gate(), "1 gap")
	}
}

func TestAPoCRunsOnlyOnConsentGivenInThisRun(t *testing.T) {
	t.Parallel()
	options := project(t, unwiped).options()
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

func TestAnEditWhileTheRunIsOpenStopsTheWriting(t *testing.T) {
	t.Parallel()
	c := project(t, "#include \"a.h\"\n")
	c.write(t, "a.h", "int n;\n")
	audit := pipeline.New(c.options())
	run := sessiontest.Start(t, audit, audit.Mode)
	run.WalkThrough()
	must(t, audit.Recheck(t.Context()))
	c.write(t, "a.h", unwiped)
	says(t, audit.Recheck(t.Context()), "a.c changed while this run was open")
	c.write(t, "a.h", "int n;\n")
	c.database(t, "a.c", "gone.c")
	says(t, audit.Recheck(t.Context()), "the compile database changed")
}

func TestNobodysFileIsReplacedUnasked(t *testing.T) {
	t.Parallel()
	c := project(t, unwiped)
	work := command{Repo: c.Workdir}
	stays := func(words string) {
		t.Helper()
		work.write(t, zeroize.FindingsFile, "mine")
		_, err := c.try(t.Context(), func(model.Progress) {})
		says(t, err, words)
		text, _ := os.ReadFile(c.Workdir + "/" + zeroize.FindingsFile)
		same(t, "mine", string(text))
		must(t, os.Remove(c.Workdir+"/"+zeroize.FindingsFile))
	}
	stays("is no work directory")
	c.run(t)
	c.write(t, "a.c", "\n"+unwiped)
	stays("text that auditdesk did not write")
}

func TestTheDefaultDirectoryIsResumed(t *testing.T) {
	t.Parallel()
	c := project(t, prelude+leak("f", "key", "")+leak("g", "seed", ""))
	c.Workdir = ""
	first := c.run(t)
	c.write(t, "a.c", prelude+leak("g", "seed", ""))
	second := c.run(t)
	same(t, first.Dir, second.Dir)
	same(t, []string{"ZA-0002 seed in g"}, numbered(second))
}
