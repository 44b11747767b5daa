package rustpoc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/analyze/rust/project"
	"auditdesk/pipeline/zeroize/sandbox"
	"auditdesk/pipeline/zeroize/toolchain/rustsrc"
)

// Prover makes the PoCs of a project that has been built. It is not safe for concurrent use.
type Prover struct {
	*project.Project
	// Sandbox is where rustc runs. The caller removes its folder.
	Sandbox sandbox.Command
	// Timeout and Memory bound each run of a PoC, and Tries the sets of inputs.
	Timeout time.Duration
	Memory  uint64
	Tries   int

	hasRuntime bool
	read       *program.Crate
	functions  []*program.Func
}

// functionsOf keeps one crate in memory at a time.
func (p *Prover) functionsOf(crate *program.Crate) []*program.Func {
	if p.read != crate {
		p.Close()
		p.read, p.functions = crate, crate.ReadAll()
	}
	return p.functions
}

// Proof is a PoC and what came of it.
type Proof struct {
	Source string
	// Command builds it again, from the folder of its files.
	Command []string
	// BuildError is set if the PoC did not build. The rest is then unset.
	BuildError string
	Run        sandbox.Result
	Facts
}

// Facts are what the builds and runs showed.
type Facts struct {
	// Function is what the PoC calls, and Build such as "rustc 1.95.0 -O3".
	Function, Build string
	// NeedsSetup says why nothing was called, if so.
	NeedsSetup string
	// Failed counts the Tries that did not return, and Failure says why the first did not.
	Tries, Failed int
	Failure       string
	// Windows counts those of the secret, and Left those of which the real build leaves more copies than are others'.
	Windows, Left int
	// Unsteady is set if the object's value differed between two runs with the same seeds.
	Unsteady bool
	// Unmarked is set if the value follows none of the inputs that are named as secrets, although there are such.
	Unmarked bool
	// Alive is set if the variable's block was still allocated after the call.
	Alive bool
	// Elsewhere is set if copies other than the object are left, and Unattributed if they could not be counted.
	Elsewhere, Unattributed bool
	// FoundUnderOtherSeed is set if the control found a secret that it was never given.
	FoundUnderOtherSeed bool
}

// work is the state of one target's proof.
type work struct {
	*Prover
	*writer
	dir string
	// unchanging counts the tries in which the object had a value, but none that follows the seeds.
	unchanging int
	proof      Proof
}

func (p *Prover) begin(ctx context.Context, target Target) (*work, error) {
	s, err := p.locate(target.Finding)
	if err != nil {
		return nil, err
	}
	w := &work{Prover: p, writer: newWriter(s, target, p.Words), dir: filepath.Join(p.Sandbox.Dir, target.Name)}
	return w, p.buildRuntime(ctx)
}

// Compiles builds the PoC and runs nothing. The error is a BuildError where the code is at fault.
func (p *Prover) Compiles(ctx context.Context, target Target) error {
	w, err := p.begin(ctx, target)
	if err != nil {
		return err
	}
	defer os.RemoveAll(w.dir)
	_, err = w.build(ctx, "real", rustsrc.Edits{})
	if _, refused := errors.AsType[BuildError](err); refused && w.simplify() {
		_, err = w.build(ctx, "real", rustsrc.Edits{})
	}
	return err
}

// Prove writes, builds and runs a PoC. The error is a harness.Unsupported where the technique does not apply.
func (p *Prover) Prove(ctx context.Context, target Target) (Proof, error) {
	w, err := p.begin(ctx, target)
	if err != nil {
		return Proof{}, err
	}
	defer os.RemoveAll(w.dir)
	w.proof.Facts = Facts{Function: w.title(), Build: "rustc " + p.Release + " -" + target.Level, NeedsSetup: w.needsSetup}
	chosen, err := w.prove(ctx)
	// A type that some macro or cfg has disguised may be made wrongly, and the PoC can often do without it.
	if _, refused := errors.AsType[BuildError](err); refused && w.simplify() {
		chosen, err = w.prove(ctx)
	}
	w.proof.Source, w.proof.Command = w.source(chosen.String()), w.command()
	if refusal, refused := errors.AsType[BuildError](err); refused {
		w.proof.BuildError, err = string(refusal), nil
	}
	return w.proof, err
}

