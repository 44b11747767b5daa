package poc

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/store"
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
}

// validation carries the fingerprint of its job, by which a later run knows that the job is done.
type validation struct {
	zeroize.Validation
	Fingerprint string `json:"fingerprint,omitempty"`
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

// head reads what every entry has. One that cannot be read is nobody's, and assembly reports it.
func head(entry json.RawMessage) (id, fingerprint string) {
	var h struct {
		ID          string `json:"finding_id"`
		Fingerprint string `json:"fingerprint"`
	}
	_ = json.Unmarshal(entry, &h)
	return h.ID, h.Fingerprint
}

func fingerprints(dir workdir.Dir) (map[string]string, error) {
	f, err := readList(dir, zeroize.ValidationFile, "results")
	done := map[string]string{}
	for _, entry := range f.entries {
		id, fingerprint := head(entry)
		done[id] = fingerprint
	}
	return done, err
}

// replace returns a list file with a finding's entry replaced or, if that is nil, taken out.
func replace[T any](dir workdir.Dir, name, key, findingID string, entry *T, timestamp string) (model.File, error) {
	f, err := readList(dir, name, key)
	if err != nil {
		return model.File{}, err
	}
	idOf := func(e json.RawMessage) string { id, _ := head(e); return id }
	entries := slices.DeleteFunc(append([]json.RawMessage{}, f.entries...), func(e json.RawMessage) bool { return idOf(e) == findingID })
	if entry != nil {
		entries = append(entries, encode(entry))
	}
	slices.SortStableFunc(entries, func(a, b json.RawMessage) int { return strings.Compare(idOf(a), idOf(b)) })
	if f.fields == nil {
		f.fields = map[string]json.RawMessage{}
	}
	if f.fields[key] = encode(entries); timestamp != "" {
		f.fields["timestamp"] = encode(timestamp)
	}
	return model.File{Path: name, Data: encode(f.fields)}, nil
}

func encode[T any](value T) json.RawMessage {
	data, _ := model.JSON(value) // Plain structs and JSON that was just read always encode.
	return data
}

// sourceRoot returns the folder that no link may lead out of, and the PoC folder's path in that.
func (p *Plan) sourceRoot() (root, folder string) {
	if inside, err := filepath.Rel(p.Workdir, p.Folder()); err == nil && filepath.IsLocal(inside) {
		return p.Workdir, filepath.ToSlash(inside)
	}
	return p.Folder(), "."
}

func (p *Plan) readSource(name string) ([]byte, error) {
	root, folder := p.sourceRoot()
	return input.ReadIn(root, path.Join(folder, name))
}

func (p *Plan) writeSources(files ...model.File) error {
	root, folder := p.sourceRoot()
	return store.Replace(root, under(folder, files)...)
}

func under(folder string, files []model.File) []model.File {
	files = slices.Clone(files)
	for i := range files {
		files[i].Path = path.Join(folder, files[i].Path)
	}
	return files
}

// save writes the validation last: until that is there, the job is still to do.
func (p *Plan) save(o outcome) error {
	if len(o.files) > 0 {
		if err := p.writeSources(o.files...); err != nil {
			return err
		}
	}
	v, dir, now := &o.validation, p.dir(), p.Now().UTC().Format(time.RFC3339)
	v.Output = p.tidy(v.Output)
	var verification *zeroize.Verification
	if o.review != nil {
		o.review.Notes = p.tidy(o.review.Notes)
		verification = &zeroize.Verification{FindingID: v.FindingID, File: v.File, Review: *o.review}
	}
	verified, verifiedErr := replace(dir, zeroize.VerificationFile, "results", v.FindingID, verification, now)
	validated, err := replace(dir, zeroize.ValidationFile, "results", v.FindingID, v, now)
	files := []model.File{verified, validated}
	if err = errors.Join(err, verifiedErr); err == nil && o.entry != nil {
		var manifest model.File
		manifest, err = replace(dir, zeroize.ManifestFile, "pocs", v.FindingID, o.entry, "")
		files = append([]model.File{manifest}, files...)
	}
	if err != nil {
		return err
	}
	return dir.Write(files...)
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
