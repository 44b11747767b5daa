package campaigns_test

import (
	"regexp"
	"strings"
	"testing"

	"auditdesk/ui/app/uitest"
)

func TestALetterHasOneMeaningOnAllScreens(t *testing.T) {
	// Each letter's help has one of its words, on whatever screen.
	meanings := map[string]string{
		"a": "add", "b": "code", "c": "complete", "d": "distinct", "e": "EDITOR", "f": "find", "g": "pair|family", "i": "findings",
		"l": "list", "m": "merge", "n": "note|match", "o": "order|image", "p": "proofs", "q": "quit", "r": "related",
		"s": "open|skip", "t": "take one in", "u": "take back", "v": "views", "w": "write", "D": "changed", "z": "room",
		"A": "auditor", "C": "correct", "F": "fixed", "G": "groups", "L": "primary", "N": "match", "O": "only the parent",
		"P": "Publish to", "Q": "quality", "R": "checks", "S": "rate", "V": "valid", "x": "Skip publication",
	}
	helpLine := regexp.MustCompile(`(?m)^│ ([a-zA-Z])  +(.+?) *│$`)
	samples(t)
	app := uitest.Start(t, 200, 60, []string{"campaigns", "--allow-open"}, entry())
	defer app.Quit()
	tour := []string{"", "enter", "A", "esc t", "esc c", "g", "l", "esc G", "enter", "esc esc enter", "S", "esc i", "esc enter", "w"}
	for _, keys := range tour {
		app.Press(append(strings.Fields(keys), "?")...)
		for _, m := range helpLine.FindAllStringSubmatch(app.Screen(), -1) {
			if meanings[m[1]] == "" || !regexp.MustCompile(meanings[m[1]]).MatchString(m[2]) {
				t.Errorf("after %q, %s means %q", keys, m[1], m[2])
			}
		}
		app.Press("esc")
	}
	app.See("Wrote")
}
