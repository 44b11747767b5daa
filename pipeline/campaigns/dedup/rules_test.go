package dedup_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup"
)

var defaults = configs.Default().Dedup

func mint(key string) *campaigns.Finding {
	return stated(key, "mint", "supply", "overflow", "src/Token.sol")
}

// mint80 scores 80 with mint, and with any other of its kind.
func mint80(key string) *campaigns.Finding { return stated(key, "mint", "supply", "", "src/Token.sol") }

func TestStatedSignalsFollowTheTable(t *testing.T) {
	const apart = "a/1 b/1"
	for _, c := range []struct {
		function, variable, bugType, file string
		score                             int
		groups, required                  string
	}{
		{"mint", "supply", "overflow", "src/Token.sol", 100, "a/1+b/1", ""},
		{"`Token.mint(address, uint256)`", "_Supply", "Integer Overflow", "Token.sol:12-20", 100, "a/1+b/1", ""},
		{"mint", "supply", "overflow", "", 90, "a/1+b/1", ""},
		{"mint", "supply", "DoS", "src/Token.sol", 80, apart, "a/1?b/1"},
		{"mint", "cap", "overflow", "src/Token.sol", 70, apart, "a/1?b/1"},
		{"mint", "supply", "unknown", "N/A", 70, apart, "a/1?b/1"},
		{"burn", "supply", "overflow", "src/Token.sol", 60, apart, ""},
		{"mint", "cap", "DoS", "src/Token.sol", 50, apart, ""},
		{"mint", "supply", "overflow", "src/Badge.sol", 50, apart, ""},
		{"burn", "cap", "overflow", "src/Badge.sol", 20, apart, ""},
		{"", "", "", "", 0, apart, ""},
	} {
		t.Run(fmt.Sprint(c.function, c.variable, c.bugType, c.file), func(t *testing.T) {
			a, b := mint("a/1"), stated("b/1", c.function, c.variable, c.bugType, c.file)
			d := newReview(t, defaults, a, b)
			if got := d.Evidence(a, b).Score; got != c.score {
				t.Errorf("score %d, want %d", got, c.score)
			}
			d.want(c.groups, c.required)
		})
	}
}

func TestOneFunctionNameInTwoPlacesGoesToTheReviewer(t *testing.T) {
	for file, c := range map[string]struct {
		score int
		tally model.Tally
	}{
		"contracts/Vault.sol": {90, model.Tally{Required: 1, Linked: true}},
		"src/IVault.sol":      {90, model.Tally{Required: 1, Linked: true}},
		"src/VaultV2.sol":     {90, model.Tally{Required: 1, Linked: true}},
		"src/Bridge.sol":      {50, model.Tally{Optional: 1}},
	} {
		a, b := stated("a/1", "deposit", "shares", "overflow", "src/Vault.sol"), stated("b/2", "deposit", "shares", "overflow", file)
		d := newReview(t, defaults, a, b)
		if score := d.Evidence(a, b).Score; score != c.score || d.Tally() != c.tally || d.groups() != "a/1 b/2" {
			t.Errorf("%s: score %d, %+v, groups %s", file, score, d.Tally(), d.groups())
		}
	}
}

func TestTwoBlanksAreNoMatch(t *testing.T) {
	a, b := stated("a/1", "unknown", "-", "", "n/a"), stated("b/1", "unknown", "-", "", "n/a")
	if score := newReview(t, defaults, a, b).Evidence(a, b).Score; score != 0 {
		t.Errorf("score %d", score)
	}
}

func TestWeightsThresholdsAndVocabularyAreSettings(t *testing.T) {
	config := defaults
	config.MergeScore = 101
	newReview(t, config, mint("a/1"), mint("b/1")).want("a/1 b/1", "a/1?b/1")

	config = defaults
	config.PairWeights = configs.PairWeights{Function: 10, Variable: 60, BugType: 20, File: 10}
	newReview(t, config, mint("a/1"), stated("b/1", "burn", "supply", "overflow", "Token.sol")).want("a/1 b/1", "a/1?b/1")

	config = defaults
	config.BugTypes = map[string][]string{"arithmetic": {"overflow", "rounding"}}
	newReview(t, config, mint("a/1"), stated("b/1", "mint", "supply", "rounding error", "Token.sol")).want("a/1+b/1", "")
}

