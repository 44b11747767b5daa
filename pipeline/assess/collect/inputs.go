package collect

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/pipeline/assess/collect/files"
	"auditdesk/pipeline/assess/collect/reports"
	"auditdesk/pipeline/assess/collect/tree"
	"auditdesk/pipeline/shared/input"
)

// method is the version of the rules. Raise it with any change that makes two runs' figures incomparable.
const method = 1

// inputs is all that a measurement is made from.
type inputs struct {
	Request
	tree     *tree.Tree
	settings tree.Settings
	// coverage holds the report that the user named, or else every one in a usual place.
	coverage []reportFile
	mutation *reportFile
	// revision names the commit or, without git, the content. runID names that and everything else.
	revision, runID string
}

// reportFile is a report of another tool. Its name is the one that the outputs give it.
type reportFile struct{ name, text string }

// Identify returns the run_id that Measure would give, at a small part of its cost.
func Identify(ctx context.Context, request Request) (string, error) {
	in, err := gather(ctx, request)
	if err != nil {
		return "", err
	}
	defer in.tree.Close()
	return in.runID, nil
}

func gather(ctx context.Context, request Request) (*inputs, error) {
	t, err := tree.Open(ctx, request.Dir, request.NoGit)
	if err != nil {
		return nil, err
	}
	in := &inputs{Request: request, tree: t}
	for _, step := range []func(context.Context) error{in.checkScope, in.readSettings, in.readReports, in.identify} {
		if err := step(ctx); err != nil {
			t.Close()
			return nil, err
		}
	}
	return in, nil
}

func (in *inputs) checkScope(context.Context) error {
	in.Scope = path.Clean(filepath.ToSlash(in.Scope))
	if in.Scope == "." {
		in.Scope = ""
		return nil
	}
	if len(in.tree.Under(in.Scope)) == 0 {
		return &model.Problem{
			File: in.Scope, Cause: "is not a folder with tracked files", Remedy: "Give --scope a path from the top of the repository",
		}
	}
	return nil
}

func (in *inputs) readSettings(context.Context) (err error) {
	in.settings, err = in.tree.Settings()
	return err
}

func (in *inputs) readReports(context.Context) error {
	if in.Mutation != "" {
		file, err := in.named(in.Mutation)
		if err != nil {
			return err
		}
		in.mutation = &file
	}
	if in.Coverage != "" {
		file, err := in.named(in.Coverage)
		in.coverage = []reportFile{file}
		return err
	}
	for _, top := range slices.Compact([]string{in.Scope, ""}) {
		for _, place := range reports.CoveragePlaces() {
			name := path.Join(top, place)
			if _, err := in.tree.Stat(name); err == nil {
				in.coverage = append(in.coverage, reportFile{name, in.tree.Text(name)})
			}
		}
	}
	return nil
}

// named reads a report that the user named. Outside the repository only its base name is kept.
func (in *inputs) named(file string) (reportFile, error) {
	data, err := input.Read(file)
	top, _ := filepath.Abs(in.Dir)
	full, _ := filepath.Abs(file)
	name, _ := filepath.Rel(top, full)
	if !filepath.IsLocal(name) {
		name = filepath.Base(file)
	}
	return reportFile{filepath.ToSlash(name), input.Text(data)}, err
}

func (in *inputs) identify(ctx context.Context) error {
	t := in.tree
	content := sha256.New()
	fmt.Fprintf(content, "%q %q\n", t.Commit.SHA, t.Boundaries)
	unrecorded := slices.Sorted(maps.Keys(t.Changed))
	if !t.Commit.Available {
		unrecorded = t.Paths
	}
	digests := make([]string, len(unrecorded))
	err := t.Each(ctx, unrecorded, func() func(tree.File) {
		return func(file tree.File) { digests[file.Index] = digest(file) }
	})
	if err != nil {
		return err
	}
	for i, name := range unrecorded {
		fmt.Fprintf(content, "%q %t %s\n", name, t.Has(name), digests[i])
	}
	in.revision = t.Commit.SHA
	if in.revision == "" {
		in.revision = short(content)
	}
	fmt.Fprintf(content, "%s %d %q %q %d\n", assess.OwnCollector, method, in.Scope, in.settings, in.Now.Unix())
	for _, file := range in.coverage {
		fmt.Fprintf(content, "coverage %q %x\n", file.name, sha256.Sum256([]byte(file.text)))
	}
	if in.mutation != nil {
		fmt.Fprintf(content, "mutation %x\n", sha256.Sum256([]byte(in.mutation.text)))
	}
	in.runID = short(content)
	return nil
}

// digest stands for a file's content. No scan reads a large file that is not source, so its size will do.
func digest(file tree.File) string {
	if files.IsBulk(file) {
		return strconv.FormatInt(file.Size(), 10)
	}
	data, err := file.Read()
	if err != nil {
		return "unreadable"
	}
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

func short(h hash.Hash) string { return hex.EncodeToString(h.Sum(nil)[:10]) }
