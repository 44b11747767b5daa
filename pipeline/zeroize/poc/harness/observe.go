package harness

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/sandbox"
)

// Facts are what the three builds showed. The verification checks are computed from them.
type Facts struct {
	// Function, Symbol and Local are what was found in the IR.
	Function, Symbol, Local string
	// Build names the real one, as in "gcc 12.2.0 -O2". StandIn says why that is not the project's own compiler.
	Build, StandIn string
	// Tries counts the sets of arguments run, and Failure is the commonest reason why one did not return.
	Tries, Failed int
	Failure       string
	// Windows counts the pieces of the value that were looked for. It is 0 if the object was never filled.
	Windows int
	Place   Place
	// Without windows, Published is set if the value was in a public output, and Unchanging if it was the same under every seed.
	Published, Unchanging bool
	// PublicInputs did not change with the seed. Unmarked are set where the value follows only those, and none of the SecretInputs.
	PublicInputs, Unmarked, SecretInputs []string
	// Constructors built the arguments. Learned is set if they were changed to pass comparisons.
	Constructors []string
	Learned      bool
	// Reached is set if the twin took a path on which the finding's fault can show.
	Reached bool
	// Alive is set for a block that the function allocated and did not free.
	Alive bool
	// Unattributed says why the build with a forced wipe gave no count.
	Unattributed string
	// CountedByClang is set where that build had to be clang's, though the real one is not.
	CountedByClang bool
	// Concluded is set if the real build came to print the three counts of windows, and OutputsMatch.
	Concluded                 bool
	Left, Elsewhere, Constant int
	OutputsMatch              bool
	// Doubt is the reason that the real build gave for an exit with 2.
	Doubt string
	// Stubbed names the missing functions for which stubs stood in.
	Stubbed []string
	// Refused is what the sandbox stopped in any of the runs.
	Refused []string
}

// conclusion matches the last line of the real build:
//
//	Of 4 windows of 8 bytes: 4 left by the object, 0 only in other copies, 0 also under another seed. Outputs match
var conclusion = regexp.MustCompile(`(?m)^Of \d+ windows of 8 bytes: (\d+) left by the object, (\d+) only in other copies, ` +
	`(\d+) also under another seed. Outputs (\w+)`)

func (f *Facts) read(run sandbox.Result) {
	if _, reason, found := strings.Cut(run.Output, "INCONCLUSIVE: "); found && run.Exited(2) {
		f.Doubt, _, _ = strings.Cut(reason, "\n")
	}
	all := conclusion.FindAllStringSubmatch(run.Output, -1)
	if len(all) == 0 {
		return
	}
	m := all[len(all)-1]
	for i, count := range []*int{&f.Left, &f.Elsewhere, &f.Constant} {
		*count, _ = strconv.Atoi(m[i+1])
	}
	f.Concluded, f.OutputsMatch = true, m[4] == "match"
}

// search runs the twin on growing batches of tries, until one reaches the fault or the time for one run has passed.
func (p *prover) search(ctx context.Context) error {
	facts := &p.proof.Facts
	left := tries(p.args.slots, p.options.Tries)
	deadline := time.Now().Add(p.options.Timeout)
	for size := 1; len(left) > 0 && !facts.Reached && time.Now().Before(deadline); size *= 4 {
		batch := left[:min(size, len(left))]
		left = left[len(batch):]
		pairs, err := p.watch(ctx, plainTwin, allButPublicChanged, batch...)
		if err != nil {
			return err
		}
		for i := 0; i < len(pairs) && !facts.Reached; i++ {
			p.weigh(ctx, plainTwin, batch[i], pairs[i])
		}
	}
	return nil
}

// watch runs a twin on each try, under the first seed and under another. It returns at least one pair.
func (p *prover) watch(ctx context.Context, twin program, second seed, batch ...try) ([]runPair, error) {
	request, mode := p.request()+fmt.Sprintln(int(second)), "watch"
	if twin == tracedTwin {
		mode = "trace"
	}
	result, err := p.run(ctx, request+strings.Join(wording.Each(batch, try.String), ""), twin, mode)
	pairs := parseObservations(result.Output)
	if len(pairs) == 0 {
		pairs = []runPair{{{failure: "it " + result.Ending()}}}
	}
	return pairs[:min(len(pairs), len(batch))], err
}

// weigh counts a try, and keeps it if it is the best so far.
func (p *prover) weigh(ctx context.Context, twin program, t try, pair runPair) {
	facts := &p.proof.Facts
	facts.Tries++
	if pair[0].failure != "" {
		facts.countFailure(p.withLine(twin, pair[0].failure), p.failures)
		return
	}
	changing := changingWindows(pair)
	facts.Published = facts.Published || slices.ContainsFunc(changing, func(w window) bool { return w.published })
	facts.Unchanging = facts.Unchanging || len(changing) == 0 && len(pair[0].windows) > 1
	t, pair = p.withFillersSucceeding(ctx, twin, t, pair)
	p.consider(twin, t, pair)
}

