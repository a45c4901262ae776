# shellcheck shell=bash
# Shared by the steps, which run from the repository's root.
set -euo pipefail

target=${CARGO_TARGET_DIR:-$PWD/target}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Installs the Debian packages that are missing.
need_packages() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq -y "$@" >/dev/null
}

# Installs Python packages into one virtual environment, and puts it on the PATH.
need_python() {
  [[ -x $target/venv/bin/pip ]] || python3 -m venv "$target/venv"
  "$target/venv/bin/pip" install --quiet --disable-pip-version-check "$@"
  PATH=$target/venv/bin:$PATH
}

# Builds the release binary and puts it on the PATH.
need_casemill() {
  cargo build --release --locked -p casemill
  PATH=$target/release:$PATH
}
