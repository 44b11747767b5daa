package survey

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
)

// maxCommands bounds how much is followed from one CI file.
const maxCommands = 5000

// follower collects a CI file's commands, and those of the scripts, targets and hooks that they call.
type follower struct {
	*tree
	seen  map[string]bool
	found []Hit
}

var (
	separator = regexp.MustCompile(`&&|\|\||;`)
	// idle matches commands that only name a tool: they install it, print it or look for it.
	idle = regexp.MustCompile(`^@?(sudo )?(echo|printf|which|command -v|curl|wget|(apt|apt-get|apk|brew|rustup) |` +
		`(\S+ -m |uv )?pip3? install|(go|cargo|uv tool|npm|pnpm|yarn|gem|pipx) (install|add|i)\b|\w+=\S*$)|--version$`)
	installsSelf = regexp.MustCompile(`install( -e)? ["']?\.`)
	assignment   = regexp.MustCompile(`(?m)^\s*(?:export )?(\w+)\s*[:?]?=\s*(\S.*)$`)
	variable     = regexp.MustCompile(`"?\$[({]?(\w+)[)}]?"?`)
	quotes       = strings.NewReplacer(`", "`, " ", `["`, "", `"]`, "")
)

// lines splits text into commands. A continued line counts as one with the next.
func lines(c config, first int) []Hit {
	var hits []Hit
	all := strings.Split(c.text, "\n")
	for i := 0; i < len(all); i++ {
		at, line := first+i, []string{all[i]}
		for strings.HasSuffix(all[i], `\`) && i+1 < len(all) {
			i++
			line = append(line, all[i])
		}
		for _, part := range separator.Split(strings.ReplaceAll(strings.Join(line, "\n"), "\\\n", " "), -1) {
			part = wording.OneLine(quotes.Replace(part))
			if part != "" && (!idle.MatchString(part) || installsSelf.MatchString(part)) {
				hits = append(hits, Hit{assess.Source{Path: c.Path, Line: at}, part})
			}
		}
	}
	return hits
}

func (f *follower) once(key string) bool {
	fresh := !f.seen[key] && len(f.found) < maxCommands
	f.seen[key] = true
	return fresh
}

func (f *follower) file(name string) {
	if !f.once(name) {
		return
	}
	if ext := extension(name); ext == ".yml" || ext == ".yaml" {
		f.add(yamlCommands(name, f.yaml(name), false, commandKeys))
		return
	}
	f.add(lines(f.expanded(name), 1))
}

// expanded returns a script or Makefile with the variables that it sets itself filled in.
func (f *follower) expanded(name string) config {
	text, values := f.text(name), map[string]string{}
	for _, m := range assignment.FindAllStringSubmatch(text, maxCommands) {
		if len(m[2]) < 200 {
			values[m[1]] = strings.Trim(m[2], `"'`)
		}
	}
	return config{assess.Source{Path: name}, variable.ReplaceAllStringFunc(text, func(use string) string {
		if value, ok := values[variable.FindStringSubmatch(use)[1]]; ok {
			return value
		}
		return use
	})}
}

func (f *follower) add(hits []Hit) {
	var elsewhere assess.Source
	for _, hit := range hits {
		if len(f.found) >= maxCommands {
			return
		}
		f.found = append(f.found, hit)
		args := strings.Fields(hit.What)
		// After a cd, a bare make is not the repository's own.
		if len(args) > 1 && args[0] == "cd" {
			elsewhere = hit.Source
		}
		if hit.Source == elsewhere && args[0] == "make" {
			continue
		}
		for i, arg := range args {
			f.follow(strings.Trim(arg, `"'@`), args[i+1:])
		}
	}
}

// follow reads what one word of a command calls.
func (f *follower) follow(word string, args []string) {
	switch word {
	case "make", "$(MAKE)":
		dir := "."
		if i := slices.Index(args, "-C"); i >= 0 && i+1 < len(args) {
			dir, args = strings.Trim(args[i+1], `"'`), slices.Concat(args[:i], args[i+2:])
		}
		f.targets(args, path.Join(dir, "Makefile"), path.Join(dir, "GNUmakefile"), path.Join(dir, "makefile"))
	case "just":
		f.targets(args, "justfile", "Justfile", ".justfile")
	case "task":
		for _, name := range f.named(`Taskfile\.ya?ml`) {
			f.task(name, args)
		}
	case "npm", "pnpm", "yarn", "bun", "turbo", "run-s", "run-p", "npm-run-all":
		f.scripts(args)
	case "rake":
		f.rake(args)
	case "tox":
		f.tox(args)
	case "nox":
		if f.repo.Tracks("noxfile.py") && f.once("nox") {
			f.add(slices.DeleteFunc(lines(f.expanded("noxfile.py"), 1), func(h Hit) bool { return !strings.Contains(h.What, ".run(") }))
		}
	default:
		f.script(word)
	}
}