func (p *prover) choose(t try, pair runPair) (windows []window, reached bool) {
	if p.target.Category != zeroize.PartialWipe && !FromOptimiser(p.target.Category) {
		pair = p.args.inSecretMembers(pair)
	}
	return choose(p.target, p.size(), p.args.secretBytes(t), pair)
}

// countFailure keeps the commonest reason.
func (f *Facts) countFailure(reason string, counts map[string]int) {
	f.Failed++
	counts[reason]++
	if counts[reason] > counts[f.Failure] {
		f.Failure = reason
	}
}

// withFillersSucceeding returns another try if this one leaves the object only because a stub filled it and then
// reported failure. Projects differ in whether 0 or 1 is success, so the other result is tried.
func (p *prover) withFillersSucceeding(ctx context.Context, twin program, t try, pair runPair) (try, runPair) {
	if _, reached := p.choose(t, pair); !reached || !OnEveryPath(p.target.Category) {
		return t, pair
	}
	for _, slot := range p.args.fillers {
		other := try{slices.Clone(t.values), t.patches}
		other.values[slot] = 1 - other.values[slot]
		// An error here comes again in the next run.
		seen, _ := p.watch(ctx, twin, allButPublicChanged, other)
		if windows, reached := p.choose(other, seen[0]); len(windows) > 0 && !reached {
			return other, seen[0]
		}
	}
	return t, pair
}

// consider keeps the first try that fills the object, unless a later one reaches the fault.
func (p *prover) consider(twin program, t try, pair runPair) {
	windows, reached := p.choose(t, pair)
	if len(windows) == 0 || len(p.record.Windows) > 0 && !reached {
		return
	}
	s, place := pair[0], Stack
	c := p.target.Category
	switch {
	case c == zeroize.RegisterSpill, c == zeroize.StackRetention:
		place = Spilled
	case s.block >= 0:
		place = Heap
	}
	p.args.chosen, p.chosenIn = t, twin
	p.record = record{Place: place, Outputs: s.outputs, OwnBlock: s.block, Windows: windows}
	facts := &p.proof.Facts
	facts.Windows, facts.Place = len(windows), place
	facts.Reached = reached
	facts.Alive = place == Heap && !s.given && !s.freed
	facts.Learned, facts.Constructors = twin == tracedTwin, nil
	for i, slot := range p.args.slots {
		if slot.group == construction && t.values[i] == 1 {
			facts.Constructors = p.args.constructors
		}
	}
}

// narrow keeps the windows that follow the inputs which are named as secrets, where a function has others too.
// If too few do, the value may be as public as a message's digest, and the result says so.
func (p *prover) narrow(ctx context.Context) error {
	a, facts := p.args, &p.proof.Facts
	facts.PublicInputs = a.public
	if len(p.record.Windows) == 0 || len(a.secret) == 0 || len(a.unmarked) == 0 {
		return nil
	}
	pairs, err := p.watch(ctx, p.chosenIn, onlySecretsChanged, a.chosen)
	if err != nil || pairs[0][0].failure != "" {
		return err
	}
	following := secretWindows(pairs[0])
	windows := keep(p.record.Windows, func(w window) bool {
		return slices.ContainsFunc(following, func(other window) bool { return other.Offset == w.Offset })
	})
	if len(windows) < min(len(p.record.Windows), 2) {
		facts.Unmarked, facts.SecretInputs = a.unmarked, a.secret
		if len(a.unmarkedConst) > 0 {
			facts.Unmarked = a.unmarkedConst
		}
		return nil
	}
	p.record.Windows, facts.Windows = windows, len(windows)
	return nil
}

// countOtherCopies wipes the object by force and counts what is left of its value. On the heap the twin can do
// that. On the stack it takes a build that is like the real one, since the twin's own calls cover what others leave.
func (p *prover) countOtherCopies(ctx context.Context) error {
	r, program := &p.record, plainTwin
	if len(r.Windows) == 0 {
		return nil
	}
	if r.Place != Heap {
		program = forcedBuild
		if err := p.buildForced(ctx); err != nil {
			return err
		}
	}
	request := p.request() + p.args.chosen.String() + fmt.Sprintln(int(r.Place), len(r.Windows))
	for _, w := range r.Windows {
		request += fmt.Sprintln(w.Offset, int64(w.Value), 0)
	}
	result, err := p.run(ctx, request, program, "count")
	counts := strings.Fields(result.Output)
	if err != nil || !result.Exited(0) || len(counts) < len(r.Windows) {
		p.proof.Facts.Unattributed = cmp.Or(p.withLine(program, strings.TrimSpace(result.Output)), "it "+result.Ending())
		return err
	}
	r.Windows = slices.Clone(r.Windows)
	for i, count := range counts[len(counts)-len(r.Windows):] {
		r.Windows[i].OtherCopies, _ = strconv.ParseUint(count, 10, 64)
	}
	return nil
}
