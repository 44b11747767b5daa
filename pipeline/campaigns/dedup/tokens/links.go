package tokens

import (
	"path"
	"regexp"
	"strconv"
	"strings"

	"auditdesk/model/wording/markup"
)

// String is the reference as short as a reader needs it: Pair.sol:120-141.
func (r Reference) String() string {
	if r.From == 0 {
		return path.Base(r.Path)
	}
	return path.Base(r.Path) + ":" + r.Lines()
}

// Lines gives 120 or 120-141.
func (r Reference) Lines() string {
	if r.To > r.From {
		return strconv.Itoa(r.From) + "-" + strconv.Itoa(r.To)
	}
	return strconv.Itoa(r.From)
}

// [the check](https://host/Pair.sol#L120), <https://host/Pair.sol#L120> or the address alone
var anyLink = regexp.MustCompile(`\[([^\[\]]*)\]\((https?://[^\s()]+)\)|<(https?://[^\s>]+)>|(https?://[^\s)\]>"'|` + "`" + `]*[\w/])`)

// [[the check](https://host/a)](https://host/a), as some editors export a link
var doubleLink = regexp.MustCompile(`\[(\[[^\[\]]*\]\([^\s()]+\))\]\([^\s()]+\)`)

// ShortenLinks writes each link to a source file as the file's name and lines.
func ShortenLinks(text string) string {
	var out strings.Builder
	var fence string
	for line := range strings.Lines(text) {
		switch trimmed := strings.TrimSpace(line); {
		case fence == "":
			fence = markup.Fence(trimmed)
		case markup.Closes(trimmed, fence):
			fence = ""
		}
		out.WriteString(shortenLine(line, fence != ""))
	}
	return out.String()
}

func shortenLine(line string, inBlock bool) string {
	if !strings.Contains(line, "://") {
		return line
	}
	line = doubleLink.ReplaceAllString(line, "$1")
	var out strings.Builder
	done, ticks := 0, 0
	for _, at := range anyLink.FindAllStringIndex(line, -1) {
		ticks += strings.Count(line[done:at[0]], "`")
		out.WriteString(line[done:at[0]])
		out.WriteString(shortLink(line[at[0]:at[1]], inBlock || ticks%2 == 1))
		done = at[1]
	}
	return out.String() + line[done:]
}

func shortLink(link string, inCode bool) string {
	m := anyLink.FindStringSubmatch(link)
	words, address := m[1], m[2]+m[3]+m[4]
	_, rest, _ := strings.Cut(address, "://")
	ref, ok := readAddress("://" + rest)
	if !ok {
		return link
	}
	short := strings.ReplaceAll(ref.String(), "`", "")
	if !inCode {
		short = "`" + short + "`"
	}
	if words == "" || strings.Contains(words, path.Base(ref.Path)) {
		return short
	}
	return words + " (" + short + ")"
}
