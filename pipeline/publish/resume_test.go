package publish

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"auditdesk/model/campaigns"
	"auditdesk/pipeline/publish/github/githubtest"
)

// An interruption strikes at request n of an attempt. It says whether the attempt got that far.
var interruptions = map[string]func(d *desk, request Request, n int) bool{
	"killed before it arrives": func(d *desk, request Request, n int) bool { return d.kill(request, n, &githubtest.Fault{}) },
	"killed before the reply": func(d *desk, request Request, n int) bool {
		return d.kill(request, n, &githubtest.Fault{Applied: true})
	},
	"killed, and it lands late": func(d *desk, request Request, n int) bool {
		return d.kill(request, n, &githubtest.Fault{Applied: true, Delay: 8 * time.Second})
	},
	"cancelled": func(d *desk, request Request, n int) bool { return d.kill(request, n, nil) },
	"killed, and the log lost": func(d *desk, request Request, n int) bool {
		defer os.Remove(filepath.Join(d.dir, LogName))
		return d.kill(request, n, &githubtest.Fault{Applied: true})
	},
	"502 after the work is done": func(d *desk, request Request, n int) bool {
		at := len(d.Requests) + n
		d.Once(func(r githubtest.Request) bool { return r.N == at }, githubtest.Fault{Status: 502, Applied: true})
		d.publish(request)
		d.Inject = nil
		return len(d.Requests) >= at
	},
}

func (d *desk) kill(request Request, n int, fault *githubtest.Fault) bool {
	ctx, cancel := context.WithCancel(d.t.Context())
	defer cancel()
	at := len(d.Requests) + n
	d.Inject = func(r githubtest.Request) *githubtest.Fault {
		if r.N != at {
			return nil
		}
		cancel()
		return fault
	}
	_, _ = d.attempt(ctx, request) // Only the state that it leaves matters.
	_ = d.Sleep(d.t.Context(), time.Second)
	d.Inject = nil
	return ctx.Err() != nil
}

func TestInterruptedAtEachRequestItEndsTheSame(t *testing.T) {
	first := result("High a/1 b/1", "Low a/2+3", "Low b/2")
	hosted := ask(result("High a/1+2"))
	hosted.Parent = 1
	// CI tries every request.
	stride := 5
	if os.Getenv("CI") != "" {
		stride = 1
	}
	for name, story := range map[string]struct {
		before  func(*desk)
		request Request
		// only names the one interruption to try, where each run is slow.
		only string
	}{
		"first run": {func(*desk) {}, ask(first), ""},
		"late campaign": {
			func(d *desk) { d.publish(ask(first)) },
			ask(result("Critical c/1+2", "High a/1", "High b/2 c/2", "Low a/2+2", "Low b/1")), "",
		},
		"existing parent": {func(d *desk) { d.Add(githubtest.Issue{Title: "Audit", Body: "Ours"}) }, hosted, ""},
		"parent that fills up": {func(d *desk) {
			d.Add(githubtest.Issue{Title: "Audit"})
			for range 99 {
				d.Add(githubtest.Issue{Title: "Theirs", Parent: 1})
			}
			d.publish(hosted)
		}, Request{Issues: first, Chosen: []*campaigns.Issue{first[0], first[2]}, Parent: 1, Compose: hosted.Compose},
			"killed before the reply"},
	} {
		start := func(t *testing.T) *desk {
			d := newDesk(t)
			story.before(d)
			return d
		}
		whole := start(t)
		before := len(whole.Requests)
		whole.publish(story.request)
		want, requests := whole.state(story.request.Issues), len(whole.Requests)-before
		for how, interrupt := range interruptions {
			for n := 1; n <= requests && (story.only == "" || story.only == how); n += stride {
				t.Run(fmt.Sprintf("%s/%s/%d", name, how, n), func(t *testing.T) {
					d := start(t)
					if !interrupt(d, story.request, n) {
						t.Fatal("the run ended before the interruption")
					}
					d.publish(story.request)
					if diff := cmp.Diff(want, d.state(story.request.Issues)); diff != "" {
						t.Fatal(diff)
					}
				})
			}
		}
	}
}
