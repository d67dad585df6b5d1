# Installs what the other scripts need and this machine lacks. Sourced, with $root set to the repository.
# Each need_* function returns at once when nothing is missing.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/reins
# The scripts and the tests look for the programs here, wherever the user's Cargo would put them.
export CARGO_TARGET_DIR=$root/target
missing=()

say() { printf '\n== %s\n' "$*" >&2; }
fail() {
  printf '%s\n' "$*" >&2
  exit 1
}
have() { command -v "$1" >/dev/null; }
on_linux() { [ "$(uname)" = Linux ]; }
# at_least WANTED FOUND: compares dotted versions.
at_least() { [ "$(printf '%s\n' "$1" "$2" | sort -V | head -n 1)" = "$1" ]; }

# lacks PROGRAM PACKAGE, lacks_library PKG-CONFIG-NAME PACKAGE: notes the Debian package, if it is needed.
lacks() { have "$1" || missing+=("$2"); }
lacks_library() { pkg-config --exists "$1" 2>/dev/null || missing+=("$2"); }

install_missing() {
  [ ${#missing[@]} -gt 0 ] || return 0
  have apt-get || fail "Install these with your package manager (the names are Debian's), and run this again:
  ${missing[*]}"
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  if [ "$(id -u)" != 0 ]; then
    have sudo || fail "Run this as root, and try again: apt-get install ${missing[*]}"
    as_root=(sudo "${as_root[@]}")
  fi
  say "Installing ${missing[*]}"
  # One unreachable source should not stop packages that the others have.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" apt-get install -qq -y --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}" >&2
  missing=()
}

need_node() {
  { have npm && at_least 20.19 "$(node -p process.versions.node)"; } ||
    fail "Reins is built with Node.js 20.19 or later, and npm. Install them from https://nodejs.org and run this again."
}

# What the host and the UI are built with.
need_toolchains() {
  local rust
  rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")
  have cargo || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
  have cargo || fail "Reins is built with Rust $rust or later. Install it from https://rustup.rs and run this again."
  at_least "$rust" "$(rustc --version | cut -d ' ' -f 2)" ||
    fail "Reins needs Rust $rust or later, and this is $(rustc --version). Run: rustup update stable"
  need_node
  on_linux || return 0
  lacks cc build-essential
  lacks git git
  install_missing
}

need_webkit() {
  on_linux || return 0
  lacks pkg-config pkg-config
  lacks_library webkit2gtk-4.1 libwebkit2gtk-4.1-dev
  lacks_library gtk+-3.0 libgtk-3-dev
  lacks_library dbus-1 libdbus-1-dev
  lacks xdg-open xdg-utils
  install_missing
}

# What scripts/lib/isolate and a window on a virtual display need.
need_isolation() {
  on_linux || return 0
  lacks unshare util-linux
  PATH=$PATH:/usr/sbin:/sbin lacks ip iproute2
  lacks Xvfb xvfb
  lacks openbox openbox
  install_missing
}

# The tests start an sshd of their own. Debian's file keeps the package from starting one for the whole machine.
lacks_sshd() {
  PATH=$PATH:/usr/sbin:/sbin have sshd && return
  missing+=(openssh-server)
  have apt-get || return 0
  say "Leaving /etc/ssh/sshd_not_to_be_run, so that installing sshd starts no service"
  $([ "$(id -u)" = 0 ] || echo sudo) install -D -m 644 /dev/null /etc/ssh/sshd_not_to_be_run
}

need_test_tools() {
  cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
  cargo clippy --version >/dev/null 2>&1 || rustup component add clippy
  have google-chrome || lacks chromium chromium
  lacks openssl openssl
  lacks sqlite3 sqlite3
  lacks git-crypt git-crypt
  lacks gh gh
  if on_linux; then
    lacks WebKitWebDriver webkit2gtk-driver
    lacks xdotool xdotool
    lacks wmctrl wmctrl
    lacks ps procps
    lacks mount mount
    lacks script bsdutils
    lacks ssh openssh-client
    lacks_sshd
    lacks_library nss_wrapper libnss-wrapper
    lacks python3 python3
    lacks make make
    lacks gdb gdb
    lacks bwrap bubblewrap
    lacks setpriv util-linux
    PATH=$PATH:/usr/sbin:/sbin lacks setcap libcap2-bin
    lacks tcsh tcsh
    lacks fish fish
    lacks zsh zsh
    lacks direnv direnv
    lacks dunst dunst
    lacks dbus-daemon dbus
  fi
  install_missing
}

# from_conda FOLDER PACKAGE...: installs them into that folder of the cache. Fails where there is no conda.
from_conda() {
  local conda prefix=$cache/$1
  shift
  for conda in micromamba mamba conda; do
    have $conda || continue
    say "Installing $* into $prefix"
    rm -rf "$prefix"
    $conda create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
    return
  done
  return 1
}

# path_for TARGET: prints a PATH whose Rust builds for that target.
path_for() {
  # conda-forge has no wasm library for the version that the rest is built with.
  local version=1.96 bin=$cache/rust-$1/bin
  has_target() { [ -d "$("$1" --print target-libdir --target "$2" 2>/dev/null)" ]; }
  if has_target rustc "$1"; then
    echo "$PATH"
  elif has_target "$bin/rustc" "$1" || { have micromamba && from_conda "rust-$1" "rust=$version" "rust-std-$1=$version"; }; then
    echo "$bin:$PATH"
  elif have rustup && rustup target add "$1" >&2; then
    echo "$PATH"
  else
    fail "Rust's $1 target is missing. Install it, or rustup or micromamba, and run this again."
  fi
}

# The reader of PowerShell arguments is tested against the real one.
need_powershell() {
  PATH=$PATH:$cache/powershell/bin
  have pwsh || from_conda powershell powershell ||
    fail "The tests need PowerShell. Install pwsh (https://aka.ms/powershell) or micromamba, and run this again."
}

# A project's environment is tested against the real one, which Debian does not have.
need_mise() {
  [ -x "$cache/mise/bin/mise" ] || from_conda mise mise=2026.4.3 ||
    fail "The tests take mise from conda-forge. Install micromamba, and run this again."
}

# What the terminal is measured beside.
need_peers() {
  [ -x "$cache/peers/bin/ttyd" ] || from_conda peers ttyd=1.7.7 tmux=3.6a ||
    fail "The benchmarks take ttyd and tmux from conda-forge. Install micromamba, and run this again."
}

# need_packages FOLDER: its npm packages, as locked.
need_packages() {
  local stamp=$root/$1/node_modules/.installed-lock
  cmp -s "$root/$1/package-lock.json" "$stamp" && return
  say "Installing the npm packages of $1/"
  (cd "$root/$1" && npm ci --include=dev --no-audit --no-fund --loglevel=error >&2)
  cp "$root/$1/package-lock.json" "$stamp"
}

# Leaves ui/dist, which both programs embed. It is not touched while it is current, or they would be linked again.
need_ui() {
  need_packages ui
  local stamp=$root/target/ui-built sources=(ui shared-types Cargo.lock scripts/build-wasm)
  if [ -f "$stamp" ] && [ -f "$root/ui/packed/index.html" ] && [ -z "$(cd "$root" && find "${sources[@]}" \
    \( -name node_modules -o -name dist -o -name packed -o -name pkg \) -prune -o -type f -newer "$stamp" -print -quit)" ]; then
    return
  fi
  say "Building the UI"
  mkdir -p "$root/target"
  touch "$stamp.next"
  "$root/scripts/build-wasm" >&2
  (cd "$root/ui" && npm run --silent build -- --logLevel warn >&2)
  mv "$stamp.next" "$stamp"
}
