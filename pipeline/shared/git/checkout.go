package git

import (
	"os"
	"path/filepath"

	"auditdesk/pipeline/shared/paths"
)

// PathInCheckout returns the path of an absolute folder from the top of the checkout around it, or "" if there is none.
// It runs no git, so that a report is the same where git is missing or distrusts the folder's owner, as in a container.
func PathInCheckout(dir string) string {
	for top := dir; top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			return paths.Relative(top, dir)
		}
	}
	return ""
}