func (f *follower) script(word string) {
	const hooks = ".pre-commit-config.yaml"
	runsHooks := word == "pre-commit" || word == "prek" || strings.HasPrefix(word, "pre-commit/action")
	if runsHooks && f.repo.Tracks(hooks) && f.once(hooks) {
		f.add(yamlCommands(hooks, f.yaml(hooks), false, []string{"id", "entry"}))
	}
	name := path.Clean(word)
	// A name that is nothing but a variable could be any script.
	if fixed := variable.ReplaceAllString(path.Base(name), ""); fixed != path.Base(name) && len(fixed) > len(path.Ext(fixed)) {
		f.variants(name)
	}
	for _, called := range []string{name + "/action.yml", name + "/action.yaml"} {
		if f.repo.Tracks(called) {
			f.file(called)
		}
	}
	if f.repo.Tracks(name) && f.isScript(name) {
		f.file(name)
	}
}

func (f *follower) isScript(name string) bool {
	if extension(name) == "" {
		return strings.HasPrefix(f.text(name), "#!")
	}
	return extension(name) == ".sh" || extension(name) == ".bash" || githubWorkflow.MatchString(name)
}

// variants follows each script that a name with a variable in it can stand for, as in a matrix of jobs.
func (f *follower) variants(name string) {
	pattern := variable.ReplaceAllString(name, "*")
	if !f.once("variants " + pattern) {
		return
	}
	for _, file := range f.files {
		if matched, _ := path.Match(pattern, file); matched {
			f.script(file)
		}
	}
}

// rake follows a bare call to the tasks of the default one.
func (f *follower) rake(args []string) {
	if len(args) > 0 || !f.repo.Tracks("Rakefile") {
		return
	}
	tasks := f.config("Rakefile").find(`task[ (]+:?default(?::|\s*=>)\s*(?:%[iw])?(.*)`)
	for _, name := range taskName.FindAllString(tasks.What, -1) {
		f.add([]Hit{{tasks.Source, "rake " + name}})
	}
}

var taskName = regexp.MustCompile(`\w+`)

// rule matches "test lint: build", and not "GO := go".
var rule = regexp.MustCompile(`^@?([\w][\w./ -]*):($|[^=].*)`)

// targets follows the recipes of make or just, or the first one if none is named.
func (f *follower) targets(args []string, names ...string) {
	i := slices.IndexFunc(names, f.repo.Tracks)
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") || strings.Contains(arg, "=") })
	if i < 0 || !f.once(names[i]+" "+strings.Join(args, " ")) {
		return
	}
	c := f.expanded(names[i])
	all, inside := strings.Split(c.text, "\n"), false
	var needs []string
	for n, line := range all {
		m := rule.FindStringSubmatch(line)
		if m != nil {
			if len(args) == 0 {
				args = strings.Fields(m[1])
			}
			inside = slices.ContainsFunc(strings.Fields(m[1]), func(target string) bool { return slices.Contains(args, target) })
			if inside {
				needs = append(needs, strings.Fields(m[2])...)
			}
		}
		if !inside || strings.TrimLeft(line, " \t") == line {
			all[n] = ""
		}
	}
	c.text = strings.Join(all, "\n")
	f.add(lines(c, 1))
	if len(needs) > 0 {
		f.targets(needs, names...)
	}
}

func (f *follower) task(name string, args []string) {
	for _, arg := range args {
		if f.once(name + " " + arg) {
			f.add(yamlCommands(name, child(child(f.yaml(name), "tasks"), arg), false, commandKeys))
		}
	}
}

// scripts follows the package.json scripts that the arguments name, in every package of a workspace.
func (f *follower) scripts(args []string) {
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !f.once("script " + arg) })
	if len(args) == 0 {
		return
	}
	for _, c := range f.configs(place{Files: `package\.json`}) {
		var manifest struct{ Scripts map[string]string }
		if err := json.Unmarshal([]byte(c.text), &manifest); err != nil {
			f.unread[c.Path+": is not valid JSON"] = true
		}
		for _, arg := range args {
			if script, ok := manifest.Scripts[arg]; ok {
				f.add(lines(config{c.Source, script}, c.find(`"`+regexp.QuoteMeta(arg)+`"\s*:`).Line))
			}
		}
	}
}

var toxCommands = regexp.MustCompile(`(?m)^commands\w*\s*=(.*(?:\n[ \t\]].*|\n$)*)`)

// tox follows the environments that -e names, and the default one.
func (f *follower) tox(args []string) {
	sections := `testenv|tool\.tox\.env_run_base`
	if i := slices.Index(args, "-e"); i >= 0 && i+1 < len(args) {
		for env := range strings.SplitSeq(args[i+1], ",") {
			sections += `|(testenv:|tool\.tox\.env\.)` + regexp.QuoteMeta(env)
		}
	}
	if !f.once("tox " + sections) {
		return
	}
	for _, c := range f.configs(place{`tox\.ini|pyproject\.toml`, sections}) {
		for _, m := range toxCommands.FindAllStringSubmatchIndex(c.text, -1) {
			f.add(lines(config{c.Source, c.text[m[2]:m[3]]}, 1+strings.Count(c.text[:m[2]], "\n")))
		}
	}
}
