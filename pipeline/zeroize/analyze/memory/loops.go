package memory

import (
	"cmp"
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

type loop struct {
	header *llvm.Block
	blocks map[*llvm.Block]bool
}

// findLoops lists the natural loops, smallest first. Unoptimised IR is in source order, so a loop ends in a branch upwards.
func (b *Body) findLoops() {
	for _, header := range b.Function.Blocks {
		l := loop{header, map[*llvm.Block]bool{header: true}}
		stack := slices.DeleteFunc(slices.Clone(header.Preds), func(pred *llvm.Block) bool { return pred.Index < header.Index })
		natural := len(stack) > 0
		for len(stack) > 0 && natural {
			block := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if !l.blocks[block] {
				l.blocks[block] = true
				// To reach the entry without passing the header is to find a jump into the loop.
				natural = block.Index > 0
				stack = append(stack, block.Preds...)
			}
		}
		if natural {
			b.loops = append(b.loops, l)
		}
	}
	slices.SortStableFunc(b.loops, func(x, y loop) int { return cmp.Compare(len(x.blocks), len(y.blocks)) })
}

// exit returns the first block that can leave the loop, and where it goes.
func (b *Body) exit(l loop) (from, to *llvm.Block) {
	for _, block := range b.Function.Blocks[l.header.Index:] {
		for _, succ := range next(block) {
			if l.blocks[block] && !l.blocks[succ] {
				return block, succ
			}
		}
	}
	return nil, nil
}

// liftLoops turns each zeroing at a moving place into one zeroing at the exit of its loop. One that is in no
// such loop ends a string or pads a block, and is dropped unless it is plainly meant as a wipe.
func (b *Body) liftLoops(region *Region) {
	writes := region.Of(Write)
	moving := slices.DeleteFunc(region.Of(Zero), func(a *Access) bool { return !a.movesPointer() })
	region.Accesses = slices.DeleteFunc(region.Accesses, func(a *Access) bool {
		if a.Kind != Zero || a.At.Index < 0 || a.Ref.Exact && (!a.Ref.Inside || !a.Store) {
			return false
		}
		alone := !slices.ContainsFunc(moving, func(other *Access) bool {
			return other != a && (b.Reaches(a.At, other.At) || b.Reaches(other.At, a.At))
		})
		return !b.lift(a, writes, alone) && (a.Store || !a.Durable)
	})
}

// movesPointer reports whether an access is a store through a pointer that moves, as in *p++ = 0.
func (a *Access) movesPointer() bool {
	return a.Instr.Op == "store" && !a.Ref.Exact && a.Ref.indices == 0
}

// boundWrites narrows each store in a counted loop to the bytes that the loop covers.
func (b *Body) boundWrites(region *Region) {
	for _, a := range region.Of(Write) {
		if a.Instr.Op != "store" || a.Ref.indices != 1 {
			continue
		}
		if i := slices.IndexFunc(b.loops, func(l loop) bool { return l.blocks[a.At.Block] }); i >= 0 {
			if test, _ := b.exit(b.loops[i]); test != nil {
				a.Length = Length{}
				b.bound(a, b.loops[i], test, false)
			}
		}
	}
}

// lift moves a zeroing out of the loops that drive it, innermost first, and reports whether there was one.
func (b *Body) lift(a *Access, writes []*Access, alone bool) bool {
	lifted, block := 0, a.At.Block
	for _, l := range b.loops {
		if !l.blocks[block] {
			continue
		}
		test, exit := b.exit(l)
		fills := slices.ContainsFunc(writes, func(w *Access) bool { return l.blocks[w.At.Block] && w.Span.Overlaps(a.Span) })
		indicesUsedUp := lifted >= max(a.Ref.indices, 1) && !a.movesPointer()
		if exit == nil || fills || indicesUsedUp || !everyRound(l, test, block) {
			break
		}
		a.At = Point{exit, -1}
		a.Loop, a.Store = true, false
		a.Length = Length{}
		lifted++
		if lifted > 1 && a.movesPointer() {
			a.Span, a.Sized = a.Ref.Span(0), false
		} else if a.Ref.indices <= 1 && !a.Ref.Inside {
			b.bound(a, l, test, alone)
		}
		block = exit
	}
	return lifted > 0
}

// everyRound reports whether no branch but the loop's own test decides if a block runs.
func everyRound(l loop, test, block *llvm.Block) bool {
	for range len(l.blocks) {
		if block == l.header || len(block.Preds) != 1 {
			break
		}
		pred := block.Preds[0]
		if pred == test {
			return true
		}
		if len(next(pred)) > 1 && !slices.ContainsFunc(pred.Preds, func(p *llvm.Block) bool { return p.Index > pred.Index }) {
			return false
		}
		if len(pred.Preds) > 1 {
			return true
		}
		block = pred
	}
	return block == l.header
}

// counter is the variable that a loop's test compares with a limit.
type counter struct {
	variable string
	compare  *llvm.Instr
	// initial is the last store to it before the loop, and once is set if that is the only one.
	initial *llvm.Instr
	once    bool
}

func (b *Body) counter(l loop, test *llvm.Block) (c counter, found bool) {
	c.compare = b.Function.Def(test.Last().Arg(0).Text)
	if c.compare == nil || c.compare.Op != "icmp" {
		return c, false
	}
	c.variable = b.scalar(c.compare.Arg(0).Text)
	for _, store := range b.stores[c.variable] {
		if !l.blocks[store.Block] && store.Block.Index < l.header.Index {
			c.once = c.initial == nil
			c.initial = store
		}
	}
	return c, c.initial != nil
}

// risesFrom returns the constant that a counter starts from, if it is one that counts up.
func (c counter) risesFrom() (first int64, ok bool) {
	first, ok = c.initial.Arg(0).Int()
	return first, ok && first >= 0 && slices.Contains([]string{"ult", "slt", "ne", "ule", "sle"}, c.compare.Predicate)
}

func (c counter) includesLimit() bool { return strings.HasSuffix(c.compare.Predicate, "le") }

// bound works out how many bytes a counted loop covers.
// A moving pointer is known to begin at the start only if it is alone on its path in zeroing the region.
func (b *Body) bound(a *Access, l loop, test *llvm.Block, alone bool) {
	c, found := b.counter(l, test)
	if !found {
		return
	}
	width := b.Module.SizeOf(a.Instr.Arg(0).Type)
	switch {
	case a.movesPointer() && !alone && a.Kind == Zero:
	case a.Ref.index == "" && c.compare.Arg(1).Zero() && c.once && b.stepsByOne(l, c.variable):
		// while (n--) *p++ = 0;
		a.Length = b.Length(c.initial.Arg(0)).times(width)
	case alone && a.movesPointer() && b.countsFromZero(l, c):
		// for (i = 0; i < n; i++) *p++ = 0;
		a.Length = b.Length(c.compare.Arg(1)).times(width)
	case b.scalar(a.Ref.index) == c.variable && slices.Contains(l.header.Preds, c.initial.Block):
		// for (i = first; i < n; i++) p[i] = 0;
		b.boundIndexed(a, c)
	}
	if n := a.Length.Constant(); n > 0 {
		a.Span.End, a.Sized = a.Span.Start+n, true
	}
}

func (b *Body) countsFromZero(l loop, c counter) bool {
	first, rises := c.risesFrom()
	return rises && first == 0 && !c.includesLimit() && b.stepsByOne(l, c.variable)
}

func (b *Body) boundIndexed(a *Access, c counter) {
	first, rises := c.risesFrom()
	limit := b.Length(c.compare.Arg(1))
	switch {
	case rises && limit.Constant() > first:
		if c.includesLimit() {
			limit.Bytes++
		}
		a.Span.Start += first * a.Ref.stride
		a.Length = Length{Bytes: limit.Bytes - first}.times(a.Ref.stride)
	case rises && first == 0:
		a.Length = limit.times(a.Ref.stride)
	}
}

func (b *Body) stepsByOne(l loop, counter string) bool {
	return !slices.ContainsFunc(b.stores[counter], func(store *llvm.Instr) bool {
		step := b.Function.Def(store.Arg(0).Text)
		return l.blocks[store.Block] && (step == nil || step.Arg(1).Text != "-1" && step.Arg(1).Text != "1")
	})
}
