#!/usr/bin/env bash
# Builds dist/levinscope, a folder that runs without Python, and tries it.
set -euo pipefail
. "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

find_uv
ensure_qt_libraries
command -v objdump >/dev/null || [ "$(uname)" != Linux ] || install_packages binutils
cd "$root"
rm -rf build dist/levinscope
"$uv" venv --quiet build/venv
"$uv" pip install --quiet --python build/venv . pyinstaller
build/venv/bin/python packaging/freeze.py

env -i HOME="$root/build" dist/levinscope/levinscope search count --max-length 4 >&2
env -i HOME="$root/build" dist/levinscope/levinscope export position build/position.png
say "built $root/dist/levinscope"
