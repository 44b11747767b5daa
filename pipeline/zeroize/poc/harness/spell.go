package harness

import (
	"regexp"
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/cxx"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

var (
	qualifiers = regexp.MustCompile(`\b(?:const|volatile)\b ?`)
	// unsigned char, struct key **
	plainType = regexp.MustCompile(`^\w[\w ]* ?\**$`)
)

// spell returns a pointer type as the source would, without const, so that a setup can write through it.
func (a *arguments) spell(t llvm.DebugType) string {
	if to := t.Elem(); to.Symbol() != "" || strings.HasSuffix(t.String(), "&") {
		return a.spellPointerTo(to)
	}
	return a.plain(t.String())
}

func (a *arguments) spellPointerTo(t llvm.DebugType) string {
	class := cxx.Parse(t.Symbol())
	switch {
	case !a.typed, class.Local, len(class.Scope) == 0:
		return a.plain(t.String() + " *")
	case class.InStd():
		return "std::" + t.Bare().String() + " *"
	case class.Template || class.InTemplate:
		return "void *"
	}
	return strings.Join(class.Identifiers(), "::") + " *"
}

func (a *arguments) plain(spelled string) string {
	spelled = strings.TrimSpace(qualifiers.ReplaceAllString(spelled, ""))
	unnamed := slices.Contains([]string{"function", "struct", "union", "enum"}, strings.TrimRight(spelled, " *"))
	if !a.typed || unnamed || !plainType.MatchString(spelled) {
		return "void *"
	}
	return spelled
}
