package clang

import (
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/shared/shell"
)

// The values of Unit.Language, as -x takes them.
const (
	C   = "c"
	CXX = "c++"
)

// MaxResponseFiles bounds how many response files one command may read.
const MaxResponseFiles = 64

// Unit is a source file with the flags that decide what it means.
type Unit struct {
	// Dir is where the compiler runs. Both paths are absolute.
	Dir, File string
	Language  string
	// Flags name no input, output, level or debug format.
	Flags []string
	// Driver is the compiler as the command names it.
	Driver string
	// Level is the command's optimisation level, such as Os. It is O0 where the command does not optimise.
	Level string
	// LTO is the flag that turns on link-time optimisation, or "".
	LTO string
	// Tuning are the flags that steer gcc's optimiser, of which clang knows few.
	Tuning []string
	// System tells clang the target and the include folders of a cross gcc.
	System []string
}

// Clean makes a Unit of a compile database's entry; arguments begin with the compiler or its wrapper.
// It keeps only flags that are known to be harmless, so none can load code or write a file.
func Clean(dir, file string, arguments []string) (Unit, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Unit{}, input.Explain(dir, err)
	}
	budget := MaxResponseFiles
	args, err := expand(dir, arguments, &budget)
	if err != nil {
		return Unit{}, err
	}
	u := Unit{Dir: dir, File: paths.Absolute(dir, file), Language: C, Level: "O0"}
	if strings.HasPrefix(filepath.Base(u.File), "@") {
		return Unit{}, &model.Problem{File: u.File, Cause: "has a name that clang takes for that of a response file", Remedy: "Rename it"}
	}
	if filepath.Ext(file) != ".c" {
		u.Language = CXX
	}
	args = u.takeDriver(args)
	u.takeArchitecture(args)
	u.takeFlags(unwrap(args))
	u.takeOptimisation(args)
	// A standard of the other language is a warning to gcc and an error to clang.
	u.Flags = slices.DeleteFunc(u.Flags, func(flag string) bool {
		return isStandard(flag) && strings.Contains(flag, "++") != (u.Language == CXX)
	})
	if u.Language == CXX && !slices.ContainsFunc(u.Flags, isStandard) {
		// The default of gcc, and of clang from 16 on.
		u.Flags = append(u.Flags, "-std=gnu++17")
	}
	return u, nil
}

func isStandard(flag string) bool { return strings.HasPrefix(flag, "-std=") }

// expand puts the words of each @file in its place.
func expand(dir string, args []string, budget *int) ([]string, error) {
	var out []string
	for _, arg := range args {
		name, ok := strings.CutPrefix(arg, "@")
		if !ok {
			out = append(out, arg)
			continue
		}
		path := paths.Absolute(dir, name)
		if *budget--; *budget < 0 {
			cause := fmt.Sprintf("is one of more than %d response files in a command", MaxResponseFiles)
			return nil, &model.Problem{File: path, Cause: cause, Remedy: "Check whether it names itself"}
		}
		data, err := input.Read(path)
		if err != nil {
			return nil, err
		}
		words, err := shell.Split(input.Text(data))
		if err != nil {
			return nil, &model.Problem{File: path, Cause: "is a response file with an open quote", Remedy: "Generate it again", Err: err}
		}
		if words, err = expand(dir, words, budget); err != nil {
			return nil, err
		}
		out = append(out, words...)
	}
	return out, nil
}

// driver matches cc, clang++-19, gcc.exe and arm-none-eabi-gcc, and captures the target and the compiler.
var driver = regexp.MustCompile(`^(?:(avr|msp430|\w+(?:-[\w.]+){1,3})-)?(gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(?:-[\d.]+)?(?:\.exe)?$`)

// takeDriver reads the target and language off the compiler's name, past wrappers such as ccache.
func (u *Unit) takeDriver(args []string) []string {
	for i, arg := range args {
		m := driver.FindStringSubmatch(filepath.Base(arg))
		if m == nil || strings.HasPrefix(arg, "-") {
			continue
		}
		u.Driver = arg
		if m[1] != "" {
			u.Flags = append(u.Flags, "--target="+m[1])
		}
		if strings.HasSuffix(m[2], "++") {
			u.Language = CXX
		}
		return args[i+1:]
	}
	if len(args) > 0 {
		u.Driver = args[0]
	}
	return args
}

// IsDriver reports whether a program is named as a gcc or a clang is.
func IsDriver(program string) bool { return driver.MatchString(filepath.Base(program)) }

var (
	// levels spells each -O flag as one of the levels that findings name. -Og is for debugging, and keeps every store.
	levels = map[string]string{
		"-O0": "O0", "-Og": "O0", "-O": "O1", "-O1": "O1", "-O2": "O2", "-O3": "O3", "-O4": "O3", "-O6": "O3", "-O9": "O3",
		"-Ofast": "O3", "-Os": "Os", "-Oz": "Oz",
	}
	// tuning matches flags such as -fno-tree-dse and -finline-limit=40.
	tuning = regexp.MustCompile(`^-f(?:no-)?(?:(?:tree|ipa|inline|stack-protector|lifetime-dse|stack-reuse|trivial-auto-var-init)[a-z-]*` +
		`(?:=[a-z\d]+)?|dse|dce|early-inlining|partial-inlining|plt|permissive)$`)
)

// takeOptimisation lets a later flag overrule an earlier one, as compilers do.
func (u *Unit) takeOptimisation(args []string) {
	for _, flag := range args {
		switch {
		case levels[flag] != "":
			u.Level = levels[flag]
		case flag == "-flto=thin":
			u.LTO = flag
		case flag == "-flto" || strings.HasPrefix(flag, "-flto="):
			u.LTO = "-flto"
		case flag == "-fno-lto":
			u.LTO = ""
		case tuning.MatchString(flag) && !harmless.MatchString(flag):
			u.Tuning = append(u.Tuning, flag)
		}
	}
}

