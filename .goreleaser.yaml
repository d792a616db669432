# To release: set the version in internal/version, CITATION.cff and CHANGELOG.md,
# tag the commit vVERSION, and run `goreleaser release --clean`.
# `goreleaser release --clean --snapshot` builds the archives and publishes nothing.
version: 2
project_name: paramlearn

before:
  hooks:
    # `go install` takes the version from the source, so the tag must agree with it.
    - sh -c '{{ .IsSnapshot }} || grep -F "Version = \"{{ .Version }}\"" internal/version/version.go'
    - sh -c 'bash .ci/notices > THIRD_PARTY_NOTICES.txt'

builds:
  - main: ./cmd/paramlearn
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags:
      - -s -w -X github.com/paramlearn/paramlearn/internal/version.Version={{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - name_template: '{{ .ProjectName }}_{{ .Version }}_{{ replace .Os "darwin" "macos" }}_{{ .Arch }}'
    wrap_in_directory: true
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - THIRD_PARTY_NOTICES.txt
      - README*
      - CHANGELOG.md
      - CITATION.cff
      - docs
      - examples

checksum:
  name_template: checksums.txt

# Users read CHANGELOG.md, not a list of commits.
changelog:
  disable: true
