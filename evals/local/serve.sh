#!/usr/bin/env bash
# Serves a Hugging Face model with llama.cpp for as long as a command runs:
#   serve.sh REPOSITORY COMMAND...
# The command finds the server in LOCAL_BASE_URL, and the model's name in LOCAL_MODEL.
set -euo pipefail
cd "$(dirname "$0")/../.."
unset OPENAI_API_KEY

repository=$1
shift
cache=$PWD/.cache/evals
port=${EVALS_PORT:-11534}
export LOCAL_MODEL=${repository#*/} LOCAL_BASE_URL=http://127.0.0.1:$port/v1

if curl --silent --output /dev/null "$LOCAL_BASE_URL"; then
	echo "Something already listens on port $port; set EVALS_PORT to a free one." >&2
	exit 2
fi
bash evals/local/install.sh "$repository"

"$cache/llama/bin/llama-server" --model "$cache/$LOCAL_MODEL.gguf" --alias "$LOCAL_MODEL" --host 127.0.0.1 --port "$port" \
	--threads "$(getconf _NPROCESSORS_ONLN)" --ctx-size 16384 --parallel 1 --jinja >"$cache/server.log" 2>&1 &
server=$!
trap 'kill "$server" && wait "$server" || true' EXIT
until curl --silent --fail --output /dev/null "$LOCAL_BASE_URL/health"; do
	kill -0 "$server" 2>/dev/null || { cat "$cache/server.log" >&2 && exit 1; }
	sleep 0.2
done
"$@"
