// Package program works out from MIR what a crate's types own, and what its functions do to memory.
//
// Take this drop:
//
//	fn drop(&mut self) { for b in self.key.iter_mut() { unsafe { write_volatile(b, 0) } } }
//
// borrows.go maps each reference to the region that it points to: b to an element of field 0 of what parameter 1 points to.
// accesses.go reads the call as a durable wipe of that element, and loops.go makes it one of the whole field, at the head
// of the loop. paths.go finds that every path passes there, so wipes.go sums the function up as always wiping that field.
// storage.go then knows that the type wipes itself.
//
// Everything is worked out when it is first asked for, so a dependency is read only as far as its types are met.
package program

import (
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/mir"
	"auditdesk/pipeline/zeroize/toolchain/rustsrc"
)

// Settings are the user's.
type Settings struct {
	// IsWipe judges a function by its name.
	IsWipe   func(name string) bool
	MinBytes int64
}

// Crate is a library or a program. It is not safe for concurrent use.
type Crate struct {
	*Settings
	Name string
	Uses []*Crate
	// Open gives its MIR.
	Open func() (*mir.File, error)
	// Files are its sources as spans name them, with the root first. Source returns one, or nil if it may not be read.
	Files  []string
	Source func(file string) *rustsrc.File
	// Unread lists the MIR that was needed and could not be read.
	Unread []Unread

	file     *mir.File
	byName   map[string][]*mir.Item
	modules  map[string]bool
	funcs    map[*mir.Item]*Func
	types    map[string]*mir.Type
	storages map[string]Storage
	owners   map[string]*Crate
	// defs holds the types learnt so far by their last name: all if whole is set, and else those that were sought.
	defs   map[string][]*Def
	sought map[string]bool
	whole  bool
}

// Unread is a piece of MIR that could not be read. Item is empty where it lies in none.
type Unread struct {
	Item, Text string
	Span       mir.Span
}

func (c *Crate) load() {
	if c.file != nil {
		return
	}
	c.byName = map[string][]*mir.Item{}
	c.modules = map[string]bool{}
	c.funcs = map[*mir.Item]*Func{}
	c.types = map[string]*mir.Type{}
	c.storages = map[string]Storage{}
	c.owners = map[string]*Crate{}
	c.defs = map[string][]*Def{}
	c.sought = map[string]bool{}
	var err error
	if c.file, err = c.Open(); err != nil {
		c.file = &mir.File{Unread: []string{err.Error()}}
	}
	for _, line := range c.file.Unread {
		c.Unread = append(c.Unread, Unread{Text: line})
	}
	for _, item := range c.file.Items {
		if item.Function {
			c.byName[item.BaseName()] = append(c.byName[item.BaseName()], item)
		}
		module, _, _ := strings.Cut(item.Name, "<")
		for end := strings.LastIndex(module, "::"); end > 0; end = strings.LastIndex(module, "::") {
			module = module[:end]
			c.modules[module] = true
		}
	}
}

// Release frees all that has been read. It is read again if it is needed.
func (c *Crate) Release() {
	*c = Crate{Settings: c.Settings, Name: c.Name, Uses: c.Uses, Open: c.Open, Files: c.Files, Source: c.Source}
}

// ReadAll reads the whole crate, and returns its functions in the order of the text.
func (c *Crate) ReadAll() []*Func {
	c.Release()
	c.load()
	c.whole = true
	var all []*Func
	for i, item := range c.file.Items {
		// A const fn is printed twice.
		twice := i > 0 && sameSignature(c.file.Items[i-1], item)
		if f := c.function(item); f != nil && item.Function && !twice {
			all = append(all, f)
		}
	}
	c.addUnused()
	return all
}

func sameSignature(a, b *mir.Item) bool {
	return a.Name == b.Name && slices.Equal(a.Params, b.Params) && a.Result == b.Result
}

// function returns nil for a body that cannot be read.
func (c *Crate) function(item *mir.Item) *Func {
	if f, known := c.funcs[item]; known {
		return f
	}
	c.funcs[item] = nil
	body, err := c.file.Body(item)
	if err != nil {
		c.Unread = append(c.Unread, Unread{Item: item.Name, Text: err.Error()})
		return nil
	}
	if len(body.Unread) > 0 {
		c.Unread = append(c.Unread, Unread{Item: item.Name, Text: body.Unread[0], Span: body.Locals[0].Span})
	}
	f := &Func{Body: body, Crate: c}
	c.funcs[item] = f
	c.learn(f)
	return f
}

// Type parses a type as this crate's MIR spells it.
func (c *Crate) Type(text string) *mir.Type {
	t := c.types[text]
	if t == nil {
		t = mir.ParseType(text)
		c.types[text] = t
	}
	return t
}

// owner returns the crate that a path leads into, or nil for the standard library.
// MIR names an item by any path that reaches it, such as keys::_DERIVE_Drop::zeroize::Zeroizing.
func (c *Crate) owner(path string) *Crate {
	owner, known := c.owners[path]
	if !known {
		owner = c.findOwner(path)
		c.owners[path] = owner
	}
	return owner
}

func (c *Crate) findOwner(path string) *Crate {
	if IsStandard(path) && !c.modules[path[:max(strings.LastIndex(path, "::"), 0)]] {
		return nil
	}
	owner, segments := c, strings.Split(path, "::")
	for i, segment := range segments[:len(segments)-1] {
		if used := owner.used(segment, map[*Crate]bool{}); used != nil && !c.modules[strings.Join(segments[:i+1], "::")] {
			owner = used
		}
	}
	return owner
}

// used looks for a crate among those that this one uses, and then among theirs.
func (c *Crate) used(name string, seen map[*Crate]bool) *Crate {
	if seen[c] {
		return nil
	}
	seen[c] = true
	if i := slices.IndexFunc(c.Uses, func(used *Crate) bool { return used.Name == name }); i >= 0 {
		return c.Uses[i]
	}
	for _, used := range c.Uses {
		if found := used.used(name, seen); found != nil {
			return found
		}
	}
	return nil
}

// Text returns the source of a span, or "".
func (c *Crate) Text(span mir.Span) string {
	source := c.Source(span.File)
	if source == nil {
		return ""
	}
	from, to := source.Offset(span.Line, span.Column), source.Offset(span.EndLine, span.EndColumn)
	return source.Text[from:max(from, to)]
}
