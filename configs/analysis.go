package configs

import (
	"fmt"
	"slices"
)

// Analysis holds the settings of the analysers.
type Analysis struct {
	Clang       string `yaml:"clang"`
	Jobs        int    `yaml:"analysis_jobs"`
	UnitTimeout int    `yaml:"unit_timeout_seconds"`

	SensitiveWords []string `yaml:"sensitive_words"`
	TextWords      []string `yaml:"sensitive_text_words"`
	VagueWords     []string `yaml:"vague_words"`
	KeyedWords     []string `yaml:"keyed_words"`
	PublicWords    []string `yaml:"public_words"`
	AttributeWords []string `yaml:"attribute_words"`
	OutputWords    []string `yaml:"output_words"`
	InputWords     []string `yaml:"input_words"`
	CopyWords      []string `yaml:"copy_words"`
	MinSecretBytes int64    `yaml:"min_secret_bytes"`
	WideSearch     bool     `yaml:"wide_search"`

	RandomWords   []string `yaml:"random_words"`
	SetupWords    []string `yaml:"setup_words"`
	FetchWords    []string `yaml:"fetch_words"`
	VerifyWords   []string `yaml:"verify_words"`
	EncodeWords   []string `yaml:"encode_words"`
	SelfTestWords []string `yaml:"self_test_words"`
	TestWords     []string `yaml:"test_words"`

	WipeWords   []string `yaml:"wipe_words"`
	RandomFuncs []string `yaml:"random_funcs"`
	AllocFuncs  []string `yaml:"heap_alloc_funcs"`
	FreeFuncs   []string `yaml:"heap_free_funcs"`
	LockFuncs   []string `yaml:"memory_lock_funcs"`
}

func (a Analysis) faults() []string {
	var faults []string
	if a.Jobs < 0 {
		faults = append(faults, fmt.Sprintf("analysis_jobs is %d, and may be 0 for one on each core, or more", a.Jobs))
	}
	if a.UnitTimeout < 1 {
		faults = append(faults, fmt.Sprintf("unit_timeout_seconds is %d, and must be 1 or more", a.UnitTimeout))
	}
	if a.MinSecretBytes < 1 {
		faults = append(faults, fmt.Sprintf("min_secret_bytes is %d, and must be 1 or more", a.MinSecretBytes))
	}
	lists := slices.Concat(a.SensitiveWords, a.TextWords, a.VagueWords, a.KeyedWords, a.PublicWords, a.AttributeWords,
		a.OutputWords, a.InputWords, a.CopyWords, a.RandomWords, a.SetupWords, a.FetchWords, a.VerifyWords,
		a.EncodeWords, a.SelfTestWords, a.TestWords, a.WipeWords)
	if slices.Contains(lists, "") {
		faults = append(faults, "sensitive_words and the other lists of words may not hold an empty word")
	}
	return faults
}