func (w *work) prove(ctx context.Context) (chosen plan, err error) {
	chosen = plan{secretSeed: 1, otherSeed: 1}
	if w.needsSetup != "" {
		w.proof.Run = sandbox.Result{ExitCode: new(2), Output: "Nothing was called: " + w.needsSetup + "."}
		return chosen, nil
	}
	guard := rustsrc.Edits{}
	if w.field == nil {
		if err := w.addGuard(guard, w.target.Finding); err != nil {
			return chosen, err
		}
	}
	twin, err := w.build(ctx, "twin", guard)
	if err != nil {
		return chosen, err
	}
	if chosen, err = w.search(ctx, twin); err != nil || len(chosen.windows) == 0 {
		return chosen, err
	}
	// A field needs no guard, so its twin is the real build.
	shipped := twin
	if w.field == nil {
		if chosen.others, err = w.countOthers(ctx, twin, chosen); err != nil {
			return chosen, err
		}
		if shipped, err = w.build(ctx, "real", rustsrc.Edits{}); err != nil {
			return chosen, err
		}
	}
	return chosen, w.conclude(ctx, shipped, chosen)
}

// threadID matches what differs from run to run in: thread 'main' (4711) panicked
var threadID = regexp.MustCompile(`(thread '[^']*') \(\d+\)`)

// record is a run, with the lines that its runtime has printed, by their first word.
type record struct {
	sandbox.Result
	says map[string]string
}

func (w *work) run(ctx context.Context, program string, p plan, timeout time.Duration) (record, error) {
	result, err := sandbox.Run(ctx, sandbox.Command{
		Dir: filepath.Dir(program), Readable: w.Sandbox.Readable, Args: []string{program, p.String()}, Timeout: timeout, Memory: w.Memory,
	})
	r := record{Result: result, says: map[string]string{}}
	for line := range strings.Lines(result.Output) {
		if rest, ok := strings.CutPrefix(strings.TrimRight(line, "\n"), "poc: "); ok {
			word, value, _ := strings.Cut(rest, " ")
			r.says[word] = value
		}
	}
	r.Output = threadID.ReplaceAllString(r.Output, "$1")
	return r, cmp.Or(err, ctx.Err())
}

const (
	// maxFieldTries is lower than a function's, since few drops depend on anything.
	maxFieldTries = 12
	maxUnchanging = 12
)

// search tries sets of inputs until one shows the fault, and else returns the first under which the object held a secret.
func (w *work) search(ctx context.Context, twin string) (plan, error) {
	fallback, tries := plan{secretSeed: 1, otherSeed: 1}, w.Tries
	if w.field != nil {
		tries = min(tries, maxFieldTries)
	}
	w.proof.Run = sandbox.Result{ExitCode: new(2), Output: "There was no secret to look for."}
	for try, began := 0, time.Now(); try < tries && w.unchanging < maxUnchanging && time.Since(began) < w.Timeout; try++ {
		p, shows, err := w.attempt(ctx, twin, plan{try: try, secretSeed: 1, otherSeed: 1})
		if shows || err != nil {
			return p, err
		}
		if len(fallback.windows) == 0 {
			fallback.try, fallback.windows = p.try, p.windows
		}
	}
	return fallback, nil
}

// attempt learns the windows of one try. They are none if it does not take the finding's path.
func (w *work) attempt(ctx context.Context, twin string, p plan) (learnt plan, shows bool, err error) {
	f, sample := w.target.Finding, "value"
	if w.field == nil && f.Category == zeroize.OptimizedAwayZeroize {
		sample = "before"
	}
	w.proof.Tries++
	first, err := w.run(ctx, twin, p, w.Timeout/4)
	if _, returned := first.says["failed"]; err != nil || !returned {
		w.noteFailure(first)
		return p, false, err
	}
	isOtherPath := f.Category == zeroize.MissingOnErrorPath && first.says["failed"] != "true" && w.returnsResult()
	if isOtherPath || strings.Trim(first.says[sample], "0") == "" {
		return p, false, nil
	}
	if p.windows, err = w.learn(ctx, twin, p, first, sample); err != nil || len(p.windows) == 0 {
		return p, false, err
	}
	if w.field != nil {
		dropped, err := w.run(ctx, twin, p, w.Timeout/4)
		return p, dropped.Exited(0), err
	}
	// The block of a variable that was handed on is its new owner's to wipe.
	w.proof.Alive = first.says["alive"] == "true"
	return p, !w.proof.Alive || IsLeak(f), nil
}