func TestNoAutomaticMergeJoinsOneCampaignsFindings(t *testing.T) {
	a1, a2, b := mint("a/1"), mint("a/2"), mint("b/1")
	d := newReview(t, defaults, a1, a2, b)
	d.want("a/1+b/1 a/2", "a/2?b/1")
	if doubt := d.Evidence(a2, b).Doubt; !strings.Contains(doubt, "a/1 and a/2, of one campaign") {
		t.Errorf("doubt %q", doubt)
	}
	d.answer(a2, b, campaigns.Merge)
	d.want("a/1+a/2+b/1", "")
}

func TestNoChainOfAutomaticMergesJoinsTwoFunctions(t *testing.T) {
	deposit := func(key, file string) *campaigns.Finding { return stated(key, "deposit", "shares", "overflow", file) }
	vault, vague := deposit("a/1", "Vault.sol"), deposit("b/1", "")
	d := newReview(t, defaults, vault, vague, deposit("c/1", "Bridge.sol"), deposit("e/1", "Bridge.sol"))
	d.want("a/1 b/1 c/1+e/1", "a/1?b/1 b/1?c/1")
	if doubt := d.Evidence(vault, vague).Doubt; !strings.Contains(doubt, "a/1 and c/1, which name different functions") {
		t.Errorf("doubt %q", doubt)
	}

	in := func(key, functions string) *campaigns.Finding {
		return stated(key, functions, "supply", "overflow", "Token.sol")
	}
	newReview(t, defaults, in("a/1", "mint"), in("b/1", "mint, burn"), in("c/1", "burn")).want("a/1 b/1 c/1", "a/1?b/1 b/1?c/1")
	newReview(t, defaults, in("a/1", "mint"), in("b/1", "mint, burn")).want("a/1+b/1", "")

	config := defaults
	config.MergeSimilar = true
	copied := func(key, functions string) *campaigns.Finding {
		return finding(key, unsignedReport+"\n\n**Function:** "+functions)
	}
	newReview(t, config, copied("a/1", "mint"), copied("b/1", "mint, burn"), copied("c/1", "burn")).want("a/1+b/1 c/1", "a/1?c/1")
}

func TestTheReviewerOutranksTheScore(t *testing.T) {
	for _, answer := range []string{campaigns.Distinct, campaigns.Related} {
		a, b, c := mint("a/1"), mint("b/1"), mint("c/1")
		d := newReview(t, defaults, a, b)
		d.answer(a, b, answer)
		d.want("a/1 b/1", "")
		if related := len(d.Grouping().Related); (related == 1) != (answer == campaigns.Related) {
			t.Errorf("%s gives %d related pairs", answer, related)
		}
		// A late campaign that fits both does not bridge them, and the old answer settles its other pair.
		resume(t, defaults, d.log, a, b, c).want("a/1+c/1 b/1", "")
	}
}

func TestSettledQuestionsAreNotAsked(t *testing.T) {
	a, b, c, e := mint80("a/1"), mint80("b/1"), mint80("c/1"), mint80("e/1")
	d := newReview(t, defaults, a, b, c)
	d.want("a/1 b/1 c/1", "a/1?b/1 a/1?c/1 b/1?c/1")
	if tally := d.Tally(); tally != (model.Tally{Required: 3, Linked: true}) {
		t.Errorf("tally %+v", tally)
	}
	d.answer(a, b, campaigns.Merge)
	d.want("a/1+b/1 c/1", "a/1?c/1")
	d.answer(b, c, campaigns.Distinct)
	d.want("a/1+b/1 c/1", "")
	resume(t, defaults, d.log, a, b, c, e).want("a/1+b/1 c/1 e/1", "a/1?e/1 c/1?e/1")
}

