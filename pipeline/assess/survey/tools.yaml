# What the survey knows of languages and tools. A pattern is a Go regular expression, and a list of
# patterns stands for any of them. A place is a pattern for the end of a path and, for INI or TOML, one for a section.

languages:
  - {name: Go, extensions: [.go], static: true}
  - {name: Rust, extensions: [.rs], static: true}
  - {name: Java, extensions: [.java], static: true}
  - {name: Kotlin, extensions: [.kt], static: true}
  - {name: Swift, extensions: [.swift], static: true}
  - {name: "C#", extensions: [.cs], static: true}
  - {name: Scala, extensions: [.scala], static: true}
  - {name: C, extensions: [.c], static: true}
  - {name: C++, extensions: [.cc, .cpp, .cxx], static: true}
  - {name: Haskell, extensions: [.hs], static: true}
  - {name: Dart, extensions: [.dart], static: true}
  - {name: Zig, extensions: [.zig], static: true}
  - {name: Solidity, extensions: [.sol], static: true}
  - {name: Vyper, extensions: [.vy], static: true}
  - {name: Move, extensions: [.move], static: true}
  - {name: Cairo, extensions: [.cairo], static: true}
  - {name: TypeScript, extensions: [.ts, .tsx, .mts]}
  - {name: JavaScript, extensions: [.js, .jsx, .mjs, .cjs]}
  - {name: Python, extensions: [.py]}
  - {name: Ruby, extensions: [.rb]}
  - {name: PHP, extensions: [.php]}
  - {name: Elixir, extensions: [.ex, .exs]}
  - {name: Lua, extensions: [.lua]}
  - {name: Perl, extensions: [.pl]}
  - {name: Shell, extensions: [.sh]}

# Other people's code and sample projects, whose configuration guards nothing here.
vendored:
  - (^|/)(vendor|node_modules|third[_-]party|test[_-]?data|_*fixtures_*|\.venv|site-packages)/
  - ^(tests?/.*)?examples?/

# The first that fits the main language, and whose file is tracked and matches "has" but not "lacks".
test_commands:
  - {languages: [Go], command: go test ./..., file: go.mod}
  - {languages: [Rust], command: cargo test, file: Cargo.toml}
  - {languages: [Solidity], command: forge test, file: foundry.toml}
  - {languages: [Python], command: pytest, file: pyproject.toml, has: pytest}
  - {languages: [Python], command: pytest, file: tox.ini, has: pytest}
  - {languages: [Python], command: pytest, file: pytest.ini}
  - {languages: [TypeScript, JavaScript, Solidity], command: npm test, file: package.json, has: '"test"\s*:', lacks: no test specified}
  - {languages: [Java, Kotlin], command: mvn test, file: pom.xml}
  - {languages: [Java, Kotlin], command: ./gradlew test, file: gradlew}
  - {command: make test, file: Makefile, has: '(?m)^test\s*:'}
  - {languages: [Ruby], command: bundle exec rspec, file: .rspec}
  - {languages: [Ruby], command: bundle exec rake test, file: Rakefile, has: 'TestTask'}
  - {languages: [C, C++], command: make check, file: Makefile.am, has: '(?m)^(check_|TESTS)'}
  - {languages: [C, C++], command: ctest, file: CMakeLists.txt, has: 'enable_testing|include\(CTest'}
  - {languages: ["C#"], command: dotnet test, file: global.json}
  - {languages: [Swift], command: swift test, file: Package.swift}
  - {languages: [PHP], command: vendor/bin/phpunit, file: composer.json, has: phpunit}

type_checkers:
  - name: tsc
    languages: [TypeScript, JavaScript]
    strict: '"strict"\s*:\s*true|@tsconfig/strictest'
    places: [{files: '[tj]sconfig[^/]*\.json'}]
  - name: mypy
    languages: [Python]
    strict: (?im)^\s*(strict\s*=\s*true)
    places: [{files: '\.?mypy\.ini|setup\.cfg', section: mypy}, {files: pyproject\.toml, section: tool\.mypy}]
  - name: pyright
    languages: [Python]
    strict: typeCheckingMode"?\s*[:=]\s*["']strict["']
    places: [{files: pyrightconfig\.json}, {files: pyproject\.toml, section: 'tool\.(based)?pyright'}]
  - name: Sorbet
    languages: [Ruby]
    strict: --typed[=\s]+(?:strict|strong)
    places: [{files: sorbet/config}]
  - name: PHPStan
    languages: [PHP]
    strict: level:\s*(?:max|8|9|10)
    places: [{files: 'phpstan\.neon(\.dist)?'}]

