package zeroize

// The work directory's folders and files, relative to it.
const (
	PreflightFile = "preflight.json"
	ConfigFile    = "merged-config.yaml"
	StateFile     = "orchestrator-state.json"
	FailureFile   = "preflight-failure.json"
	AnalysisFile  = "analysis.json"
	SeenFile      = "seen-sources.json"
	LedgerFile    = "numbers.json"
	MCPStatusFile = "mcp-evidence/status.json"

	SourceDir          = "source-analysis"
	SourceFindingsFile = SourceDir + "/source-findings.json"
	ObjectsFile        = SourceDir + "/sensitive-objects.json"
	BuildsFile         = SourceDir + "/builds.json"
	TUMapFile          = SourceDir + "/tu-map.json"

	// CompilerDir has a folder for each tu_hash.
	CompilerDir     = "compiler-analysis"
	RustCompilerDir = "rust-compiler-analysis"
	// CratesFile lists the packages that auditdesk has analysed, and RustGapsFile the patterns that the plugin has not.
	CratesFile   = RustCompilerDir + "/crates.json"
	RustGapsFile = RustCompilerDir + "/coverage-gaps.json"
	// CargoDir has the build of a workspace.
	CargoDir = "rust-build"

	PoCDir           = "poc"
	ManifestFile     = PoCDir + "/poc_manifest.json"
	ValidationFile   = PoCDir + "/poc_validation_results.json"
	VerificationFile = PoCDir + "/poc_verification.json"
	FinalResultsFile = PoCDir + "/poc_final_results.json"

	ReportDir       = "report"
	RawFindingsFile = ReportDir + "/raw-findings.json"
	IDMappingFile   = ReportDir + "/id-mapping.json"
	FindingsFile    = ReportDir + "/findings.json"
	SARIFFile       = ReportDir + "/findings.sarif"
	FinalReportFile = ReportDir + "/final-report.md"
	ErrorReportFile = ReportDir + "/error-report.md"
	NotesFile       = ReportDir + "/notes.md"

	TestsDir = "tests"
	// BuildDir is where auditdesk has the project's build system make a compile database.
	BuildDir = "auditdesk-build"
	// CacheDir has a folder for each tu_hash. PreviousDir keeps what auditdesk did not write and had to replace.
	CacheDir    = "analysis-cache"
	PreviousDir = "previous"
)

// The files in a unit's folder, and in RustCompilerDir.
const (
	MIRFindingsName = "mir-findings.json"
	IRFindingsName  = "ir-findings.json"
	ASMFindingsName = "asm-findings.json"
	CFGFindingsName = "cfg-findings.json"
	SemanticIRName  = "semantic-ir.json"
	SupersededName  = "superseded-findings.json"
	// IRName is the unit's IR, which stays as evidence if the unit has findings.
	IRName = "O0.ll"
)
