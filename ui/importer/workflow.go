package importer

import (
	pipeline "auditdesk/pipeline/importer"
	render "auditdesk/render/importer"
	"auditdesk/ui/app/flow"
)

// Next is what follows the import.
type Next struct {
	// Then, if set, returns the workflow that takes over with the campaigns that were written.
	Then  func(campaignDirs []string) *flow.Workflow
	merge Merge
}

// workflow is how an import looks.
type workflow struct {
	*pipeline.Run
	env  *flow.Env
	next Next
}

// New imports the reports in one run.
func New(env *flow.Env, jobs []pipeline.Job, next Next) *flow.Workflow {
	w := &workflow{Run: &pipeline.Run{Jobs: jobs, Render: render.Files}, env: env, next: next}
	f := &flow.Workflow{
		Pipeline:  w.Run,
		Views:     map[string]flow.View{pipeline.StepFindings: w.view()},
		Done:      w.done,
		Unwritten: w.unwritten,
	}
	if next.Then != nil && !env.DryRun {
		f.Then = func() *flow.Workflow { return next.Then(w.Dirs()) }
	}
	return f
}
