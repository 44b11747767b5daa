# The zeroization audit.

# The compile database of a C or C++ project. Empty looks in the usual places.
compile_db: ""
# The Cargo.toml of a Rust crate or workspace. Empty looks in the repository's top folder, and two levels below it.
cargo_manifest: ""
# The crate's features to turn on, as cargo takes them.
features: []
# Turn on all of them.
all_features: false
# Leave its default features off.
no_default_features: false
# The languages to audit: c, cpp, rust.
languages: [c, cpp, rust]
# Paths in the repository to leave out of the audit, such as vendor or "third_party/**/*.c". They are no gap.
exclude: []
# The most translation units to analyse. 0 sets no limit.
max_tus: 0
# The optimisation levels to compare, of O0, O1, O2, O3, Os and Oz.
opt_levels: [O0, O1, O2]
# Look at the assembly, for STACK_RETENTION and REGISTER_SPILL.
enable_asm: true
# Look at the stores left in optimised IR, for LOOP_UNROLLED_INCOMPLETE.
enable_semantic_ir: true
# Follow paths, for MISSING_ON_ERROR_PATH and NOT_DOMINATING_EXITS.
enable_cfg: true
# Also write each verified PoC to tests/ as a regression test.
enable_runtime_tests: false
# The categories that get a PoC: all, or a list.
poc_categories: all
# The folder for PoC sources. Empty means poc/ in the work directory.
poc_output_dir: ""
# The zeroize-audit plugin's skill folder, if its analysers will go on with this work directory.
plugin_dir: ""

# What to do without an MCP server, which only the plugin uses: off does not try, prefer goes on, require stops.
mcp_mode: prefer
# The command that starts the MCP server. It is split into words and never given to a shell.
mcp_command: ""
# How long the server has to complete its handshake.
mcp_timeout_ms: 10000
# Without MCP evidence, hold the gate_mcp_categories at needs_review unless they have enough other signals.
mcp_required_for_advanced: true

# Regular expressions for further names that are sensitive, whatever their type.
sensitive_name_regex: []
# Text or regular expressions that mark a declaration as sensitive.
explicit_sensitive_markers: ['annotate("sensitive")', '\bSENSITIVE\b', '#\[secret\]', 'Secret<', 'secrecy::Secret']
# Functions whose wipe the compiler may not remove.
approved_wipe_funcs:
  - explicit_bzero
  - explicit_memset
  - memset_explicit
  - memset_s
  - SecureZeroMemory
  - RtlSecureZeroMemory
  - OPENSSL_cleanse
  - sodium_memzero
  - mbedtls_platform_zeroize
  - zeroize
# Allocators whose blocks are locked in memory.
secure_heap_alloc_funcs:
  - OPENSSL_secure_malloc
  - OPENSSL_secure_zalloc
  - CRYPTO_secure_malloc
  - CRYPTO_secure_zalloc
  - sodium_malloc
  - sodium_allocarray
  - gcry_malloc_secure
# The plugin's PoC settings. enabled and categories narrow poc_categories; its other keys are kept for the plugin.
poc_generation:
  enabled: true
  categories: all

# How many distinct evidence sources allow confirmed.
gate_signals_confirmed: 2
# How many allow likely.
gate_signals_likely: 1
# Categories that are unproven without an IR diff.
gate_ir_categories: [OPTIMIZED_AWAY_ZEROIZE]
# Categories that are unproven without assembly evidence.
gate_asm_categories: [STACK_RETENTION, REGISTER_SPILL]
# Categories that mcp_required_for_advanced applies to.
gate_mcp_categories: [SECRET_COPY, MISSING_ON_ERROR_PATH, NOT_DOMINATING_EXITS]
# How many signals other than mcp let those pass without MCP.
gate_signals_without_mcp: 2
# Regular expressions for a comment that argues a finding away. The finding stands, and the comment is noted.
override_phrases:
  - "compiler (won.?t|will not|does not|doesn.?t|cannot|can.?t|never) (remove|optimi[sz]e|drop|elide)"
  - "hot[ -]path"
  - "(not|isn.?t) (a |really |really a )?(real )?(secret|sensitive)"
  - "fix (it |this )?later"
  - "memset is (enough|sufficient|fine)"
# The severity of a finding that states none.
category_severity:
  MISSING_SOURCE_ZEROIZE: medium
  PARTIAL_WIPE: medium
  NOT_ON_ALL_PATHS: medium
  SECRET_COPY: high
  INSECURE_HEAP_ALLOC: high
  OPTIMIZED_AWAY_ZEROIZE: high
  STACK_RETENTION: high
  REGISTER_SPILL: high
  MISSING_ON_ERROR_PATH: high
  NOT_DOMINATING_EXITS: high
  LOOP_UNROLLED_INCOMPLETE: medium
# The heading of final-report.md.
zeroize_report_title: Zeroize Audit Report