var architecture = regexp.MustCompile(`^\w+$`)

// takeArchitecture turns Apple's -arch into a target, which clang honours on any system. Of several, the first is analysed.
func (u *Unit) takeArchitecture(args []string) {
	i := slices.Index(args, "-arch")
	if i < 0 || i+1 == len(args) {
		return
	}
	name, native := args[i+1], strings.Replace(runtime.GOARCH, "amd64", "x86_64", 1)
	if name != native && architecture.MatchString(name) {
		u.Flags = append(u.Flags, "--target="+name+"-apple-darwin")
	}
}

// unwrap brings out flags that are addressed to the preprocessor or the front end, to be judged like the others.
func unwrap(args []string) []string {
	var out []string
	for _, arg := range args {
		if list, ok := strings.CutPrefix(arg, "-Wp,"); ok {
			out = append(out, strings.Split(list, ",")...)
		} else if arg != "-Xclang" && arg != "-Xpreprocessor" {
			out = append(out, arg)
		}
	}
	return out
}

const pathFlags = `-(?:[IF]|isystem|iquote|idirafter|isysroot|imacros|-sysroot=)`

var (
	// The driver hands a path on as a word of its own, and the front end reads more flags from any word that starts with @.
	oddPath = regexp.MustCompile(`^(` + pathFlags + `)([@-])`)
	// valued maps a flag that takes a value to the spelling that the value is joined to.
	valued = map[string]string{
		"-I": "-I", "-D": "-D", "-U": "-U", "-F": "-F", "-x": "-x",
		"-isystem": "-isystem", "-iquote": "-iquote", "-idirafter": "-idirafter", "-isysroot": "-isysroot",
		"-imacros": "-imacros", "-include": "-include", "--include": "-include",
		"--sysroot": "--sysroot=", "-target": "--target=", "--std": "-std=",
	}
	// skipped flags go together with the word after them.
	skipped = []string{
		"-o", "-MF", "-MT", "-MQ", "-MJ", "-mllvm", "-load", "-plugin", "-add-plugin", "-include-pch", "-Xlinker",
		"-Xassembler", "-Xanalyzer", "--param", "-arch", "-B", "-wrapper", "-dumpbase", "-dumpdir", "--config",
		"-serialize-diagnostics", "--serialize-diagnostics", "-ivfsoverlay", "-module-dependency-dir",
	}
	// harmless matches a whole flag that is kept, such as -Iinc, -DN=7, -std=c11, -march=armv7-m, -maes or -fno-builtin.
	harmless = regexp.MustCompile(`^(?s:` + pathFlags + `.+|-[DU][^@].*|-(?:std|stdlib|-target)=\w[\w.+:-]*` +
		`|-ansi|-pthread|-nostdinc|-nostdinc\+\+|-nostdlibinc|-trigraphs|-undef` +
		`|-m(?:arch|cpu|mcu|tune|fpu|abi|float-abi|cmodel|fpmath|macosx-version-min)=[\w.+-]+|-m[\w.-]+` +
		`|-f(?:no-)?(?:` + strings.Join(features, "|") + `))$`)
	features = []string{
		`builtin(?:-\w+)?`, `freestanding`, `hosted`, `pic`, `PIC`, `pie`, `PIE`, `common`, `exceptions`, `rtti`, `wrapv`,
		`strict-(?:aliasing|overflow|enums)`, `(?:un)?signed-char`, `short-(?:enums|wchar)`, `pack-struct(?:=\d+)?`,
		`ms-extensions`, `gnu89-inline`, `gnu-keywords`, `asm`, `blocks`, `declspec`, `char8_t`, `coroutines(?:-ts)?`,
		`sized-deallocation`, `aligned-(?:new|allocation)`, `operator-names`, `threadsafe-statics`, `fast-math`,
		`omit-frame-pointer`, `inline(?:-functions)?`, `unroll-loops`, `(?:tree-|slp-)?vectorize`, `delete-null-pointer-checks`,
		`visibility=\w+`, `lax-vector-conversions`, `dollars-in-identifiers`, `(?:template|constexpr|bracket)-depth=\d+`,
		`zero-call-used-regs=[\w-]+`, `semantic-interposition`, `optimize-sibling-calls`,
	}
	// clang 14 knows the recent standards only by their draft names.
	drafts = strings.NewReplacer("++23", "++2b", "c23", "c2x", "gnu23", "gnu2x")
)

func (u *Unit) takeFlags(args []string) {
	for i := 0; i < len(args); i++ {
		flag := args[i]
		if slices.Contains(skipped, flag) {
			i++
			continue
		}
		if joined, ok := valued[flag]; ok && i+1 < len(args) {
			i++
			flag = joined + args[i]
		}
		if strings.HasPrefix(flag, "--std=") {
			flag = flag[1:]
		}
		header, forced := strings.CutPrefix(flag, "-include")
		switch {
		case flag == "-x"+C || flag == "-x"+CXX:
			u.Language = flag[2:]
		case forced && header != "" && !strings.ContainsAny(header[:1], "@-"):
			// Past the driver, which would pick up a header that gcc has precompiled.
			u.Flags = append(u.Flags, "-Xclang", "-include", "-Xclang", header)
		case isStandard(flag) && harmless.MatchString(flag):
			u.Flags = append(u.Flags, drafts.Replace(flag))
		case harmless.MatchString(flag) && !strings.HasPrefix(flag, "-module"):
			u.Flags = append(u.Flags, oddPath.ReplaceAllString(flag, "${1}./$2"))
		}
	}
}
