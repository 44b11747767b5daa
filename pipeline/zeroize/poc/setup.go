package poc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/poc/harness"
	"auditdesk/pipeline/zeroize/toolchain/clang"
)

// SetupKind is the kind of the decision that holds the user's code for a PoC.
const SetupKind = "poc-setup"

const maxSetup = 64 << 10

func setupSubject(f zeroize.Finding) model.Subject {
	return model.Subject{ID: f.ID, Hash: f.Identity()}
}

func setup(f zeroize.Finding, answers model.Answers) harness.Setup {
	d, _ := answers.Lookup(SetupKind, setupSubject(f))
	return harness.Setup{Statements: d.Fields["statements"], Definitions: d.Fields["definitions"]}
}

// Editable returns the job of a finding whose PoC we generate.
func (p *Plan) Editable(findingID string) (Job, bool) {
	job, ok := p.jobs[findingID]
	return job, ok && !p.foreign && job.Obstacle == "" && p.Config.Zeroize.WantsPoC(job.Finding.Category)
}

// EditSetup returns the decision that gives the job's PoC another setup.
func (j Job) EditSetup(s harness.Setup) (model.Decision, error) {
	s = s.Trimmed()
	if len(s.Statements)+len(s.Definitions) > maxSetup {
		return model.Decision{}, fmt.Errorf("a setup may have at most %d KiB", maxSetup>>10)
	}
	if s == j.Target.Setup {
		return model.Decision{}, errors.New("the setup is as it was, and would give the same result")
	}
	return model.Decision{
		Kind: SetupKind, Subjects: []model.Subject{setupSubject(j.Finding)},
		Asked: "Setup of the PoC for " + j.Finding.ID, Answer: "edited",
		Fields: map[string]string{"statements": s.Statements, "definitions": s.Definitions},
	}, nil
}

// Source returns the text of a finding's PoC as it was last written, or "".
func (p *Plan) Source(findingID string) string {
	for _, e := range p.set.Entries {
		if e.FindingID == findingID {
			return e.Source
		}
	}
	return ""
}

// trySetup compiles a job's PoC with another setup, and returns the compiler's first complaint or "". It runs nothing.
func (p *Plan) trySetup(ctx context.Context, job Job, s harness.Setup) (string, error) {
	if err := p.makeScratch(); err != nil {
		return "", err
	}
	defer os.RemoveAll(p.scratch())
	r := &runner{Plan: p}
	job.Target.Setup = s
	if job.IsRust() {
		return r.tryRust(ctx, job)
	}
	target, err := r.target(ctx, job)
	if err != nil {
		return "", err
	}
	err = r.project.Compiles(ctx, target)
	if failure, failed := errors.AsType[*clang.Failure](err); failed {
		complaint := failure.Error()
		return complaint[max(strings.Index(complaint, "error:"), 0):], nil
	}
	return "", err
}
