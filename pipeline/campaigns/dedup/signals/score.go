package signals

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"auditdesk/configs"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup/tokens"
)

// Profile is a finding's signals, ready to be compared.
type Profile struct {
	campaigns.Signals
	// stated is set if any signal is.
	stated bool
	// The hashes of the values; files has those of the names without their folders, and stems without their extensions too.
	functions, contracts, variables, bugTypes, paths, files, stems []uint64
	// baseNames has those of the contracts, or else the files, without what marks an interface or a version.
	baseNames []uint64
}

// NewProfile prepares signals for comparison.
func NewProfile(s campaigns.Signals) Profile {
	return Profile{
		Signals:   s,
		stated:    s.Function.Stated() || s.Variable.Stated() || s.BugType.Stated() || s.File.Stated(),
		functions: hashes(s.Function, foldFunction),
		contracts: hashes(s.Contract, fold),
		variables: hashes(s.Variable, foldVariable),
		bugTypes:  hashes(s.BugType, fold),
		paths:     hashes(s.File, strings.ToLower),
		files:     hashes(s.File, func(file string) string { return strings.ToLower(path.Base(file)) }),
		stems:     hashes(s.File, func(file string) string { return fold(stem(file)) }),
		baseNames: baseNames(s),
	}
}

// variant takes Vault out of IVault, VaultV2 and Vault_v2.
var variant = regexp.MustCompile(`^(?:I([A-Z].*?)|(.+?))(?:_?[Vv]\d+)?$`)

func baseNames(s campaigns.Signals) []uint64 {
	names := s.Contract.Values
	if len(names) == 0 {
		names = s.File.Values
	}
	var all []uint64
	for _, name := range names {
		base := fold(variant.ReplaceAllString(stem(name), "$1$2"))
		if !lists.StockFiles[base] {
			all = append(all, tokens.Hash(base))
		}
	}
	return all
}

func hashes(s campaigns.Signal, form func(string) string) []uint64 {
	all := make([]uint64, len(s.Values))
	for i, value := range s.Values {
		all[i] = tokens.Hash(form(value))
	}
	return all
}

var separators = strings.NewReplacer("-", "", " ", "")

func fold(text string) string { return tokens.Fold(separators.Replace(text)) }

// foldFunction keeps a leading underscore: withdraw and _withdraw are two functions, often in one contract.
func foldFunction(text string) string {
	if strings.HasPrefix(text, "_") {
		return "_" + fold(text)
	}
	return fold(text)
}

