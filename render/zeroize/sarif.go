package zeroize

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/render/escape"
)

var sarifLevels = map[zeroize.Severity]string{
	zeroize.Critical: sarif.LevelError, zeroize.High: sarif.LevelError, zeroize.Medium: sarif.LevelWarning, zeroize.Low: sarif.LevelNote,
}

// Square brackets make a link in a SARIF message.
var brackets = strings.NewReplacer("[", `\[`, "]", `\]`)

func message(s string) *sarif.Message { return sarif.NewTextMessage(brackets.Replace(escape.Line(s))) }

// securitySeverities lie in the middle of code scanning's bands.
var securitySeverities = map[zeroize.Severity]string{
	zeroize.Critical: "9.5", zeroize.High: "8.0", zeroize.Medium: "5.5", zeroize.Low: "2.0",
}

func sarifLog(v view) ([]byte, error) {
	run := sarif.NewRun().WithTool(sarif.NewTool().WithDriver(sarif.NewToolComponent().WithName("auditdesk")))
	for _, category := range zeroize.Categories() {
		addRule(run, category, v.ruleSeverity(category))
	}
	gaps := slices.Concat(v.Gaps, v.Skipped)
	invocation := sarif.NewInvocation().WithExecutionSuccessful(len(gaps) == 0)
	for _, gap := range gaps {
		invocation.AddToolExecutionNotification(sarif.NewNotification().WithLevel(sarif.LevelError).WithMessage(message(gap)))
	}
	run.AddInvocation(invocation)
	for _, f := range v.Assembled {
		// Code scanning follows an alert by the first of these alone. Ours outlasts even an edit of the line.
		fingerprint := f.Identity() + ":" + strconv.Itoa(f.Occurrence+1)
		result := run.CreateResultForRule(string(f.Category))
		result.PartialFingerprints = map[string]string{"primaryLocationLineHash": fingerprint, "auditdesk/v1": fingerprint}
		// It refuses a whole log for one result without a place.
		f.Location.File = cmp.Or(f.Location.File, v.buildFile(f.Language))
		v.fill(result, f)
	}
	return model.JSON(sarif.NewReport().AddRun(run))
}

func addRule(run *sarif.Run, category zeroize.Category, severity zeroize.Severity) {
	text := func(s string) *sarif.MultiformatMessageString { return sarif.NewMultiformatMessageString().WithText(s) }
	run.AddRule(string(category)).
		WithShortDescription(text(category.Meaning())).
		WithFullDescription(text(category.Meaning() + " " + category.Advice(""))).
		WithHelp(text(category.Advice(""))).
		WithProperties(sarif.NewPropertyBag().WithTags([]string{"security"}).Add("security-severity", securitySeverities[severity]))
}

// ruleSeverity is that of a category's worst finding, because code scanning rates an alert by its rule.
func (v view) ruleSeverity(category zeroize.Category) zeroize.Severity {
	for _, f := range v.Worst {
		if f.Category == category && !f.Unproven && !f.Dismissed() {
			return f.Severity
		}
	}
	return cmp.Or(v.Severities[category], zeroize.Medium)
}

// buildFile stands for the place of a finding that names no file.
func (v view) buildFile(language zeroize.Language) string {
	if language == zeroize.Rust {
		return cmp.Or(v.InRepo(v.Run.CargoManifest), "Cargo.toml")
	}
	return cmp.Or(v.InRepo(v.Run.CompileDB), v.InRepo(v.Run.CargoManifest), "compile_commands.json")
}

func (v view) fill(result *sarif.Result, f zeroize.Finding) {
	properties := sarif.NewPropertyBag().Add("id", f.ID).Add("poc", f.PoC.Result).
		Add("severity", f.Severity).Add("confidence", f.Confidence)
	result.WithLevel(sarifLevels[f.Severity]).
		WithMessage(message(f.ID + ": " + strings.TrimSuffix(f.Claim(), ".") + ". " + f.Fix)).
		WithProperties(properties)
	if f.Unproven {
		result.WithKind("review").WithLevel(sarif.LevelNone)
	}
	if f.Dismissed() {
		why := escape.Line(f.Verdict.Answer + ": " + f.Verdict.Reason)
		result.AddSuppression(sarif.NewSuppression().WithKind("external").WithStatus("accepted").WithJustification(why))
	}
	result.AddLocation(v.location(f.Location))
	if len(f.Chain) > 0 {
		result.AddCodeFlow(v.chainFlow(f.Chain))
	}
	if len(f.Path) > 0 {
		result.AddCodeFlow(v.pathFlow(f))
	}
}

func (v view) chainFlow(chain []zeroize.ChainStep) *sarif.CodeFlow {
	thread := sarif.NewThreadFlow()
	for _, step := range chain {
		place := v.location(step.Location()).WithMessage(message(step.Place + ": " + step.Why()))
		thread.AddLocation(sarif.NewThreadFlowLocation().WithLocation(place))
	}
	return sarif.NewCodeFlow().WithMessage(message("How the secret gets there")).AddThreadFlow(thread)
}

func (v view) pathFlow(f zeroize.Finding) *sarif.CodeFlow {
	thread := sarif.NewThreadFlow()
	for _, step := range f.Path {
		place := v.location(zeroize.Location{File: cmp.Or(step.File, f.Location.File), Line: step.Line})
		if step.Note != "" {
			place.WithMessage(message(step.Note))
		}
		thread.AddLocation(sarif.NewThreadFlowLocation().WithLocation(place))
	}
	return sarif.NewCodeFlow().WithMessage(message("Path without a wipe")).AddThreadFlow(thread)
}

// location leads from the top of the git checkout, where code scanning looks for a file.
func (v view) location(l zeroize.Location) *sarif.Location {
	artifact, uri := sarif.NewArtifactLocation(), url.URL{Path: filepath.ToSlash(l.File)}
	if filepath.IsAbs(l.File) {
		uri.Scheme = "file"
	} else {
		uri.Path = path.Join(v.RepoInGit, uri.Path)
		artifact.WithURIBaseID("%SRCROOT%")
	}
	place := sarif.NewPhysicalLocation().WithArtifactLocation(artifact.WithURI(uri.String()))
	place.WithRegion(sarif.NewRegion().WithStartLine(max(l.Line, 1)))
	return sarif.NewLocation().WithPhysicalLocation(place)
}
