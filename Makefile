export CGO_ENABLED := 0

BINDIR ?= $(or $(shell go env GOBIN),$(shell go env GOPATH)/bin)
FUZZTIME ?= 20s
RAPID_SEED ?= 1
export RAPID_SEED
# FULL=1 gives the tests their full counts of cases and rounds, as CI does.
export FULL

LINT_VERSION := v2.15.0
LINT := .cache/golangci-lint-$(LINT_VERSION)/golangci-lint
GORELEASER := .cache/goreleaser/bin/goreleaser
DEMO := bin/assync-agent --server 'bin/assync --demo mcp'
TEST := $(if $(RACE),CGO_ENABLED=1 )go test $(if $(RACE),-race -timeout 30m ,-p 4 )-count=1
HAS_POSTGRES := $(wildcard /usr/lib/postgresql/*/bin/initdb)$(shell command -v initdb)
HAS_PGBOUNCER := $(wildcard /usr/sbin/pgbouncer)$(shell command -v pgbouncer)

.PHONY: build demo install test lint cross fuzz stress interop bench evals-local dist

build:
	@go build -o bin/ ./cmd/...

demo: build
	@if [ -n "$$(printf %s "$$OPENAI_API_KEY" | tr -d '[:space:]')" ]; then \
		mode=; echo 'Asking the model about a sample ledger.'; \
	else \
		mode=--no-model; echo 'OPENAI_API_KEY is not set, so these answers about a sample ledger use no model.'; \
	fi; \
	echo "To ask your own, add: --server 'bin/assync --demo mcp'"; \
	for question in 'Is the Windows release done?' 'What should I work on next?' 'Why did we drop the web dashboard?' 'How many missions are in each state?'; do \
		printf '\n$$ assync-agent %s"%s"\n' "$${mode:+$$mode }" "$$question"; \
		$(DEMO) $$mode --project-id project_assync "$$question" || exit; \
	done

install:
	GOBIN='$(BINDIR)' go install -trimpath -ldflags='-s -w' ./cmd/...
	@case ":$$PATH:" in *':$(BINDIR):'*) ;; *) echo 'Add $(BINDIR) to your PATH, or run: make install BINDIR=DIR';; esac

# The tests build binaries, which go test's cache cannot see; hence -count=1.
test: export RAPID_CHECKS ?= $(if $(FULL),100,20)
test:
	$(TEST) ./...
ifneq ($(HAS_POSTGRES)$(CI),)
	ASSYNC_TEST_STORE=postgres $(TEST) ./internal/ledger/ops ./internal/ledger/exchange ./internal/ledger/commands
	$(if $(HAS_PGBOUNCER),,@echo 'Skipped the tests behind PgBouncer, which is not installed.')
else
	@echo 'Skipped all tests of the PostgreSQL store, since PostgreSQL (initdb) is not installed.'
endif

lint: $(LINT)
	$(LINT) run --build-tags interop ./...
	go vet -tags interop ./...

$(LINT):
	GOBIN='$(CURDIR)/$(@D)' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

cross:
	GOOS=darwin GOARCH=arm64 go build ./cmd/... ./evals
	GOOS=windows GOARCH=amd64 go build ./cmd/... ./evals

fuzz:
	@set -e; for file in $$(git grep -l '^func Fuzz' -- '*_test.go'); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z]*\).*/\1/p' $$file); do \
			echo "$$file: $$target"; \
			go test ./$$(dirname $$file) -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1x; \
		done; \
	done

stress: export FULL := 1
stress: test
	TEAM_WRITERS=64 TEAM_WRITES=10000 TEAM_KILLS=20 go test -count=1 -timeout 30m -v -run 'ManyWriters|Kills' ./internal/ledger/store/postgres
	STRESS=1 go test -count=1 -timeout 60m -run 'Converge|StaysGone|KilledSync|Backwards' ./internal/ledger/follow ./internal/ledger/exchange ./internal/ledger/commands
	SOAK_QUESTIONS=10000 SOAK_TURNS=1000 go test -count=1 -v -run Soak ./internal/oneshot ./internal/chat
	CHAT_KILLS=200 go test -count=1 -run KilledAtRandom ./internal/chat
	TEAM_AGENTS=100 go test -count=1 -run Crowd ./e2e
	FAULT_RUNS=10000 go test -count=1 -timeout 60m -run RandomFaults ./e2e

interop:
	sh interop/install.sh
	go test -count=1 -tags interop ./interop

bench:
	sh bench/peers/install.sh
	go run ./bench $(ARGS)

evals-local:
	bash evals/local/run.sh $(ARGS)

dist: $(GORELEASER)
	$(GORELEASER) release --snapshot --clean
	ASSYNC_TEST_ARCHIVE=$$(ls dist/*_$$(go env GOOS)_$$(go env GOARCH).tar.gz) go test -count=1 -run Unpacked ./e2e

$(GORELEASER):
	micromamba create -qy -p '$(CURDIR)/.cache/goreleaser' --override-channels -c conda-forge goreleaser=2.11.2
