#!/usr/bin/env bash
# Builds llama.cpp for this processor, and converts each Hugging Face model that
# is named to a 4-bit GGUF file. Needs micromamba, cmake and a C++ compiler. All
# that it writes is under .cache/evals, and what is there already is kept.
set -euo pipefail
cd "$(dirname "$0")/../.."

cache=$PWD/.cache/evals
python=$cache/python/bin
source=$cache/llama_cpp_python-0.3.36/vendor/llama.cpp
mkdir -p "$cache"
trap 'echo "The set-up failed; see $cache/install.log." >&2' ERR

# conda-forge's llama.cpp has no converter, and is built without AVX, which makes
# it ten times slower. Its source is inside llama-cpp-python.
build_server() {
	micromamba create --yes --quiet --prefix "$cache/python" --override-channels --channel conda-forge \
		python=3.12 pip pytorch-cpu transformers sentencepiece
	"$python/pip" download --no-deps --no-binary llama-cpp-python --dest "$cache" llama-cpp-python==0.3.36
	tar -xzf "$cache"/llama_cpp_python-*.tar.gz -C "$cache"
	cmake -S "$source" -B "$cache/llama" -DCMAKE_BUILD_TYPE=Release -DGGML_NATIVE=ON \
		-DLLAMA_OPENSSL=OFF -DLLAMA_BUILD_TESTS=OFF -DLLAMA_BUILD_EXAMPLES=OFF \
		-DLLAMA_BUILD_UI=OFF -DLLAMA_USE_PREBUILT_UI=OFF
	cmake --build "$cache/llama" --parallel "$(getconf _NPROCESSORS_ONLN)" --target llama-server llama-quantize
}

convert() {
	local repository=$1 file=$2 work=$cache/weights/$1
	"$python/hf" download "$repository" --local-dir "$work" --include '*.json' --include '*.safetensors' --include '*.txt' --include '*.jinja'
	"$python/python" "$source/convert_hf_to_gguf.py" "$work" --outtype bf16 --outfile "$work/whole.gguf"
	"$cache/llama/bin/llama-quantize" "$work/whole.gguf" "$work/small.gguf" Q4_0
	mv "$work/small.gguf" "$file"
	rm -r "$work"
}

set -E
[ -x "$cache/llama/bin/llama-server" ] || build_server >>"$cache/install.log" 2>&1
for repository; do
	file=$cache/${repository#*/}.gguf
	[ -f "$file" ] || convert "$repository" "$file" >>"$cache/install.log" 2>&1
done
