package workdir

import (
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"unicode"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
)

const (
	// pathStart is what may stand before a path, and pathRest the elements after its first.
	pathStart = "(^|[\\s(\\[\"'`=,])"
	pathRest  = `(?:[/\\]+[\pL\d_.@+~-]+)*[/\\]+([\pL\d_.@+~-]+)`
)

var (
	// anyAbsolute matches every absolute path; group 2 is its last element.
	anyAbsolute = regexp.MustCompile(pathStart + `(?:[A-Za-z]:|[/\\][\pL\d_.@+~-]+)` + pathRest)
	// machinePath matches the absolute paths that cannot be anything else, such as the route of a web service.
	machinePath = regexp.MustCompile(pathStart +
		`(?:[A-Za-z]:|/(?:home|Users|root|tmp|var|opt|usr|mnt|private|srv|Volumes|workspaces?))` + pathRest)
	reservedPhrase = regexp.MustCompile(`(?i)#*\s*Cross-Layer\s+Findings\s+\(Keyhole\s+Readiness\)`)
)

// cleaner keeps out of the outputs what no report may hold.
type cleaner struct {
	root *regexp.Regexp
	// absolute matches the paths that are cut down to their last element.
	absolute *regexp.Regexp
}

func (f Folder) cleaner() cleaner {
	abs, _ := filepath.Abs(f.Repo)
	root := regexp.MustCompile(pathStart + regexp.QuoteMeta(strings.ToValidUTF8(abs, "")+string(filepath.Separator)))
	return cleaner{root: root, absolute: machinePath}
}

// Clean prepares text that a person typed: it makes one line of it, without control characters,
// absolute paths or the heading of the findings block.
func (f Folder) Clean(typed string) string {
	return wording.OneLine(f.cleaner().text(typed))
}

func (c cleaner) text(s string) string {
	s = strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r' || r == '\t' || r == '\u2028' || r == '\u2029':
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, s)
	for reservedPhrase.MatchString(s) {
		s = reservedPhrase.ReplaceAllString(s, "")
	}
	if !strings.ContainsAny(s, `/\`) {
		return s
	}
	return c.absolute.ReplaceAllString(c.root.ReplaceAllString(s, "$1"), "$1…/$2")
}

// context cleans every string but the findings block, which is copied as it is.
func (c cleaner) context(context *assess.Context) {
	// Our collector's absolute paths are links as the docs spell them. Another's may be any path of its machine.
	if !context.Own() {
		c.absolute = anyAbsolute
	}
	block := *context.FindingsMarkdown
	c.walk(reflect.ValueOf(context))
	*context.FindingsMarkdown = block
}

func (c cleaner) walk(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(c.text(v.String()))
	case reflect.Pointer:
		c.walk(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			c.walk(v.Field(i))
		}
	case reflect.Slice:
		for i := range v.Len() {
			c.walk(v.Index(i))
		}
	case reflect.Map:
		cleaned := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			item := reflect.New(value.Type()).Elem()
			item.Set(value)
			c.walk(item)
			cleaned.SetMapIndex(reflect.ValueOf(c.text(key.String())), item)
		}
		v.Set(cleaned)
	}
}
