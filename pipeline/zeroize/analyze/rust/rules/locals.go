package rules

import (
	"cmp"
	"slices"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/analyze/rust/secrets"
	"auditdesk/pipeline/zeroize/toolchain/mir"
)

var (
	unwipedLocal = fault{MIR, zeroize.MissingSourceZeroize, zeroize.High}
	bareCopy     = fault{MIR, zeroize.SecretCopy, zeroize.Medium}
	partialWipe  = fault{MIR, zeroize.PartialWipe, zeroize.High}
	errorPath    = fault{MIR, zeroize.MissingOnErrorPath, zeroize.High}
	otherExit    = fault{MIR, zeroize.NotDominatingExits, zeroize.High}
	somePaths    = fault{MIR, zeroize.NotOnAllPaths, zeroize.High}
	panicPath    = fault{MIR, zeroize.NotOnAllPaths, zeroize.Medium}
)

func (c *checker) checkLocals(in *program.Func) {
	for _, local := range c.secrets.Locals(in) {
		o := c.localObject(in, local)
		wipes := slices.DeleteFunc(in.WipesMade(), func(a program.Access) bool { return !a.Overlaps(local.Key) })
		walk := in.Walk(program.Route{Key: local.Key, Filled: in.IsParam(local.Key.Local) && !local.Key.Indirect, Panics: c.wide()})
		// Zeros that only prepare the buffer are no wipe.
		wiped := walk.Wiped || slices.ContainsFunc(walk.Exits, func(e program.Exit) bool {
			return e.State == program.PlainlyWiped || e.State == program.PartlyWiped
		})
		switch {
		case !walk.Filled:
			continue
		case wiped && len(wipes) > 0:
			o.wipe = cmp.Or(wipes[len(wipes)-1].Name, "assignment")
		case o.storage.Wiping:
			o.wipe = "Drop"
		case c.isReported(o.storage.Def):
			continue
		}
		c.Objects = append(c.Objects, c.entry(o))
		c.watchSlot(o, walk)
		if !o.storage.Wiping && !o.storage.Suppressed && !c.isWipedByOwner(in, local.Key) {
			c.checkExits(o, walk, wipes)
		}
	}
}

func (c *checker) localObject(in *program.Func, local secrets.Local) *object {
	o := &object{name: in.Spell(local.Key), typ: in.TypeAt(local.Key), secret: local.Secret, function: in}
	o.variable, o.storage = in.VariableAt(local.Key), c.Crate.Storage(o.typ)
	whole := local.Key
	for in.VariableAt(whole) == nil && whole.Path != "" {
		whole = whole.Parent()
	}
	span := in.VariableAt(whole).Span
	o.file, o.line = span.File, span.Line
	c.doubtDependencyType(o)
	return o
}

func (c *checker) isWipedByOwner(in *program.Func, key program.Key) bool {
	field := in.FieldAt(key)
	return field != nil && len(field.Wipes()) > 0
}

// firstExit returns the shortest that fits, or nil.
func firstExit(walk program.Walk, fits func(program.Exit) bool) *program.Exit {
	if i := slices.IndexFunc(walk.Exits, fits); i >= 0 {
		return &walk.Exits[i]
	}
	return nil
}

func inState(state program.State) func(program.Exit) bool {
	return func(e program.Exit) bool { return e.State == state && !e.Suspended && e.Panic == nil }
}

func (c *checker) checkExits(o *object, walk program.Walk, wipes []program.Access) {
	dirty := inState(program.Dirty)
	failing := firstExit(walk, func(e program.Exit) bool { return dirty(e) && e.Failure != nil })
	plain := firstExit(walk, func(e program.Exit) bool { return dirty(e) && e.Failure == nil })
	if o.wipe == "" {
		if exit := cmp.Or(plain, failing); exit != nil {
			c.neverWiped(o, *exit, plain == nil)
		}
		return
	}
	wipe := wipes[len(wipes)-1]
	if failing != nil {
		c.skippedWipe(o, *failing, wipe, errorPath, "An error leaves `%s` before `%s` is wiped.")
	}
	if plain != nil && (failing == nil || c.config.Zeroize.EnableCFG) {
		c.skippedWipe(o, *plain, wipe, otherExit, "`%s` can end without wiping `%s`.")
	}
	if exit := firstExit(walk, func(e program.Exit) bool { return e.Suspended }); exit != nil {
		c.skippedWipe(o, *exit, wipe, somePaths, "If `%s` is cancelled at an `await`, it never wipes `%s`.")
	} else if exit := firstExit(walk, func(e program.Exit) bool { return e.Panic != nil }); exit != nil && failing == nil && plain == nil {
		c.skippedWipe(o, *exit, wipe, panicPath, "A panic leaves `%s` before `%s` is wiped.").doubt()
	}
	c.checkWipe(o, walk, wipe)
}

