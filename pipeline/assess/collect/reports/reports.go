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
	tracked map[string]bool
	byBase  map[string][]string
	// modules maps the name of a Go module to its folder.
	modules map[string]string
}

var moduleLine = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)

// NewPaths indexes the tracked files. It reads each go.mod.
func NewPaths(tracked []string, read func(name string) string) *Paths {
	p := &Paths{tracked: map[string]bool{}, byBase: map[string][]string{}, modules: map[string]string{}}
	for _, name := range tracked {
		base := path.Base(name)
		p.tracked[name] = true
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
	for module := path.Dir(name); module != "." && module != "/"; module = path.Dir(module) {
		if dir, known := p.modules[module]; known && p.tracked[path.Join(dir, name[len(module):])] {
			return path.Join(dir, name[len(module):])
		}
	}
	for _, root := range slices.Concat(roots, []string{""}) {
		if found := p.longestTail(path.Join(strings.ReplaceAll(root, `\`, "/"), name)); found != "" {
			return found
		}
	}
	// The report may start below the top, as JaCoCo does at a source root.
	found := ""
	for _, file := range p.byBase[path.Base(name)] {
		if above, fits := strings.CutSuffix(file, name); fits && strings.HasSuffix(above, "/") {
			if found != "" {
				return ""
			}
			found = file
		}
	}
	return found
}

// longestTail is the longest tracked path that a full path ends in.
func (p *Paths) longestTail(full string) string {
	tail := full
	for tail != "" && !strings.HasPrefix(tail, "node_modules/") {
		if p.tracked[tail] {
			return tail
		}
		_, tail, _ = strings.Cut(tail, "/")
	}
	return ""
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
	decoder := newXML(text)
	for {
		token, err := decoder.Token()
		if err != nil {
			return ""
		}
		if start, ok := token.(xml.StartElement); ok {
			return start.Name.Local
		}
	}
}
