GOBIN ?= $(or $(shell go env GOBIN),$(shell go env GOPATH)/bin)
export CGO_ENABLED := 0

.PHONY: build demo test install

build: ## Build the three binaries into bin/
	@go build -o bin/ ./cmd/...
