package layers

import (
	"slices"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
)

// liveness is layer 1.
func liveness(f Facts, d *draft) {
	o := f.Observability
	signals := wording.Some(slices.Concat(o.Instrumented.Signals, o.Discoverable.Signals, o.Reachable.Signals), 5)
	if signals != "" {
		signals = ": " + signals
	}
	switch {
	case o.Rung == nil || o.Failed():
		d.say("Telemetry was not assessed, so no status is suggested: %s", o.Why())
	case *o.Rung >= 3:
		d.say("Telemetry is at rung 3 of 3%s", signals)
		d.say("That access depends on the agent having those tools")
		d.present("an agent can query the telemetry%s", signals)
	case *o.Rung >= 1:
		d.say("Telemetry is at rung %s of 3%s", wording.Whole(*o.Rung), signals)
		d.lacks(assess.Partial, "telemetry exists, but nothing in the repository lets an agent query it", queryTelemetry(signals))
	case f.Archetype.KnowledgeBase():
		d.say("No telemetry was found (rung 0 of 3)")
		d.lacks(assess.Missing, "nothing shows which pages are still in use", showUse("pages"))
	default:
		d.say("No telemetry was found (rung 0 of 3)")
		d.lacks(assess.Missing, "nothing shows which code is still in use", showUse("code"))
	}
	if d.Status != "" && d.Status != assess.Present {
		standIn := "complexity, churn and reachability"
		if !f.HasCode() {
			standIn = "churn and reachability"
		}
		d.say("Where no service is deployed, %s stand in for telemetry", standIn)
	}
	describeDeadCode(f.DeadCode, d)
}

func describeDeadCode(dead assess.DeadCode, d *draft) {
	var ran, idle []string
	for _, tool := range dead.Tools {
		if tool.Status == assess.ToolRan {
			ran = append(ran, tool.Name)
		} else {
			idle = append(idle, tool.Name)
		}
	}
	if len(ran) > 0 {
		d.say("%s found %s", wording.Codes(ran, 3), wording.Count(dead.Count, "dead-code candidate"))
	}
	if len(idle) > 0 {
		d.say("%s did not run, which costs nothing", wording.Codes(idle, 3))
	}
	if len(dead.Tools) == 0 && !dead.Available && dead.Reason != "" {
		d.say("Dead code was not assessed: %s", dead.Reason)
	}
}

const runbook = "docs/runbook.md"

func queryTelemetry(signals string) assess.Row {
	return assess.Row{
		Action:     "make the existing telemetry queryable by an agent",
		Phrase:     "show in {file} how to query the existing telemetry",
		Source:     assess.Source{Path: runbook},
		FirstStep:  "In `docs/runbook.md`, add a command that reads what is already recorded" + signals,
		DoneWhen:   "The command returns live data, and the next run rates telemetry at rung 3",
		ScopeFence: "The runbook and read-only query tools; add no instrumentation",
		Effort:     assess.Medium,
	}
}

func showUse(what string) assess.Row {
	return assess.Row{
		Action:     "record which parts are still in use",
		Phrase:     "record in {file} which parts are still in use",
		Source:     assess.Source{Path: runbook},
		FirstStep:  "In `docs/runbook.md`, say where use of the " + what + " can be observed, or that it cannot",
		DoneWhen:   "The runbook is committed, and names a command or a person that can tell what is in use",
		ScopeFence: "The runbook and logging set-up; delete nothing",
		Effort:     assess.Medium,
	}
}
