package machine

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"sort"
)

// Frame is a place in the source. Line is 0 for code that several places share, and Column where it is not known.
type Frame struct {
	File         string
	Line, Column int
}

// Lines maps the addresses of a linked ELF file to the source.
type Lines struct {
	// rows are sorted, and do not overlap.
	rows []extent
	// calls are the inlined calls, sorted by their start, and a caller before its callee.
	calls []extent
}

// extent is code from start up to end.
type extent struct {
	start, end uint64
	Frame
	// parent is, for a call, the position of the one around it, or -1.
	parent int
}

// ReadLines reads the DWARF line tables and inlined calls.
func ReadLines(path string) (*Lines, error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	l := &Lines{}
	if file.Section(".debug_info") == nil {
		// There is no code.
		return l, nil
	}
	data, err := file.DWARF()
	if err == nil {
		err = l.read(data)
	}
	l.sort()
	return l, err
}

func (l *Lines) read(data *dwarf.Data) error {
	var files []*dwarf.LineFile
	for reader := data.Reader(); ; {
		entry, err := reader.Next()
		switch {
		case entry == nil:
			return err
		case entry.Tag == dwarf.TagCompileUnit:
			files, err = l.readRows(data, entry)
		case entry.Tag == dwarf.TagInlinedSubroutine:
			err = l.readCall(data, entry, files)
		}
		if err != nil {
			return err
		}
	}
}

func (l *Lines) readRows(data *dwarf.Data, unit *dwarf.Entry) ([]*dwarf.LineFile, error) {
	table, err := data.LineReader(unit)
	if table == nil {
		return nil, err
	}
	// In DWARF 5, Go leaves a file's folder relative to that of the compilation.
	dir, _ := unit.Val(dwarf.AttrCompDir).(string)
	for _, file := range table.Files() {
		if file != nil && !filepath.IsAbs(file.Name) {
			file.Name = filepath.Join(dir, file.Name)
		}
	}
	last := dwarf.LineEntry{EndSequence: true}
	for {
		var row dwarf.LineEntry
		if err := table.Next(&row); errors.Is(err, io.EOF) {
			return table.Files(), nil
		} else if err != nil {
			return nil, err
		}
		if !last.EndSequence && row.Address > last.Address && last.File != nil {
			at := Frame{filepath.Clean(last.File.Name), last.Line, last.Column}
			l.rows = append(l.rows, extent{start: last.Address, end: row.Address, Frame: at})
		}
		last = row
	}
}

func (l *Lines) readCall(data *dwarf.Data, call *dwarf.Entry, files []*dwarf.LineFile) error {
	number := func(attribute dwarf.Attr) int {
		n, _ := call.Val(attribute).(int64)
		return int(n)
	}
	at := Frame{Line: number(dwarf.AttrCallLine), Column: number(dwarf.AttrCallColumn)}
	if i := number(dwarf.AttrCallFile); i >= 0 && i < len(files) && files[i] != nil {
		at.File = filepath.Clean(files[i].Name)
	}
	ranges, err := data.Ranges(call)
	for _, r := range ranges {
		if r[1] > r[0] {
			l.calls = append(l.calls, extent{start: r[0], end: r[1], Frame: at})
		}
	}
	return err
}

func (l *Lines) sort() {
	slices.SortFunc(l.rows, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	// Of two calls with the same extent, DWARF has the caller first.
	slices.SortStableFunc(l.calls, func(a, b extent) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end)) })
	for i := range l.calls {
		parent := i - 1
		for parent >= 0 && l.calls[parent].end <= l.calls[i].start {
			parent = l.calls[parent].parent
		}
		l.calls[i].parent = parent
	}
}

// At returns where the code at an address comes from: its own line, then each call that it was inlined through.
func (l *Lines) At(address uint64) []Frame {
	row := lastFrom(l.rows, address)
	if row < 0 || address >= l.rows[row].end {
		return nil
	}
	frames := []Frame{l.rows[row].Frame}
	for i := lastFrom(l.calls, address); i >= 0; i = l.calls[i].parent {
		if address < l.calls[i].end {
			frames = append(frames, l.calls[i].Frame)
		}
	}
	return frames
}

// lastFrom returns the position of the last extent that starts at an address or before it, or -1.
func lastFrom(extents []extent, address uint64) int {
	return sort.Search(len(extents), func(i int) bool { return extents[i].start > address }) - 1
}
