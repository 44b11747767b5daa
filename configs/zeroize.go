package configs

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"auditdesk/model/zeroize"
)

// The values of mcp_mode.
const (
	MCPOff     = "off"
	MCPPrefer  = "prefer"
	MCPRequire = "require"
)

// Zeroize holds the settings of the zeroization audit.
type Zeroize struct {
	CompileDB          string             `yaml:"compile_db"`
	CargoManifest      string             `yaml:"cargo_manifest"`
	CargoFeatures      []string           `yaml:"features"`
	AllFeatures        bool               `yaml:"all_features"`
	NoDefaultFeatures  bool               `yaml:"no_default_features"`
	Languages          []zeroize.Language `yaml:"languages"`
	Exclude            zeroize.Globs      `yaml:"exclude"`
	MaxTUs             int                `yaml:"max_tus"`
	OptLevels          []string           `yaml:"opt_levels"`
	EnableASM          bool               `yaml:"enable_asm"`
	EnableSemanticIR   bool               `yaml:"enable_semantic_ir"`
	EnableCFG          bool               `yaml:"enable_cfg"`
	EnableRuntimeTests bool               `yaml:"enable_runtime_tests"`
	PoCCategories      CategorySet        `yaml:"poc_categories"`
	PoCOutputDir       string             `yaml:"poc_output_dir"`
	PluginDir          string             `yaml:"plugin_dir"`
	// UnconfinedBuild is consent to run a crate's build scripts unconfined. Only its flag sets it, and no file keeps it.
	UnconfinedBuild bool `yaml:"-"`

	MCPMode                string `yaml:"mcp_mode"`
	MCPCommand             string `yaml:"mcp_command"`
	MCPTimeoutMS           int    `yaml:"mcp_timeout_ms"`
	MCPRequiredForAdvanced bool   `yaml:"mcp_required_for_advanced"`

	SensitiveNameRegex       []string      `yaml:"sensitive_name_regex"`
	ExplicitSensitiveMarkers []string      `yaml:"explicit_sensitive_markers"`
	ApprovedWipeFuncs        []string      `yaml:"approved_wipe_funcs"`
	SecureHeapAllocFuncs     []string      `yaml:"secure_heap_alloc_funcs"`
	PoCGeneration            PoCGeneration `yaml:"poc_generation"`

	SignalsConfirmed  int                                   `yaml:"gate_signals_confirmed"`
	SignalsLikely     int                                   `yaml:"gate_signals_likely"`
	NeedIR            CategorySet                           `yaml:"gate_ir_categories"`
	NeedASM           CategorySet                           `yaml:"gate_asm_categories"`
	NeedMCP           CategorySet                           `yaml:"gate_mcp_categories"`
	SignalsWithoutMCP int                                   `yaml:"gate_signals_without_mcp"`
	OverridePhrases   []string                              `yaml:"override_phrases"`
	CategorySeverity  map[zeroize.Category]zeroize.Severity `yaml:"category_severity"`
	ReportTitle       string                                `yaml:"zeroize_report_title"`
}

// PoCGeneration is the plugin's block of PoC settings.
type PoCGeneration struct {
	Enabled    bool        `yaml:"enabled"`
	Categories CategorySet `yaml:"categories"`
	// Only the plugin's generator reads these.
	OutputDir                string `yaml:"output_dir,omitempty"`
	SourceInclusionThreshold int    `yaml:"source_inclusion_threshold,omitempty"`
	StackProbeMaxSize        int    `yaml:"stack_probe_max_size,omitempty"`
	SecretFillByte           int    `yaml:"secret_fill_byte,omitempty"`
}

// WantsPoC reports whether findings of a category get a PoC.
func (z Zeroize) WantsPoC(category zeroize.Category) bool {
	return z.PoCGeneration.Enabled && slices.Contains(z.PoCCategories, category) && slices.Contains(z.PoCGeneration.Categories, category)
}

// Features returns the settings that preflight.json and the report record.
func (z Zeroize) Features() zeroize.Features {
	return zeroize.Features{
		OptLevels: z.OptLevels, MCPMode: z.MCPMode, EnableASM: z.EnableASM,
		EnableSemanticIR: z.EnableSemanticIR, EnableCFG: z.EnableCFG, EnableRuntimeTests: z.EnableRuntimeTests,
	}
}

