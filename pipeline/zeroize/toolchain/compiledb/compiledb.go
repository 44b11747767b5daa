// Package compiledb reads a JSON compilation database into translation units.
package compiledb

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/shared/shell"
)

// Name is what build systems call the file.
const Name = "compile_commands.json"

// Remedy says how to get a database.
const Remedy = "Make one with `cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON` or `bear -- make`"

// DB is a compile database.
type DB struct {
	// Units are the C and C++ entries whose file and folder exist, in the database's order.
	// A file that is built twice with different flags is there twice.
	Units []zeroize.Unit
	// Entries counts all entries, and Skipped says why each of the others is no unit.
	Entries int
	Skipped []string
}

type entry struct {
	Directory string   `json:"directory"`
	File      string   `json:"file"`
	Command   string   `json:"command"`
	Arguments []string `json:"arguments"`
}

// Find looks for a database in the usual places of a repository, and returns "" if there is none.
func Find(repo string) string {
	for _, pattern := range []string{".", "build", "out", "builddir", "_build", "build*", "cmake-build-*", "build/*", "out/*", "out/build/*"} {
		// The patterns are well formed, and Glob has no other error.
		matches, _ := fs.Glob(os.DirFS(repo), filepath.ToSlash(filepath.Join(pattern, Name)))
		if len(matches) > 0 {
			return filepath.Join(repo, matches[0])
		}
	}
	return ""
}

// Load reads the database at path. Hashes come from paths relative to repo, so they are the same in any folder.
func Load(path, repo string) (DB, error) {
	data, err := input.Read(path)
	if err != nil {
		return DB{}, err
	}
	var entries []json.RawMessage
	if err := input.JSON(path, data, &entries); err != nil {
		return DB{}, err
	}
	base, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return DB{}, input.Explain(path, err)
	}
	if repo, err = filepath.Abs(repo); err != nil {
		return DB{}, input.Explain(path, err)
	}
	db := DB{Entries: len(entries)}
	commands, hashes := map[string]bool{}, map[string]bool{}
	for i, raw := range entries {
		unit, err := resolve(raw, base)
		if err != nil {
			db.Skipped = append(db.Skipped, fmt.Sprintf("entry %d: %s", i+1, strings.ReplaceAll(err.Error(), repo+string(filepath.Separator), "")))
			continue
		}
		name := paths.Short(repo, unit.File)
		command := model.Hash(append([]string{unit.File, unit.Directory}, unit.Arguments...)...)
		if commands[command] {
			db.Skipped = append(db.Skipped, fmt.Sprintf("entry %d: %s repeats an earlier entry", i+1, name))
			continue
		}
		commands[command] = true
		for n := 0; unit.Hash == "" || hashes[unit.Hash]; n++ {
			unit.Hash = model.Hash(name, strconv.Itoa(n))[:8]
		}
		hashes[unit.Hash] = true
		db.Units = append(db.Units, unit)
	}
	return db, nil
}

// Select keeps the units of these languages, and of those the first limit. A limit of 0 is none.
func (db DB) Select(languages []zeroize.Language, limit int) []zeroize.Unit {
	units := slices.DeleteFunc(slices.Clone(db.Units), func(u zeroize.Unit) bool { return !slices.Contains(languages, u.Language) })
	if limit > 0 && len(units) > limit {
		return units[:limit]
	}
	return units
}

func resolve(raw json.RawMessage, base string) (zeroize.Unit, error) {
	var e entry
	if json.Unmarshal(raw, &e) != nil || e.File == "" {
		return zeroize.Unit{}, fmt.Errorf("is not an object with a file and a command: %.60s", raw)
	}
	unit := zeroize.Unit{Directory: under(base, e.Directory), Arguments: e.Arguments}
	unit.File = under(unit.Directory, e.File)
	if len(unit.Arguments) == 0 {
		var err error
		if unit.Arguments, err = shell.Split(e.Command); err != nil {
			return unit, fmt.Errorf("the command for %s has an open quote", unit.File)
		}
	}
	if len(unit.Arguments) == 0 {
		return unit, fmt.Errorf("%s has neither command nor arguments", unit.File)
	}
	if unit.Language = language(unit); unit.Language == "" {
		return unit, fmt.Errorf("%s is neither C nor C++", unit.File)
	}
	if info, err := os.Stat(unit.Directory); err != nil || !info.IsDir() {
		return unit, fmt.Errorf("the folder %s does not exist", unit.Directory)
	}
	if info, err := os.Stat(unit.File); err != nil || !info.Mode().IsRegular() {
		return unit, fmt.Errorf("%s does not exist", unit.File)
	}
	return unit, nil
}

func under(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// language follows the compiler: -x decides, then the file's ending, which a C++ driver overrules.
func language(unit zeroize.Unit) zeroize.Language {
	for i, arg := range slices.Backward(unit.Arguments) {
		if arg == "-x" && i+1 < len(unit.Arguments) {
			arg += unit.Arguments[i+1]
		}
		switch arg {
		case "-xc":
			return zeroize.C
		case "-xc++":
			return zeroize.CPP
		}
	}
	switch ending := filepath.Ext(unit.File); {
	case ending == ".c" && !strings.Contains(filepath.Base(unit.Arguments[0]), "++"):
		return zeroize.C
	case slices.Contains([]string{".c", ".cc", ".cp", ".cpp", ".cxx", ".c++"}, strings.ToLower(ending)):
		return zeroize.CPP
	}
	return ""
}