// learn repeats a first run with the same seeds, with other ones, and with another for the secret inputs alone.
func (w *work) learn(ctx context.Context, twin string, p plan, first record, sample string) ([]string, error) {
	var samples []string
	for _, seeds := range []plan{p, p.seeded(2, 2), p.seeded(2, 1)} {
		r, err := w.run(ctx, twin, seeds, w.Timeout/4)
		if err != nil {
			return nil, err
		}
		samples = append(samples, r.says[sample])
	}
	value, again := first.says[sample], samples[0]
	other, otherSecrets := samples[1], samples[2]
	windows := secretWindows(value, again, other)
	if len(windows) == 0 {
		w.unchanging++
		w.proof.Unsteady = w.proof.Unsteady || !w.target.Finding.Heap && value != again
		return nil, nil
	}
	w.proof.Unmarked = first.says["secrets"] == "true" && len(secretWindows(value, again, otherSecrets)) == 0
	return windows, nil
}

func (w *work) noteFailure(r record) {
	w.proof.Failed++
	if w.proof.Failure != "" {
		return
	}
	w.proof.Failure = "it " + r.Ending()
	if _, message, panicked := strings.Cut(r.Output, "panicked at "); panicked {
		message, _, _ = strings.Cut(message, "\nnote: ")
		w.proof.Failure = fmt.Sprintf("it panicked at %.200s", wording.OneLine(message))
	}
}

const (
	// windowDigits is 8 bytes in hexadecimal.
	windowDigits = 16
	maxWindows   = 32
)

// secretWindows returns the windows of a sample that are the same in a second run, and mostly different under other seeds.
// That leaves out constants, lengths and pointers.
func secretWindows(sample, again, other string) (windows []string) {
	for at := 0; at+windowDigits <= min(len(sample), len(again), len(other)); at += windowDigits {
		window, differing := sample[at:at+windowDigits], 0
		for i := at; i < at+windowDigits; i += 2 {
			if sample[i:i+2] != other[i:i+2] && sample[i:i+2] != "00" {
				differing++
			}
		}
		if _, err := strconv.ParseUint(window, 16, 64); err != nil {
			return nil
		}
		if differing >= 6 && window == again[at:at+windowDigits] && !slices.Contains(windows, window) {
			windows = append(windows, window)
		}
	}
	// Those of a long value are taken from all over it, since a partial wipe may miss only its end.
	for len(windows) > maxWindows {
		var kept []string
		for i := len(windows) - 1; i >= 0; i -= 2 {
			kept = append(kept, windows[i])
		}
		slices.Reverse(kept)
		windows = kept
	}
	return windows
}

// countOthers has the twin's guard wipe the variable, and counts what is left of each window.
func (w *work) countOthers(ctx context.Context, twin string, p plan) ([]int, error) {
	forced, err := w.run(ctx, twin, p, w.Timeout)
	var others []int
	for word := range strings.FieldsSeq(forced.says["copies"]) {
		n, _ := strconv.Atoi(word) // What is no number counts as none.
		others = append(others, n)
	}
	w.proof.Elsewhere, w.proof.Unattributed = forced.Exited(0), len(others) != len(p.windows)
	return others, err
}

func (w *work) conclude(ctx context.Context, program string, p plan) error {
	shipped, err := w.run(ctx, program, p, w.Timeout)
	if err != nil {
		return err
	}
	w.proof.Run = shipped.Result
	w.proof.Windows, w.proof.Left = len(p.windows), -1
	left, _, _ := strings.Cut(shipped.says["left"], " ")
	if n, err := strconv.Atoi(left); err == nil {
		w.proof.Left = n
	}
	p.others = nil
	control, err := w.run(ctx, program, p.seeded(2, 2), w.Timeout)
	if control.Exited(0) {
		w.proof.FoundUnderOtherSeed, w.proof.Run.ExitCode = true, new(2)
	}
	return err
}
