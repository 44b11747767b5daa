package docs

import (
	"maps"
	"path"
	"slices"
	"strings"

	"auditdesk/model/assess"
)

// An alias is a symbolic link, or a file of at most this length that names another instruction file.
const (
	aliasLines = 12
	aliasWords = 80
)

// gradeInstructions fills in the context's keys on instruction files, and returns the tracked ones' text.
func (r *repository) gradeInstructions(into *assess.Context) map[string]string {
	into.InstructionFiles = map[string]assess.InstructionFile{}
	into.SensitiveInstructions = map[string][]assess.Sensitive{}
	into.BrokenInstructionRefs = []assess.BrokenRef{}
	into.UntrackedInstructions = []string{}
	into.AncestorInstructions = []string{}
	texts := r.readInstructions(into)

	hasSkills := slices.ContainsFunc(r.Tracked, words.Skills.MatchString)
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		target := r.aliasTarget(name, texts)
		if target != "" && r.aliasTarget(target, texts) == "" {
			file := r.grade(r.instructionPage(target, texts[target]), texts[target], hasSkills)
			file.IsAlias, file.AliasTarget = true, target
			into.InstructionFiles[name] = file
			continue
		}
		p := r.instructionPage(name, texts[name])
		into.InstructionFiles[name] = r.grade(p, texts[name], hasSkills)
		into.BrokenInstructionRefs = append(into.BrokenInstructionRefs, r.brokenFrom(p)...)
	}
	into.BrokenInstructionRefs = append(into.BrokenInstructionRefs, r.brokenToInstructions()...)

	into.InstructionsGrade = ""
	best := -1.0
	for _, file := range into.InstructionFiles {
		if file.Score > best {
			best, into.InstructionsGrade = file.Score, file.Grade
		}
	}
	return texts
}

// readInstructions returns the tracked files' text, and records those that are untracked, dangling or sensitive.
func (r *repository) readInstructions(into *assess.Context) map[string]string {
	names := slices.Clone(words.InstructionFiles)
	if r.Scope != "" {
		for _, name := range words.InstructionFiles {
			names = append(names, path.Join(r.Scope, name))
		}
	}
	texts := map[string]string{}
	for _, name := range names {
		text, err := r.read(name)
		switch {
		case err == nil && r.tracked[name]:
			texts[name] = text
		case err == nil:
			into.UntrackedInstructions = append(into.UntrackedInstructions, name)
		case r.tracked[name] && r.linkTarget(name) != "":
			into.BrokenInstructionRefs = append(into.BrokenInstructionRefs, assess.BrokenRef{Path: name, Reason: "dangling symbolic link"})
		}
		for _, category := range slices.Sorted(maps.Keys(words.Sensitive)) {
			if words.Sensitive[category].MatchString(text) {
				into.SensitiveInstructions[name] = append(into.SensitiveInstructions[name], assess.Sensitive{Category: category})
			}
		}
	}
	return texts
}

// instructionPage is the file's page, made here for one that is no doc, such as .cursorrules.
func (r *repository) instructionPage(name, text string) *page {
	if p := r.pageNamed(name); p != nil {
		return p
	}
	p := &page{path: name, lines: countLines(text)}
	if parsable(text) {
		p.content = parse(name, text)
	}
	for _, l := range p.links {
		if l.kind == pathLink {
			r.resolve(p, l)
		}
	}
	return p
}

// aliasTarget is the instruction file that a file only points to, or empty.
func (r *repository) aliasTarget(name string, texts map[string]string) string {
	linked := r.linkTarget(name)
	if _, isInstructions := texts[linked]; isInstructions {
		return linked
	}
	text := texts[name]
	if countLines(text) > aliasLines || len(strings.Fields(text)) > aliasWords {
		return ""
	}
	for _, other := range slices.Sorted(maps.Keys(texts)) {
		if path.Base(other) != path.Base(name) && strings.Contains(text, path.Base(other)) {
			return other
		}
	}
	return ""
}

