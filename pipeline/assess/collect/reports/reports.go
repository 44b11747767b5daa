// Package reports reads the coverage and mutation reports of other tools, and ties their paths to tracked files.
package reports

import (
	"encoding/xml"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Paths finds the source file that a report means. A report names files from wherever its tool ran.
type Paths struct {
	byBase map[string][]string
	// modules maps the name of a Go module to its folder.
	modules map[string]string
}

var moduleLine = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)

// NewPaths indexes the tracked files. It reads each go.mod.
func NewPaths(tracked []string, read func(name string) string) *Paths {
	p := &Paths{byBase: map[string][]string{}, modules: map[string]string{}}
	for _, name := range tracked {
		base := path.Base(name)
		p.byBase[base] = append(p.byBase[base], name)
		if base != "go.mod" {
			continue
		}
		if m := moduleLine.FindStringSubmatch(read(name)); m != nil {
			p.modules[m[1]] = path.Dir(name)
		}
	}
	return p
}

// resolve tries a path under each of the report's roots, then alone. The result is empty unless one file fits best.
func (p *Paths) resolve(name string, roots ...string) string {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	namesakes := p.byBase[path.Base(name)]
	for module := path.Dir(name); module != "." && module != "/"; module = path.Dir(module) {
		if dir, known := p.modules[module]; known && slices.Contains(namesakes, path.Join(dir, name[len(module):])) {
			return path.Join(dir, name[len(module):])
		}
	}
	for _, root := range slices.Concat(roots, []string{""}) {
		if found := longestTail(namesakes, path.Join(strings.ReplaceAll(root, `\`, "/"), name)); found != "" {
			return found
		}
	}
	// The report may start below the top, as JaCoCo does at a source root.
	below := slices.DeleteFunc(slices.Clone(namesakes), func(file string) bool { return !strings.HasSuffix(file, "/"+name) })
	if len(below) == 1 {
		return below[0]
	}
	return ""
}

// longestTail is the longest of the files that a full path ends in.
func longestTail(files []string, full string) (best string) {
	if strings.Contains("/"+full, "/node_modules/") {
		return ""
	}
	for _, file := range files {
		if strings.HasSuffix("/"+full, "/"+file) && len(file) > len(best) {
			best = file
		}
	}
	return best
}

// newXML reads text that is already UTF-8, whatever encoding it declares.
func newXML(text string) *xml.Decoder {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil }
	return decoder
}

// rootElement is the name of the first element of XML, or empty for other text.
func rootElement(text string) string {
	if !strings.HasPrefix(strings.TrimSpace(text), "<") {
		return ""
	}
	for decoder := newXML(text); ; {
		token, err := decoder.Token()
		if err != nil {
			return ""
		}
		if start, ok := token.(xml.StartElement); ok {
			return start.Name.Local
		}
	}
}
