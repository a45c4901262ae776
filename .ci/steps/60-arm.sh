#!/usr/bin/env bash
# The workspace must compile for 64-bit ARM, and the NEON kernel pass the tests that compare kernels.
source .ci/lib.sh
arm=aarch64-unknown-linux-gnu

# Finds a compiler with the standard library for ARM, and puts it on the PATH.
need_rust_for_arm() {
  [[ -d $(rustc --print target-libdir --target $arm) ]] && return
  rustup target add $arm 2>/dev/null && return
  # The library fits only its own compiler, which may be a release behind ours.
  [[ -d $target/rust-for-arm/lib/rustlib/$arm ]] ||
    micromamba create -q -y -p "$target/rust-for-arm" -c conda-forge rust "rust-std-$arm>=1.94" ||
    return
  PATH=$target/rust-for-arm/bin:$PATH
}

if [[ $(uname -m) == aarch64 ]]; then
  echo "This machine is ARM, so the other steps have tested it"
  exit
elif ! need_rust_for_arm; then
  echo "NOT TESTED: neither rustup nor micromamba could install Rust for $arm"
  exit
fi
need_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user

export CARGO_TARGET_DIR=$target/arm
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
cargo check --workspace --target $arm --locked --ignore-rust-version
arm_test() { cargo test --target $arm --locked --ignore-rust-version "$@"; }
# Each of these runs every kernel that the processor has, which here is NEON and the portable one.
arm_test -p casemill-simd
# The search of the whole state space would take minutes under emulation.
arm_test -p casemill-puzzle --test rule -- --skip state_space
arm_test -p casemill-knight --test tours
arm_test -p casemill-io --lib read::
