package assemble

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/model"
	"auditdesk/model/zero"
)

func entry(exit int, verified bool, decision zero.Ruling) *zero.PoCEntry {
	e := &zero.PoCEntry{Source: "int main;"}
	e.FindingID, e.File, e.CompileSuccess, e.ExitCode, e.Decision = "ZA-0001", "poc.c", true, &exit, decision
	e.Verification = zero.Review{Verified: verified, Checks: zero.Checks{zero.CheckTechnique: zero.Warn}}
	if !verified {
		e.Verification.Checks[zero.CheckOptLevel] = zero.Fail
	}
	return e
}

func with(e *zero.PoCEntry, change func(*zero.PoCEntry)) *zero.PoCEntry {
	change(e)
	return e
}

func one(confidence zero.Confidence, unproven bool) *zero.Audit {
	return &zero.Audit{Assembled: []zero.Finding{{ID: "ZA-0001", Category: zero.PartialWipe, Severity: zero.High, Confidence: confidence, Unproven: unproven}}}
}

func setOf(e *zero.PoCEntry) zero.PoCSet {
	if e == nil {
		return zero.PoCSet{}
	}
	return zero.PoCSet{Ran: true, Entries: []zero.PoCEntry{*e}}
}

func TestPoCTable(t *testing.T) {
	const accepted, rejected, open = zero.RulingAccepted, zero.RulingRejected, zero.RulingOpen
	for name, c := range map[string]struct {
		entry    *zero.PoCEntry
		from     zero.Confidence
		unproven bool
		// want is validated, verified, result, severity and confidence.
		want, note string
	}{
		"exit 0, verified":          {entry(0, true, ""), zero.Likely, false, "true true exploitable high confirmed", "still in memory"},
		"up one step, and no more":  {entry(0, true, ""), zero.NeedsReview, false, "true true exploitable high likely", ""},
		"already confirmed":         {entry(0, true, ""), zero.Confirmed, false, "true true exploitable high confirmed", ""},
		"no PoC lifts the unproven": {entry(0, true, ""), zero.NeedsReview, true, "true true exploitable high needs_review", ""},
		"exit 1, verified":          {entry(1, true, ""), zero.Likely, false, "true true not_exploitable low likely", "wiped"},
		"accepted lifts the lowest": {entry(0, false, accepted), zero.NeedsReview, false, "true false exploitable high likely", "optimization_level"},
		"accepted never confirms":   {entry(0, false, accepted), zero.Likely, false, "true false exploitable high likely", "accepted"},
		"accepted, but unproven":    {entry(0, false, accepted), zero.NeedsReview, true, "true false exploitable high needs_review", ""},
		"accepted exit 1":           {entry(1, false, accepted), zero.NeedsReview, false, "true false not_exploitable high needs_review", ""},
		"accepted exit 2":           {entry(2, false, accepted), zero.NeedsReview, false, "true false inconclusive high needs_review", "exit 2"},
		"rejected":                  {entry(0, false, rejected), zero.NeedsReview, false, "false false rejected high needs_review", "optimization_level"},
		"undecided":                 {entry(0, false, open), zero.NeedsReview, false, "false false pending high needs_review", "neither"},
		"did not compile": {
			with(entry(0, true, ""), func(e *zero.PoCEntry) { e.CompileSuccess = false }), zero.Likely, false, "false false compile_failure high likely", "compile",
		},
		"no results file": {nil, zero.Likely, false, "false false no_poc high likely", "No PoC"},
		"no PoC, with a reason": {
			with(entry(0, false, ""), func(e *zero.PoCEntry) { e.CompileSuccess, e.Result, e.Output = false, zero.NoPoC, "needs Linux" }),
			zero.Likely, false, "false false no_poc high likely", "needs Linux",
		},
		"made for another category": {
			with(entry(0, true, ""), func(e *zero.PoCEntry) { e.Category = zero.SecretCopy }), zero.Likely, false, "false false no_poc high likely", "",
		},
		"the plugin's, accepted": {entry(0, false, ""), zero.NeedsReview, false, "true false exploitable high likely", ""},
		"the plugin's, rejected": {
			with(entry(0, false, ""), func(e *zero.PoCEntry) { e.Result = zero.Rejected }), zero.Likely, false, "false false rejected high likely", "",
		},
		"a crash said to be verified": {entry(139, true, ""), zero.Likely, false, "false false pending high likely", "exit_code_interpretation"},
		"a time-out said to be verified": {
			with(entry(0, true, ""), func(e *zero.PoCEntry) { e.ExitCode = nil }), zero.Likely, false, "false false pending high likely", "no exit code",
		},
		"a failed check said to be verified": {
			with(entry(1, false, ""), func(e *zero.PoCEntry) { e.Verification.Verified = true }), zero.Likely, false, "false false pending high likely", "",
		},
		"a result against its exit code": {
			with(entry(1, true, ""), func(e *zero.PoCEntry) { e.Result = zero.Exploitable }), zero.Likely, false, "false false pending high likely", "",
		},
	} {
		interim := one(c.from, c.unproven)
		f := Final(interim, setOf(c.entry), model.Answers{}).Assembled[0]
		if got := fmt.Sprintf("%v %v %s %s %s", f.PoC.Validated, *f.PoC.Verified, f.PoC.Result, f.Severity, f.Confidence); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if len(f.Evidence) != 1 || !says(f, zero.FromPoC, c.note) {
			t.Errorf("%s: the evidence %v lacks %q", name, f.Evidence, c.note)
		}
		if diff := cmp.Diff(one(c.from, c.unproven), interim); diff != "" {
			t.Errorf("%s: the interim audit has changed:\n%s", name, diff)
		}
	}
}