// foldVariable keeps operators, since a - b is not the variable ab.
func foldVariable(text string) string {
	return tokens.Fold(strings.TrimSuffix(strings.ReplaceAll(text, " ", ""), "()"))
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// SameFile allows for one path giving more of the folders than the other.
func SameFile(a, b string) bool {
	if a == b {
		return true
	}
	if len(a) < len(b) {
		a, b = b, a
	}
	cut := len(a) - len(b)
	return strings.EqualFold(a[cut:], b) && (cut == 0 || a[cut-1] == '/')
}

// common returns the index in a of the first value that b has too, or -1.
func common(a, b []uint64) int {
	for i, value := range a {
		if slices.Contains(b, value) {
			return i
		}
	}
	return -1
}

func (p *Profile) commonFile(q *Profile) int {
	for i, name := range p.files {
		for j, other := range q.files {
			if name == other && (p.paths[i] == q.paths[j] || SameFile(p.File.Values[i], q.File.Values[j])) {
				return i
			}
		}
	}
	return -1
}

// commonFunction does not take functions of one name in two unrelated contracts for the same.
func (p *Profile) commonFunction(q *Profile) int {
	at := common(p.functions, q.functions)
	if at < 0 || common(p.baseNames, q.baseNames) >= 0 || p.samePlace(q) {
		return at
	}
	return -1
}

func (p *Profile) samePlace(q *Profile) bool {
	switch {
	case p.Contract.Known() && q.Contract.Known():
		return common(p.contracts, q.contracts) >= 0
	case p.File.Known() && q.File.Known():
		return p.commonFile(q) >= 0 || common(p.contracts, q.stems) >= 0 || common(p.stems, q.contracts) >= 0
	case p.Contract.Known() && q.File.Known():
		return common(p.contracts, q.stems) >= 0
	case p.File.Known() && q.Contract.Known():
		return common(p.stems, q.contracts) >= 0
	}
	return true
}

// Score adds up the weights of the signals that two findings share.
func Score(p, q *Profile, w configs.PairWeights) int {
	return points(p.commonFunction(q), w.Function) + points(common(p.variables, q.variables), w.Variable) +
		points(common(p.bugTypes, q.bugTypes), w.BugType) + points(p.commonFile(q), w.File)
}

func points(at, weight int) int {
	if at < 0 {
		return 0
	}
	return weight
}

// Compare breaks the score down.
func Compare(p, q *Profile, w configs.PairWeights) []campaigns.Match {
	match := func(key string, at, weight int, a, b campaigns.Signal) campaigns.Match {
		if at < 0 {
			return campaigns.Match{Signal: key, A: a.String(), B: b.String()}
		}
		return campaigns.Match{Signal: key, Same: true, Points: weight, A: a.Values[at], B: a.Values[at]}
	}
	function := match("function", p.commonFunction(q), w.Function, p.Function, q.Function)
	if !function.Same && common(p.functions, q.functions) >= 0 {
		function.A, function.B = p.placed(), q.placed()
	}
	return []campaigns.Match{
		function,
		match("variable", common(p.variables, q.variables), w.Variable, p.Variable, q.Variable),
		match("bug_type", common(p.bugTypes, q.bugTypes), w.BugType, p.BugType, q.BugType),
		match("file", p.commonFile(q), w.File, p.File, q.File),
	}
}

func (p *Profile) placed() string {
	if p.Contract.Known() {
		return p.Contract.String() + "." + p.Function.String()
	}
	return p.Function.String() + " in " + p.File.String()
}

// StatedScore is the part of the score that rests on no guess.
func StatedScore(p, q *Profile, w configs.PairWeights) int {
	if !p.stated || !q.stated {
		return 0
	}
	keep := func(weight int, a, b campaigns.Signal) int {
		if a.Stated() && b.Stated() {
			return weight
		}
		return 0
	}
	return Score(p, q, configs.PairWeights{
		Function: keep(w.Function, p.Function, q.Function), Variable: keep(w.Variable, p.Variable, q.Variable),
		BugType: keep(w.BugType, p.BugType, q.BugType), File: keep(w.File, p.File, q.File),
	})
}

// Namesakes reports whether two findings expressly name functions of one name, which score nothing because their places differ.
func Namesakes(p, q *Profile) bool {
	express := func(s campaigns.Signal) bool { return s.Stated() || s.Origin == campaigns.AffectedCode }
	return express(p.Function) && express(q.Function) && common(p.functions, q.functions) >= 0 && p.commonFunction(q) < 0
}

// OtherFunction reports whether both findings name a function, and not surely the same.
func OtherFunction(p, q *Profile) bool {
	return p.Function.Known() && q.Function.Known() && (common(p.functions, q.functions) < 0 || !p.samePlace(q))
}

// SameSite reports whether two findings give their function and its place in the same words, and so match the same others.
func SameSite(p, q *Profile) bool {
	return slices.Equal(p.functions, q.functions) && slices.Equal(p.contracts, q.contracts) && slices.Equal(p.File.Values, q.File.Values)
}

// Keys returns values of which two findings must share one to reach a score, so that no other pairs need be compared.
func (p *Profile) Keys(w configs.PairWeights, score int) []uint64 {
	var keys []uint64
	left := w.Function + w.Variable + w.BugType + w.File
	for _, signal := range []struct {
		weight int
		values []uint64
	}{{w.Function, p.functions}, {w.Variable, p.variables}, {w.File, p.files}, {w.BugType, p.bugTypes}} {
		if left >= score && signal.weight > 0 {
			keys = append(keys, signal.values...)
			left -= signal.weight
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
