#!/usr/bin/env bash
# Builds the release archive for this machine's processor family, and prints its path.
# On Linux the binary is static, so it runs on a judge's old system too.
#   scripts/package.sh [FOLDER]
set -euo pipefail
mkdir -p "${1:-$(dirname "$0")/../target/dist}"
out=$(cd "${1:-$(dirname "$0")/../target/dist}" && pwd)
cd "$(dirname "$0")/.."

host=$(rustc --print host-tuple)
flags=
[[ $host == *-linux-* ]] && flags='-C target-feature=+crt-static'
# With a target named, the flags do not reach the build's own tools.
RUSTFLAGS=$flags cargo build --release --locked --package casemill --target "$host"
binary=${CARGO_TARGET_DIR:-target}/$host/release/casemill

name=$("$binary" --version | tr ' ' -)-$host
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
root=$stage/$name
mkdir -p "$root"/{bin,share/{man/man1,doc/casemill,bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}}

cp "$binary" "$root/bin/"
cp -R README.md ARCHITECTURE.md LICENSE-* docs data "$root/share/doc/casemill/"
"$binary" man "$root/share/man/man1"
"$binary" completions bash >"$root/share/bash-completion/completions/casemill"
"$binary" completions zsh >"$root/share/zsh/site-functions/_casemill"
"$binary" completions fish >"$root/share/fish/vendor_completions.d/casemill.fish"

tar -czf "$out/$name.tar.gz" -C "$stage" "$name"
echo "$out/$name.tar.gz"
