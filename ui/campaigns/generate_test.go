package campaigns_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"auditdesk/pipeline/campaigns/campaigntest"
)

// author writes findings of the size and build of contest submissions: about 4 KB of prose, code and links,
// in words whose use follows Zipf's law. Reports of one bug share its place and some of its words.
type author struct {
	*rand.Rand
	zipf  *rand.Zipf
	words []string
}

type bug struct {
	contract, function, variable, kind string
	line                               int
	words, code                        []string
}

func newAuthor() *author {
	a := &author{Rand: rand.New(rand.NewPCG(1, 2))}
	a.words = strings.Fields("the to of is and a in be that will this it for not as can by with if")
	for len(a.words) < 20_000 {
		var word []byte
		for range 2 + a.IntN(3) {
			word = append(word, "bcdfghklmnprstvw"[a.IntN(16)], "aeiou"[a.IntN(5)])
		}
		a.words = append(a.words, string(word))
	}
	a.zipf = rand.NewZipf(a.Rand, 1.15, 3, uint64(len(a.words)-1))
	return a
}

func (a *author) name(among int) string {
	at := 20 + 2*a.IntN(among)
	return a.words[at] + strings.ToUpper(a.words[at+1][:1]) + a.words[at+1][1:]
}

func (a *author) bug(places int) bug {
	b := bug{function: a.name(places), variable: a.name(2000), line: 10 + a.IntN(900)}
	b.contract = strings.ToUpper(b.function[:1]) + b.function[1:4] + "Pool"
	b.kind = []string{"overflow", "unauthorized", "revert", "stale", "incorrect"}[a.IntN(5)]
	for range 30 {
		b.words = append(b.words, a.words[20+a.IntN(3000)])
	}
	for range 14 {
		b.code = append(b.code, fmt.Sprintf("    uint256 %s = %s.%s(%s);", a.name(2000), a.name(50), a.name(300), a.name(2000)))
	}
	return b
}

func (a *author) prose(b bug, words int) string {
	var text strings.Builder
	for range words {
		switch n := a.IntN(100); {
		case n < 2:
			text.WriteString("`" + b.function + "()`")
		case n < 4:
			text.WriteString("`" + b.variable + "`")
		case n < 6:
			text.WriteString("`" + a.name(2000) + "`")
		case n < 22:
			text.WriteString(b.words[a.IntN(len(b.words))])
		default:
			text.WriteString(a.words[a.zipf.Uint64()])
		}
		text.WriteString([]string{".\n\n", ". ", ", ", " "}[min(a.IntN(40), 3)])
	}
	return text.String()
}

func (a *author) finding(b bug) (title, body string) {
	title = fmt.Sprintf("%s %s %s %s", b.kind, b.words[a.IntN(5)], b.words[a.IntN(30)], a.words[a.zipf.Uint64()])
	from := a.IntN(5)
	return title, fmt.Sprintf("# %s\n\n**Severity:** High\n**Status:** Confirmed\n\n## Summary\n\n%s\n\n## Vulnerability Detail\n\n%s\n\n"+
		"https://example.com/audit/code/blob/main/src/%s.sol#L%d-L%d\n\n```solidity\nfunction %s() external {\n%s\n}\n```\n\n%s\n\n"+
		"## Impact\n\n%s\n\n## Recommendation\n\n%s\n",
		title, a.prose(b, 50), a.prose(b, 150), b.contract, b.line+from, b.line+from+10, b.function, strings.Join(b.code[from:], "\n"),
		a.prose(b, 130), a.prose(b, 50), a.prose(b, 40))
}

// generate writes campaigns of 25 findings each. As in contests, a bug has five reports on average and a few have very many.
func generate(tb testing.TB, campaigns int) (dir string, texts [][]byte) {
	const each = 25
	a := newAuthor()
	bugs := make([]bug, campaigns*each/5)
	for i := range bugs {
		bugs[i] = a.bug(len(bugs) / 2)
	}
	popular := rand.NewZipf(a.Rand, 1.01, 20, uint64(len(bugs)-1))
	dir = filepath.Join(campaigntest.Dir(tb), "audit_review")
	for c := range campaigns {
		files := map[string]string{"STATE.md": "**Report:** generated\n**Commit:** unknown\n"}
		for reported := map[uint64]bool{}; len(reported) < each; {
			which := popular.Uint64()
			if reported[which] {
				continue
			}
			reported[which] = true
			id := fmt.Sprintf("F-%02d", len(reported))
			title, body := a.finding(bugs[which])
			files["findings/"+id+"/ISSUE.md"], files["findings/"+id+"/RESULT"] = body, id+"|Confirmed|High|High|5|High|High|"+title+"\n"
			texts = append(texts, []byte(body))
		}
		campaigntest.Write(tb, filepath.Join(dir, fmt.Sprintf("auditor-%03d", c)), files)
	}
	return dir, texts
}
