# `goreleaser release --snapshot --clean` builds the archives in dist/.
version: 2
project_name: auditdesk

before:
  hooks:
    - .ci/release-files .release

builds:
  - env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - README.md
      - CHANGELOG.md
      - docs
      - src: .release/NOTICES.txt
        strip_parent: true
      - src: .release/completions/*
        dst: completions
        strip_parent: true
      - src: .release/man/*
        dst: man/man1
        strip_parent: true

release:
  disable: true

changelog:
  disable: true
