#!/usr/bin/env bash
# Measures every figure in docs/speed.md. Arguments name the parts to run; --help lists them.
set -euo pipefail
. "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

ensure_environment benchmark --group benchmark
ensure_qt_libraries
command -v cc >/dev/null || install_packages gcc libc6-dev
export CALLED_FROM="$PWD"  # files are named from there
cd "$root/packaging"
export OPENBLAS_NUM_THREADS="${OPENBLAS_NUM_THREADS:-1}"  # as the command sets it
if [ "$(uname)" = Linux ] && [ -z "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
    command -v Xvfb >/dev/null && command -v xauth >/dev/null || install_packages xvfb xauth
    exec xvfb-run -a -s "-screen 0 1280x720x24" "$venv/bin/python" -m benchmark "$@"
fi
exec "$venv/bin/python" -m benchmark "$@"