func (r *repository) grade(p *page, text string, hasSkills bool) assess.InstructionFile {
	file := assess.InstructionFile{Grade: "F", Days: r.age(p.path)}
	if strings.TrimSpace(text) == "" {
		return file
	}
	signals := assess.InstructionSignals{
		Directives: float64(len(words.Directives.FindAllString(text, -1))),
		Reasons:    float64(len(words.Reasons.FindAllString(text, -1))),
		Paths:      float64(r.countPaths(p, text)),
	}
	for _, check := range words.Checks {
		signals.Checks += float64(len(check.FindAllString(text, -1)))
	}
	// Skills take the detail out of the file, so what is left is long for a reason.
	if !hasSkills {
		signals.Bloat = bloatPenalty(countLines(text), len(strings.Fields(text)))
	}
	earned := 10 + min(3*signals.Directives, 30) + min(5*signals.Reasons, 25) + min(3*signals.Paths, 20) + min(10*signals.Checks, 15)
	file.Subscores = signals
	file.Score = max(0, earned-signals.Bloat-agePenalty(file.Days))
	file.Grade = letter(file.Score)
	return file
}

// countPaths counts the distinct paths in the file that exist.
func (r *repository) countPaths(p *page, text string) int {
	found := map[string]bool{}
	// A bare word such as "docs" is only a path where it is quoted.
	bare := slices.DeleteFunc(strings.Fields(text), func(word string) bool { return !strings.ContainsAny(strings.Trim(word, "."), "/.") })
	for _, word := range slices.Concat(p.quoted, p.others, bare) {
		found[path.Clean(strings.TrimRight(strings.TrimLeft(word, "`(@/"), "`).,:;"))] = true
	}
	for _, to := range p.to {
		found[to.path] = true
	}
	maps.DeleteFunc(found, func(name string, _ bool) bool { return name == "." || name == p.path || !r.exists(name) })
	return len(found)
}

func bloatPenalty(lines, wordCount int) float64 {
	switch {
	case lines > 1000 || wordCount > 6000:
		return 15
	case lines > 750 || wordCount > 4500:
		return 10
	case lines > 500 || wordCount > 3000:
		return 5
	}
	return 0
}

func agePenalty(days *float64) float64 {
	switch {
	case days == nil || *days <= 180:
		return 0
	case *days <= 365:
		return 5
	}
	return 10
}

var grades = []struct {
	from   float64
	letter string
}{{80, "A"}, {70, "A-"}, {60, "B+"}, {50, "B"}, {40, "C"}, {25, "D"}}

func letter(score float64) string {
	for _, grade := range grades {
		if score >= grade.from {
			return grade.letter
		}
	}
	return "F"
}

const brokenLink = "broken link"

func (r *repository) brokenFrom(p *page) []assess.BrokenRef {
	var refs []assess.BrokenRef
	for _, target := range p.broken {
		refs = append(refs, assess.BrokenRef{From: p.path, Target: target, Reason: brokenLink})
	}
	for _, target := range r.removedPaths(p) {
		if !slices.Contains(p.broken, target) {
			refs = append(refs, assess.BrokenRef{From: p.path, Target: target, Reason: "removed path"})
		}
	}
	return refs
}

// brokenToInstructions lists the other docs' links to an instruction file that is not there.
func (r *repository) brokenToInstructions() []assess.BrokenRef {
	isInstructions := func(name string) bool {
		return slices.ContainsFunc(words.InstructionFiles, func(file string) bool { return path.Base(file) == path.Base(name) })
	}
	var refs []assess.BrokenRef
	for _, ref := range brokenLinks(r.pages) {
		if r.inScope(ref.From) && !isInstructions(ref.From) && isInstructions(ref.Target) {
			ref.Reason = brokenLink
			refs = append(refs, ref)
		}
	}
	return refs
}
