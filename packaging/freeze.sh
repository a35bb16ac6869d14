#!/usr/bin/env bash
# Builds dist/levinscope, a folder that runs without Python, and tries it.
set -euo pipefail
. "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

find_uv
ensure_qt_libraries
command -v dpkg >/dev/null || { say "the build takes licences from Debian's packages, so it needs Debian or Ubuntu"; exit 1; }
command -v objdump >/dev/null || install_packages binutils
compgen -G "/usr/share/doc/libqt6core6*/copyright" >/dev/null || install_packages libqt6core6  # for Qt's notices
cd "$root"
rm -rf build dist/levinscope
"$uv" venv --quiet build/venv
"$uv" pip install --quiet --python build/venv . pyinstaller
build/venv/bin/python packaging/freeze.py

frozen() { env -i HOME="$root/build" dist/levinscope/levinscope "$@"; }
echo "the machine" | frozen prepare --for-window >/dev/null
frozen search count --max-length 4 >&2
frozen predict 2,3,5,7,11,13,17,19 --rounds 1 >/dev/null  # it reads the source of its fragments
frozen lab >/dev/null  # labs are imported by name
frozen export position build/position.png
printf '.format 3\n## A formula\n$2^n$\n' >build/formula.lesson
frozen export build/formula.lesson build/formula.pdf
say "built $root/dist/levinscope"
