package collect

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"auditdesk/model"
	"auditdesk/model/assess"
)

// repo is a generated repository. Its commits are gathered as a stream for git fast-import, which makes hundreds at once.
type repo struct {
	t      testing.TB
	dir    string
	texts  map[string]string
	stream strings.Builder
	// day is when the next commit is made, in days after the start of 2020, and author by whom.
	day     int
	author  string
	commits int
}

func newRepo(t testing.TB) *repo {
	r := &repo{t: t, dir: t.TempDir(), texts: map[string]string{}, author: "ann"}
	r.git("init", "--quiet", "--initial-branch=main")
	return r
}

func (r *repo) git(args ...string) string {
	r.t.Helper()
	git := exec.Command("git", append([]string{"-C", r.dir, "-c", "user.name=ann", "-c", "user.email=ann@example.com"}, args...)...)
	git.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_COMMITTER_DATE="+r.now().Format(time.RFC3339))
	git.Stdin = strings.NewReader(r.stream.String())
	out, err := git.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (r *repo) now() time.Time { return time.Date(2020, 1, 1+r.day, 12, 0, r.commits, 0, time.UTC) }

type texts = map[string]string

// commit replaces files. An empty text deletes one.
func (r *repo) commit(changes texts) {
	resumes := r.commits > 0 && r.stream.Len() == 0
	fmt.Fprintf(&r.stream, "commit refs/heads/main\ncommitter %s <%[1]s@example.com> %d +0000\ndata 0\n", r.author, r.now().Unix())
	if resumes {
		r.stream.WriteString("from refs/heads/main^0\n")
	}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		r.texts[name] = changes[name]
		if changes[name] == "" {
			fmt.Fprintf(&r.stream, "D %q\n", name)
		} else {
			fmt.Fprintf(&r.stream, "M 644 inline %q\ndata %d\n%s\n", name, len(changes[name]), changes[name])
		}
	}
	r.commits++
}

// edit makes commits that each add a line to all the files.
func (r *repo) edit(times int, names ...string) {
	for range times {
		changes := texts{}
		for _, name := range names {
			changes[name] = r.texts[name] + fmt.Sprintf("v%d = 1\n", r.commits)
		}
		r.commit(changes)
	}
}

func (r *repo) move(old, name string) { r.commit(texts{old: "", name: r.texts[old]}) }

// checkout makes the commits so far, and puts their files on disk.
func (r *repo) checkout() {
	if r.stream.Len() > 0 {
		r.git("fast-import", "--quiet")
		r.stream.Reset()
		r.git("reset", "--quiet", "--hard")
	}
}

func (r *repo) write(name, text string) string {
	r.checkout()
	full := filepath.Join(r.dir, name)
	if err := os.MkdirAll(filepath.Dir(full), 0o755); err != nil {
		r.t.Fatal(err)
	}
	if err := os.WriteFile(full, []byte(text), 0o644); err != nil {
		r.t.Fatal(err)
	}
	return full
}

func (r *repo) clone(options ...string) *repo {
	r.checkout()
	clone := &repo{t: r.t, dir: r.t.TempDir()}
	r.git(slices.Concat([]string{"clone", "--quiet"}, options, []string{"file://" + r.dir, clone.dir})...)
	return clone
}

func (r *repo) try(request Request) (*Result, error) {
	r.checkout()
	request.Dir = r.dir
	return Measure(r.t.Context(), request, func(model.Progress) {})
}

func (r *repo) measure(request Request) *Result {
	r.t.Helper()
	result, err := r.try(request)
	if err != nil {
		r.t.Fatal(err)
	}
	return result
}

// function is Python with so many ifs, and so a complexity of one more.
func function(name string, ifs int) string {
	text := "def " + name + "(n):\n"
	for i := range ifs {
		text += fmt.Sprintf("    if n == %d: return '%s'\n", i, strings.ToUpper(name))
	}
	return text + "    return n\n"
}

func documented(name string, ifs int) string { return "# Picks a number.\n" + function(name, ifs) }

// flagged lists the paths of each finding that has any.
func flagged(c *assess.Context) map[string]string {
	found := map[string]string{}
	for _, f := range c.Findings {
		if len(f.Paths) > 0 {
			found[f.Name] = strings.Join(f.Paths, " ")
		}
	}
	return found
}

func (r *Result) file(name string) assess.FileStats {
	for _, f := range r.Files {
		if f.Path == name {
			return f
		}
	}
	return assess.FileStats{}
}

func hasAnomaly(c *assess.Context, code string) bool {
	return slices.ContainsFunc(c.Anomalies, func(a assess.Anomaly) bool { return a.Code == code })
}
