version: "2"

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocognit
    - gocritic
    - intrange
    - makezero
    - modernize
    - nilnesserr
    - nolintlint
    - nosprintfhostport
    - reassign
    - revive
    - sloglint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    errcheck:
      check-type-assertions: true
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        config:
          list-mode: lax
          files: ["**/config/**", "!$test"]
          deny: &upward
            - pkg: github.com/hookcard/hookcard/
              desc: imports only go down the table in docs/architecture.md
        cards:
          list-mode: lax
          files: ["**/cards/**", "!$test"]
          allow:
            - github.com/hookcard/hookcard/cards
            - github.com/hookcard/hookcard/config
          deny: *upward
        wire:
          list-mode: lax
          files: ["**/exec/wire/**", "**/exec/egress/**", "!$test"]
          allow:
            - github.com/hookcard/hookcard/cards/credential
            - github.com/hookcard/hookcard/config
            - github.com/hookcard/hookcard/exec/rawconn
          deny: *upward
        values:
          list-mode: lax
          files: ["**/exec/format/**", "**/exec/jq/**", "**/exec/rawjson/**", "**/exec/search/**", "**/exec/shorten/**", "!$test"]
          allow:
            - github.com/hookcard/hookcard/cards
            - github.com/hookcard/hookcard/exec/fair
            - github.com/hookcard/hookcard/exec/rawjson
            - github.com/hookcard/hookcard/exec/wire
          deny: *upward
        steps:
          list-mode: lax
          files: ["**/exec/auth/**", "**/exec/request/**", "**/exec/send/**", "**/exec/result/**", "!$test"]
          allow:
            - github.com/hookcard/hookcard/cards
            - github.com/hookcard/hookcard/config
            - github.com/hookcard/hookcard/exec/auth
            - github.com/hookcard/hookcard/exec/egress
            - github.com/hookcard/hookcard/exec/format
            - github.com/hookcard/hookcard/exec/jq
            - github.com/hookcard/hookcard/exec/rawjson
            - github.com/hookcard/hookcard/exec/shorten
            - github.com/hookcard/hookcard/exec/wire
          deny: *upward
        runner:
          list-mode: lax
          files: ["**/exec/*.go", "!$test"]
          deny:
            - {pkg: github.com/hookcard/hookcard/exec/history, desc: adapters import the Runner and not the other way round}
            - {pkg: github.com/hookcard/hookcard/exec/redis, desc: adapters import the Runner and not the other way round}
        exec:
          list-mode: lax
          files: ["**/exec/**", "!$test"]
          allow:
            - github.com/hookcard/hookcard/cards
            - github.com/hookcard/hookcard/config
            - github.com/hookcard/hookcard/exec
          deny: *upward
        mcpserver:
          list-mode: lax
          files: ["**/mcpserver/**", "!$test"]
          allow:
            - github.com/hookcard/hookcard/cards
            - github.com/hookcard/hookcard/config
            - github.com/hookcard/hookcard/exec
            - github.com/hookcard/hookcard/mcpserver/
          deny: *upward
        features:
          list-mode: lax
          files: ["**/internal/**", "!**/internal/cli/**", "!$test"]
          deny:
            - pkg: github.com/hookcard/hookcard/internal/cli
              desc: internal/cli wires the parts together, so nothing imports it but main
        console:
          list-mode: lax
          files: ["**/internal/**", "!**/internal/cli/**", "!**/internal/console/**", "!$test"]
          deny: [{pkg: github.com/hookcard/hookcard/internal/console, desc: only internal/cli joins features}]
        demo:
          list-mode: lax
          files: ["**/internal/**", "!**/internal/cli/**", "!**/internal/demo/**", "!$test"]
          deny: [{pkg: github.com/hookcard/hookcard/internal/demo, desc: only internal/cli joins features}]
        importer:
          list-mode: lax
          files: ["**/internal/**", "!**/internal/cli/**", "!**/internal/importer/**", "!$test"]
          deny: [{pkg: github.com/hookcard/hookcard/internal/importer, desc: only internal/cli joins features}]
        install:
          list-mode: lax
          files: ["**/internal/**", "!**/internal/cli/**", "!**/internal/install/**", "!$test"]
          deny: [{pkg: github.com/hookcard/hookcard/internal/install, desc: only internal/cli joins features}]
        telemetry:
          list-mode: lax
          files: ["**/internal/**", "!**/internal/cli/**", "!**/internal/telemetry/**", "!$test"]
          deny: [{pkg: github.com/hookcard/hookcard/internal/telemetry, desc: only internal/cli joins features}]
        protocol:
          list-mode: lax
          files: ["**/cards/**", "**/config/**", "**/exec/**", "!$test"]
          deny: [{pkg: github.com/mark3labs/mcp-go, desc: only mcpserver and above know MCP}]
  exclusions:
    presets:
      - std-error-handling # Close, Flush, Remove and printing

formatters:
  enable:
    - gofmt
    - goimports

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
