#!/usr/bin/env bash
# Real judges' tools run a right and a wrong program on each suite, with casemill as their validators.
source .ci/lib.sh
need_packages g++
need_python problemtools online-judge-tools setuptools
need_casemill
export XDG_CACHE_HOME=$scratch/cache

# Fails if the command succeeds, or fails without saying $1.
rejects() {
  local verdict=$1
  shift
  if "$@" >"$scratch/log" 2>&1 || ! grep -q "$verdict" "$scratch/log"; then
    cat "$scratch/log"
    echo "expected $verdict from: $*"
    return 1
  fi
}

for problem in puzzle knight; do
  package=$scratch/$problem
  casemill gen "$problem" --suite "$package" --layout kattis
  right=$package/submissions/accepted/right
  wrong=$package/submissions/wrong_answer/wrong.cpp
  mkdir -p "$right" "${wrong%/*}"
  cp "benches/peers/${problem}_tuned.cpp" benches/peers/fast_input.h "$right"
  cp ".ci/programs/${problem}_wrong.cpp" "$wrong"
  verify=(verifyproblem "$package" -p config validators data submissions)
  "${verify[@]}"
  casemill test "$package" | tail -n 8

  casemill gen "$problem" --suite "$scratch/$problem-oj" --layout out
  g++ -O2 -o "$scratch/right" "$right"/*.cpp
  g++ -O2 -o "$scratch/wrong" "$wrong"
  oj=(oj test --silent --directory "$scratch/$problem-oj" --judge-command 'casemill check' --command)
  "${oj[@]}" "$scratch/right" >"$scratch/log" 2>&1 || { cat "$scratch/log" && false; }
  rejects "FAILURE.* WA" "${oj[@]}" "$scratch/wrong"

  mv "$wrong" "${right%/*}"
  rejects "wrong.cpp.* got WA" "${verify[@]}"
  rejects "wrong.cpp.* must not get wrong-answer" casemill test "$package"
  echo "$problem: verifyproblem, oj and casemill test accept the right program and not the wrong one"
done
