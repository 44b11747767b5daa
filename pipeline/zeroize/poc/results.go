package poc

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/zeroize/poc/harness"
	"auditdesk/pipeline/zeroize/workdir"
)

// maxOutput bounds the output that is kept with a result.
const maxOutput = 8 << 10

// outcome is all that one job leaves.
type outcome struct {
	// entry is nil where the manifest is the plugin's.
	entry      *zeroize.PoC
	files      []model.File
	validation validation
	review     *zeroize.Review
	// recipe is empty where nothing was linked.
	recipe []harness.Step
	// libraries are the files outside the project that the link rests on.
	libraries []string
}

// validation carries the fingerprint of its job, by which a later run knows that the job is done.
type validation struct {
	zeroize.Validation
	Fingerprint string    `json:"fingerprint,omitempty"`
	MadeFrom    *madeFrom `json:"made_from,omitempty"`
}

// listFile is a JSON file with one list in it. What else another tool has put there is kept.
type listFile struct {
	fields  map[string]json.RawMessage
	entries []json.RawMessage
}

func readList(dir workdir.Dir, name, key string) (*listFile, error) {
	f := &listFile{fields: map[string]json.RawMessage{}}
	data, err := input.ReadIn(string(dir), name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f, nil
	case err != nil:
		return f, err
	case strings.HasPrefix(strings.TrimSpace(input.Text(data)), "["):
		return f, input.JSON(dir.Join(name), data, &f.entries)
	}
	if err := input.JSON(dir.Join(name), data, &f.fields); err != nil || f.fields[key] == nil {
		return f, err
	}
	return f, input.JSON(dir.Join(name), f.fields[key], &f.entries)
}

// findingOf is empty for an entry that cannot be read, which assembly reports.
func findingOf(entry json.RawMessage) string {
	var head struct {
		ID string `json:"finding_id"`
	}
	_ = json.Unmarshal(entry, &head)
	return head.ID
}

// rewrite returns a file of results, or the manifest, with some findings' entries replaced or, where nil, taken out.
func rewrite(dir workdir.Dir, name string, changed map[string]json.RawMessage, timestamp string) (model.File, error) {
	key := "results"
	if name == zeroize.ManifestFile {
		key = "pocs"
	}
	f, err := readList(dir, name, key)
	if err != nil {
		return model.File{}, err
	}
	entries := slices.DeleteFunc(append([]json.RawMessage{}, f.entries...), func(entry json.RawMessage) bool {
		_, replaced := changed[findingOf(entry)]
		return replaced
	})
	for _, entry := range changed {
		if entry != nil {
			entries = append(entries, entry)
		}
	}
	slices.SortStableFunc(entries, func(a, b json.RawMessage) int { return strings.Compare(findingOf(a), findingOf(b)) })
	if f.fields == nil {
		f.fields = map[string]json.RawMessage{}
	}
	f.fields[key] = encode(entries)
	if timestamp != "" {
		f.fields["timestamp"] = encode(timestamp)
	}
	return model.File{Path: name, Data: encode(f.fields)}, nil
}

func encode[T any](value T) json.RawMessage {
	data, _ := model.JSON(value) // Plain structs and JSON that was just read always encode.
	return data
}

// save writes the validation last: until that is there, the job is still to do.
func (p *Plan) save(o outcome) error {
	if len(o.files) > 0 {
		if err := p.writeSources(o.files...); err != nil {
			return err
		}
	}
	v, now := &o.validation, p.Now().UTC().Format(time.RFC3339)
	v.Output = p.tidy(v.Output)
	var verification json.RawMessage
	if o.review != nil {
		o.review.Notes = p.tidy(o.review.Notes)
		verification = encode(zeroize.Verification{FindingID: v.FindingID, File: v.File, Review: *o.review})
	}
	var files []model.File
	var errs []error
	put := func(name string, entry json.RawMessage, timestamp string) {
		file, err := rewrite(p.dir(), name, map[string]json.RawMessage{v.FindingID: entry}, timestamp)
		files, errs = append(files, file), append(errs, err)
	}
	if o.entry != nil {
		put(zeroize.ManifestFile, encode(o.entry), "")
	}
	put(zeroize.VerificationFile, verification, now)
	put(zeroize.ValidationFile, encode(v), now)
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return p.dir().Write(files...)
}

// tidy takes this machine's paths out of what a tool printed, and keeps its start and its end.
func (p *Plan) tidy(output string) string {
	output = strings.NewReplacer(p.scratch()+"/", "", p.scratch(), ".", p.Workdir+"/", "").Replace(output)
	if filepath.Dir(p.Repo) != p.Repo {
		output = strings.ReplaceAll(output, p.Repo+"/", "")
	}
	if len(output) > maxOutput {
		output = output[:maxOutput/2] + "\n…\n" + output[len(output)-maxOutput/2:]
	}
	return strings.TrimSpace(strings.ToValidUTF8(output, "\uFFFD"))
}
