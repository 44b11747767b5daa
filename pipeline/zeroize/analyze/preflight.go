package analyze

import (
	"errors"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/toolchain/installed"
	"auditdesk/pipeline/zeroize/workdir"
)

// Preflight is a preflight under way, to which each analyser adds its checks.
type Preflight struct {
	// Repo is absolute.
	Repo string
	Dir  workdir.Dir
	// DryRun makes the same checks, and leaves no file.
	DryRun bool
	// Config is completed by the checks, which may also turn a feature off.
	Config configs.Config
	// Result becomes preflight.json, and Units are those chosen for analysis.
	Result zeroize.Preflight
	Units  []zeroize.Unit
	// Changed are the units that have to be compiled anyway, and so the best for a trial.
	Changed []zeroize.Unit
	// Report gets each check as it starts and ends; Checks keeps those that have ended.
	Report func(model.Check)
	Checks []model.Check
}

// Untrusted returns the folders from which no program is taken.
func (p *Preflight) Untrusted() installed.Outside { return installed.Outside{p.Repo, string(p.Dir)} }

// Warning is the error of a check that lets the run go on.
type Warning struct{ Detail, Remedy string }

func (w Warning) Error() string { return w.Detail }

// Check runs one check, which returns its detail, a Warning or a failure.
func (p *Preflight) Check(name string, do func() (string, error)) error {
	p.Report(model.Running(name, ""))
	detail, err := do()
	check := model.Passed(name, detail)
	if warning, ok := errors.AsType[Warning](err); ok {
		check, err = model.Warned(name, warning.Detail, warning.Remedy), nil
	}
	if err != nil {
		check = model.CheckOf(name, model.CheckFailed, err)
	}
	p.Checks = append(p.Checks, check)
	p.Report(check)
	return err
}
