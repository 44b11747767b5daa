package zeroize

import (
	"testing"

	"auditdesk/model/zeroize"
	"auditdesk/ui/app/uitest"
)

func TestSARIFPathsLeadFromTheTopOfTheCheckout(t *testing.T) {
	sample(t)
	batch(t, 0, assembleWork+" --allow-open")
	uitest.Contains(t, uitest.Read(t, "work/"+zeroize.SARIFFile), `"uri": "src/`)

	uitest.Write(t, ".git/HEAD", "ref: refs/heads/main\n")
	batch(t, 0, assembleWork+" --allow-open")
	uitest.Contains(t, uitest.Read(t, "work/"+zeroize.SARIFFile), `"uri": "project/src/`)
}
