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

# Installs one package of conda-forge, without those that it depends on, and puts it on the PATH.
need_conda() {
  local prefix=$target/conda/$1
  [[ -d $prefix/bin ]] || micromamba create --quiet --yes --no-deps --prefix "$prefix" -c conda-forge "$1"
  export CONDA_PREFIX=$prefix
  PATH=$prefix/bin:$PATH
}

# Builds the release binary and puts it on the PATH.
need_casemill() {
  cargo build --release --locked -p casemill
  PATH=$target/release:$PATH
}
