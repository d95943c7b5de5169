# shellcheck shell=bash
# What the scripts share. Sourcing it also moves to the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cache=${XDG_CACHE_HOME:-$HOME/.cache}/holdpoint
# shellcheck disable=SC2034 # for the scripts
target=${CARGO_TARGET_DIR:-$PWD/target}
build_packages=(build-essential pkg-config ca-certificates libwebkit2gtk-4.1-dev libayatana-appindicator3-dev librsvg2-dev)

log_step() { printf '\n==> %s\n' "$*" >&2; }
die() { printf 'error: %s\n' "$*" >&2; exit 1; }
has_command() { command -v "$1" >/dev/null; }

run_as_root() {
  if [[ $EUID == 0 ]]; then "$@"
  elif has_command sudo; then sudo "$@"
  else die "sudo is not installed. Run this as root, then try again: $*"
  fi
}

# Installs those of the named Debian packages that are missing. Other systems bring their own: see docs/install.md.
ensure_packages() {
  has_command apt-get || return 0
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  log_step "Installing ${missing[*]}"
  run_as_root apt-get update -q
  run_as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "${missing[@]}"
}

ensure_build_tools() {
  has_command cargo || die "Holdpoint needs Rust 1.100 or later: https://rustup.rs"
  has_command npm || die "Holdpoint needs Node.js 26 or later, with npm: https://nodejs.org"
  ensure_packages "${build_packages[@]}"
}

ensure_browser() {
  local name
  for name in "${HOLDPOINT_BROWSER:-}" chromium chromium-browser google-chrome google-chrome-stable microsoft-edge; do
    if has_command "$name"; then return; fi
  done
  # Ubuntu has its own name for it.
  if grep -qs '^ID=ubuntu' /etc/os-release; then ensure_packages chromium-browser; else ensure_packages chromium chromium-sandbox; fi
}

# Installs a directory's npm packages unless they match its lock file. The build scripts keep the same stamp.
ensure_npm_packages() {
  cmp -s "$1/package-lock.json" "$1/node_modules/.installed-from" && return
  (cd "$1" && npm ci --no-audit --no-fund --ignore-scripts --include=dev && cp package-lock.json node_modules/.installed-from)
}

# Puts a tool that Debian does not package on the PATH, from conda-forge if it is not there already.
ensure_tool() {
  has_command "$1" && return
  if [[ ! -x $cache/tools/$1/bin/$1 ]]; then
    has_command micromamba || die "$1 is not installed. Install it, or micromamba, with which this script fetches it."
    micromamba create -qy -p "$cache/tools/$1" -c conda-forge "$1"
  fi
  PATH=$PATH:$cache/tools/$1/bin
}

# WebKit's compositing halves the frame rate under Xvfb, and a screen that resets when its last client leaves drops the next.
run_under_xvfb() {
  env -u WAYLAND_DISPLAY GDK_BACKEND=x11 NO_AT_BRIDGE=1 WEBKIT_DISABLE_COMPOSITING_MODE=1 \
    xvfb-run -a -s '-screen 0 1920x1080x24 -noreset' dbus-run-session --config-file=scripts/bus.conf -- "$@"
}
