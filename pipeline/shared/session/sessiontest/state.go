package sessiontest

import (
	"fmt"
	"os"
	"testing"
)

// Main runs a package's tests with a state folder of their own, so that none touches the user's.
func Main(m *testing.M) {
	state, err := os.MkdirTemp("", "auditdesk-state-")
	if err == nil {
		err = os.Setenv("XDG_STATE_HOME", state)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(state)
	m.Run()
}
