package sandbox

import (
	_ "embed"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"auditdesk/pipeline/shared/paths"
)

// systemPath is PATH, unless a command brings its own.
const systemPath = "/usr/local/bin:/usr/bin:/bin:/run/current-system/sw/bin"

//go:embed system.txt
var systemTable string

var systemFiles = sync.OnceValue(func() (files []string) {
	for line := range strings.Lines(systemTable) {
		if strings.HasPrefix(line, "/") {
			matches, _ := filepath.Glob(strings.TrimSpace(line)) // The patterns are well formed.
			files = append(files, matches...)
		}
	}
	return files
})

// readable returns all that the program may read beside its scratch folder.
func (c Command) readable() []string {
	return slices.Concat(systemFiles(), slices.DeleteFunc(slices.Clone(c.Readable), tooWide))
}

// tooWide reports whether a folder holds the user's home or the temporary folder, and so is more than a project or a toolchain.
func tooWide(folder string) bool {
	private := []string{os.Getenv("HOME"), os.TempDir()}
	if account, err := user.Current(); err == nil {
		private = append(private, account.HomeDir)
	}
	return !filepath.IsAbs(folder) || slices.ContainsFunc(private, func(dir string) bool {
		return dir != "" && paths.Inside(paths.Real(folder), paths.Real(dir))
	})
}
