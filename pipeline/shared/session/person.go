package session

import (
	"os/exec"
	"os/user"
	"strings"
)

// person names who decides: as git would in that folder, since the log is meant to be committed.
func person(dir string) string {
	out, _ := exec.Command("git", "-C", dir, "config", "user.name").Output()
	if name := strings.TrimSpace(string(out)); name != "" {
		return name
	}
	if account, err := user.Current(); err == nil {
		return account.Username
	}
	return "unknown"
}
