package zeroize_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	pipeline "auditdesk/pipeline/zeroize"
	"auditdesk/pipeline/zeroize/sandbox/sandboxtest"
)

// history is a project under random changes.
type history struct {
	command
	t      *testing.T
	random *rand.Rand
}

func pick[T any](h *history, choices ...T) T { return choices[h.random.IntN(len(choices))] }

// changes each alter one thing that a result is made from.
var changes = []func(*history){
	func(h *history) {
		end := pick(h, "", "WIPE(key);", "finish(key);", "memset(key, 0, 32);", "if (key[0]) return;\nexplicit_bzero(key, 32);")
		second := pick(h, "", leak("g", "seed", "WIPE(seed);"))
		start := pick(h, "", "\n\n") + prelude + "#include \"wipe.h\"\nvoid finish(unsigned char *p);\n"
		h.write(h.t, "a.c", start+pick(h, second+leak("f", "key", end), leak("f", "key", end)+second))
	},
	func(h *history) {
		h.write(h.t, "b.c", prelude+"void finish(unsigned char *p) {"+pick(h, "", "explicit_bzero(p, 32);", "explicit_bzero(p, 8);")+"}\n")
	},
	func(h *history) {
		h.write(
			h.t,
			"c.c",
			pick(h, "", "#include \"generated.h\"\n")+prelude+"#include \"wipe.h\"\n"+leak("h", "password", "WIPE(password);"),
		)
	},
	func(h *history) {
		wipe := pick(h, "explicit_bzero(p, SIZE)", "memset(p, 0, SIZE)", "(void)p")
		h.write(
			h.t,
			"second/wipe.h",
			"#define WIPE(p) "+wipe+"\n"+pick(h, "", "static "+leak("shared", "secret", "")+"void *keep = shared;\n"),
		)
	},
	func(h *history) {
		// One header hides another, and one mends a unit.
		name := pick(h, "first/wipe.h", "generated.h")
		if os.Remove(filepath.Join(h.Repo, name)) != nil {
			h.write(h.t, name, "#define WIPE(p)\n")
		}
	},
	func(h *history) {
		flags := " -Ifirst -Isecond -DSIZE=" + pick(h, "32", "16")
		units := []string{"a.c" + flags, "b.c", "c.c" + flags}
		h.random.Shuffle(len(units), func(i, j int) { units[i], units[j] = units[j], units[i] })
		h.database(h.t, units[:pick(h, 2, 3, 3)]...)
	},
	func(h *history) {
		h.NoASM, h.NoCFG = pick(h, false, false, true), pick(h, false, false, true)
		h.MaxTUs = pick(h, 0, 0, 2)
		h.Exclude = pick(h, nil, nil, []string{"b.c"}, []string{"second"})
	},
}

// interrupt cancels a run between two pieces of work, or kills it at any moment.
func (h *history) interrupt(usualTime time.Duration) {
	if pick(h, true, false) {
		ctx, cancel := context.WithCancel(h.t.Context())
		defer cancel()
		left := h.random.IntN(14)
		_, _ = h.try(ctx, func(model.Progress) {
			if left == 0 {
				cancel()
			}
			left--
		})
		return
	}
	line, err := json.Marshal(h.command)
	must(h.t, err)
	ctx, cancel := context.WithTimeout(h.t.Context(), time.Duration(h.random.Float64()*float64(usualTime)))
	defer cancel()
	child := exec.CommandContext(ctx, os.Args[0])
	child.Env = append(os.Environ(), victim+"="+string(line), "TMPDIR="+h.Workdir+"/..")
	_ = child.Run()
}

// outcome is all that a run says about the code, numbers aside.
func outcome(t *testing.T, c command) (lines []string, audit *pipeline.Run) {
	t.Helper()
	audit, err := c.try(t.Context(), func(model.Progress) {})
	if err != nil {
		return []string{err.Error()}, nil
	}
	for _, f := range audit.Audit.Assembled {
		f.ID, f.Occurrence, f.PoC.File, f.PoC.MakefileTarget = "", 0, "", ""
		text, err := json.Marshal(f)
		must(t, err)
		lines = append(lines, string(text))
	}
	slices.Sort(lines)
	return append(lines, fmt.Sprint(audit.Audit.Gaps(), audit.Audit.Objects, audit.Gate())), audit
}

