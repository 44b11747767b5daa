package dedup_test

import (
	"fmt"
	"strings"
	"testing"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup"
)

func TestLikeCertaintyGoesBySeverityAndThenMoney(t *testing.T) {
	rated := func(key, function, bugType string, severity model.Severity) *campaigns.Finding {
		f := stated(key, function, "supply", bugType, "Token.sol")
		f.Severity = severity
		return f
	}
	// Merging two lone Mediums takes 1.65 points from each. Merging two pairs takes 0.80 from each of the four.
	d := newReview(t, defaults,
		rated("a/1", "low", "", model.Low), rated("b/1", "low", "", model.Low),
		rated("a/2", "pairs", "overflow", model.Medium), rated("b/2", "pairs", "overflow", model.Medium),
		rated("c/2", "pairs", "DoS", model.Medium), rated("d/2", "pairs", "DoS", model.Medium),
		rated("a/3", "lone", "", model.Medium), rated("b/3", "lone", "", model.Medium),
		rated("a/4", "raised", "", model.Low), rated("b/4", "raised", "", model.Critical))
	var order []string
	for _, q := range d.List() {
		order = append(order, q.Subjects[0].ID)
	}
	if got := strings.Join(order, " "); got != "a/4 a/3 a/2 a/1" {
		t.Errorf("order %s", got)
	}
}

func TestAFaintLikenessIsOnlySuggested(t *testing.T) {
	faint := finding("b/1", "Permits never expire\n\nA signed message has no deadline, so whoever holds a signature may wait for years.")
	d := newReview(t, defaults, finding("a/1", unsignedReport), faint, finding("a/2", feeReport))
	if tally := d.Tally(); tally != (model.Tally{Optional: 1}) || d.Grouping().ProbablyLeft() != 0 {
		t.Errorf("tally %+v, with %v duplicates left", tally, d.Left())
	}
}

func TestOneAuditorsTwoSubmissionsAreFound(t *testing.T) {
	first, second := finding("a/1", unsignedReport), finding("a/2", unsignedReworded)
	// In a private audit that is rare, and holds nobody up.
	d := newReview(t, defaults, first, second, finding("b/1", feeReport))
	d.want("a/1 a/2 b/1", "")
	q, ok := d.next()
	if !ok || q.Key() != d.Question(first, second).Key() {
		t.Fatalf("next is %+v", q)
	}
	d.decide(q, campaigns.Merge)
	d.want("a/1+a/2 b/1", "")

	// In a contest, the second joins the family of the first.
	findings := []*campaigns.Finding{first, second}
	for i, more := range strings.Fields("Twice Forks Nonces Drained Everywhere") {
		findings = append(findings, finding(fmt.Sprintf("c%d/1", i), unsignedReport+" "+more))
	}
	d = newReview(t, defaults, findings...)
	for q, ok := d.next(); ok && q.Required; q, ok = d.next() {
		d.decide(q, campaigns.Merge)
	}
	d.want("a/1+a/2+c0/1+c1/1+c2/1+c3/1+c4/1", "")
}

func replays(t *testing.T) (*review, dedup.Family) {
	d := newReview(t, defaults, finding("a/1", unsignedReport), finding("b/1", unsignedReworded),
		finding("c/1", unsignedReport+" Twice."), finding("e/1", feeReport))
	q, _ := d.next()
	return d, d.Offered(q)
}

func TestThreeAlikeFindingsAreOfferedAsAFamily(t *testing.T) {
	d, family := replays(t)
	if got := spell([][]*campaigns.Finding{family.Ticked()}); got != "a/1+c/1+b/1" {
		t.Fatalf("family %s", got)
	}
	d.settle(family, "b/1", "c/1")
	d.want("a/1 b/1+c/1 e/1", "")
	if tally := d.Tally(); tally != (model.Tally{Answered: 2}) {
		t.Errorf("tally %+v", tally)
	}

	two := newReview(t, defaults, finding("a/1", unsignedReport), finding("b/1", unsignedReworded))
	if q, _ := two.next(); two.Offered(q) != nil {
		t.Error("a pair is offered as a family")
	}
}

func TestAFamilyTakesOnlyItsOwnRows(t *testing.T) {
	d, family := replays(t)
	for want, chosen := range map[string][]string{"at least one": {}, `"e/1" is not in`: {"a/1", "e/1"}, `"x" is not in`: {"x"}} {
		if _, err := d.Settle(family, chosen, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: %v", chosen, err)
		}
	}
}

func TestTickingOneOfADoubtfulGroupLeavesTheRestOut(t *testing.T) {
	a, b, c := finding("a/1", unsignedReport), mint("b/1"), mint("c/1")
	d := newReview(t, defaults, a, b, c)
	d.settle(d.Family(a, b), "a/1", "b/1")
	d.want("a/1+b/1 c/1", "")
}
