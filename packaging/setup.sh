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
    local python=python3
    # An activated environment may have no pip, and Debian's package gives it to the system's Python only.
    "$python" -m pip --version >/dev/null 2>&1 || python=/usr/bin/python3
    "$python" -m pip --version >/dev/null 2>&1 || install_packages python3-pip
    PIP_ROOT_USER_ACTION=ignore "$python" -m pip install --quiet --upgrade --target "$root/.tools" uv >&2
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
    # uv leaves out our own code, which Python would compile at every launch if it may not write bytecode.
    "$venv/bin/python" -m compileall -q "$root/app" "$root/engine" >&2 || true
    printf '%s' "$wanted" >"$stamp"
}

# Qt's wheels leave these to the system.
ensure_qt_libraries() {
    [ "$(uname)" = Linux ] || return 0
    local known missing=() library package platform
    known=$(PATH="$PATH:/sbin:/usr/sbin" ldconfig -p 2>/dev/null) || return 0
    while read -r library package platform; do
        [[ $platform == wayland* && -z ${WAYLAND_DISPLAY:-} || $known == *"$library"* ]] || missing+=("$package")
    done <"$root/assets/qt-libraries.txt"
    [ -d /usr/share/fonts ] || missing+=(fonts-dejavu-core)
    [ ${#missing[@]} = 0 ] || install_packages "${missing[@]}"
}
