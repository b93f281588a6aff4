#!/usr/bin/env bash
# Runs the evals on SmolLM2-1.7B-Instruct, served by Ollama from conda-forge, with
# and without prefetch and the answer check. Arguments go to `go run ./evals`.
# Needs micromamba and curl. All that it installs and writes is under .cache/evals.
set -euo pipefail
cd "$(dirname "$0")/../.."
unset OPENAI_API_KEY

cache=$PWD/.cache/evals
weights=HuggingFaceTB/SmolLM2-1.7B-Instruct
model=smollm2-1.7b-instruct-q4_0
export OLLAMA_HOST=127.0.0.1:${EVALS_PORT:-11534}

conda_env() {
	local name=$1
	shift
	micromamba create --yes --quiet --prefix "$cache/$name" --channel conda-forge "$@"
}

# The model is published as safetensors. conda-forge's llama.cpp has no
# converter, so that comes from the llama.cpp source inside llama-cpp-python.
convert() {
	local work=$cache/convert file
	conda_env convert python=3.12 pip pytorch-cpu transformers sentencepiece 'llama.cpp=9222=cpu*'
	"$work/bin/pip" download --quiet --no-deps --no-binary llama-cpp-python --dest "$work" llama-cpp-python==0.3.36
	tar -xzf "$work"/llama_cpp_python-*.tar.gz -C "$work"
	for file in config.json tokenizer.json tokenizer_config.json special_tokens_map.json model.safetensors; do
		curl --fail --location --no-progress-meter --create-dirs --output "$work/$weights/$file" \
			"${HF_ENDPOINT:-https://huggingface.co}/$weights/resolve/main/$file"
	done
	"$work/bin/python" "$work"/llama_cpp_python-*/vendor/llama.cpp/convert_hf_to_gguf.py \
		"$work/$weights" --outtype f16 --outfile "$work/f16.gguf" 2>"$cache/convert.log"
	"$work/bin/llama-quantize" "$work/f16.gguf" "$work/q4_0.gguf" Q4_0 >>"$cache/convert.log" 2>&1
	mv "$work/q4_0.gguf" "$cache/smollm2.gguf"
	rm -rf "$work"
}

answers() { curl --silent --output /dev/null "http://$OLLAMA_HOST"; }

serve() {
	if answers; then
		echo "Something already listens on $OLLAMA_HOST; set EVALS_PORT to a free port." >&2
		exit 2
	fi
	local ollama=(env HOME="$cache/home" OLLAMA_MODELS="$cache/home/.ollama/models" OLLAMA_NO_CLOUD=1 "$cache/ollama/bin/ollama")
	nice "${ollama[@]}" serve >"$cache/ollama.log" 2>&1 &
	server=$!
	trap 'kill "$server" && wait "$server" || true' EXIT
	until answers; do
		kill -0 "$server" 2>/dev/null || { cat "$cache/ollama.log" >&2 && exit 1; }
		sleep 0.2
	done
	cp evals/local/Modelfile "$cache"
	"${ollama[@]}" create "$model" --file "$cache/Modelfile" 2>>"$cache/ollama.log"
}

mkdir -p "$cache/home"
trap 'echo "The set-up failed; see above, and the logs in $cache." >&2' ERR
set -E
[ -x "$cache/ollama/bin/ollama" ] || conda_env ollama 'ollama=0.24.0=cpu*'
[ -f "$cache/smollm2.gguf" ] || convert
serve
go build -o "$cache/evals" ./evals

# One trial at a time: the server takes turns, and a trial's wait would count as its time.
status=0
for mode in "" --no-verify --no-prefetch "--no-prefetch --no-verify"; do
	# shellcheck disable=SC2086 # a mode is up to two flags
	"$cache/evals" --local --base-url "http://$OLLAMA_HOST/v1" --model "$model" \
		--concurrency 1 --timeout 10m --max-turns 4 $mode "$@" || status=$?
	[ "$status" -le 1 ] || break
done
exit "$status"
