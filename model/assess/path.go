package assess

import "strings"

// Inside reports whether a path is dir or lies under it. Every path is inside "" and ".".
func Inside(name, dir string) bool {
	dir = strings.TrimSuffix(dir, "/")
	return dir == "" || dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}