# A language's first linter is the one to advise. "rule" matches an enabled limit on complexity or length.
# "off" is for a linter whose setting is on by default, and matches what turns it off.
# "group" matches a wildcard that enables the setting, unless the configuration names that to take it out.
# A "fixed" linter has no such limit, by design. golangci-lint and Ruff have none of these keys, and are read by code.
linters:
  - advice: {tool: golangci-lint, file: .golangci.yml, setting: gocyclo, command: golangci-lint run}
    languages: [Go]
    runs: golangci-lint
    places: [{files: '\.golangci\.(ya?ml|json|toml)'}]
  - advice: {tool: ESLint, file: eslint.config.js, setting: complexity, command: npx eslint .}
    languages: [TypeScript, JavaScript]
    runs: \beslint\b|next lint
    places: [{files: '\.eslintrc(\.\w+)?|eslint\.config\.\w+'}]
    # "complexity": ["error", 9]
    rule: \b((?:cognitive-)?complexity|max-lines(?:-per-function)?|max-statements|max-depth)["']?\s*:[\s\[-]*["']?(?:error|warn|1|2)
  - advice: {tool: Biome, file: biome.json, setting: noExcessiveCognitiveComplexity, command: npx biome lint}
    languages: [TypeScript, JavaScript]
    runs: biome (ci|check|lint)
    places: [{files: 'biome\.jsonc?'}]
    # "noExcessiveCognitiveComplexity": {"level": "error"}
    rule: '"(noExcessive(?:CognitiveComplexity|LinesPer\w+))"\s*:\s*(?:\{[^}]*?"level"\s*:\s*)?"(?:error|warn|on)"'
  - advice: {tool: Ruff, file: pyproject.toml, setting: C901, command: ruff check}
    languages: [Python]
    runs: \bruff(-check|-action| check| \.|$)
    places: [{files: '\.?ruff\.toml'}, {files: pyproject\.toml, section: tool\.ruff}]
  - advice: {tool: flake8, file: .flake8, setting: max-complexity, command: flake8}
    languages: [Python]
    runs: \bflake8\b
    places: [{files: '\.flake8|setup\.cfg|tox\.ini', section: flake8}]
    rule: max[-_](?:cognitive[-_])?complexity\s*=\s*\d+
  - advice: {tool: pylint, file: .pylintrc, setting: too-many-branches, command: pylint .}
    languages: [Python]
    runs: \bpylint\b
    places: [{files: '\.?pylintrc'}, {files: pyproject\.toml, section: tool\.pylint}]
    # disable = missing-docstring, R0912
    "off": (?m)^disable\s*=(?:.|\n[\s\]])*?\b(?:all|R|design|too-many-branches|R0912)\b
  - advice: {tool: RuboCop, file: .rubocop.yml, setting: Metrics/CyclomaticComplexity, command: rubocop}
    languages: [Ruby]
    runs: \brubocop\b
    places: [{files: \.rubocop\.yml}]
    "off": DisabledByDefault:\s*true|Metrics(?:/CyclomaticComplexity)?:\s+Enabled:\s*false
  - advice: {tool: Standard, file: .standard.yml, command: bundle exec standardrb}
    languages: [Ruby]
    runs: standardrb|standard-ruby-action|rake standard
    places: [{files: \.standard\.yml}]
    fixed: true
  - advice: {tool: Clippy, file: Cargo.toml, setting: too_many_lines, command: cargo clippy}
    languages: [Rust]
    runs: \bclippy\b
    places: [{files: '\.?clippy\.toml'}, {files: Cargo\.toml, section: '(workspace\.)?lints\.clippy'}]
    rule: (?m)^(too_many_lines|cognitive_complexity|pedantic)\s*=.*"(?:warn|deny|forbid)"
  - advice: {tool: detekt, file: detekt.yml, setting: CyclomaticComplexMethod, command: ./gradlew detekt}
    languages: [Kotlin]
    runs: detekt|gradlew? (check|build)
    places: [{files: 'detekt[\w-]*\.ya?ml'}]
    rule: (\w*ComplexMethod|LongMethod|LargeClass):\s+active:\s*true
  - advice: {tool: Checkstyle, file: checkstyle.xml, setting: CyclomaticComplexity, command: "mvn checkstyle:check"}
    languages: [Java]
    runs: checkstyle|gradlew? (check|build)|mvnw? .*verify
    places: [{files: 'checkstyle[\w-]*\.xml'}]
    rule: '"(CyclomaticComplexity|NPathComplexity|MethodLength|FileLength|JavaNCSS)"'
  - advice: {tool: PMD, file: pmd.xml, setting: CyclomaticComplexity, command: "mvn pmd:check"}
    languages: [Java]
    runs: \bpmd|gradlew? (check|build)|mvnw? .*verify
    places: [{files: 'pmd[\w-]*\.xml|pmd/[\w-]*\.xml'}]
    rule: /((?:Cyclomatic|Cognitive|NPath)Complexity|NcssCount)"
  - advice: {tool: SwiftLint, file: .swiftlint.yml, setting: cyclomatic_complexity, command: swiftlint}
    languages: [Swift]
    runs: (?i)swiftlint
    places: [{files: '\.swiftlint\.ya?ml'}]
    "off": only_rules:|disabled_rules:(?:\s+- \w+)*\s+- cyclomatic_complexity
  - advice: {tool: clang-tidy, file: .clang-tidy, setting: readability-function-cognitive-complexity, command: run-clang-tidy}
    languages: [C, C++]
    runs: clang-tidy
    places: [{files: \.clang-tidy}]
    rule: '[\s,''"](readability-function-(?:cognitive-complexity|size))[\s,''"]'
    group: '[\s,''"](readability-\*)'
  - advice: {tool: Solhint, file: .solhint.json, setting: code-complexity, command: "npx solhint '**/*.sol'"}
    languages: [Solidity]
    runs: solhint
    places: [{files: \.solhint\.json}]
    rule: '"(code-complexity|function-max-lines)"\s*:[\s\[]*"(?:error|warn)"'
  - advice: {tool: PHPMD, file: phpmd.xml, setting: rulesets/codesize.xml, command: vendor/bin/phpmd src text phpmd.xml}
    languages: [PHP]
    runs: \bphpmd\b
    places: [{files: '\.?phpmd[\w.-]*\.(xml|dist)'}]
    rule: rulesets/codesize\.xml
  - advice: {tool: .NET code analysis, file: .editorconfig, setting: dotnet_diagnostic.CA1502.severity, command: dotnet build -warnaserror}
    languages: ["C#"]
    runs: dotnet (build|test)
    places: [{files: \.editorconfig|\.globalconfig}]
    rule: dotnet_diagnostic\.(CA1502)\.severity\s*=\s*(?:warning|error)

