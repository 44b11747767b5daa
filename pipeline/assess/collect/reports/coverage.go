package reports

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// Coverage is a coverage report.
type Coverage struct {
	// Format is cobertura, lcov, jacoco or go.
	Format string
	// Lines says, for each line with code of each tracked file, whether it ran.
	Lines map[string]map[int]bool
}

// CoveragePlaces lists where tools leave their reports.
func CoveragePlaces() (places []string) {
	names := strings.Fields("coverage.xml cobertura.xml cobertura-coverage.xml coverage.cobertura.xml lcov.info coverage.lcov " +
		"coverage.info jacoco.xml coverage.out cover.out coverage.txt c.out")
	for _, dir := range []string{"", "coverage", "build", "target"} {
		for _, name := range names {
			places = append(places, path.Join(dir, name))
		}
	}
	return append(places, "target/site/jacoco/jacoco.xml",
		"build/reports/jacoco/test/jacocoTestReport.xml", "build/reports/kover/report.xml")
}

// ReadCoverage tells the format from the text. The error is a clause on the file.
func ReadCoverage(text string, paths *Paths) (Coverage, error) {
	c := Coverage{Lines: map[string]map[int]bool{}}
	var err error
	switch root := rootElement(text); {
	case root == "coverage":
		c.Format, err = "cobertura", c.cobertura(text, paths)
	case root == "report":
		c.Format, err = "jacoco", c.jacoco(text, paths)
	case strings.HasPrefix(strings.TrimSpace(text), "mode:"):
		c.Format, err = "go", c.goProfile(text, paths)
	case strings.HasPrefix(text, "SF:") || strings.Contains(text, "\nSF:"):
		c.Format = "lcov"
		c.lcov(text, paths)
	default:
		err = errors.New("is not a Cobertura, lcov, JaCoCo or Go coverage report")
	}
	if err != nil {
		clear(c.Lines)
	}
	return c, err
}

// add notes a line. One that several records name ran if any of them says so.
func (c Coverage) add(file string, line int, ran bool) {
	if file == "" {
		return
	}
	if c.Lines[file] == nil {
		c.Lines[file] = map[int]bool{}
	}
	c.Lines[file][line] = c.Lines[file][line] || ran
}

func decodeXML[T any](text string, into *T) error {
	if err := newXML(text).Decode(into); err != nil {
		return fmt.Errorf("is not valid XML: %w", err)
	}
	return nil
}

func (c Coverage) cobertura(text string, paths *Paths) error {
	var report struct {
		Sources []string `xml:"sources>source"`
		Classes []struct {
			File  string `xml:"filename,attr"`
			Lines []struct {
				Number int     `xml:"number,attr"`
				Hits   float64 `xml:"hits,attr"`
			} `xml:"lines>line"`
		} `xml:"packages>package>classes>class"`
	}
	err := decodeXML(text, &report)
	const maxRoots = 100
	roots := report.Sources[:min(len(report.Sources), maxRoots)]
	for i, root := range roots {
		roots[i] = strings.TrimSpace(root)
	}
	for _, class := range report.Classes {
		file := paths.resolve(class.File, roots...)
		for _, line := range class.Lines {
			c.add(file, line.Number, line.Hits > 0)
		}
	}
	return err
}

type jacocoGroup struct {
	Groups   []jacocoGroup `xml:"group"`
	Packages []struct {
		Name  string `xml:"name,attr"`
		Files []struct {
			Name  string `xml:"name,attr"`
			Lines []struct {
				Number  int `xml:"nr,attr"`
				Covered int `xml:"ci,attr"`
			} `xml:"line"`
		} `xml:"sourcefile"`
	} `xml:"package"`
}

func (c Coverage) jacoco(text string, paths *Paths) error {
	groups := make([]jacocoGroup, 1)
	err := decodeXML(text, &groups[0])
	for len(groups) > 0 {
		group := groups[0]
		groups = append(groups[1:], group.Groups...)
		for _, p := range group.Packages {
			for _, source := range p.Files {
				file := paths.resolve(path.Join(p.Name, source.Name))
				for _, line := range source.Lines {
					c.add(file, line.Number, line.Covered > 0)
				}
			}
		}
	}
	return err
}

// lcov reads "SF:path", and after it "DA:line,hits".
func (c Coverage) lcov(text string, paths *Paths) {
	file := ""
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		switch key {
		case "SF":
			file = paths.resolve(value)
		case "DA":
			values := strings.Split(value+",", ",")
			number, _ := strconv.Atoi(values[0])
			hits, _ := strconv.ParseFloat(values[1], 64)
			c.add(file, number, hits > 0)
		}
	}
}

// example.com/app/parse.go:12.34,15.2 3 1
var goBlock = regexp.MustCompile(`^(.+):(\d{1,7})\.\d+,(\d{1,7})\.\d+ \d+ (\d+)$`)

// maxGoLines bounds what the ranges of a profile spread to, as one short row can name millions of lines.
const maxGoLines = 5_000_000

func (c Coverage) goProfile(text string, paths *Paths) error {
	// A profile of several packages repeats each block.
	type block struct {
		name        string
		first, last int
	}
	ran := map[block]bool{}
	for line := range strings.Lines(text) {
		if m := goBlock.FindStringSubmatch(strings.TrimSpace(line)); m != nil {
			b := block{name: m[1]}
			b.first, _ = strconv.Atoi(m[2])
			b.last, _ = strconv.Atoi(m[3])
			ran[b] = ran[b] || m[4] != "0"
		}
	}
	lines := 0
	for b := range ran {
		lines += max(0, b.last-b.first) + 1
	}
	if lines > maxGoLines {
		return errors.New("covers more than the limit of 5,000,000 lines")
	}
	for b, hit := range ran {
		file := paths.resolve(b.name)
		for line := b.first; line <= b.last; line++ {
			c.add(file, line, hit)
		}
	}
	return nil
}

// Rate is the share of the lines of some files that ran. It is not known if the report has none of them.
func (c Coverage) Rate(files []string) (rate float64, known bool) {
	var ran, all float64
	for _, file := range files {
		for _, hit := range c.Lines[file] {
			all++
			if hit {
				ran++
			}
		}
	}
	return ran / max(all, 1), all > 0
}

// Missed reports whether the report has lines of a function, and none of them ran.
// The first line is left out, as that of a def runs when its file is loaded.
func (c Coverage) Missed(file string, first, last int) bool {
	reported := false
	for line := min(first+1, last); line <= last; line++ {
		ran, known := c.Lines[file][line]
		if ran {
			return false
		}
		reported = reported || known
	}
	return reported
}
