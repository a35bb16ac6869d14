# Sourced by run.sh and test.sh: installs what is missing. All messages go to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv="$root/.venv"

say() { printf 'levinscope: %s\n' "$*" >&2; }

# Installs Debian packages where we may; otherwise prints the command and fails.
install_packages() {
    local as_root=()
    if ! command -v apt-get >/dev/null; then
        say "install your system's equivalents of these Debian packages: $*"
        return 1
    fi
    if [ "$(id -u)" != 0 ]; then
        if ! sudo -n true 2>/dev/null; then
            say "system packages are missing. Install them with:"
            printf '    sudo apt-get update && sudo apt-get install -y %s\n' "$*" >&2
            return 1
        fi
        as_root=(sudo -n)
    fi
    say "installing $*"
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}

find_uv() {
    uv=$(command -v uv || echo "$root/.tools/bin/uv")
    [ -x "$uv" ] && return
    say "installing uv from PyPI"
    if ! python3 -m pip --version >/dev/null 2>&1; then
        install_packages python3-pip
    fi
    PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --upgrade --target "$root/.tools" uv >&2
}

# ensure_environment NAME [UV FLAGS]: syncs once for each version of pyproject.toml and place of the checkout.
ensure_environment() {
    local stamp="$venv/.synced-$1" wanted
    shift
    wanted="$root $(cksum <"$root/pyproject.toml")"
    [ -x "$venv/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return
    find_uv
    say "setting up the Python environment"
    UV_PROJECT_ENVIRONMENT="$venv" "$uv" sync --quiet --inexact --compile-bytecode --project "$root" "$@" >&2
    printf '%s' "$wanted" >"$stamp"
}

# Qt's wheels leave these to the system.
ensure_qt_libraries() {
    [ "$(uname)" = Linux ] || return 0
    local known missing=() pair
    known=$(PATH="$PATH:/sbin:/usr/sbin" ldconfig -p 2>/dev/null) || return 0
    for pair in libEGL.so.1:libegl1 libGL.so.1:libgl1 libglib-2.0.so.0:libglib2.0-0 \
        libfontconfig.so.1:libfontconfig1 libdbus-1.so.3:libdbus-1-3 libX11-xcb.so.1:libx11-xcb1 \
        libxkbcommon.so.0:libxkbcommon0 libxkbcommon-x11.so.0:libxkbcommon-x11-0 \
        libxcb-cursor.so.0:libxcb-cursor0 libxcb-icccm.so.4:libxcb-icccm4 libxcb-image.so.0:libxcb-image0 \
        libxcb-keysyms.so.1:libxcb-keysyms1 libxcb-randr.so.0:libxcb-randr0 \
        libxcb-render-util.so.0:libxcb-render-util0 libxcb-shape.so.0:libxcb-shape0 \
        libxcb-sync.so.1:libxcb-sync1 libxcb-xfixes.so.0:libxcb-xfixes0 libxcb-xkb.so.1:libxcb-xkb1; do
        [[ $known == *"${pair%%:*}"* ]] || missing+=("${pair#*:}")
    done
    [ -d /usr/share/fonts ] || missing+=(fonts-dejavu-core)
    [ ${#missing[@]} = 0 ] || install_packages "${missing[@]}"
}