# Tools that check imports. One with "has" counts only where its place matches that. Without "runs", the tests run it.
boundary_tools:
  - {name: go-arch-lint, place: {files: '\.go-arch-lint\.ya?ml'}, runs: go-arch-lint}
  - name: import-linter
    place: {files: '\.importlinter|setup\.cfg|pyproject\.toml', section: '(tool\.)?importlinter'}
    runs: lint-imports|import-linter
  - {name: tach, place: {files: tach\.toml}, runs: \btach\b}
  - {name: dependency-cruiser, place: {files: \.dependency-cruiser\.\w+}, runs: depcruise|dependency-cruise}
  - {has: '(?i)archunit', place: {files: 'pom\.xml|build\.gradle(\.kts)?|libs\.versions\.toml'}}
  - has: boundaries/element-types|import/no-restricted-paths|enforce-module-boundaries
    place: {files: '\.eslintrc(\.\w+)?|eslint\.config\.\w+'}
    runs: \beslint\b

steps:
  test:
    - \b(go test|gotestsum|cargo (\+\S+ )?(test|nextest|llvm-cov|tarpaulin)|pytest|unittest|vitest|jest|mocha|rspec|phpunit|ctest)\b
    - \b((forge|hardhat|dotnet|swift|mix|rake|rails|bun|deno|npm|pnpm|yarn|make|playwright|bazel) (run )?test|node --test|rake spec)\b
    - \b(mvnw?|gradlew?)( \S+)*? (test|verify|check|build|package|install)\b
  # Counts only where no step is plainly a test: "make check", "$CARGO test", "./run-tests.sh", but not the shell's "test -f".
  likely_test:
    - \b(make( -\S+)* (dist)?check|make( -\S+)* [\w-]*tests?|tox|nox)\b
    - (\$\w+|\}|\b(meson|ninja|sbt|cabal|stack|dart|flutter|zig build|xcodebuild\b.*|fastlane|composer|just|task|turbo( run)?))\s+tests?\b
    - \bfastlane( ios| mac| android)? (\w*test\w*|scan)\b
    - \b[\w-]*tests?\.(sh|py|ps1)\b
  build:
    - \b((go|cargo|cross|forge|dotnet|swift|docker|bazel|uv|poetry|hatch|flit|vite|next|gem) (\+\S+ )?build|cargo (\+\S+ )?check)\b
    - \b((npm|pnpm|yarn|bun) (run )?build|tsc|cmake --build|make (build|all)|(hardhat|mix) compile)\b
    - \b(python3? -m build|tox|uv sync|poetry install|goreleaser|build-push-action)\b
    - \b(mvnw?|gradlew?)( \S+)*? (compile|test|verify|build|assemble|package|install)\b
    - (go|pip3?) install( -e)? ["']?\.
  # Counts only where no step is plainly a build: a bare make, or a builder that a variable names.
  likely_build: ['^make( -\S+)*$', '(\$\w+|\}) build\b']
  lint:
    - \b(golangci-lint|go vet|staticcheck|eslint|biome (ci|check|lint)|oxlint|next lint|ruff(-check|-action| check)|flake8|pylint)\b
    - \b(rubocop|cargo (\+\S+ )?clippy|clippy|detekt|ktlint|checkstyle|pmd|swiftlint|clang-tidy|solhint|slither-action|shellcheck)\b
    - \b(phpstan|credo|super-linter|megalinter|(npm|pnpm|yarn|bun|make) (run )?lint)\b
    - \b(phpmd|phpcs|psalm|php-cs-fixer|dotnet format|standardrb|standard-ruby-action|rake standard|cppcheck|deno lint)\b
    - \bruff( \.|$)
  # Counts only where no step is plainly a linter, because tests of contracts call it too.
  likely_lint: ['(^| )slither( |$)']
  coverage:
    - (^| )(--?cover(profile|pkg|mode|age)?|--cov)\b
    - \b(codecov|coveralls|llvm-cov|tarpaulin|grcov|gcovr|lcov|nyc|c8|jacoco\w*)\b
    - \b(coverage (run|report)|(forge|hardhat) coverage|go tool cov(er|data)|go-test-coverage)\b

coverage:
  python: {files: '\.coveragerc|setup\.cfg|tox\.ini|pyproject\.toml', section: 'run|report|coverage:\w+|tool\.coverage'}
  codecov: {files: '\.?codecov\.ya?ml'}
  # Files that hold nothing but coverage settings, and files that may hold some.
  own: {files: '\.nycrc(\.\w+)?|\.c8rc(\.json)?|\.testcoverage\.ya?ml|\.?tarpaulin\.toml|\.simplecov|\.coveralls\.yml|\.solcover\.js'}
  shared:
    files: (jest|vitest|vite)\.config\.\w+|package\.json|pom\.xml|build\.gradle(\.kts)?|(spec|test|rails)_helper\.rb|pytest\.ini|pyproject\.toml
  settings: [collectCoverage, '[\s"''{,]coverage["'']?\s*:', jacoco, SimpleCov\.start, --cov\b]
  thresholds:
    - --cov-fail-under[= ][1-9][\d.]*
    - coverageThreshold
    - (?s:coverage\s*:.*?(thresholds)\s*:)
    - minimum_coverage[ (]+\d+
    - jacocoTestCoverageVerification|COVEREDRATIO
    - '"check-coverage"\s*:\s*true'

# An agent's action that only answers comments reviews no change, hence "needs_pull_requests".
review_services:
  - {name: CodeRabbit, files: '\.coderabbit\.ya?ml', runs: coderabbitai/}
  - {name: Sonar, files: 'sonar-project\.properties|\.sonarcloud\.properties', runs: '(?i)sonarsource/|sonar-scanner|sonar:sonar'}
  - {name: Code Climate, files: '\.codeclimate\.(ya?ml|json)|\.qlty/qlty\.toml', runs: codeclimate analyze}
  - name: Copilot
    files: \.github/(copilot-[\w-]*review[\w.-]*|instructions/[\w.-]*review[\w.-]*)
    runs: copilot-pull-request-reviewer|--add-reviewer @?copilot
    instructions: \.github/copilot-instructions\.md
  - {name: DeepSource, files: \.deepsource\.toml, runs: deepsourcelabs/}
  - {name: Codacy, files: '\.codacy\.ya?ml', runs: codacy-analysis}
  - {name: Sourcery, files: \.sourcery\.yaml, runs: sourcery review}
  - {name: PR-Agent, files: \.pr_agent\.toml, runs: /pr-agent}
  - {name: Greptile, files: greptile\.json, runs: greptileai/}
  - {name: Gemini Code Assist, files: '\.gemini/(config\.yaml|styleguide\.md)', runs: run-gemini-cli}
  - {name: Bugbot, files: \.cursor/BUGBOT\.md, runs: cursor/bugbot}
  - {name: Claude, files: '\.github/workflows/claude[\w-]*review\.ya?ml', runs: anthropics/claude-code, needs_pull_requests: true}

planning:
  task_tools: ^(?:.*/)?\.(?:taskmaster|speckit|specify|gsd|beads)/
  task_files: (?i)(^|[/_. -])(backlog|sprints?)([/_. \d-]|$)
  lessons: (?i)(^|[/_. -])(retros?|retrospectives?|learnings|lessons[_ -]learn(ed|t)|post[_-]?mortems?)([/_. \d-]|$)|(^|/)lessons\.\w+$
  extensions: ["", .md, .mdx, .txt, .rst, .adoc, .org, .yml, .yaml]
