package session

import (
	"context"
	"os/user"
	"strings"
	"time"

	"auditdesk/pipeline/shared/git"
)

// person names who decides: as git would in that folder, since the log is meant to be committed.
func person(dir string) string {
	// An answer is being saved, so this is bounded and not cancelled.
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	out, _ := git.Run(ctx, dir, "config", "user.name") // Without one, the account's name serves.
	if name := strings.TrimSpace(string(out)); name != "" {
		return name
	}
	if account, err := user.Current(); err == nil {
		return account.Username
	}
	return "unknown"
}
