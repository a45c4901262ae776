#!/usr/bin/env bash
# Real files from outside the project, which may not be copied into it.
source .ci/lib.sh
public=../shared/public
if [[ ! -d $public ]]; then
  echo "NOT TESTED: $public is not here"
  exit
fi
need_casemill

for input in "$public"/*.in; do
  for kernel in scalar ""; do
    CASEMILL_KERNEL=$kernel casemill solve "$input" >"$scratch/mapped"
    gzip <"$input" | CASEMILL_KERNEL=$kernel casemill solve --distances bfs >"$scratch/piped"
    cmp "$scratch/mapped" "$scratch/piped"
    diff <(xargs -n1 <"$scratch/mapped") <(tr -d '\r' <"${input%.in}.ans" | xargs -n1)
  done
  echo "$input: right"
done
