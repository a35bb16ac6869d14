#!/usr/bin/env bash
# Sets up whatever is missing, then starts `levinscope ARGS`.
set -euo pipefail
. "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

ensure_environment run
case "${1:-}" in
    run | explain | check | search | tree | sample | adapt | grow | predict | prepare | slim | -h | --help | --version) ;;
    *) ensure_qt_libraries || say "the window may not open without them" ;;
esac
exec "$venv/bin/levinscope" "$@"
