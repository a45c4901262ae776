#!/usr/bin/env bash
source .ci/lib.sh

cargo test --workspace --locked
