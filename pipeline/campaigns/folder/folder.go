package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync/atomic"
	"syscall"
	"unicode/utf8"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/shared/input"
)

// rootFS opens without blocking. That saves four system calls a file, and a named pipe cannot stall it.
type rootFS struct{ *os.Root }

func (r rootFS) Open(name string) (fs.File, error) {
	return r.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// folder reads files in one folder of a campaign, and turns what goes wrong into notices.
type folder struct {
	fsys fs.FS
	// dir is where fsys lies in the campaign.
	dir     string
	total   *atomic.Int64
	notices []campaigns.Notice
}

func (f *folder) note(kind campaigns.NoticeKind, name, text, remedy string) {
	f.notices = append(f.notices, campaigns.Notice{Kind: kind, File: path.Join(f.dir, name), Text: text, Remedy: remedy})
}

func (f *folder) failed(kind campaigns.NoticeKind, name string, err error) {
	problem, ok := errors.AsType[*model.Problem](err)
	if !ok {
		problem, _ = errors.AsType[*model.Problem](input.Explain(name, err))
	}
	if kind == campaigns.Remark {
		problem.Cause += "; it is not used"
	}
	f.note(kind, name, problem.Cause, problem.Remedy)
}

func (f *folder) bytes(ifUnreadable campaigns.NoticeKind, name string) ([]byte, bool) {
	if f.total.Load() > maxBytes {
		f.note(campaigns.Fault, name, fmt.Sprintf("is past the limit of %d MiB for all campaigns together", maxBytes>>20),
			"Take out the largest files")
		return nil, false
	}
	data, err := input.ReadFS(f.fsys, name, name)
	if err != nil {
		f.failed(ifUnreadable, name, err)
	}
	f.total.Add(int64(len(data)))
	return data, err == nil
}

func (f *folder) text(ifUnreadable campaigns.NoticeKind, name string) (string, bool) {
	data, ok := f.bytes(ifUnreadable, name)
	if !ok {
		return "", false
	}
	return f.decode(ifUnreadable, name, data)
}

func (f *folder) decode(ifUnreadable campaigns.NoticeKind, name string, data []byte) (string, bool) {
	tooLong := func(cause string) (string, bool) {
		f.failed(ifUnreadable, name, &model.Problem{Cause: cause, Remedy: "Shorten it"})
		return "", false
	}
	if limit := sizeLimit(name); len(data) > limit {
		return tooLong(fmt.Sprintf("is larger than the limit of %d MiB", limit>>20))
	}
	text := input.Text(data)
	if strings.Count(text, "\n") > campaigns.MaxLines {
		return tooLong(fmt.Sprintf("has more than the limit of %d lines", campaigns.MaxLines))
	}
	// A zero further on is text that import may have written. UTF-16 without its mark has one in its first character.
	if !utf8.Valid(data) || strings.Contains(text[:min(len(text), 2)], "\x00") {
		if err := input.CheckText(name, data); err != nil {
			f.failed(ifUnreadable, name, err)
			return "", false
		}
	}
	return text, true
}

// sizeLimit bounds a file that is parsed, which costs many times its size.
func sizeLimit(name string) int {
	switch strings.ToLower(name) {
	case "result", "result.txt":
		return 1 << 20
	case "issue.md":
		return campaigns.MaxIssueBytes
	}
	return 16 << 20
}
