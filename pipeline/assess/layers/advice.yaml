# What the report says of each layer, from 0 to 8.
#   judge:  what no file can show, and so is left to the person
#   needs:  what Present needs, for a gap that the facts do not name
#   harm:   what a gap lets happen
#   remedy: the action for a gap that only the person has seen. It follows from "judge".
#           {file} is the first file behind the suggestion, or else "file".
layers:
  - judge: Whether the instructions and docs are true, which a grade cannot tell.
    needs: Present needs accurate instructions for agents, and current docs that links reach.
    harm: a newcomer starts from a guess
    file: README.md
    remedy:
      action: correct what the instructions get wrong
      first_step: Follow {file} in a fresh clone, and note each command or path that fails
      done_when: Every command in {file} runs in a fresh clone, and every path in it exists
      scope_fence: Instructions and docs; no source edits
  - judge: Whether dead-code candidates are tracked. If they are not, the layer is Partial at best.
    needs: Present needs telemetry that an agent can query, and dead-code candidates that are tracked.
    harm: what is in use looks the same as what is dead
    file: docs/runbook.md
    remedy:
      action: write down how to tell whether a piece of code still runs
      first_step: In {file}, add a query that shows the last use of one entry point, and list the code that is suspected dead
      done_when: Someone else runs the query in {file} and gets live data, and each suspect has an owner
      scope_fence: The runbook and read-only query tools; delete nothing
  - judge: Whether the code has domain types and immutable data, or passes strings and maps around.
    needs: Present needs strictly checked types that model the domain.
    harm: a value of the wrong type shows only at run time
    file: README.md
    remedy:
      action: give one value that is passed around as a string or a map its own type
      first_step: Open {file}, and pick the string or map parameter that most of its functions take
      done_when: The type checker refuses a trial call that passes a plain string or map there, and the tests pass
      scope_fence: That type and the signatures that use it; same behaviour
  - judge: Whether the limits are low enough to bite.
    needs: Present needs a limit on complexity or length that fails CI.
    harm: a function can grow without anything objecting
    file: .github/workflows/ci.yml
    remedy:
      action: lower the linter's limit on function complexity to 15
      first_step: Set the limit in {file}, and exempt the functions that break it today
      done_when: CI passes, and fails on a trial function with 16 branches
      scope_fence: The linter's configuration; no source edits to quiet old violations
  - judge: Whether the rules cover the boundaries that matter.
    needs: Present needs boundary rules that fail CI.
    harm: a dependency can cross a boundary unnoticed
    file: .github/workflows/ci.yml
    remedy:
      action: add a rule for the most important boundary that is not checked
      first_step: Read the rules in {file}, and name one import between two top folders that they allow and should not
      done_when: CI passes, and fails on a trial import across that boundary
      scope_fence: The rule and its CI step; move no code
  - judge: Whether a failure blocks merging, and whether the skipped tests are more than platform conditions.
    needs: Present needs build, lint, test and coverage steps whose failure blocks a merge.
    harm: a bad change can reach the main branch
    file: .github/workflows/ci.yml
    remedy:
      action: make a failing build, lint or test job block the merge
      first_step: List the jobs in {file}, and mark each as a required check in the main branch's protection settings
      done_when: A trial pull request with a failing test cannot be merged
      scope_fence: The CI configuration and the branch's settings; no source edits
  - judge: Whether the threshold covers the code that matters.
    needs: Present needs an enforced coverage threshold, and a mutation run that at most 30% of mutants survive.
    harm: wrong behaviour can pass the tests
    file: .github/workflows/ci.yml
    remedy:
      action: extend the coverage threshold to the riskiest files
      first_step: Compare what {file} includes and omits with the hotspots in this report
      done_when: CI passes, and fails on a trial change that adds an untested branch to the first hotspot
      scope_fence: The coverage configuration and tests; add no test only to raise the number
  - judge: Whether the service is active and comments on design. Only then is the layer Present.
    needs: Present needs a review service that comments on the design of every change.
    harm: a design flaw is caught only if a person happens to see it
    file: .coderabbit.yaml
    remedy:
      action: give a review service this repository's design rules
      first_step: In {file}, list the three rules that reviewers repeat most
      done_when: The service comments on a trial pull request that breaks one of them
      scope_fence: The service's configuration; it does not replace human review
  - judge: Whether a lesson has ever changed a rule.
    needs: Present needs a tracked backlog, and lessons that have changed a rule.
    harm: the same mistake can be made twice
    file: docs/learnings.md
    remedy:
      action: turn the latest lesson into a rule or a check
      first_step: Take the last change that went wrong, and write in {file} which check would have caught it
      done_when: That check is committed, and the entry in {file} links to it
      scope_fence: That entry and the rule or check that it names

# How to set a safeguard up in each language. The entry without a name is for all others.
# "coverage" names the tool to use where coverage_commands has no command.
languages:
  "":
    types: {step: Commit the configuration of a type checker}
    boundaries: {file: scripts/check-boundaries.sh, step: "Create `scripts/check-boundaries.sh` with a rule"}
  Go:
    boundaries: {file: .golangci.yml, step: "Add a `depguard` rule to `.golangci.yml`"}
    mutation: gremlins unleash
  Python:
    types: {file: pyproject.toml, step: "Add `[tool.mypy]` with `strict = true` to `pyproject.toml`"}
    boundaries: {file: .importlinter, step: "Add an import-linter contract to `.importlinter`"}
    mutation: mutmut run
    coverage: coverage.py
  TypeScript:
    types: {file: tsconfig.json, step: 'Create `tsconfig.json` with `"strict": true`'}
    boundaries: &cruiser {file: .dependency-cruiser.cjs, step: "Add a `forbidden` rule to `.dependency-cruiser.cjs`"}
    mutation: npx stryker run
  JavaScript:
    types: {file: tsconfig.json, step: 'Create `tsconfig.json` with `"checkJs": true` and `"strict": true`'}
    boundaries: *cruiser
    mutation: npx stryker run
  Ruby:
    types: {file: sorbet/config, step: "Run `srb init`"}
    mutation: bundle exec mutant run
    coverage: SimpleCov
  PHP:
    types: {file: phpstan.neon, step: "Create `phpstan.neon` with `level: max`"}
    mutation: vendor/bin/infection
  "C#":
    mutation: dotnet stryker
  Java:
    boundaries: {file: ArchitectureTest.java, step: "Add an ArchUnit rule in `ArchitectureTest.java`"}
    mutation: mvn test-compile org.pitest:pitest-maven:mutationCoverage
    coverage: the JaCoCo plugin
  Kotlin:
    coverage: the Kover plugin
  C: &gcov
    coverage: "`--coverage` among the compiler's flags, then `gcovr`"
  C++: *gcov
  Rust:
    mutation: cargo mutants

# The command that measures coverage, by the one that runs the tests.
coverage_commands:
  go test ./...: go test -coverprofile=cover.out ./...
  pytest: pytest --cov
  cargo test: cargo llvm-cov
  forge test: forge coverage
  mvn test: mvn org.jacoco:jacoco-maven-plugin:prepare-agent test org.jacoco:jacoco-maven-plugin:report
  vendor/bin/phpunit: vendor/bin/phpunit --coverage-text
  vitest: npx vitest run --coverage
  jest: npx jest --coverage
  dotnet test: dotnet test --collect:"XPlat Code Coverage"
  npm test: npx c8 npm test
  swift test: swift test --enable-code-coverage