func TestAMergeShowsAndReplacesTheAnswerThatItContradicts(t *testing.T) {
	a, b, c := mint80("a/1"), mint80("b/1"), mint80("c/1")
	d := newReview(t, defaults, a, b, c)
	d.answer(a, b, campaigns.Merge)
	d.answer(b, c, campaigns.Distinct)
	if overruled := d.Consequence(a, c).Overruled; len(overruled) != 1 || overruled[0].Key() != d.Question(b, c).Key() {
		t.Fatalf("overruled: %v", overruled)
	}
	d.answer(a, c, campaigns.Merge)
	d.want("a/1+b/1+c/1", "")
	if _, err := d.Decide(d.Question(a, c), campaigns.Distinct, ""); err == nil || !strings.Contains(err.Error(), "through b/1") {
		t.Errorf("holding apart what other merges join: %v", err)
	}
}

func TestAnswersThatNoLongerCountAreAskedAgain(t *testing.T) {
	a, b, c := mint("a/1"), mint("b/1"), mint("c/1")
	say := func(id string, x, y *campaigns.Finding, answer string) model.Decision {
		return model.Decision{ID: id, Kind: dedup.KindPair, Subjects: []model.Subject{x.Subject(), y.Subject()}, Answer: answer}
	}
	rewritten := *b
	rewritten.Hash = "other"
	for _, scenario := range []struct {
		log            []model.Decision
		findings       []*campaigns.Finding
		groups, reason string
	}{
		{[]model.Decision{say("1", a, b, "distinct")}, []*campaigns.Finding{a, &rewritten}, "a/1 b/1", "b/1 changed"},
		{
			[]model.Decision{say("1", a, b, "merge"), say("2", a, b, "distinct")},
			[]*campaigns.Finding{a, b}, "a/1 b/1", "answers that conflict",
		},
		{[]model.Decision{say("1", a, b, "maybe")}, []*campaigns.Finding{a, b}, "a/1 b/1", "not one of"},
		{
			[]model.Decision{say("1", a, b, "distinct"), say("2", a, c, "merge"), say("3", b, c, "merge")},
			[]*campaigns.Finding{a, b, c}, "a/1+b/1+c/1", "conflicts with merges",
		},
	} {
		d := resume(t, defaults, scenario.log, scenario.findings...)
		d.want(scenario.groups, "a/1?b/1")
		if q, _ := d.next(); !strings.Contains(q.Reason, scenario.reason) {
			t.Errorf("reason %q, want %q", q.Reason, scenario.reason)
		}
	}
}

func TestACorrectionIsADecision(t *testing.T) {
	a, b := mint("a/1"), stated("b/1", "issue", "supply", "overflow", "Token.sol")
	d := newReview(t, defaults, a, b)
	if d.Correct(b, map[string]string{"function": "issue"}) != nil {
		t.Error("an unchanged value was recorded")
	}
	d.record(d.Correct(b, map[string]string{"function": "mint()", "file": "Token.sol"})...)
	d.want("a/1+b/1", "")
	resume(t, defaults, d.log, a, b).want("a/1+b/1", "")
	if found, _ := d.Signals(b); found.Function.Origin != campaigns.Corrected || found.File.Origin != campaigns.Header {
		t.Errorf("origins: %+v", found)
	}

	rewritten := *b
	rewritten.Hash = "other"
	later := resume(t, defaults, d.log, a, &rewritten)
	later.want("a/1 b/1", "")
	if _, outdated := later.Signals(&rewritten); !outdated {
		t.Error("the correction is not shown as set aside")
	}

	d.record(d.Correct(b, map[string]string{"bug_type": ""})...)
	d.want("a/1 b/1", "a/1?b/1")
}

const (
	feeReport = "Overflow of `feeBps` in `collect()`\n\n" +
		"In Vault.sol the product of the balance and `feeBps` is cast down before the division, " +
		"so a large balance wraps and the treasury receives dust.\n\n## Recommendation\n\nDivide before the cast."
	feeReworded = "`collect()` overflows on `feeBps`\n\nThe balance times `feeBps` is cast down in Vault.sol before the division. " +
		"With a large balance it wraps, and the treasury receives only dust.\n\n## Recommendation\n\nCast after you divide."
	feeOther = "Governance may push `feeBps` beyond its ceiling, and `collect()` overflows\n\n" +
		"Vault.sol accepts whatever number a proposal carries. " +
		"Nothing bounds it, hence every depositor's yield can be confiscated overnight by malicious voters.\n\n" +
		"## Recommendation\n\nIntroduce a hard maximum plus timelock."
	unsignedReport = "Signatures can be replayed on another chain\n\n" +
		"The signed message leaves out the chain id, so a signature made for one chain " +
		"is accepted on every other chain where the wallet is deployed."
	unsignedReworded = "Replay of signatures on another chain\n\n" +
		"As the chain id is left out of the signed message, a signature for one chain " +
		"is accepted on any other chain where the wallet is deployed."
)

