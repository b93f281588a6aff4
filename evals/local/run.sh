#!/usr/bin/env bash
# Runs the evals on a small local model. Arguments go to `go run ./evals`, and
# MODEL names another Hugging Face repository.
set -euo pipefail
cd "$(dirname "$0")/../.."

# One trial at a time: the server takes turns, and a trial's wait would count as its time.
# shellcheck disable=SC2016 # the inner shell expands these
exec bash evals/local/serve.sh "${MODEL:-ibm-granite/granite-3.3-2b-instruct}" \
	sh -c 'go run ./evals --local --base-url "$LOCAL_BASE_URL" --model "$LOCAL_MODEL" --concurrency 1 --timeout 10m --max-turns 4 "$@"' sh "$@"
