package campaigns_test

import (
	"runtime"
	"runtime/debug"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	gmtext "github.com/yuin/goldmark/text"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/campaigns"
	pipeline "auditdesk/pipeline/campaigns"
	"auditdesk/pipeline/shared/session"
	"auditdesk/ui/app/flow"
	campaignsui "auditdesk/ui/campaigns"
)

func passNone(string) bool { return false }

// startRun does all that the program does between its start and the first pair's card.
func startRun(b *testing.B, dir string) (*flow.Run, flow.Step) {
	env := &flow.Env{Mode: session.Mode{DryRun: true, Yes: true, Now: time.Now}, Config: configs.Default()}
	run := flow.NewRun(env, campaignsui.New(env, pipeline.Options{Paths: []string{dir}, Config: env.Config}))
	step := run.Steps[1]
	must(b, run.Start(b.Context(), func(model.Check) {}))
	must(b, run.Walk(b.Context(), func(model.Progress) {}, nil))
	q, ok := step.Queue.Next(passNone)
	if !ok {
		b.Fatal("no question")
	}
	step.Card(q)
	return run, step
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func timed(work func()) float64 {
	runtime.GC()
	began := time.Now()
	work()
	return time.Since(began).Seconds()
}

func parseAll(texts [][]byte) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	parser := goldmark.DefaultParser()
	for _, text := range texts {
		parser.Parse(gmtext.NewReader(text))
	}
}

// BenchmarkStart compares start-up on 5,000 findings with goldmark's parse of the same texts, which are in memory
// for it, and with start-up on 500. MB is all the memory that the process has taken from the system.
func BenchmarkStart(b *testing.B) {
	small, _ := generate(b, 20)
	large, texts := generate(b, 200)
	debug.FreeOSMemory()
	var parse, few, many float64
	for b.Loop() {
		parse += timed(func() { parseAll(texts) })
		few += timed(func() { startRun(b, small) })
		many += timed(func() { startRun(b, large) })
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*many/float64(b.N), "ms/start")
	b.ReportMetric(many/parse, "×goldmark")
	b.ReportMetric(many/few, "×tenth")
	b.ReportMetric(float64(memory.Sys)/1e6, "MB")
}

// BenchmarkAnswer times 300 answers on 5,000 findings: logging each in memory, regrouping and finding the next question.
func BenchmarkAnswer(b *testing.B) {
	const answers = 300
	dir, _ := generate(b, 200)
	var starting, answering, showing float64
	for b.Loop() {
		var run *flow.Run
		var step flow.Step
		starting += timed(func() { run, step = startRun(b, dir) })
		q, _ := step.Queue.Next(passNone)
		for i := range answers {
			answer := campaigns.Merge
			if i%5 == 4 {
				answer = campaigns.Distinct
			}
			began := time.Now()
			must(b, run.Answer(b.Context(), step.Step, q, session.Reply{Answer: answer}))
			step.Queue.Tally()
			var open bool
			if q, open = step.Queue.Next(passNone); !open {
				b.Fatalf("the queue ended after %d answers", i+1)
			}
			answered := time.Now()
			step.Card(q)
			answering += answered.Sub(began).Seconds() / answers
			showing += time.Since(answered).Seconds() / answers
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*answering/float64(b.N), "ms/answer")
	b.ReportMetric(100*answering/starting, "%start/answer")
	b.ReportMetric(100*showing/starting, "%start/card")
}

// BenchmarkRuling times 100 rulings on 5,000 findings: the effect, the log, the scores and the table. The UIDs are pinned.
func BenchmarkRuling(b *testing.B) {
	const rulings = 100
	dir, _ := generate(b, 200)
	var starting, ruling float64
	for b.Loop() {
		var run *flow.Run
		starting += timed(func() { run, _ = startRun(b, dir) })
		issues, step := run.Pipeline.(*pipeline.Run).Issues, run.Steps[len(run.Steps)-1]
		must(b, run.Record(b.Context(), issues.Pin()...))
		step.Table()
		ruling += timed(func() {
			for _, row := range issues.Table(pipeline.ByUID)[:rulings] {
				decision := campaigns.RuleSeverity(row.All(), model.Low, "")
				issues.Moves([]model.Decision{decision})
				must(b, run.Record(b.Context(), decision))
				step.Table()
			}
		}) / rulings
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*ruling/float64(b.N), "ms/ruling")
	b.ReportMetric(100*ruling/starting, "%start/ruling")
}
