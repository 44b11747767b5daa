package compiledb

import (
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/paths"
)

// inlinePrecompiled takes out the entries that precompile a header, and has the units that load the result include that
// header. Meson names it in a way that finds only the precompiled file:
//
//	cc -o app.p/all.h.gch -c ../pch/all.h
//	cc -Iapp.p -include all.h -c ../main.c
//	clang -include-pch app.p/all.h.pch -c ../main.c
func inlinePrecompiled(entries []zeroize.Unit) (units []zeroize.Unit) {
	// headers goes by the precompiled file's path, less its ending.
	headers := map[string]string{}
	for _, entry := range entries {
		stem, precompiled := precompiledStem(output(entry))
		if precompiled {
			headers[stem] = entry.File
		} else {
			units = append(units, entry)
		}
	}
	for i := range units {
		units[i].Arguments = withHeaders(units[i], headers)
	}
	return units
}

func output(entry zeroize.Unit) string {
	i := slices.Index(entry.Arguments, "-o")
	if i < 0 || i+1 == len(entry.Arguments) {
		return ""
	}
	return paths.Absolute(entry.Directory, entry.Arguments[i+1])
}

func precompiledStem(path string) (stem string, precompiled bool) {
	ending := filepath.Ext(path)
	return strings.TrimSuffix(path, ending), ending == ".gch" || ending == ".pch"
}

func withHeaders(unit zeroize.Unit, headers map[string]string) []string {
	folders := []string{unit.Directory}
	for _, arg := range unit.Arguments {
		if folder, ok := strings.CutPrefix(arg, "-I"); ok {
			folders = append(folders, paths.Absolute(unit.Directory, folder))
		}
	}
	args := slices.Clone(unit.Arguments)
	for i := 1; i < len(args); i++ {
		name := args[i]
		if args[i-1] == "-include-pch" {
			name, _ = precompiledStem(name)
		} else if args[i-1] != "-include" {
			continue
		}
		for _, folder := range folders {
			// CMake precompiles an empty source file, and its header needs no help.
			header := headers[paths.Absolute(folder, name)]
			if header != "" && filepath.Base(header) == filepath.Base(name) {
				args[i-1], args[i] = "-include", header
				break
			}
		}
	}
	return args
}
