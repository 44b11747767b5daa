package pdf

import (
	"regexp"
	"strings"
	"unicode"

	"auditdesk/model/wording"
	"auditdesk/pipeline/importer/pdf/pages"
)

// run is words that are written alike: as prose or code, with one link or none.
type run struct {
	text   strings.Builder
	code   bool
	link   string
	spaced bool
}

// prose returns wrapped lines as one line of markdown.
func (d *document) prose(lines cell) string {
	var runs []*run
	for _, w := range d.unwrapped(lines) {
		link := linkTo(w.Link)
		if n := len(runs) - 1; n < 0 || runs[n].code != w.Mono || runs[n].link != link {
			runs = append(runs, &run{code: w.Mono, link: link, spaced: w.Spaced && n >= 0})
		} else if w.Spaced {
			runs[n].text.WriteByte(' ')
		}
		runs[len(runs)-1].text.WriteString(w.Text)
	}
	var out strings.Builder
	for i, r := range runs {
		if r.spaced {
			out.WriteByte(' ')
		}
		if r.link != "" && (i == 0 || runs[i-1].link != r.link) {
			out.WriteString(opensLink(out.String()))
		}
		out.WriteString(r.markdown())
		if r.link != "" && (i+1 == len(runs) || runs[i+1].link != r.link) {
			out.WriteString("](" + r.link + ")")
		}
	}
	return out.String()
}

// opensLink keeps an exclamation mark before a link from making it a picture.
func opensLink(before string) string {
	if strings.HasSuffix(before, "!") {
		return " ["
	}
	return "["
}

func (r *run) markdown() string {
	text := r.text.String()
	switch {
	case r.code:
		return wording.Code(text)
	case r.link != "":
		return strings.NewReplacer("[", `\[`, "]", `\]`).Replace(escaped(text))
	}
	return escaped(text)
}

// unwrapped returns the words of lines as if they stood on one.
func (d *document) unwrapped(lines cell) (words []pages.Word) {
	for _, l := range lines {
		for i, w := range l.words {
			if n := len(words) - 1; i == 0 && n >= 0 {
				before := &words[n]
				w.Spaced = !brokenOff(*before, w)
				stem, hyphenated := strings.CutSuffix(before.Text, string(pages.LineEndHyphen))
				if hyphenated && d.isOneWord(stem, w.Text) {
					before.Text = stem
				}
			}
			words = append(words, w)
		}
	}
	for i := range words {
		words[i].Text = strings.ReplaceAll(words[i].Text, string(pages.LineEndHyphen), "-")
	}
	return words
}

// brokenOff reports whether a line ends within a word or an address.
func brokenOff(end, next pages.Word) bool {
	hyphenated := len(end.Text) > 1 && strings.ContainsAny(end.Text[len(end.Text)-1:], "-\x02")
	inAddress := end.Link != "" && end.Link == next.Link && strings.Contains(end.Link, strings.TrimRight(end.Text+next.Text, ".,)"))
	return hyphenated || inAddress
}

// isOneWord tells a hyphen that only breaks a word from one that belongs to it, by the report's other words.
func (d *document) isOneWord(stem, rest string) bool {
	stem, rest = bare(stem), bare(rest)
	switch {
	case d.vocabulary[stem+"-"+rest], stem == "" || rest == "":
		return false
	case d.vocabulary[stem+rest]:
		return true
	}
	return d.hyphenates && unicode.IsLetter(rune(rest[0]))
}

func bare(word string) string {
	return strings.ToLower(strings.TrimFunc(word, func(r rune) bool { return !isAlphanumeric(r) }))
}

// markup is what markdown would not show as typed. An underscore within a name is safe, and stays for those who search.
var markup = regexp.MustCompile("[\\\\`*~]|<[A-Za-z/!?]|&#?\\w+;|(?:^|[^\\pL\\pN_\\\\`*~])_+|\\][(:]")

func escaped(text string) string {
	return markup.ReplaceAllStringFunc(text, func(mark string) string {
		if strings.HasSuffix(mark, "_") {
			return strings.ReplaceAll(mark, "_", `\_`)
		}
		if mark == "](" || mark == "]:" {
			return `]\` + mark[1:]
		}
		return `\` + mark
	})
}

var (
	webAddress   = regexp.MustCompile(`^(?i:https?://)[!-~]+$`)
	addressMarks = strings.NewReplacer("(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C", "`", "%60", "|", "%7C")
)

// linkTo keeps the addresses of web pages only.
func linkTo(address string) string {
	address = strings.ReplaceAll(strings.TrimSpace(address), " ", "%20")
	if !webAddress.MatchString(address) {
		return ""
	}
	return addressMarks.Replace(address)
}

func endsSentence(text string) bool { return strings.ContainsAny(text[len(text)-1:], ".:!?") }

func startsLower(text string) bool { return text != "" && unicode.IsLower([]rune(text)[0]) }
