package assemble

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/model"
	"auditdesk/model/zeroize"
)

func entry(exit int, verified bool, decision zeroize.Ruling) *zeroize.PoCEntry {
	e := &zeroize.PoCEntry{Source: "int main;"}
	e.FindingID, e.File, e.CompileSuccess, e.ExitCode, e.Decision = "ZA-0001", "poc.c", true, &exit, decision
	e.Verification = zeroize.Review{Verified: verified, Checks: zeroize.Checks{zeroize.CheckTechnique: zeroize.Warn}}
	if !verified {
		e.Verification.Checks[zeroize.CheckOptLevel] = zeroize.Fail
	}
	return e
}

func with(e *zeroize.PoCEntry, change func(*zeroize.PoCEntry)) *zeroize.PoCEntry {
	change(e)
	return e
}

func one(confidence zeroize.Confidence, unproven bool) *zeroize.Audit {
	return &zeroize.Audit{
		Assembled: []zeroize.Finding{
			{ID: "ZA-0001", Category: zeroize.PartialWipe, Severity: zeroize.High, Confidence: confidence, Unproven: unproven},
		},
	}
}

func setOf(e *zeroize.PoCEntry) zeroize.PoCSet {
	if e == nil {
		return zeroize.PoCSet{}
	}
	return zeroize.PoCSet{Ran: true, Entries: []zeroize.PoCEntry{*e}}
}

func TestPoCTable(t *testing.T) {
	const accepted, rejected, open = zeroize.RulingAccepted, zeroize.RulingRejected, zeroize.RulingOpen
	for name, c := range map[string]struct {
		entry    *zeroize.PoCEntry
		from     zeroize.Confidence
		unproven bool
		// want is validated, verified, result, severity and confidence.
		want, note string
	}{
		"exit 0, verified":          {entry(0, true, ""), zeroize.Likely, false, "true true exploitable high confirmed", "still in memory"},
		"up one step, and no more":  {entry(0, true, ""), zeroize.NeedsReview, false, "true true exploitable high likely", ""},
		"already confirmed":         {entry(0, true, ""), zeroize.Confirmed, false, "true true exploitable high confirmed", ""},
		"no PoC lifts the unproven": {entry(0, true, ""), zeroize.NeedsReview, true, "true true exploitable high needs_review", ""},
		"exit 1, verified":          {entry(1, true, ""), zeroize.Likely, false, "true true not_exploitable low likely", "wiped"},
		"accepted lifts the lowest": {
			entry(0, false, accepted), zeroize.NeedsReview, false, "true false exploitable high likely", "optimization_level",
		},
		"accepted never confirms": {entry(0, false, accepted), zeroize.Likely, false, "true false exploitable high likely", "accepted"},
		"accepted, but unproven":  {entry(0, false, accepted), zeroize.NeedsReview, true, "true false exploitable high needs_review", ""},
		"accepted exit 1": {
			entry(1, false, accepted), zeroize.NeedsReview, false, "true false not_exploitable high needs_review", "",
		},
		"accepted exit 2": {
			entry(2, false, accepted), zeroize.NeedsReview, false, "true false inconclusive high needs_review", "exit 2",
		},
		"rejected": {
			entry(0, false, rejected), zeroize.NeedsReview, false, "false false rejected high needs_review", "optimization_level",
		},
		"undecided": {
			entry(0, false, open), zeroize.NeedsReview, false, "false false pending high needs_review", "neither",
		},
		"did not compile": {
			with(entry(0, true, ""), func(e *zeroize.PoCEntry) { e.CompileSuccess = false }), zeroize.Likely, false,
			"false false compile_failure high likely", "compile",
		},
		"no results file": {nil, zeroize.Likely, false, "false false no_poc high likely", "No PoC"},
		"no PoC, with a reason": {
			with(entry(0, false, ""), func(e *zeroize.PoCEntry) {
				e.CompileSuccess, e.Result, e.Output = false, zeroize.NoPoC,
					"needs Linux"
			}),
			zeroize.Likely, false, "false false no_poc high likely", "needs Linux",
		},
		"made for another category": {
			with(entry(0, true, ""), func(e *zeroize.PoCEntry) { e.Category = zeroize.SecretCopy }), zeroize.Likely, false,
			"false false no_poc high likely", "",
		},
		"the plugin's, accepted": {entry(0, false, ""), zeroize.NeedsReview, false, "true false exploitable high likely", ""},
		"the plugin's, rejected": {
			with(entry(0, false, ""), func(e *zeroize.PoCEntry) { e.Result = zeroize.Rejected }), zeroize.Likely, false,
			"false false rejected high likely", "",
		},
		"a crash said to be verified": {
			entry(139, true, ""), zeroize.Likely, false, "false false inconclusive high likely", "exit_code_interpretation",
		},
		"a time-out said to be verified": {
			with(entry(0, true, ""), func(e *zeroize.PoCEntry) { e.ExitCode = nil }), zeroize.Likely, false,
			"false false inconclusive high likely", "no exit code",
		},
		"a failed check said to be verified": {
			with(entry(1, false, ""), func(e *zeroize.PoCEntry) { e.Verification.Verified = true }), zeroize.Likely, false,
			"false false pending high likely", "",
		},
		"a result against its exit code": {
			with(entry(1, true, ""), func(e *zeroize.PoCEntry) { e.Result = zeroize.Exploitable }), zeroize.Likely, false,
			"false false pending high likely", "",
		},
	} {
		interim := one(c.from, c.unproven)
		f := Final(interim, setOf(c.entry), model.Answers{}).Assembled[0]
		if got := fmt.Sprintf("%v %v %s %s %s", f.PoC.Validated, *f.PoC.Verified, f.PoC.Result, f.Severity, f.Confidence); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if len(f.Evidence) != 1 || !says(f, zeroize.FromPoC, c.note) {
			t.Errorf("%s: the evidence %v lacks %q", name, f.Evidence, c.note)
		}
		if diff := cmp.Diff(one(c.from, c.unproven), interim); diff != "" {
			t.Errorf("%s: the interim audit has changed:\n%s", name, diff)
		}
	}
}

