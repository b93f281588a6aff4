#!/bin/sh
# Installs the pinned peers under .cache/peers. Needs Python, npm and micromamba.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$here/../../.cache/peers"
cd "$here/../../.cache/peers"
cp "$here/agents_sdk.mjs" . # Node looks for packages beside the script
cmp -s "$here/install.sh" installed && exit

python3 -m venv python
python/bin/pip install --quiet --disable-pip-version-check openai-agents==0.30.0
npm install --prefix . --silent --no-audit --no-fund --save-exact @openai/agents@0.20.0 zod@4.6.7 @openai/codex@0.177.4
micromamba create --quiet --yes --prefix ./crush --override-channels --channel conda-forge crush=0.46.1
cp "$here/install.sh" installed