func TestSummaryCounts(t *testing.T) {
	interim, set := &zero.Audit{}, zero.PoCSet{Ran: true}
	for i, e := range []*zero.PoCEntry{
		entry(0, true, ""), entry(1, true, ""), entry(0, false, zero.RulingAccepted), entry(1, false, zero.RulingRejected),
		entry(0, false, zero.RulingOpen), with(entry(0, false, ""), func(e *zero.PoCEntry) { e.CompileSuccess = false }), nil,
	} {
		id := fmt.Sprintf("ZA-%04d", i+1)
		interim.Assembled = append(interim.Assembled, zero.Finding{ID: id, Confidence: zero.Likely})
		if e != nil {
			e.FindingID = id
			set.Entries = append(set.Entries, *e)
		}
	}
	want := &zero.PoCSummary{
		TotalFindings: 7, Generated: 6, Validated: 3, Verified: 2, Exploitable: 2, NotExploitable: 1,
		Rejected: 1, CompileFailures: 1, NoPoC: 1, VerificationFailures: 3, Pending: 1,
	}
	if diff := cmp.Diff(want, Final(interim, set, model.Answers{}).Summary().PoCs); diff != "" {
		t.Error(diff)
	}
}

func reviewOf(t *testing.T, e *zero.PoCEntry, answers model.Answers) (Review, *zero.Audit) {
	t.Helper()
	interim := one(zero.NeedsReview, false)
	final := Final(interim, setOf(e), answers)
	reviews := Reviews(interim, final, answers)
	if len(reviews) != 1 {
		t.Fatalf("got %d reviews", len(reviews))
	}
	return reviews[0], final
}

func TestAnswers(t *testing.T) {
	review, _ := reviewOf(t, entry(0, false, zero.RulingOpen), model.Answers{})
	if !review.Question.Open() || !review.Question.Required || review.Question.Default != "" {
		t.Errorf("got %+v", review.Question)
	}
	if got := review.Effect(Accept) + " | " + review.Effect(Reject); got != "reported as exploitable; needs_review → likely | reported as rejected; stays high, needs_review" {
		t.Error(got)
	}
	answers := model.Fold(review.Question.Decide(Reject, "wrong level"))

	t.Run("the log comes before the file", func(t *testing.T) {
		_, final := reviewOf(t, entry(0, false, zero.RulingAccepted), answers)
		if f := final.Assembled[0]; f.PoC.Result != zero.Rejected || !says(f, zero.FromPoC, "wrong level") {
			t.Errorf("got %+v", f)
		}
		entries, err := FinalResults(final)
		var written zero.Final
		if err != nil || json.Unmarshal(entries[0], &written) != nil || written.Result != zero.Rejected || written.Decision != zero.RulingRejected {
			t.Fatalf("got %s, %v", entries, err)
		}
		undone, _ := reviewOf(t, &zero.PoCEntry{Final: written, Source: "int main;", Stored: entries[0]}, model.Answers{})
		if !undone.Question.Open() {
			t.Error("an answer that was undone lives on in the file")
		}
	})
	t.Run("a changed PoC is asked about again", func(t *testing.T) {
		again, final := reviewOf(t, with(entry(0, false, ""), func(e *zero.PoCEntry) { e.Source += "\n" }), answers)
		if !again.Question.Open() || !strings.Contains(again.Question.Reason, "changed") || final.Assembled[0].PoC.Result != zero.Pending {
			t.Errorf("got %+v", again.Question)
		}
	})
	t.Run("the plugin's answer stands, and its file is left alone", func(t *testing.T) {
		filed, final := reviewOf(t, with(entry(0, false, ""), func(e *zero.PoCEntry) { e.Stored = []byte("{}") }), model.Answers{})
		if entries, _ := FinalResults(final); filed.Question.Answer != Accept || entries != nil {
			t.Errorf("got %+v and %s", filed.Question, entries)
		}
	})
}
