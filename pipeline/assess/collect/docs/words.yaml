# Names and phrases that the doc scan looks for. A pattern is a Go regular expression.

# Issue and pull-request templates are forms, which nobody links to.
templates: (?i)(^|/)(issue|pull_request|merge_request|discussion)_templates?[/.]

# A record tells what was so at one time, so it cannot fall behind the code.
records: >-
  (?i)(^|/)(changelogs?|changes|history|news|releases?|release[_-]?notes|licen[cs]es?|copying|notice|authors|adrs?|decisions|rfcs?|post-?mortems?|blog|_posts)([/._-]|$)

doc_extensions: [.md, .mdx, .markdown, .rst]
doc_folders: [docs, doc]

# Stems of the pages that stand for their folder, best first.
folder_pages: [readme, index, _index]
# Stems of the pages at the top where a reader starts, besides the folder's own page.
entry_pages: [contributing]
# Pages that a site shows as its menu: docsify's, mdBook's and GitBook's. They are entry points in any folder.
menu_pages: [_sidebar.md, _navbar.md, SUMMARY.md]
# Stems of the pages that promise a list of links.
index_pages: [index, _index, toc, contents, summary, moc]

instruction_files:
  - AGENTS.md
  - CLAUDE.md
  - GEMINI.md
  - docs/AGENTS.md
  - docs/CLAUDE.md
  - docs/GEMINI.md
  - .claude/CLAUDE.md
  - .cursorrules
  - .github/copilot-instructions.md
skills: (^|/)skills/.*SKILL\.md$

directives: (?i)\b(use|prefer|choose|default to|match|add|run)\b
# The last form is "prefer tables over switches".
reasons: (?i)\b(because|instead of|rather than|trade-?offs?|(prefer|favou?r|choose)\b[^.\n]{1,60}? over)\b
checks:
  - \b(go|cargo|forge|dotnet|swift|mix|bazel|deno) (test|build|vet|clippy|check|lint)\b
  - \b(npm|pnpm|yarn|bun|make|just|task|rake|mvnw?|gradlew?) (run )?[\w:-]*(test|build|lint|check|verify|spec)
  - \b(pytest|tox|ruff check|mypy|eslint|golangci-lint|rspec|rubocop|phpunit|ctest|jest|vitest)\b
  - (?i)\b(acceptance criteri(on|a)|definition of done|done when|must pass)\b

# Only the category is ever recorded.
sensitive:
  private_key: -----BEGIN [A-Z ]*PRIVATE KEY-----
  cloud_key: \b((AKIA|ASIA)[0-9A-Z]{16}|AIza[\w-]{35}|gh[pousr]_\w{36})\b
  credential: (?i)(password|passwd|secret|token|api[_-]?key)["']?\s*[:=]\s*["']?[a-z0-9/+_-]{8,}
  ssh_host: \bssh +(-\w+ +(\S+ +)?)*[\w.-]+@[\w.-]+
  ip_address: \b(1[013-9]\d|12[0-689]|2[0-4]\d|[1-9]\d)(\.\d{1,3}){3}\b
  home_path: (/home/|/Users/|[A-Z]:\\Users\\)[\w.-]+
