package poc

import (
	"strings"

	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/poc/checks"
	"auditdesk/pipeline/zeroize/poc/rustpoc"
)

// rustProof is a PoC for Rust with the job that it was made for.
type rustProof struct {
	rustpoc.Proof
	finding  zeroize.Finding
	hasSetup bool
}

// verifyRust computes the six checks from what the builds showed.
func verifyRust(job Job, proof rustpoc.Proof) zeroize.Review {
	p := rustProof{Proof: proof, finding: job.Finding, hasSetup: job.Target.Setup.Statements != ""}
	return checks.Six{
		Function:     p.called(),
		Variable:     p.watched(),
		Technique:    p.technique(),
		Level:        checks.Pass("The crate was built by %s, and its dependencies without optimisation", p.Build),
		Exit:         exitFits(p.Run, p.Left, p.Windows),
		Plausibility: p.plausible(),
	}.Review()
}

func (p rustProof) tries() string { return wording.Count(p.Tries, "try", "tries") }

func (p rustProof) called() checks.Check {
	switch {
	case p.NeedsSetup != "":
		return checks.Fail("The PoC cannot call %s: %s", p.Function, p.NeedsSetup)
	case p.Failed == p.Tries:
		return checks.Fail("With made-up values, %s did not return in %s: %s", p.Function, p.tries(), p.Failure)
	}
	return checks.Pass("The PoC calls %s", p.Function)
}

func (p rustProof) watched() checks.Check {
	name, isField := p.finding.Object.Name, rustpoc.IsField(p.finding)
	switch {
	case p.Windows == 0 && p.Unsteady:
		return checks.Fail("The value of %s differs between runs with the same inputs, so it cannot be looked for", name)
	case p.Windows == 0 && isField:
		return checks.Fail("The PoC could put no secret in %s", name)
	case p.Windows == 0:
		return checks.Fail("In %s, %s held no secret where the finding says that it is left", p.tries(), name)
	case isField && p.finding.Confidence == zeroize.NeedsReview && !p.hasSetup:
		return checks.Fail("The PoC put the value in %s itself, so it does not show that the field ever holds a secret", name)
	case p.Unmarked && !isField:
		return checks.Fail("The value of %s does not depend on the inputs that are named as secrets", name)
	case isField:
		return checks.Pass("Before the drop, the search found %d bytes of %s that change with the seed", 8*p.Windows, name)
	}
	return checks.Pass("The twin build recorded %d bytes of %s that change with the secret inputs", 8*p.Windows, name)
}

func (p rustProof) technique() checks.Check {
	switch {
	case p.Windows == 0:
		return checks.Warn("There was no value to look for")
	case rustpoc.IsField(p.finding):
		return checks.Pass("The value was dropped in a box, and then the heap and the stack were searched")
	case p.Alive && !rustpoc.IsLeak(p.finding):
		return checks.Fail("The block is still allocated when the function returns, so it may be wiped later")
	case p.Unattributed:
		return checks.Fail("The object cannot be told from other copies, since the run with a forced wipe failed")
	}
	return checks.Pass("Dead memory was searched, and a run with a forced wipe told the object from other copies")
}

// plausible is strict with an exit 1, because a verified one lowers the finding's severity.
func (p rustProof) plausible() checks.Check {
	f := p.finding
	switch {
	case len(p.Run.Refused) > 0:
		return checks.Fail("The code was refused when it tried to %s", strings.Join(p.Run.Refused, " and to "))
	case p.FoundUnderOtherSeed:
		return checks.Fail("The value is there under another seed too, so it does not come from the secret")
	case p.Run.Exited(0):
		return checks.Pass("The value is there under its own seed and not under another")
	case !p.Run.Exited(1):
		return checks.Fail("There is no result to weigh")
	case p.Elsewhere:
		return checks.Fail("Copies of the value are left, but no more than a forced wipe of the object leaves")
	case f.WipeIsKept():
		return checks.Pass("The wipe is made in this build, as the finding says")
	case rustpoc.IsField(f) && f.Category == zeroize.MissingSourceZeroize:
		return checks.Pass("The drop left nothing of the value, in every try that filled the field")
	case rustpoc.IsField(f):
		return checks.Fail("In %s the drop never missed the secret, but another value may make it", p.tries())
	}
	return checks.Fail("Nothing wipes the object, but in this build its value stayed in registers, or was overwritten by luck")
}
