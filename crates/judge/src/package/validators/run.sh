#!/bin/sh
# Runs what `build` has made. If that is missing, out of date or no longer executable, the validator is compiled for
# this run alone.
here=$(dirname "$0")
[ -x "$here/validator" ] && cmp -s "$here/casemill" "$here/validator.bounds" && exec "$here/validator" "$@"

temporary=$(mktemp -d) || exit 2
trap 'rm -rf "$temporary"' EXIT
sh "$here/build" "$temporary/validator" || exit 2
"$temporary/validator" "$@"
