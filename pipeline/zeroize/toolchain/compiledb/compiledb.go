// Package compiledb reads a JSON compilation database into translation units.
package compiledb

import (
	"cmp"
	"encoding/json"
	"errors"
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
	// Entries counts the entries, those that repeat another aside. Unusable has each that is no unit.
	Entries  int
	Unusable []zeroize.Gap
	// MovedFrom is the other copy of the tree that the database was made in, if it was.
	MovedFrom string

	repo string
}

type entry struct {
	Directory string   `json:"directory"`
	File      string   `json:"file"`
	Command   string   `json:"command"`
	Arguments []string `json:"arguments"`
}

var usualPlaces = []string{".", "build", "out", "builddir", "_build", "build*", "cmake-build-*", "build/*", "out/*", "out/build/*"}

// Find looks for a database in the usual places of a repository, and returns "" if there is none.
func Find(repo string) string {
	for _, pattern := range usualPlaces {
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
	db := DB{Entries: len(entries), repo: repo}
	var units []zeroize.Unit
	for i, raw := range entries {
		unit, err := parse(raw, base)
		if err != nil {
			db.reject(unit, fmt.Errorf("entry %d %w", i+1, err))
			continue
		}
		units = append(units, unit)
	}
	sources := inlinePrecompiled(units)
	db.Entries -= len(units) - len(sources)
	db.add(sources)
	if len(db.Units) > 0 && !slices.ContainsFunc(db.Units, func(u zeroize.Unit) bool { return within(repo, u.File) }) {
		return DB{}, &model.Problem{
			File:   path,
			Cause:  fmt.Sprintf("describes another tree: none of its files, such as %s, is in %s", db.Units[0].File, repo),
			Remedy: Remedy,
		}
	}
	return db, nil
}

// add takes the entries that are units, mapped onto this tree if they describe another copy of it.
func (db *DB) add(entries []zeroize.Unit) {
	move := findMove(entries, db.repo)
	db.MovedFrom = move.from
	commands, hashes := map[string]bool{}, map[string]bool{}
	for _, entry := range entries {
		unit, err := move.apply(entry)
		command := model.Hash(append([]string{unit.File, unit.Directory}, unit.Arguments...)...)
		if commands[command] {
			db.Entries--
			continue
		}
		commands[command] = true
		if err := cmp.Or(err, usable(unit)); err != nil {
			db.reject(unit, err)
			continue
		}
		for n := 0; unit.Hash == "" || hashes[unit.Hash]; n++ {
			unit.Hash = model.Hash(db.name(unit), strconv.Itoa(n))[:8]
		}
		hashes[unit.Hash] = true
		db.Units = append(db.Units, unit)
	}
}

// name spells a unit's file from the repository, also where one of the two goes through a link.
func (db *DB) name(unit zeroize.Unit) string {
	if unit.File != "" && !paths.Inside(db.repo, unit.File) && within(db.repo, unit.File) {
		return paths.Short(paths.Real(db.repo), paths.Real(unit.File))
	}
	return paths.Short(db.repo, unit.File)
}

func (db *DB) reject(unit zeroize.Unit, why error) {
	reason := strings.ReplaceAll(why.Error(), db.repo+string(filepath.Separator), "")
	db.Unusable = append(db.Unusable, zeroize.Gap{Path: db.name(unit), Reason: reason})
}

func parse(raw json.RawMessage, base string) (zeroize.Unit, error) {
	var e entry
	if json.Unmarshal(raw, &e) != nil || e.File == "" {
		return zeroize.Unit{}, fmt.Errorf("is not an object with a file and a command: %.60s", raw)
	}
	unit := zeroize.Unit{Directory: paths.Absolute(base, e.Directory), Arguments: e.Arguments}
	unit.File = paths.Absolute(unit.Directory, e.File)
	if len(unit.Arguments) == 0 {
		var err error
		if unit.Arguments, err = shell.Split(e.Command); err != nil {
			return unit, errors.New("has a command with an open quote")
		}
	}
	if len(unit.Arguments) == 0 {
		return unit, errors.New("has neither command nor arguments")
	}
	unit.Language = language(unit)
	return unit, nil
}

func usable(unit zeroize.Unit) error {
	switch {
	case unit.Language == "":
		return errors.New("it is neither C nor C++")
	case !isFolder(unit.Directory):
		return fmt.Errorf("the folder %s does not exist", unit.Directory)
	case !isFile(unit.File):
		return errors.New("it does not exist")
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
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
	ending := filepath.Ext(unit.File)
	switch {
	case ending == ".c" && !strings.Contains(filepath.Base(unit.Arguments[0]), "++"):
		return zeroize.C
	case hasSourceEnding(unit.File):
		return zeroize.CPP
	}
	return ""
}

func hasSourceEnding(file string) bool {
	return slices.Contains([]string{".c", ".cc", ".cp", ".cpp", ".cxx", ".c++"}, strings.ToLower(filepath.Ext(file)))
}
