package configs

import (
	"slices"
	"strings"
	"testing"

	"auditdesk/model/zeroize"
)

func TestZeroizeReadsThePluginsKeys(t *testing.T) {
	config := Default()
	warnings, err := config.Merge("theirs.yaml", `
approved_wipe_funcs: [burn]
explicit_sensitive_markers: ['annotate("hot"']
max_tus: null
poc_categories: [secret_copy, PARTIAL_WIPE]
poc_generation: {categories: [SECRET_COPY, STACK_RETENTION], secret_fill_byte: 0x5A}
cfg_analysis: {enabled: true}`)
	z := config.Zeroize
	wanted := slices.DeleteFunc(zeroize.Categories(), func(c zeroize.Category) bool { return !z.WantsPoC(c) })
	if err != nil || len(warnings) != 1 || !slices.Equal(z.ApprovedWipeFuncs, []string{"burn"}) ||
		!slices.Equal(wanted, []zeroize.Category{zeroize.SecretCopy}) || z.PoCGeneration.SecretFillByte != 90 {
		t.Errorf("got %+v, %q, %v", z, warnings, err)
	}
}

func TestZeroizeNamesWrongValues(t *testing.T) {
	for text, want := range map[string]string{
		"mcp_mode: maybe":                        "off, prefer, require",
		"languages: []":                          "languages is empty",
		"sensitive_name_regex: ['(']":            "missing closing )",
		"category_severity: {SECRET_COPY: dire}": `category_severity has "dire"`,
		"gate_signals_likely: 3":                 "gate_signals_confirmed is 2",
		"poc_categories: {a: b}":                 "needs a list",
	} {
		config := Default()
		if _, err := config.Merge("mine.yaml", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