func TestARerunEqualsAFreshRun(t *testing.T) {
	t.Parallel()
	seeds, steps := 2, 5
	if os.Getenv("CI") != "" {
		seeds, steps = 8, 20
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			h := &history{command: project(t, ""), t: t, random: rand.New(rand.NewPCG(uint64(seed), 12))}
			h.RunPoCs = seed%4 == 3
			h.check(steps)
		})
	}
}

func (h *history) check(steps int) {
	for _, change := range changes {
		change(h)
	}
	meanings := map[string]string{}
	usualTime := time.Second
	for range steps {
		if pick(h, true, false) {
			h.interrupt(usualTime)
			pick(h, changes...)(h)
		}
		start := time.Now()
		again, audit := outcome(h.t, h.command)
		usualTime = time.Since(start)
		fresh := h.command
		fresh.Workdir = h.t.TempDir()
		want, _ := outcome(h.t, fresh)
		same(h.t, want, again)
		if audit != nil {
			h.checkMeanings(meanings, audit.Audit.Assembled)
		}
		for range 1 + h.random.IntN(2) {
			pick(h, changes...)(h)
		}
	}
}

// checkMeanings holds each number to one fault, and each fault to one number.
func (h *history) checkMeanings(meanings map[string]string, findings []zeroize.Finding) {
	for _, f := range findings {
		fault := fmt.Sprint(f.Category, " ", f.Location.File, " ", f.Function, " ", f.Object.Name)
		for key, value := range map[string]string{f.ID: fault, fault: f.ID} {
			if before, known := meanings[key]; known && before != value {
				h.t.Errorf("%s was %s, and is now %s", key, before, value)
			}
			meanings[key] = value
		}
	}
}

func TestEveryStageLooksAtTheCodeAsItIsNow(t *testing.T) {
	t.Parallel()
	for _, task := range []pipeline.Task{pipeline.EveryStage, pipeline.PoCsStage, pipeline.AssembleStage} {
		c := project(t, prelude+leak("unlock", "key", "explicit_bzero(key, 32);"))
		must(t, c.run(t).Gate())
		c.write(t, "a.c", unwiped)
		says(t, command{Task: task, Workdir: c.Workdir}.run(t).Gate(), "1 finding")
	}
}

func TestAnAnalysisThatCannotBeRepeatedIsAGap(t *testing.T) {
	t.Parallel()
	c := project(t, "int n;\n")
	c.run(t)
	must(t, os.Remove(c.Repo+"/compile_commands.json"))
	says(t, command{Task: pipeline.AssembleStage, Workdir: c.Workdir}.run(t).Gate(), "the compile database or the manifest")
	_, err := c.try(t.Context(), func(model.Progress) {})
	says(t, err, "compile_commands.json: does not exist")
}

func TestAPoCResultCountsOnlyForTheCodeThatItRan(t *testing.T) {
	t.Parallel()
	const backend = "#include <string.h>\nvolatile unsigned char sink;\n" +
		"static void done(unsigned char *p) { for (int i = 0; i < 32; i++) sink ^= p[i]; explicit_bzero(p, 32); }\n" +
		"struct ops { void (*done)(unsigned char *); } backend = { done };\n"
	c := project(t, prelude+"extern struct ops { void (*done)(unsigned char *); } backend;\n"+leak("f", "key", "backend.done(key);"))
	sandboxtest.Need(t)
	c.write(t, "b.c", backend)
	c.write(t, "c.c", "int n = 1;\n")
	c.database(t, "a.c", "b.c", "c.c")
	result := func(runPoCs bool) zeroize.Result {
		t.Helper()
		c.RunPoCs = runPoCs
		return c.run(t).Audit.Assembled[0].PoC.Result
	}
	same(t, zeroize.NotExploitable, result(true))
	c.write(t, "c.c", "int n = 2;\n")
	same(t, zeroize.NotExploitable, result(false))

	source := c.Workdir + "/poc/poc_za_0001_missing_source_zeroize.c"
	must(t, os.WriteFile(source, []byte("my edit"), 0o600))
	c.write(t, "b.c", strings.Replace(backend, "explicit_bzero(p, 32);", "", 1))
	same(t, zeroize.NoPoC, result(false))
	same(t, zeroize.Exploitable, result(true))
	if kept, _ := filepath.Glob(c.Workdir + "/previous/poc/*.c"); len(kept) != 1 {
		t.Errorf("of the edited PoC, these copies are kept: %v", kept)
	}

	// The PoC had to stand in for this function.
	c.write(t, "c.c", "void use(const void *data) {}\n")
	same(t, zeroize.NoPoC, result(false))
}
