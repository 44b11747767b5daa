# What marks unfinished work. In each pattern the first group that matches is the marker's keyword.

# Patterns are slow, so only a comment that starts with one of these, in any case, is tried as a TODO or a suppression,
# and only a line that holds one of the hints, or starts with x, as a disabled test.
comment_starts: ['@', todo, fixme, hack, xxx, noqa, nosec, nolint, nosonar, 'type:', py, 'lint:', eslint, biome, tslint, rubocop,
  swiftlint, solhint, slither, phpcs, shellcheck]
disabling_hints: [kip, KIP, gnore, isabled, DISABLED_, fail, Failure, fixme, pending, Incomplete]

# The start of a line of a comment: "TODO: split", "@todo", "fixme(ann)". In lower case the word alone is prose.
todo: '^(?:(TODO|FIXME|HACK|XXX)\b|(?i:@(todo|fixme)\b|(todo|fixme|hack)[:(]))'

# A comment with both promises a removal.
deprecated: '(?i)\b(deprecated)\b'
removal: '(?i)\b(will|to|should|can) be (removed|deleted|dropped)\b|\bfor removal\b|\bremove (this|it|in|after|once|when)\b'
# A removal that waits for a release is planned: "in 9.0", "in v3", "the next major version".
release: '(?i)\b(v|version |in |after )\d+|\d\.[\dx]|\bmajor\b'

# The start of a comment. Whatever follows the match names a rule or a reason.
suppression: '^(noqa|type: ?ignore|pyright: ?ignore|pylint: ?disable|nosec|nolint|NOLINT(?:NEXTLINE|BEGIN)?|lint:ignore|eslint-disable(?:-next-line|-line)?|biome-ignore|tslint:disable(?:-next-line|-line)?|@ts-ignore|@ts-nocheck|NOSONAR|rubocop:(?:disable|todo)|swiftlint:disable(?::next|:this)?|solhint-disable(?:-next-line|-line)?|slither-disable-next-line|phpcs:(?:ignore|disable)|@phpstan-ignore(?:-next-line|-line)?|@psalm-suppress|shellcheck disable)\b'

# A line of code. These always name their rule, other than a bare pragma.
suppressing_code: '^(@SuppressWarnings|@(?:file:)?Suppress|\[SuppressMessage|#!?\[allow)\(|^(#pragma warning disable)\b'
deprecating_code: '^(@Deprecated)\(.*forRemoval\s*=\s*true'

# A line of code that turns a test off wherever it stands.
disabling_line: '^(@(?:pytest\.mark\.|unittest\.)?skip)(?:$|\()|^(@pytest\.mark\.xfail)(?:$|\((?:$|reason|strict|raises|\)))|^(@(?:unittest\.)?expectedFailure|@Disabled|@Ignore|\[Ignore|#\[ignore)\b|^\[(?:Fact|Theory)\(.*\b(Skip) ?=|^((?:it|test|describe|context|suite)\.(?:skip|failing|fixme)|x(?:it|describe|context|test))[( ]\s*["''`]|^TEST(?:_[FP])?\(.*\b(DISABLED_)'
# A statement that does so where it stands directly inside a test.
disabling_statement: '^(\w+\.Skip(?:f|Now)?|pytest\.(?:skip|xfail)|self\.skipTest|this\.skip|GTEST_SKIP|throw XCTSkip|vm\.skip)\(|^\S*(markTest(?:Skipped|Incomplete))\(|^(skip|pending)(?:$|[ (]["''])'
test_header: '\b(func|def|function) [tT]est|^(t\.Run|it|test|TEST(_[FP])?)[( ]'
condition: '\b(if|unless)\b[^"'']*$'

# What ties a marker to a plan: "#123", "PROJ-45", "issue 7", a URL, a date, or the release that may break compatibility.
link: '#\d+|\b[A-Z][A-Z0-9]+-\d+\b|\bb/\d+|\(\d+\)|(?i:\b(issue|bug|ticket|gh)[ :-]*\d+)|\w://|\b20\d\d[-/.]\d\d?\b|\b\d\d?[/.]\d\d?[/.]20\d\d\b|(?i:\b(next major|major (version|release)|semver|breaking (change|release|the API)|(in|for|with|after) (v|version )\d))'
# Names that only look like a ticket.
standard: '\b(UTF|UCS|SHA|ISO|RFC|AES|CRC|IEEE|ERC|EIP|PEP|HTTP|TLS)-\d+'