func TestInferredSignalsNeedTheTextsToAgree(t *testing.T) {
	a := finding("a/1", feeReport)
	newReview(t, defaults, a, finding("b/1", feeReworded)).want("a/1+b/1", "")

	other := finding("b/1", feeOther)
	d := newReview(t, defaults, a, other)
	d.want("a/1 b/1", "a/1?b/1")
	if ev := d.Evidence(a, other); ev.Score != 100 || !strings.Contains(ev.Doubt, "signals inferred, and the texts") {
		t.Errorf("score %d, doubt %q", ev.Score, ev.Doubt)
	}

	b := finding("b/1", feeReworded)
	d = newReview(t, defaults, a, b, finding("b/2", feeReworded+" Likewise for rewards."))
	d.want("a/1 b/1 b/2", "a/1?b/1 a/1?b/2")
	if doubt := d.Evidence(a, b).Doubt; !strings.Contains(doubt, "rival b/2") {
		t.Errorf("doubt %q", doubt)
	}
}

func TestAlikeTextIsAskedAboutAndMergesOnlyWhenAllowed(t *testing.T) {
	a, b := finding("a/2", unsignedReport), finding("b/2", unsignedReworded)
	d := newReview(t, defaults, a, b, mint80("a/1"), mint80("b/1"))
	d.want("a/1 a/2 b/1 b/2", "a/1?b/1 a/2?b/2")
	ev := d.Evidence(a, b)
	if !strings.Contains(strings.Join(ev.Terms, " "), "chain") || !strings.Contains(strings.Join(ev.Marks, " "), "replayed") {
		t.Errorf("terms %v, marks %v", ev.Terms, ev.Marks)
	}
	if left := d.Left(); left < 1.5 || left > 2 {
		t.Errorf("%v merges left of two likely ones", left)
	}

	config := defaults
	config.MergeSimilar = true
	d = newReview(t, config, a, b, finding("b/1", feeReport))
	d.want("a/2+b/2 b/1", "")
	if why := d.Grouping().Groups[0].Rationale; !strings.Contains(why, "--merge-similar") {
		t.Errorf("rationale %q", why)
	}
	newReview(t, config, a, b, finding("b/3", unsignedReworded+" Truly.")).want("a/2 b/2 b/3", "a/2?b/2 a/2?b/3")
	inMint, inBurn := finding("a/1", feeReport+"\n\n**Function:** mint"), finding("b/1", feeReport+"\n\n**Function:** burn")
	newReview(t, config, inMint, inBurn).want("a/1 b/1", "a/1?b/1")
}

func TestNothingAndTooMuch(t *testing.T) {
	newReview(t, defaults).want("", "")
	newReview(t, defaults, finding("a/1", ""), finding("b/1", "")).want("a/1 b/1", "")

	var same []*campaigns.Finding
	for i := range 6400 {
		same = append(same, finding(fmt.Sprintf("c%d/%d", i%50, i), fmt.Sprintf("`mint()` x%d", i/2)))
	}
	_, err := dedup.New(t.Context(), same, settings(defaults), model.Answers{}, func(model.Progress) {})
	if problem, ok := errors.AsType[*model.Problem](err); !ok || !strings.Contains(problem.Cause, "over the limit") {
		t.Errorf("6,400 findings of one function: %v", err)
	}

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := dedup.New(cancelled, same, settings(defaults), model.Answers{}, func(model.Progress) {}); !errors.Is(
		err,
		context.Canceled,
	) {
		t.Errorf("cancelled: %v", err)
	}
}
