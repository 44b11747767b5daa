package secrets

import (
	_ "embed"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"auditdesk/configs"
	"auditdesk/pipeline/zeroize/analyze/names"
	"auditdesk/pipeline/zeroize/toolchain/mir"
)

//go:embed words.yaml
var tableText []byte

var table = func() (t struct {
	Endings, Public, Doubtful, Outputs, Declassifiers []string
	Conversions, Joiners, Lookups                     []string

	Passwords, Neutral, Generators []string
	StoredOutputs                  []string `yaml:"stored_outputs"`
}) {
	if err := yaml.Unmarshal(tableText, &t); err != nil {
		panic(err)
	}
	return t
}()

// Words judges the names of Rust code. It is not safe for concurrent use.
type Words struct {
	judge    *names.Judge
	lists    configs.Analysis
	approved []string
	meanings map[string]meaning
}

type meaning struct {
	// word is the one that makes the name sensitive, or "".
	word string
	// public is set where no secret flows in, and publicIfStored where none flows into a field or a type.
	public, publicIfStored bool
	// input is set for a name such as salt, and password for a secret that people type.
	input, password bool
	// These are about the name of a function.
	wipes, declassifies, draws, verifies, generates bool
}

// NewWords prepares validated settings.
func NewWords(config configs.Config) *Words {
	return &Words{
		judge: names.New(config), lists: config.Analysis, approved: config.Zeroize.ApprovedWipeFuncs, meanings: map[string]meaning{},
	}
}

func (w *Words) of(name string) meaning {
	m, known := w.meanings[name]
	if known {
		return m
	}
	shared := w.judge.Of(name)
	namedPublic := shared.NoSecret() || names.Has(name, table.Public)
	if shared.Pattern {
		m.word = name
	} else if !namedPublic {
		m.word = w.lastWord(name)
	}
	m.public = m.word == "" && (namedPublic || shared.Output || shared.Input || names.Has(name, table.Outputs))
	m.publicIfStored = m.public || m.word == "" && names.Has(name, table.StoredOutputs)
	m.input, m.password = shared.Input && !namedPublic, names.Has(m.word, table.Passwords)
	m.generates = names.Has(name, table.Generators)
	m.wipes = slices.Contains(w.approved, name) || names.Has(name, w.lists.WipeWords)
	m.declassifies = names.Has(name, table.Declassifiers)
	m.draws = (names.Has(name, w.lists.RandomWords) || slices.Contains(w.lists.RandomFuncs, name)) && !names.Has(name, w.lists.SetupWords)
	m.verifies = names.Has(name, w.lists.VerifyWords)
	w.meanings[strings.Clone(name)] = m
	return m
}

// lastWord returns the sensitive word that ends a name, or a part of one such as key_and_nonce.
func (w *Words) lastWord(name string) string {
	for part := range strings.SplitSeq(strings.Join(names.Words(name), "_"), "_and_") {
		words := strings.Split(part, "_")
		for len(words) > 1 && slices.Contains(table.Endings, words[len(words)-1]) {
			words = words[:len(words)-1]
		}
		last, previous := words[len(words)-1], strings.Join(words[max(len(words)-2, 0):len(words)-1], "")
		if len(last) > 1 && names.Has(last, w.lists.SensitiveWords) {
			return last
		}
		// An entry such as auth_token.
		if names.Has(previous+"_"+last, w.lists.SensitiveWords) && len(last) > 1 && !names.Has(previous, w.lists.SensitiveWords) {
			return previous + "_" + last
		}
	}
	return ""
}

// IsTest reports whether a function, or a module that it lies in, is named as one for tests.
func (w *Words) IsTest(function string) bool {
	return slices.ContainsFunc(mir.Segments(function), func(name string) bool { return names.Has(name, w.lists.TestWords) })
}

// IsWipe judges a function by its name.
func (w *Words) IsWipe(name string) bool { return w.of(name).wipes }

// isSure is false for a name that is as often used for something else, such as the key of a map.
func (w *Words) isSure(name string, t *mir.Type) bool {
	word := w.of(name).word
	isText := strings.Contains(t.Text, "String") || t.Referent().Path == "str"
	qualified := names.Has(name, []string{"api", "secret", "private", "access", "master", "signing", "encryption"})
	// The seed of a PRF or of a hash table is public.
	seedsHash := names.Has(word, []string{"seed"}) && names.Has(name+" "+t.Text, []string{"hash", "hasher", "digest"})
	mayBeLabel := isText && names.Has(word, []string{"key"}) && !qualified
	return !names.Has(word, table.Doubtful) && !seedsHash && !mayBeLabel
}

// typeName is that of the type behind any references and standard containers, or of a trait object's trait.
func typeName(t *mir.Type) string {
	for t.Kind == mir.Reference || len(t.Args) > 0 && slices.Contains([]string{"Option", "Box", "Arc", "Rc", "Result"}, t.Name()) {
		t = t.Inner()
	}
	if trait, ok := strings.CutPrefix(t.Text, "dyn "); ok {
		trait, _, _ = strings.Cut(trait, " + ")
		return mir.ParseType(trait).Name()
	}
	return t.Name()
}

// isNeutral reports whether a field's name says nothing of its own, as 0, d and bytes do.
func isNeutral(name string) bool {
	return len(name) <= 2 || names.Has(name, table.Endings) || names.Has(name, table.Neutral)
}

// IsSecret reports whether a name, or failing that the name of its type, says that a value is secret.
func (w *Words) IsSecret(name string, t *mir.Type) bool {
	return w.of(name).word != "" || !w.IsPublic(name) && w.of(typeName(t)).word != ""
}

// IsPublic reports whether a name says that a value is no secret.
func (w *Words) IsPublic(name string) bool { return w.of(name).public }
