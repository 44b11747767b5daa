package zeroize_test

import (
	"os"
	"testing"

	"auditdesk/model/zeroize"
)

func changed(c *zeroize.Changes) (lines []string) {
	for _, id := range c.New {
		lines = append(lines, id+" new")
	}
	for _, fault := range c.Fixed {
		lines = append(lines, fault.ID+" fixed")
	}
	for _, fault := range c.Unchecked {
		lines = append(lines, fault.ID+" not checked")
	}
	for _, id := range c.Unchanged {
		lines = append(lines, id+" unchanged")
	}
	return lines
}

func TestANumberKeepsItsMeaning(t *testing.T) {
	t.Parallel()
	f, g, h := leak("f", "key", ""), leak("g", "seed", ""), leak("h", "password", "")
	c := project(t, prelude+f+g)
	if first := c.run(t); first.Audit.Changes != nil {
		t.Errorf("the first run has the changes %v", first.Audit.Changes)
	}
	c.write(t, "a.c", prelude+h+leak("f", "key", "explicit_bzero(key, 32);")+g)
	for range 2 {
		audit := c.run(t)
		same(t, []string{"ZA-0002 seed in g", "ZA-0003 password in h"}, numbered(audit))
		same(t, []string{"ZA-0003 new", "ZA-0001 fixed", "ZA-0002 unchanged"}, changed(audit.Audit.Changes))
	}

	// The highest number is not free again either, even once the reports are gone.
	must(t, os.RemoveAll(c.Workdir+"/report"))
	c.write(t, "a.c", prelude+f)
	c.write(t, "b.c", prelude+leak("i", "key", ""))
	c.database(t, "b.c", "a.c")
	same(t, []string{"ZA-0001 key in f", "ZA-0004 key in i"}, numbered(c.run(t)))

	c.write(t, "b.c", "#error\n")
	same(t, []string{"ZA-0004 not checked", "ZA-0001 unchanged"}, changed(c.run(t).Audit.Changes))
}

func TestTwoFaultsOfOneIdentityKeepTheirOwnNumbers(t *testing.T) {
	t.Parallel()
	block := func(call, end string) string {
		return "if (" + call + "()) {\n unsigned char key[32];\n fetch(key, 32);\n use(key);\n" + end + "}\n"
	}
	function := func(blocks string) string {
		return prelude + "int one(void), two(void), three(void);\nvoid f(void) {\n" + blocks + "}\n"
	}
	c := project(t, function(block("one", "")+block("two", "")))
	same(t, []string{"ZA-0001 key in f", "ZA-0002 key in f"}, numbered(c.run(t)))

	// The second moves to the very line of the first.
	c.write(t, "a.c", function(block("two", "")+block("one", "explicit_bzero(key, 32);\n")))
	audit := c.run(t)
	same(t, []string{"ZA-0002 key in f"}, numbered(audit))
	same(t, 1, audit.Audit.Assembled[0].Occurrence)

	c.write(t, "a.c", function(block("three", "")+block("two", "")+block("one", "explicit_bzero(key, 32);\n")))
	same(t, []string{"ZA-0002 key in f", "ZA-0003 key in f"}, numbered(c.run(t)))
}
