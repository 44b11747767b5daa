package severity

import (
	"fmt"
	"strings"

	"auditdesk/model/importer"
)

// Halves leaves a finding that has only an impact and a likelihood without a severity. Firms combine the two
// differently, so the user is asked, once for each pair.
func Halves(f *importer.Finding, impact, likelihood string) {
	f.Severity = ""
	f.Word = fmt.Sprintf("impact %s, likelihood %s", strings.TrimSpace(impact), strings.TrimSpace(likelihood))
	f.Basis = "it has " + f.Word + ", but no severity"
}
