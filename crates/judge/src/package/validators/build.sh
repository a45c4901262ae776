#!/bin/sh
# Compiles the validator for the machine that judges, as `validator` or as the given file.
here=$(dirname "$0")
program=${1:-$here/validator}
compile() {
  "${CC:-cc}" -std=c99 -O2 "$@" -o "$program" "$here/main.c"
}

# An earlier build may have come along with the package, and a judge may build as a user who cannot write to it.
rm -f "$program" "$program.bounds"

# It is linked statically where that is possible, since a judge may build it in one root and run it in another.
compile -static 2>/dev/null || compile || exit

# By this copy, `run` notices that the package was made again for other bounds.
cat "$here/casemill" >"$program.bounds"
