// Package folder reads a campaign's folder. Whatever it leaves out, assumes or overrules becomes a notice.
package folder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"auditdesk/model/campaigns"
	"auditdesk/pipeline/shared/parallel"
)

// maxBytes bounds all that one Reader reads.
const maxBytes = 1 << 30

// Reader reads campaigns, from any number of goroutines, up to maxBytes in all. The zero value is ready.
type Reader struct{ total atomic.Int64 }

// ReadDir reads a campaign on disk. No symbolic link leads it out of the folder.
// Naming the campaign, on its findings too, is left to the caller.
func (r *Reader) ReadDir(ctx context.Context, dir string) *campaigns.Campaign {
	root, err := os.OpenRoot(dir)
	if err != nil {
		var top folder
		top.failed(campaigns.Fault, "", err)
		return &campaigns.Campaign{Notices: top.notices}
	}
	defer root.Close()
	c := r.read(ctx, rootFS{root}, func(name string) (fs.FS, func() error, error) {
		// A root of its own spares each file the walk down from the campaign.
		sub, err := root.OpenRoot(name)
		if err != nil {
			return nil, nil, err
		}
		return rootFS{sub}, sub.Close, nil
	})
	for _, f := range c.Findings {
		f.Path = filepath.Join(dir, "findings", f.ID, issueFile)
	}
	return c
}

// ReadFS is ReadDir for a campaign that is not on disk.
func (r *Reader) ReadFS(ctx context.Context, fsys fs.FS) *campaigns.Campaign {
	return r.read(ctx, fsys, func(name string) (fs.FS, func() error, error) {
		sub, err := fs.Sub(fsys, name)
		return sub, func() error { return nil }, err
	})
}

type opener func(name string) (sub fs.FS, release func() error, err error)

func (r *Reader) read(ctx context.Context, fsys fs.FS, open opener) *campaigns.Campaign {
	top := &folder{fsys: fsys, total: &r.total}
	state, _ := top.text(campaigns.Fault, campaigns.StateFile)
	fields := parseHeader(state).fields
	c := &campaigns.Campaign{
		Report:     fields["report"],
		Commit:     known(fields["commit"]),
		Framework:  known(fields["framework"]),
		Auditor:    unescaped(known(fields["auditor"])),
		Unreviewed: strings.HasPrefix(fold(fields["review"]), "none"),
	}
	c.Scan = c.Unreviewed && isScan(fields)
	entries := top.entries()
	parallel.For(len(entries), func(i int) {
		if ctx.Err() == nil {
			entries[i].open(open, c.Unreviewed)
		}
	})
	c.Unfinished = top.compareState(state, fields, entries)
	top.compareScorecard(entries)
	top.readJudging(entries)
	decisions := top.importDecisions()
	c.Notices = top.notices
	for _, e := range entries {
		c.Notices = append(c.Notices, e.notices...)
		if e.finding != nil {
			c.Findings = append(c.Findings, e.finding)
		}
		if e.uncounted != nil {
			c.Uncounted = append(c.Uncounted, *e.uncounted)
		}
	}
	addImportRulings(c, decisions, state)
	return c
}

func known(value string) string {
	if blank(value) || fold(value) == "unknown" {
		return ""
	}
	return bare(value)
}

func (f *folder) entries() []*entry {
	files, err := fs.ReadDir(f.fsys, "findings")
	switch {
	case errors.Is(err, fs.ErrNotExist):
		f.note(campaigns.Remark, "findings", "does not exist, so the campaign has no finding", "")
	case err != nil:
		f.failed(campaigns.Fault, "findings", err)
	case len(files) > campaigns.MaxFindings:
		cause := fmt.Sprintf("has more than the limit of %d findings", campaigns.MaxFindings)
		f.note(campaigns.Fault, "findings", cause, "Split the campaign")
		return nil
	}
	var entries []*entry
	for _, file := range files {
		switch id := file.Name(); {
		case f.mayBeFolder(file):
			entries = append(entries, &entry{id: id, folder: folder{dir: findingDir(id), total: f.total}})
		case !strings.HasPrefix(id, ".") && !strings.EqualFold(id, "Thumbs.db") && !strings.EqualFold(id, "desktop.ini"):
			f.note(campaigns.Remark, findingDir(id), "is not counted: a finding is a folder", "")
		}
	}
	return entries
}

// mayBeFolder includes a link that cannot be followed, so that opening it gives the reason.
func (f *folder) mayBeFolder(file fs.DirEntry) bool {
	if file.Type()&fs.ModeSymlink == 0 {
		return file.IsDir() || file.Type() == fs.ModeIrregular
	}
	info, err := fs.Stat(f.fsys, findingDir(file.Name()))
	return err != nil || info.IsDir()
}

func (e *entry) open(open opener, unreviewed bool) {
	if !fs.ValidPath(e.dir) {
		e.note(campaigns.Fault, "", "has a name that is not UTF-8", "Rename it")
		return
	}
	sub, release, err := open(e.dir)
	if err != nil {
		e.failed(campaigns.Fault, "", err)
		return
	}
	defer release() //nolint:errcheck // The folder was only read.
	e.fsys = sub
	e.read(unreviewed)
}
