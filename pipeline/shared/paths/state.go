package paths

import (
	"os"
	"path/filepath"
	"runtime"
)

// State returns the folder in which auditdesk keeps what outlasts a run for this user. It need not exist yet.
func State() (string, error) {
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "auditdesk"), nil
	}
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		dir, err := os.UserConfigDir()
		return filepath.Join(dir, "auditdesk"), err
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state", "auditdesk"), err
}
