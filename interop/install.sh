#!/bin/sh
# Installs the pinned MCP SDKs, Claude Code and Codex under .cache/interop. Needs Python and npm.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$here/../.cache/interop"
cd "$here/../.cache/interop"
cp "$here"/servers/* . # Node looks for packages beside the script
cmp -s "$here/install.sh" installed && exit

for version in 1.30.0 2.4.1; do
	python3 -m venv "python${version%%.*}"
	"python${version%%.*}/bin/pip" install --quiet --disable-pip-version-check "mcp==$version"
done
npm install --prefix . --silent --no-audit --no-fund --save-exact \
	@modelcontextprotocol/sdk@1.32.3 @modelcontextprotocol/server@2.6.0 zod@4.6.7 \
	@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4
cp "$here/install.sh" installed
