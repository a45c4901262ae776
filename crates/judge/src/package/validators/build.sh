#!/bin/sh
# Compiles the validator for the machine that judges, as `validator` or as the given file.
# It is linked statically where that is possible, since a judge may build it in one root and run it in another.
compile() {
  "${CC:-cc}" -std=c99 -O2 "$@" "$(dirname "$0")/main.c"
}
compile -o "${1:-validator}" -static 2>/dev/null || compile -o "${1:-validator}"
