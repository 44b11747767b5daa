package campaigns

import (
	"fmt"
	"strings"

	"auditdesk/model/wording/markup"
)

// The limits on a campaign. Import keeps to them, so that it writes nothing that cannot be read.
const (
	MaxFindings = 20_000
	// MaxLines bounds any file that is parsed, and MaxIssueBytes an ISSUE.md.
	MaxLines      = 100_000
	MaxIssueBytes = 4 << 20
)

// CheckIssue refuses an ISSUE.md that is past a limit. Its error is a cause, to follow the name of the finding.
func CheckIssue(text string) error {
	switch {
	case len(text) > MaxIssueBytes:
		return fmt.Errorf("is larger than the limit of %d MiB", MaxIssueBytes>>20)
	case strings.Count(text, "\n") > MaxLines:
		return fmt.Errorf("has more than the limit of %d lines", MaxLines)
	}
	return markup.Check(text)
}