// CategorySet is a list of categories, for which the word "all" may stand.
type CategorySet []zeroize.Category

// Categories reads category names in any letter case. Validation names those that are unknown.
func Categories(words ...string) CategorySet {
	set := CategorySet{}
	for _, word := range words {
		word = strings.ToUpper(strings.TrimSpace(word))
		if word == "ALL" {
			set = append(set, zeroize.Categories()...)
			continue
		}
		set = append(set, zeroize.Category(word))
	}
	return set
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (s *CategorySet) UnmarshalYAML(node *yaml.Node) error {
	words := []string{node.Value}
	if node.Kind != yaml.ScalarNode {
		if err := node.Decode(&words); err != nil {
			return err
		}
	}
	*s = Categories(words...)
	return nil
}

func (z Zeroize) faults() []string {
	faults := slices.Concat(
		outside("languages", []zeroize.Language{zeroize.C, zeroize.CPP, zeroize.Rust}, z.Languages...),
		outside("opt_levels", zeroize.OptLevels(), z.OptLevels...),
		outside("mcp_mode", []string{MCPOff, MCPPrefer, MCPRequire}, z.MCPMode),
		outside("poc_categories", zeroize.Categories(), z.PoCCategories...),
		outside("poc_generation.categories", zeroize.Categories(), z.PoCGeneration.Categories...),
		outside("gate_ir_categories", zeroize.Categories(), z.NeedIR...),
		outside("gate_asm_categories", zeroize.Categories(), z.NeedASM...),
		outside("gate_mcp_categories", zeroize.Categories(), z.NeedMCP...),
		outside("category_severity", zeroize.Categories(), slices.Sorted(maps.Keys(z.CategorySeverity))...),
		outside("category_severity", zeroize.Severities(), slices.Sorted(maps.Values(z.CategorySeverity))...),
		badPatterns("sensitive_name_regex", z.SensitiveNameRegex),
		badPatterns("override_phrases", z.OverridePhrases),
	)
	for _, rule := range []struct {
		broken bool
		fault  string
	}{
		{len(z.Languages) == 0, "languages is empty, and needs at least one of c, cpp, rust"},
		{len(z.OptLevels) == 0, "opt_levels is empty, and needs at least one level"},
		{len(z.Exclude.Malformed()) > 0, fmt.Sprintf("exclude has %q, which is no pattern for a path", z.Exclude.Malformed())},
		{z.MaxTUs < 0, fmt.Sprintf("max_tus is %d, and may be 0 for no limit, or more", z.MaxTUs)},
		{z.MCPTimeoutMS < 1, fmt.Sprintf("mcp_timeout_ms is %d, and must be 1 or more", z.MCPTimeoutMS)},
		{z.SignalsLikely < 1, fmt.Sprintf("gate_signals_likely is %d, and must be 1 or more", z.SignalsLikely)},
		{
			z.SignalsConfirmed < z.SignalsLikely,
			fmt.Sprintf("gate_signals_confirmed is %d, and may not be below gate_signals_likely", z.SignalsConfirmed),
		},
		{z.SignalsWithoutMCP < 0, fmt.Sprintf("gate_signals_without_mcp is %d, and may not be negative", z.SignalsWithoutMCP)},
		{strings.TrimSpace(z.ReportTitle) == "", "zeroize_report_title is empty, and needs some text"},
	} {
		if rule.broken {
			faults = append(faults, rule.fault)
		}
	}
	return faults
}

// outside names each value of a key that is not allowed.
func outside[T ~string](key string, allowed []T, values ...T) []string {
	words := make([]string, len(allowed))
	for i, word := range allowed {
		words[i] = string(word)
	}
	var faults []string
	for _, value := range values {
		if !slices.Contains(allowed, value) {
			faults = append(faults, fmt.Sprintf("%s has %q, which is not one of %s", key, value, strings.Join(words, ", ")))
		}
	}
	return faults
}

func badPatterns(key string, patterns []string) []string {
	var faults []string
	for _, pattern := range patterns {
		if _, err := regexp.Compile(pattern); err != nil {
			faults = append(faults, fmt.Sprintf("%s has %q: %v", key, pattern, err))
		}
	}
	return faults
}
