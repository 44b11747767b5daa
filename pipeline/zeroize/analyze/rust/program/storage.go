package program

import (
	"slices"
	"strconv"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// Storage is the data that a value of some type owns. What a reference points to is never part of it.
type Storage struct {
	// Inline counts the bytes that lie in arrays in the value itself. Guessed is set where a length is generic.
	Inline  int64
	Guessed bool
	Heap    bool
	// Wiping is set if its drop wipes some of that, and Suppressed if a ManuallyDrop keeps the drop from running.
	Wiping, Suppressed bool
	// Def is the struct or enum that it is, or that its Option, Box or the like holds.
	Def *Def
}

// Owns reports whether there is enough data for a secret.
func (c *Crate) Owns(s Storage) bool { return s.Heap || s.Inline >= c.MinBytes }

// IsBare reports whether there is enough data for a secret, and nothing to wipe it.
func (c *Crate) IsBare(s Storage) bool { return c.Owns(s) && !s.Wiping }

const (
	// guessedLength stands for a generic one.
	guessedLength = 32
	maxBytes      = 1 << 30
)

// Storage looks through the standard containers, and into the types of every crate that has MIR.
func (c *Crate) Storage(t *mir.Type) Storage {
	s, known := c.storages[t.Text]
	if !known {
		// A type may hold itself.
		c.storages[t.Text] = s
		s = c.measure(t)
		c.storages[t.Text] = s
	}
	return s
}

func (c *Crate) measure(t *mir.Type) (s Storage) {
	switch t.Kind {
	case mir.Array:
		return c.repeated(t.Inner(), c.length(t.Len))
	case mir.Slice:
		return c.repeated(t.Inner(), -1)
	case mir.Tuple:
		for _, member := range t.Args {
			s.add(c.Storage(member))
		}
	case mir.Named:
		if known, ok := c.measureKnown(t); ok {
			return known
		}
		if d := c.Def(t); d != nil {
			return c.measureDef(t, d)
		}
	}
	return s
}

func (s *Storage) add(part Storage) {
	s.Inline = min(s.Inline+part.Inline, maxBytes)
	s.Guessed = s.Guessed || part.Guessed
	s.Heap = s.Heap || part.Heap
	s.Wiping = s.Wiping || part.Wiping
}

// repeated takes a length of -1 for one that is not known.
func (c *Crate) repeated(element *mir.Type, length int64) Storage {
	s := c.Storage(element)
	s.Inline += library.Integers[element.Path] + library.Vectors[element.Name()]
	if length < 0 {
		length, s.Guessed = guessedLength, true
	}
	s.Inline = min(s.Inline*min(length, maxBytes), maxBytes)
	return s
}

func (c *Crate) onHeap(s Storage) Storage {
	s.Heap = c.Owns(s)
	s.Inline, s.Guessed = 0, false
	return s
}

func (c *Crate) measureKnown(t *mir.Type) (s Storage, known bool) {
	name := t.Name()
	if c.owner(t.Path) == c && c.Def(t) != nil {
		return s, false
	}
	switch {
	case slices.Contains(library.Strings, name):
		s.Heap = true
	case slices.Contains(library.Lists, name):
		s = c.onHeap(c.repeated(t.Inner(), -1))
	case slices.Contains(library.Boxes, name):
		s = c.onHeap(c.Storage(t.Inner()))
	case slices.Contains(library.Wrappers, name):
		s = c.Storage(t.Inner())
	case slices.Contains(library.Arrays, name) && len(t.Args) == 2:
		s = c.repeated(t.Args[0], c.typeLength(t.Args[1]))
	case name == "ManuallyDrop":
		s = c.Storage(t.Inner())
		s.Suppressed = true
	case isWiping(t):
		s = c.Storage(t.Inner().Referent())
		s.Wiping = true
		if !c.Owns(s) || name == "SecretBox" {
			s.Heap, s.Inline = true, 0
		}
	default:
		return s, false
	}
	return s, true
}

func isWiping(t *mir.Type) bool {
	for crate, names := range library.Wiping {
		// A type that is known only from the source has no path.
		if slices.Contains(names, t.Name()) && (t.Path == t.Name() || strings.Contains(t.Path, crate+"::")) {
			return true
		}
	}
	return false
}

func (c *Crate) measureDef(t *mir.Type, d *Def) Storage {
	s := Storage{Def: d}
	generic := false
	for _, f := range d.Fields {
		part := f.Storage()
		part.Wiping = part.Wiping && !part.Suppressed || len(f.Wipes()) > 0
		s.add(part)
		generic = generic || d.Crate.isParameter(f.Type)
	}
	if generic {
		s.add(c.Storage(t.Inner()))
	}
	return s
}

// Storage is that of the field's type.
func (f *Field) Storage() Storage {
	s := f.Def.Crate.Storage(f.Type)
	s.Inline += library.Vectors[f.Type.Name()]
	return s
}

// isParameter reports whether a type is a generic parameter, which MIR spells like a type of the crate's root.
func (c *Crate) isParameter(t *mir.Type) bool {
	return t.Kind == mir.Named && len(t.Args) == 0 && t.Path == t.Name() && t.Path != "" && t.Path[0] >= 'A' && t.Path[0] <= 'Z' &&
		!slices.Contains(library.Strings, t.Path) && c.Def(t) == nil
}

// length reads 32, 32_usize or the name of a constant, and gives -1 for anything else.
func (c *Crate) length(text string) int64 {
	for range 4 {
		digits, _, _ := strings.Cut(text, "_")
		if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
			return n
		}
		text = c.file.Constants[text]
	}
	return -1
}

// typeLength reads typenum's binary numbers too: 2 is UInt<UInt<UTerm, B1>, B0>.
func (c *Crate) typeLength(t *mir.Type) int64 {
	switch {
	case t.Name() == "UTerm":
		return 0
	case t.Name() != "UInt" || len(t.Args) != 2:
		return c.length(strings.TrimPrefix(t.Name(), "U"))
	}
	high := c.typeLength(t.Args[0])
	if high < 0 {
		return -1
	}
	if t.Args[1].Name() == "B1" {
		return 2*high + 1
	}
	return 2 * high
}

// Length is the number of elements of an array, or -1.
func (c *Crate) Length(t *mir.Type) int64 {
	switch {
	case t.Kind == mir.Array:
		return c.length(t.Len)
	case slices.Contains(library.Arrays, t.Name()) && len(t.Args) == 2:
		return c.typeLength(t.Args[1])
	case len(t.Args) > 0 && (slices.Contains(library.Boxes, t.Name()) || slices.Contains(library.Wrappers, t.Name())):
		return c.Length(t.Args[0])
	}
	return -1
}
