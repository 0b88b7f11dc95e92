# goreleaser release --snapshot --clean   builds everything into dist/ and publishes nothing.
version: 2
project_name: hookcard

before:
  hooks:
    - npm ci --prefix e2e --ignore-scripts

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post:
        - bash .ci/bundle "{{ .Path }}" {{ .Os }} {{ .Version }} dist/hookcard_{{ .Version }}_{{ .Os }}_{{ .Arch }}.mcpb

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, CHANGELOG.md, docs, examples]

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: dist/*.mcpb

changelog:
  disable: true

release:
  draft: true
  extra_files:
    - glob: dist/*.mcpb