func TestSummaryCounts(t *testing.T) {
	interim, set := &zeroize.Audit{}, zeroize.PoCSet{Ran: true}
	for i, e := range []*zeroize.PoCEntry{
		entry(0, true, ""), entry(1, true, ""), entry(0, false, zeroize.RulingAccepted), entry(1, false, zeroize.RulingRejected),
		entry(0, false, zeroize.RulingOpen), with(entry(0, false, ""), func(e *zeroize.PoCEntry) { e.CompileSuccess = false }), nil,
	} {
		id := fmt.Sprintf("ZA-%04d", i+1)
		interim.Assembled = append(interim.Assembled, zeroize.Finding{ID: id, Confidence: zeroize.Likely})
		if e != nil {
			e.FindingID = id
			set.Entries = append(set.Entries, *e)
		}
	}
	want := &zeroize.PoCSummary{
		TotalFindings: 7, Generated: 6, Validated: 3, Verified: 2, Exploitable: 2, NotExploitable: 1,
		Rejected: 1, CompileFailures: 1, NoPoC: 1, VerificationFailures: 3, Pending: 1,
	}
	if diff := cmp.Diff(want, Final(interim, set, model.Answers{}).Summary().PoCs); diff != "" {
		t.Error(diff)
	}
}

func reviewOf(t *testing.T, e *zeroize.PoCEntry, answers model.Answers) (Review, *zeroize.Audit) {
	t.Helper()
	interim := one(zeroize.NeedsReview, false)
	final := Final(interim, setOf(e), answers)
	reviews := Reviews(interim, final, answers)
	if len(reviews) != 1 {
		t.Fatalf("got %d reviews", len(reviews))
	}
	return reviews[0], final
}

func TestAnUnverifiedPoCIsARequiredQuestion(t *testing.T) {
	review, _ := reviewOf(t, entry(0, false, zeroize.RulingOpen), model.Answers{})
	if !review.Question.Open() || !review.Question.Required || review.Question.Default != "" {
		t.Errorf("got %+v", review.Question)
	}
	const want = "reported as exploitable; needs_review → likely | reported as rejected; stays high, needs_review"
	if got := review.Effect(Accept) + " | " + review.Effect(Reject); got != want {
		t.Error(got)
	}
}

func TestAnswers(t *testing.T) {
	review, _ := reviewOf(t, entry(0, false, zeroize.RulingOpen), model.Answers{})
	answers := model.Fold(review.Question.Decide(Reject, "wrong level"))

	t.Run("the log comes before the file", func(t *testing.T) {
		_, final := reviewOf(t, entry(0, false, zeroize.RulingAccepted), answers)
		if f := final.Assembled[0]; f.PoC.Result != zeroize.Rejected || !says(f, zeroize.FromPoC, "wrong level") {
			t.Errorf("got %+v", f)
		}
		entries, err := FinalResults(final)
		var written zeroize.Final
		if err != nil || json.Unmarshal(entries[0], &written) != nil || written.Result != zeroize.Rejected ||
			written.Decision != zeroize.RulingRejected {
			t.Fatalf("got %s, %v", entries, err)
		}
		undone, _ := reviewOf(t, &zeroize.PoCEntry{Final: written, Source: "int main;", Stored: entries[0]}, model.Answers{})
		if !undone.Question.Open() {
			t.Error("an answer that was undone lives on in the file")
		}
	})
	t.Run("a changed PoC is asked about again", func(t *testing.T) {
		again, final := reviewOf(t, with(entry(0, false, ""), func(e *zeroize.PoCEntry) { e.Source += "\n" }), answers)
		if !again.Question.Open() || !strings.Contains(again.Question.Reason, "changed") ||
			final.Assembled[0].PoC.Result != zeroize.Pending {
			t.Errorf("got %+v", again.Question)
		}
	})
	t.Run("the plugin's answer stands, and its file is left alone", func(t *testing.T) {
		filed, final := reviewOf(t, with(entry(0, false, ""), func(e *zeroize.PoCEntry) { e.Stored = []byte("{}") }), model.Answers{})
		if entries, _ := FinalResults(final); filed.Question.Answer != Accept || entries != nil {
			t.Errorf("got %+v and %s", filed.Question, entries)
		}
	})
}
