// Package sandboxtest tells tests whether they can confine a program.
package sandboxtest

import (
	"os"
	"testing"

	"auditdesk/pipeline/zeroize/sandbox"
)

// Need skips the test where programs cannot be confined, or fails it where CI is set.
func Need(t testing.TB) {
	t.Helper()
	err := sandbox.Available(t.Context())
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	}
	if err != nil {
		t.Skip(err)
	}
}
