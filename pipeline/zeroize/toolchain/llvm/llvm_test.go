package llvm_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

const typed = `target triple = "x86_64-pc-linux-gnu"
%struct.s = type { i8, [4 x i32], %struct.s* }
@.str = private constant [10 x i8] c"sensitive\00"
@"other name" = alias i32 (i8*, ...), i32 (i8*, ...)* @f

define internal i32 @f(i8* noundef %p, ...) #0 !dbg !1 {
entry:
  %key = alloca %struct.s, align 8
  call void @llvm.dbg.declare(metadata %struct.s* %key, metadata !3, metadata !DIExpression()), !dbg !4
  %0 = bitcast %struct.s* %key to i8*
  call void @llvm.var.annotation(i8* %0, i8* getelementptr inbounds ([10 x i8], [10 x i8]* @.str, i32 0, i32 0))
  store volatile i8 0, i8* %0, align 1, !dbg !5
  %n = invoke i32 (i8*, ...) @g(i8* align 4 %p, i64 -32) #1
          to label %next unwind label %out, !dbg !4

next:                                             ; preds = %entry
  switch i32 %n, label %out [
    i32 7, label %next
  ], !dbg !4

out:
  %c = icmp ult i32 %n, 3
  call void asm sideeffect "a, (b", "r,~{memory}"(i8* %p)
  ret i32 %n
}

declare i32 @g(i8*, ...)

!0 = !DIFile(filename: "src/a, (b).c", directory: "/repo")
!1 = distinct !DISubprogram(name: "f", file: !0, line: 9, type: !2)
!2 = !DISubroutineType(types: !12)
!3 = !DILocalVariable(name: "key", scope: !1, file: !0, line: 10, type: !7)
!4 = !DILocation(line: 11, column: 2, scope: !1)
!5 = !DILocation(line: 3, column: 5, scope: !6, inlinedAt: !4)
!6 = distinct !DISubprogram(name: "wipe", file: !0, line: 2)
!7 = !DIDerivedType(tag: DW_TAG_typedef, name: "s_t", baseType: !8)
!8 = !DICompositeType(tag: DW_TAG_structure_type, name: "s", size: 256, elements: !9)
!9 = !{!10}
!10 = !DIDerivedType(tag: DW_TAG_member, name: "next", baseType: !11, size: 64, offset: 192)
!11 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !8, size: 64)
!12 = !{null, !11, null}
`

var opaque = strings.NewReplacer(
	"call void @llvm.dbg.declare(metadata %struct.s* %key, metadata !3, metadata !DIExpression()), !dbg !4",
	"  #dbg_declare(ptr %key, !3, !DIExpression(), !4)",
	"%struct.s*", "ptr", "i32 (i8*, ...)*", "ptr", "[10 x i8]*", "ptr", "i8*", "ptr",
).Replace(typed)

// describe touches all that a caller can ask of a module.
func describe(m *llvm.Module) []string {
	var out []string
	say := func(args ...any) { out = append(out, strings.Join(strings.Fields(fmt.Sprintln(args...)), " ")) }
	for _, f := range m.Functions {
		source, _ := f.Subprogram()
		say(f.Name, f.Linkage, f.Result, len(f.Params), f.Variadic, source.File, source.Params, f.Attributes())
		for _, local := range f.Locals {
			say(local.Name, local.Address, local.SourceLine, local.Type.Size(), local.Type.Names(),
				local.Annotations, local.Type.Arguments())
			for _, member := range local.Type.Members() {
				say(member.Name, member.Offset, member.Type, member.Type.Elem().Bare() == local.Type.Bare())
			}
		}
		for in := range f.Instrs() {
			words := []any{in.Line, in.Result, in.Op, in.Predicate, in.Calls()}
			for _, arg := range in.Args {
				if arg.Global() != "" {
					arg.Text = "@" + arg.Global()
				}
				words = append(words, arg.Text)
			}
			if in.Op == "alloca" {
				_, offset := m.Step(in.Type, 2)
				words = append(words, m.SizeOf(in.Type), offset)
			}
			for _, at := range m.Locations(in) {
				words = append(words, fmt.Sprintf("%s:%d:%d", at.Function, at.Line, at.Column))
			}
			say(append(words, strings.Join(in.Labels, " "), map[bool]string{true: "volatile"}[in.Volatile])...)
		}
	}
	return out
}

func TestBothFormsOfIRReadTheSame(t *testing.T) {
	want := []string{
		"f internal i32 1 true /repo/src/a, (b).c [struct s *]",
		"key %key 10 32 [s_t s] [sensitive] []",
		"next 24 struct s * true",
		"7 %key alloca 32 24",
		"9 %0 bitcast %key",
		"10 call llvm.var.annotation %0 @.str",
		"11 store 0 %0 wipe:3:5 f:11:2 volatile",
		"12 %n call g %p -32 f:11:2 %next %out",
		"16 switch %n 7 f:11:2 %out %next",
		"21 %c icmp ult %n 3",
		"22 call %p",
		"23 ret %n",
		"g i32 1 true []",
	}
	for _, text := range []string{typed, opaque, strings.ReplaceAll(typed, "\n", "\r\n")} {
		m, err := llvm.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, describe(m)); diff != "" {
			t.Error(diff)
		}
		if f := m.Function("other name"); f == nil || len(f.Blocks[1].Preds) != 2 || m.TypedPointers == (text == opaque) {
			t.Errorf("the alias, the edges or the kind of pointer is wrong")
		}
	}
}

func TestBrokenFunctionsAreErrors(t *testing.T) {
	for text, want := range map[string]string{
		"define void @f() {\n  ret void\n":             "does not end",
		"define void @f() {\n  br label %gone\n}":      "branches to %gone",
		"define void @f() {\na:\nb:\n  ret void\n}":    "the block %a of f is empty",
		"\ndeclare void\ndefine void @f() {\n  ret\n}": "line 2 of the IR",
	} {
		if _, err := llvm.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(typed)
	f.Add(opaque)
	f.Add(strings.NewReplacer("baseType: !8)", "baseType: !7)", "inlinedAt: !4", "inlinedAt: !5", "[4 x i32]", "%struct.s").Replace(typed))
	f.Fuzz(func(t *testing.T, text string) {
		m, err := llvm.Parse(text)
		if err != nil {
			return
		}
		describe(m)
		for _, function := range m.Functions {
			for in := range function.Instrs() {
				if in.Line <= function.Start || in.End >= function.End || in.Block.Instrs[in.Index] != in {
					t.Fatalf("an instruction at line %d lies outside its function", in.Line)
				}
			}
		}
	})
}