func (c *checker) checkWipe(o *object, walk program.Walk, wipe program.Access) {
	if exit := firstExit(walk, inState(program.PartlyWiped)); exit != nil {
		f := c.report(o, partialWipe, "Only part of `%s` is wiped.", o.name)
		f.note(zeroize.FromSource, "At line %d, %s wipes %s.",
			exit.Cause.Site.Line, wiper(exit.Cause.How), covered(exit.Cause.Part, c.Crate.Length(o.typ)))
		c.locate(f, o.function, exit.Cause.At)
		f.fix("Wipe the whole of `"+o.name+"`.", o.name+".zeroize();")
	} else if exit := firstExit(walk, inState(program.PlainlyWiped)); exit != nil {
		c.plain = append(c.plain, plainWipe{object: o, in: o.function, Access: exit.Cause})
	} else {
		c.checkSpareCapacity(o, o.function, wipe)
	}
}

func (c *checker) neverWiped(o *object, exit program.Exit, onlyOnError bool) {
	in := o.function
	var f *Finding
	switch {
	case o.secret.Guarded && !o.secret.Mixed && o.secret.From != nil:
		f = c.report(o, bareCopy, "`%s` is a copy of `%s`, which gets wiped, but nothing wipes the copy.", o.name, o.secret.From.Name())
	case onlyOnError:
		f = c.report(o, unwipedLocal, "`%s` is not wiped when `%s` fails.", o.name, in.Title())
	default:
		f = c.report(o, unwipedLocal, "`%s` is never wiped in `%s`.", o.name, in.Title())
	}
	f.note(zeroize.FromSource, "It %s at line %d with the secret in it.", o.ending(), in.Span(exit.At).Line)
	f.Path, f.MIR = c.steps(f, in, exit), excerpt(in, exit.At, exit.Blocks)
	c.fixLocal(f, o)
}

func (o *object) ending() string {
	if o.storage.Heap {
		return "is freed"
	}
	return "goes out of scope"
}

func (c *checker) skippedWipe(o *object, exit program.Exit, wipe program.Access, kind fault, format string) *Finding {
	in := o.function
	if !c.config.Zeroize.Features().LooksFor(kind.category) {
		kind = somePaths
	}
	f := c.report(o, kind, format, in.Title(), o.name)
	turn := cmp.Or(exit.Panic, exit.Failure, lastBranch(in, exit), exit.At)
	if exit.Suspended {
		turn = exit.At
		f.note(zeroize.FromSource, "It is a field of the future, which has no `Drop` to wipe it.")
	}
	c.locate(f, in, turn)
	f.note(zeroize.FromCFG, "The path through line %d does not pass the wipe at line %d.", f.Line, wipe.Site.Line)
	f.Path, f.MIR = c.steps(f, in, exit), excerpt(in, turn, exit.Blocks)
	c.fixLocal(f, o)
	return f
}

// lastBranch returns the last choice on a path that the source makes, or nil. MIR has others, on whether to drop a value.
func lastBranch(in *program.Func, exit program.Exit) *mir.Statement {
	for _, block := range slices.Backward(exit.Blocks[:len(exit.Blocks)-1]) {
		if s := in.Blocks[block].Last(); s.Kind == mir.Switch && in.Definition(s.Args[0]) != nil {
			return s
		}
	}
	return nil
}

// steps lists the lines of a path at which something happens.
func (c *checker) steps(f *Finding, in *program.Func, exit program.Exit) []zeroize.PathStep {
	var steps []zeroize.PathStep
	add := func(s *mir.Statement, note string) {
		span := in.Span(s)
		step := zeroize.PathStep{Line: span.Line, Note: note}
		if c.Path(span.File) != f.File {
			step.File = c.Path(span.File)
		}
		steps = append(steps, step)
	}
	if exit.Cause.At != nil {
		add(exit.Cause.At, "it is filled")
	} else {
		add(in.Blocks[exit.Blocks[0]].Statements[0], "it holds the secret from the start")
	}
	switch branch := lastBranch(in, exit); {
	case exit.Suspended:
		add(exit.At, "the future may be dropped here")
		return steps
	case exit.Panic != nil:
		add(exit.Panic, "this may panic")
		return steps
	case exit.Failure != nil:
		add(exit.Failure, "an error is returned")
	case branch != nil && f.Category != zeroize.MissingSourceZeroize && f.Category != zeroize.SecretCopy:
		add(branch, "the path leaves that of the wipe")
	}
	add(exit.At, "it ends without a wipe")
	return steps
}
