package workdir

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/paths"
)

// compilerFiles are in the order of numbering, each with the kind of its untagged evidence.
var compilerFiles = []struct {
	name string
	kind zeroize.Source
}{
	{zeroize.MIRFindingsName, zeroize.FromIR},
	{zeroize.IRFindingsName, zeroize.FromIR},
	{zeroize.ASMFindingsName, zeroize.FromASM},
	{zeroize.CFGFindingsName, zeroize.FromCFG},
	{zeroize.SemanticIRName, zeroize.FromIR},
}

type collector struct {
	zeroize.Collection
	dir Dir
	// recorded is where the repository was when it was analysed.
	recorded string
	ids      map[string]bool
	// repeats holds the last suffix given to each repeated id.
	repeats map[string]int
}

// Collect reads all that the analysers left. Repo, if not empty, overrides the one in preflight.json.
// Only what would make every result wrong is an error; the rest is noted in the collection.
func (d Dir) Collect(repo string) (zeroize.Collection, error) {
	c := &collector{dir: d, ids: map[string]bool{}, repeats: map[string]int{}}
	var err error
	if c.Preflight, err = d.Preflight(); err != nil {
		return c.Collection, err
	}
	c.Dir, c.Repo = string(d), repo
	if c.Preflight != nil {
		c.recorded = d.Resolve(c.Preflight.Repo)
		c.Repo = cmp.Or(repo, c.recorded)
	}
	if c.Numbers, err = d.Numbers(); err != nil {
		return c.Collection, err
	}
	if c.Analysis, err = d.Analysis(); err != nil {
		return c.Collection, err
	}
	if c.Analysis != nil && c.Preflight != nil {
		// Repeating the checks does not make the findings any newer.
		c.Preflight.Timestamp = cmp.Or(c.Analysis.Timestamp, c.Preflight.Timestamp)
	}
	if err := c.source(); err != nil {
		return c.Collection, err
	}
	hashes, err := d.folders(zeroize.CompilerDir)
	if err != nil {
		return c.Collection, err
	}
	var folders []string
	for _, hash := range hashes {
		folders = append(folders, path.Join(zeroize.CompilerDir, hash))
	}
	for _, folder := range append(folders, zeroize.RustCompilerDir) {
		c.compiler(folder)
		if len(c.Findings)+len(c.Skipped) > maxEntries {
			return c.Collection, &model.Problem{
				File:   c.Dir,
				Cause:  fmt.Sprintf("has more than the limit of %d findings in all", maxEntries),
				Remedy: "Audit fewer translation units at a time",
			}
		}
	}
	c.objects()
	c.mcp()
	c.units()
	c.builds()
	c.unaudited()
	c.surroundings()
	return c.Collection, nil
}

