#!/bin/sh
# Runs what `build` has made. If nobody has run `build`, the validator is compiled for this run alone.
here=$(dirname "$0")
[ -x "$here/validator" ] && exec "$here/validator" "$@"

temporary=$(mktemp -d) || exit 2
trap 'rm -rf "$temporary"' EXIT
sh "$here/build" "$temporary/validator" || exit 2
"$temporary/validator" "$@"
