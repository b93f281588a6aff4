version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - funlen
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    depguard:
      rules:
        readers-hold-no-write-code:
          files:
            - $all
            - "!$test"
            - "!**/cmd/assync/**"
            - "!**/internal/ledger/**"
            - "!**/internal/testkit/pgtest/**"
            - "!**/internal/testkit/storetest/**"
            - "!**/evals/**"
            - "!**/bench/**"
          deny:
            - { pkg: assync/internal/ledger, desc: the agent and chat link no code that could write }
            - { pkg: database/sql, desc: the agent and chat link no database }
            - { pkg: github.com/jackc, desc: the agent and chat link no PostgreSQL driver }
            - { pkg: modernc.org, desc: the agent and chat link no SQLite }
            - { pkg: github.com/ncruces, desc: the agent and chat link no SQLite }
        shared-is-the-floor:
          files: ["**/internal/shared/**", "!$test"]
          list-mode: lax
          allow: [assync/internal/shared]
          deny: [{ pkg: assync/internal, desc: no import runs upward }]
        query-and-toolfilter-stand-on-shared:
          files: ["**/internal/query/**", "**/internal/toolfilter/**", "!$test"]
          list-mode: lax
          allow: [assync/internal/shared, assync/internal/query, assync/internal/toolfilter]
          deny: [{ pkg: assync/internal, desc: no import runs upward }]
        agent-and-ledger-stand-below-the-loop:
          files: ["**/internal/agent/**", "**/internal/ledger/**", "!$test"]
          deny:
            - { pkg: assync/internal/agentrun, desc: no import runs upward }
            - { pkg: assync/internal/trace, desc: no import runs upward }
            - { pkg: assync/internal/oneshot, desc: no import runs upward }
        only-chat-draws:
          files:
            - $all
            - "!$test"
            - "!**/cmd/assync-chat/**"
            - "!**/internal/chat/**"
          deny:
            - { pkg: assync/internal/chat, desc: terminal UI and Markdown libraries slow every start }
            - { pkg: charm.land, desc: terminal UI and Markdown libraries slow every start }
            - { pkg: github.com/charmbracelet, desc: terminal UI and Markdown libraries slow every start }
            - { pkg: github.com/yuin/goldmark/extension, desc: its patterns are compiled at every start }
        only-chat-and-trackers-parse-markdown:
          files: [$all, "!$test", "!**/internal/chat/**", "!**/internal/ledger/tracker/**"]
          deny:
            - { pkg: github.com/yuin/goldmark, desc: a Markdown library slows every start }
        graders-stand-alone:
          files: ["**/evals/**", "**/bench/**"]
          deny:
            - { pkg: assync/internal/agent/answer, desc: a grader that shared the agent's check would share its blind spots }
            - { pkg: assync/internal/agent/adapter, desc: a grader that shared the agent's check would share its blind spots }
            - { pkg: assync/internal/agent/reader, desc: a grader that shared the agent's check would share its blind spots }
            - { pkg: assync/internal/query, desc: a grader works out each filter and total by its own code }
            - { pkg: assync/internal/ledger, desc: a grader works out each filter and total by its own code }
            - { pkg: assync/internal/agent/evidence, desc: a grader that shared the agent's check would share its blind spots }
            - { pkg: assync/internal/agent/grounding, desc: a grader that shared the agent's check would share its blind spots }
        one-model-client:
          files: [$all, "!**/internal/agent/model/**"]
          deny:
            - { pkg: github.com/openai/openai-go, desc: only internal/agent/model speaks to the model }
        one-mcp-session:
          files:
            - $all
            - "!$test"
            - "!**/internal/toolfilter/**"
            - "!**/internal/ledger/**"
            - "!**/internal/testkit/**"
            - "!**/bench/**"
          deny:
            - { pkg: github.com/modelcontextprotocol/go-sdk/mcp, desc: only internal/toolfilter holds the client session }
    funlen:
      lines: 80
      statements: 50
    gocognit:
      min-complexity: 25
  exclusions:
    presets: [std-error-handling]
    rules:
      # The functions given to each() are test bodies, not helpers.
      - { path: ^e2e/, linters: [thelper], source: 'func\(t \*testing\.T, ' }

formatters:
  enable: [gofumpt, goimports]
  settings:
    gofumpt:
      module-path: assync
    goimports:
      local-prefixes: [assync]