func (c *collector) source() error {
	var file json.RawMessage
	found, err := readJSON(c.dir, zeroize.SourceFindingsFile, &file)
	if !found {
		return &model.Problem{
			File: c.dir.Join(zeroize.SourceFindingsFile), Cause: "does not exist, so no source analysis has run", Err: fs.ErrNotExist,
			Remedy: "Run `auditdesk zeroize analyze`",
		}
	}
	if err != nil {
		return err
	}
	c.findings(zeroize.SourceFindingsFile, zeroize.FromSource, file)
	rust := func(f zeroize.Collected) int {
		if f.Language == zeroize.Rust {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(c.Findings, func(a, b zeroize.Collected) int { return rust(a) - rust(b) })
	return nil
}

func (c *collector) compiler(folder string) {
	for _, each := range compilerFiles {
		name := path.Join(folder, each.name)
		var file json.RawMessage
		switch found, err := readJSON(c.dir, name, &file); {
		case err != nil:
			c.Files = append(c.Files, zeroize.FindingsSource{Path: name, Failure: model.Cause(err)})
		case found:
			c.findings(name, each.kind, file)
		}
	}
	keys := []string{"superseded", "supersessions", "superseded_findings", "findings"}
	c.each(path.Join(folder, zeroize.SupersededName), keys, func(entry json.RawMessage) error {
		var s zeroize.Supersession
		if err := decode(entry, &s); err != nil {
			return err
		}
		if s.SupersededID == "" || s.SupersededBy == "" {
			return errors.New("lacks superseded_id or superseded_by")
		}
		c.Supersessions = append(c.Supersessions, s)
		return nil
	})
}

func (c *collector) findings(name string, kind zeroize.Source, file json.RawMessage) {
	source := zeroize.FindingsSource{Path: name}
	list, err := entries(file, "findings")
	if err != nil {
		source.Failure = c.local(err.Error())
	}
	first, renamed := len(c.Findings), false
	for i, entry := range list {
		f, notes, err := readFinding(entry, kind)
		where := strings.TrimSuffix(fmt.Sprintf("%s: entry %d (%s)", name, i+1, f.ID), " ()")
		if err != nil {
			c.Skipped = append(c.Skipped, where+" "+err.Error())
			continue
		}
		if note := c.identify(&f, fmt.Sprintf("%s[%d]", name, i+1)); note != "" {
			notes, renamed = append(notes, note), true
		}
		for _, note := range notes {
			c.Adjusted = append(c.Adjusted, where+" "+note)
		}
		if strings.HasPrefix(f.ID, "F-RUST-") || path.Dir(name) == zeroize.RustCompilerDir {
			f.Language = zeroize.Rust
		}
		f.File = c.inRepo(f.File)
		c.Findings = append(c.Findings, zeroize.Collected{Raw: f})
	}
	// Where ids repeat, the file joins the output of several tools, and its own order keeps each together.
	if !renamed {
		// The lengths put F-SRC-9999 before F-SRC-10000.
		slices.SortFunc(c.Findings[first:], func(a, b zeroize.Collected) int {
			return cmp.Or(len(a.ID)-len(b.ID), strings.Compare(a.ID, b.ID))
		})
	}
	source.Findings = len(c.Findings) - first
	c.Files = append(c.Files, source)
}

// identify makes a finding's id unique, and says how if it had to.
func (c *collector) identify(f *zeroize.Raw, position string) (note string) {
	if f.ID == "" {
		f.ID, note = position, "has no id, and is kept as "+position
	}
	id := f.ID
	for n := max(2, c.repeats[id]); c.ids[f.ID]; n++ {
		f.ID, c.repeats[id] = fmt.Sprintf("%s#%d", id, n), n
		note = "repeats an id, and is kept as " + f.ID
	}
	c.ids[f.ID] = true
	return note
}

// each passes on the entries of a list that may be missing, and logs those that take refuses.
func (c *collector) each(name string, keys []string, take func(json.RawMessage) error) (usable bool) {
	var file json.RawMessage
	found, err := readJSON(c.dir, name, &file)
	var list []json.RawMessage
	if found && err == nil {
		list, err = entries(file, keys...)
	}
	if err != nil {
		c.Skipped = append(c.Skipped, name+": "+c.local(model.Cause(err)))
	}
	for i, entry := range list {
		if err := take(entry); err != nil {
			c.Skipped = append(c.Skipped, fmt.Sprintf("%s: entry %d %v", name, i+1, err))
		}
	}
	return found && err == nil
}

func (c *collector) objects() {
	c.HasObjects = c.each(zeroize.ObjectsFile, []string{"objects", "sensitive_objects"}, func(entry json.RawMessage) error {
		var o struct {
			zeroize.Object
			Line     prose  `json:"line"`
			Size     prose  `json:"size_bytes"`
			Kind     string `json:"kind"`
			Location place  `json:"location"`
		}
		if err := decode(entry, &o); err != nil {
			return err
		}
		if o.ID == "" {
			return errors.New("has no id")
		}
		line, lineNotes := whole("line", cmp.Or(o.Location.Line, o.Line))
		size, sizeNotes := whole("size", o.Size)
		for _, note := range append(lineNotes, sizeNotes...) {
			c.Adjusted = append(c.Adjusted, zeroize.ObjectsFile+": "+o.ID+" "+note)
		}
		o.Object.Line, o.SizeBytes = line, int64(size)
		o.File = c.inRepo(cmp.Or(o.Location.File, o.File))
		o.Type, o.Confidence = cmp.Or(o.Type, o.Kind), word(o.Confidence)
		c.Objects = append(c.Objects, o.Object)
		return nil
	})
}

func (c *collector) mcp() {
	var status struct {
		Status string `json:"status"`
	}
	if _, err := readJSON(c.dir, zeroize.MCPStatusFile, &status); err != nil {
		c.Skipped = append(c.Skipped, zeroize.MCPStatusFile+": "+model.Cause(err))
	}
	c.MCPStatus = word(status.Status)
}

// inRepo makes a path relative to the repository, wherever that has moved.
func (c *collector) inRepo(file string) string {
	return paths.Short(c.Repo, paths.Short(c.recorded, file))
}

// local takes the repository's and the work directory's own paths out of a tool's message.
func (c *collector) local(message string) string {
	message = strings.ReplaceAll(message, c.Dir+"/", "")
	if len(c.Repo) > 1 {
		message = strings.ReplaceAll(message, c.Repo+"/", "")
	}
	return message
}
