#!/usr/bin/env bash
# A program written against a release's libraries must still compile. Each folder in data/released is
# named for the commit of a release. cargo-semver-checks sees every public item but not its types, and
# the compiler sees the types of whatever that commit's own programs and tests use.
source .ci/lib.sh

releases=(data/released/*/)
releases=("${releases[@]%/}")
releases=("${releases[@]##*/}")
for release in "${releases[@]}"; do
  if ! git cat-file -e "$release^{commit}" 2>/dev/null; then
    echo "NOT TESTED: the released API, because commit $release is not in the git history."
    echo "'git fetch --unshallow' completes a shallow clone."
    exit
  fi
done

# Installs cargo-semver-checks outside the checkout, where it outlives the target folder, and puts it
# on the PATH. Optimising it would take far longer than it runs.
need_semver_checks() {
  local version=0.51 root
  root=${XDG_CACHE_HOME:-$HOME/.cache}/casemill/tools
  PATH=$root/bin:$PATH
  [[ $(cargo-semver-checks --version 2>/dev/null) == *" $version."* ]] && return
  CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_CODEGEN_UNITS=256 \
    cargo install cargo-semver-checks --quiet --locked --version "~$version" \
    --root "$root" --target-dir "$scratch/install"
}

need_packages jq python3
need_semver_checks

# Nothing that is built here is run, so nothing is optimised. rustdoc's JSON needs RUSTC_BOOTSTRAP, and
# the dependencies would be built again each time that it changed.
export CARGO_TARGET_DIR=$target/released-api CARGO_PROFILE_DEV_OPT_LEVEL=0 RUSTC_BOOTSTRAP=1

# Prints the name and the folder of each published library of the workspace in the folder $1.
libraries() {
  cargo metadata --no-deps --format-version 1 --manifest-path "$1/Cargo.toml" | jq --raw-output '
    .packages[] | select(.publish != [] and any(.targets[].kind[]; . == "lib"))
    | "\(.name) \(.manifest_path | rtrimstr("/Cargo.toml"))"'
}

# Prints the API of the workspace in the folder $1. Cargo knows a crate by its name, its version and
# its place in the workspace, so without the cleaning it would take a release's crates for today's.
api() {
  cargo clean --quiet --workspace --manifest-path "$1/Cargo.toml"
  python3 scripts/workspace_api.py "$1"
}

# Prints today's API as if nothing were hidden. Hiding an item is then no break, and changing a hidden
# one still is, although most lints pass over hidden items.
unhidden_api() {
  mkdir "$scratch/today"
  cp -R Cargo.toml Cargo.lock benches crates "$scratch/today"
  find "$scratch/today" -name '*.rs' -exec sed -i -E 's/(#!?)\[doc\(hidden\)\]/\1[allow(missing_docs)]/g' {} +
  api "$scratch/today"
}

# Lints today's API against that of the release in the folder $1. Judged as a minor release, it may
# add but not break, whatever the version numbers say.
lint_api() {
  api "$1" >"$scratch/released.json"
  cargo-semver-checks semver-checks --release-type minor \
    --baseline-rustdoc "$scratch/released.json" --current-rustdoc "$scratch/today.json"
}

# Compiles the command, the fuzzer, the benchmarks and the integration tests of the release in the
# folder $1 against today's libraries. Of each released library only its tests are left.
compile_callers() {
  local name folder today
  libraries "$1" >"$scratch/released-libraries"
  libraries . >"$scratch/libraries"
  while read -r name folder; do
    today=$(sed -n "s/^$name //p" "$scratch/libraries")
    [[ $today ]] || { echo "The library $name is no longer published" >&2 && return 1; }
    sed -i "s|^$name = .*|$name = { path = \"$today\" }|" "$1/Cargo.toml"
    sed -i "s/^name = \"$name\"/name = \"$name-tests\"/" "$folder/Cargo.toml"
    printf '\n[dev-dependencies.%s]\nworkspace = true\n' "$name" >>"$folder/Cargo.toml"
    echo '//! Only the tests of this crate are compiled.' >"$folder/src/lib.rs"
  done <"$scratch/released-libraries"
  # Today's libraries may need newer dependencies than the release had locked.
  cp Cargo.lock "$1"
  cargo check --quiet --workspace --all-targets --manifest-path "$1/Cargo.toml"
}

unhidden_api >"$scratch/today.json"
for release in "${releases[@]}"; do
  mkdir "$scratch/$release"
  git archive "$release" | tar -x -C "$scratch/$release"
  lint_api "$scratch/$release"
  compile_callers "$scratch/$release"
  echo "$release: its API is kept, and its own programs and tests compile against today's libraries"
done
