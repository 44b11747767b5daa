package dedup_test

import (
	"fmt"
	"strings"
	"testing"

	"auditdesk/model/campaigns"
)

const (
	staleTitle = "Price feed can be read while a withdrawal is half done"
	staleText  = "Another protocol that reads our share price during the callback sees a figure that is too low, if `a < b`."
)

// imported is a finding as import writes it.
func imported(key, title, body string) *campaigns.Finding {
	return finding(key, title+"\n\n**Severity:** High\n\n**Status:** Confirmed (as reported)\n\n---\n\n"+body+"\n")
}

func TestWordForWordFindingsMerge(t *testing.T) {
	first := imported("a/1", staleTitle, "## [H-01] "+staleTitle+"\n\n"+staleText)
	for name, c := range map[string]struct {
		title, body string
		merges      bool
	}{
		"under another number": {staleTitle, "### 3.2 " + staleTitle + "\n" + staleText, true},
		"wrapped and restyled": {
			strings.ToUpper(staleTitle), strings.ReplaceAll(strings.ReplaceAll(staleText, " ", "\n"), "`", "**"), true,
		},
		"credited and reviewed": {
			staleTitle, "*Submitted by ann*\n\n" + staleText + "\n\n## Quality Assessment\n\nClear.\n\n**Finding Score:** 4/5", true,
		},
		"with another operator": {staleTitle, strings.Replace(staleText, "<", ">", 1), false},
		"at another place":      {staleTitle, staleText + "\n\n## Affected Code\n\n- `b.sol:3`", false},
		"with other code":       {staleTitle, staleText + "\n```\n**Status:** x\n```", false},
		"under another title":   {"Price feed can be read while a deposit is half done", staleText, false},
	} {
		t.Run(name, func(t *testing.T) {
			d := newReview(t, defaults, first, imported("b/1", c.title, c.body))
			if !c.merges {
				d.want("a/1 b/1", "a/1?b/1")
				return
			}
			d.want("a/1+b/1", "")
			if why := d.Grouping().Groups[0].Rationale; !strings.Contains(why, "word for word") {
				t.Errorf("rationale %q", why)
			}
		})
	}
}

func TestCopiesThatDoNotMergeByThemselves(t *testing.T) {
	copied := func(key string) *campaigns.Finding { return imported(key, staleTitle, staleText) }
	bare := func(key string) *campaigns.Finding {
		return imported(key, "Reentrancy lets a caller take the funds twice", "See above.")
	}
	newReview(t, defaults, bare("a/1"), bare("b/1")).want("a/1 b/1", "a/1?b/1")
	newReview(t, defaults, copied("a/1"), copied("a/2"), finding("b/1", feeReport)).want("a/1 a/2 b/1", "a/1?a/2")

	a, b := copied("a/1"), copied("b/1")
	d := newReview(t, defaults, a, b)
	d.answer(a, b, campaigns.Distinct)
	d.want("a/1 b/1", "")

	d = newReview(t, defaults, a, b)
	d.record(d.Correct(a, map[string]string{"function": "exit"})...)
	d.want("a/1 b/1", "a/1?b/1")
}

func result(key, rule, place, message, more string) *campaigns.Finding {
	body := fmt.Sprintf("%s\n\n## Affected Code\n\n- `%s`\n\n## Rule\n\n`%s` %s", message, place, rule, more)
	return imported(key, "Query joined from input", body)
}

func TestScannerResultsMergeByRulePlaceAndMessage(t *testing.T) {
	const message = "A query is joined from input."
	at := func(key, place string) *campaigns.Finding { return result(key, "sql", place, message, "`scanner`") }

	d := newReview(t, defaults, at("a/1", "shop/db.py:10"), at("a/2", "admin/db.py:10"), at("a/3", "shop/db.py:300"),
		result("b/1", "sql", "shop/db.py:10", message, "`scanner 2`\n\nNew help."), at("b/2", "billing/db.py:10"))
	d.want("a/1+b/1 a/2 a/3 b/2", "")
	if why := d.Grouping().Groups[0].Rationale; !strings.Contains(why, "rule sql at shop/db.py:10") || d.Left() != 0 {
		t.Errorf("rationale %q, with %v duplicates left", why, d.Left())
	}

	// Two results of one line, which differ only in their columns.
	newReview(t, defaults, at("a/1", "db.py:1"), at("a/2", "db.py:1"), at("b/1", "db.py:1"), at("b/2", "db.py:1")).
		want("a/1+b/1 a/2+b/2", "")

	for _, other := range []*campaigns.Finding{
		at("b/1", "db.py:12"), result("b/1", "orm", "db.py:10", message, ""), result("b/1", "sql", "db.py:10", message+" Twice.", ""),
	} {
		newReview(t, defaults, at("a/1", "db.py:10"), other).want("a/1 b/1", "a/1?b/1")
	}
}
