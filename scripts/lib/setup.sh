# Installs what the other scripts need and this machine lacks. Sourced, with $root set to the repository.
# Each need_* function returns at once when nothing is missing.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/reins

say() { printf '\n== %s\n' "$*" >&2; }
fail() {
  printf '%s\n' "$*" >&2
  exit 1
}
have() { command -v "$1" >/dev/null; }

# need_packages FOLDER: its npm packages, as locked.
need_packages() {
  local stamp=$root/$1/node_modules/.installed-lock
  cmp -s "$root/$1/package-lock.json" "$stamp" && return
  say "Installing the npm packages of $1/"
  (cd "$root/$1" && npm ci --no-audit --no-fund --loglevel=error >&2)
  cp "$root/$1/package-lock.json" "$stamp"
}
