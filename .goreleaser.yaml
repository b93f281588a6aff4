version: 2
project_name: assync

before:
  hooks:
    - mkdir -p .cache/completions
    - >-
      sh -ec 'for program in assync assync-agent assync-chat; do for shell in bash zsh fish; do
      CGO_ENABLED=0 go run ./cmd/$program --completion $shell >.cache/completions/$program.$shell; done; done'

builds:
  - &build
    id: assync
    binary: assync
    main: ./cmd/assync
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X assync/internal/shared/version.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: assync-agent
    binary: assync-agent
    main: ./cmd/assync-agent
  - <<: *build
    id: assync-chat
    binary: assync-chat
    main: ./cmd/assync-chat

# The three binaries look for each other in their own folder, so they ship together.
archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - CONTRIBUTING.md
      - docs
      - src: .cache/completions/*
        dst: completions
        strip_parent: true

checksum:
  name_template: checksums.txt

# CHANGELOG.md is the changelog.
changelog:
  disable: true
