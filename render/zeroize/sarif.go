package zeroize

import (
	"cmp"
	"net/url"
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

func sarifLog(a *zeroize.Audit) ([]byte, error) {
	run := sarif.NewRun().WithTool(sarif.NewTool().WithDriver(sarif.NewToolComponent().WithName("auditdesk")))
	for _, category := range zeroize.Categories() {
		run.AddRule(string(category)).
			WithShortDescription(sarif.NewMultiformatMessageString().WithText(category.Meaning())).
			WithHelp(sarif.NewMultiformatMessageString().WithText(category.Advice(""))).
			WithProperties(sarif.NewPropertyBag().WithTags([]string{"security"}))
	}
	gaps := slices.Concat(a.Gaps(), a.Skipped)
	invocation := sarif.NewInvocation().WithExecutionSuccessful(len(gaps) == 0)
	for _, gap := range gaps {
		invocation.AddToolExecutionNotification(sarif.NewNotification().WithLevel(sarif.LevelError).WithMessage(message(gap)))
	}
	run.AddInvocation(invocation)
	alike := map[string]int{}
	for _, f := range a.Assembled {
		result := run.CreateResultForRule(string(f.Category))
		fill(result, f)
		// The count keeps apart those that are alike in all else, which a viewer would show as one.
		identity := f.Identity()
		alike[identity]++
		result.PartialFingerprints = map[string]string{"auditdesk/v1": identity + ":" + strconv.Itoa(alike[identity])}
	}
	return model.JSON(sarif.NewReport().AddRun(run))
}

func fill(result *sarif.Result, f zeroize.Finding) {
	result.WithLevel(sarifLevels[f.Severity]).
		WithMessage(message(f.ID + ": " + strings.TrimSuffix(f.Claim(), ".") + ". " + f.Fix)).
		WithProperties(sarif.NewPropertyBag().Add("id", f.ID).Add("severity", f.Severity).Add("confidence", f.Confidence).Add("poc", f.PoC.Result))
	if f.Unproven {
		result.WithKind("review").WithLevel(sarif.LevelNone)
	}
	if f.Location.File == "" {
		return
	}
	result.AddLocation(location(f.Location))
	if len(f.Path) == 0 {
		return
	}
	path := sarif.NewThreadFlow()
	for _, step := range f.Path {
		place := location(zeroize.Location{File: cmp.Or(step.File, f.Location.File), Line: step.Line})
		if step.Note != "" {
			place.WithMessage(message(step.Note))
		}
		path.AddLocation(sarif.NewThreadFlowLocation().WithLocation(place))
	}
	result.AddCodeFlow(sarif.NewCodeFlow().AddThreadFlow(path))
}

func location(l zeroize.Location) *sarif.Location {
	artifact, uri := sarif.NewArtifactLocation(), url.URL{Path: filepath.ToSlash(l.File)}
	if filepath.IsAbs(l.File) {
		uri.Scheme = "file"
	} else {
		artifact.WithURIBaseID("%SRCROOT%")
	}
	place := sarif.NewPhysicalLocation().WithArtifactLocation(artifact.WithURI(uri.String()))
	if l.Line > 0 {
		place.WithRegion(sarif.NewRegion().WithStartLine(l.Line))
	}
	return sarif.NewLocation().WithPhysicalLocation(place)
}
