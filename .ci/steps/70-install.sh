#!/usr/bin/env bash
# Both ways to install give a casemill that does its jobs outside the checkout.
source .ci/lib.sh
need_packages file groff-base zsh

does_its_jobs() (
  casemill=$1
  cd "$(mktemp -d -p "$scratch")"
  "$casemill" gen puzzle --suite suite
  "$casemill" validate suite | tail -n 1
  "$casemill" audit suite | tail -n 1
  "$casemill" gen knight --cases 50 -o cases.in.zst --answers cases.ans
  "$casemill" solve cases.in.zst | cmp - cases.ans
  "$casemill" check cases.in.zst cases.ans
  "$casemill" extract cases.in.zst --cases 7 | "$casemill" explain --svg route.svg >/dev/null
  [[ -s route.svg ]]
  "$casemill" stress puzzle --cases 2000 -- "$casemill" solve
)

cargo install --locked --git "file://$PWD" --root "$scratch/cargo" --target-dir "$target/install" casemill
does_its_jobs "$scratch/cargo/bin/casemill"

mkdir "$scratch/archive"
tar -xzf "$(scripts/package.sh "$scratch")" -C "$scratch/archive" --strip-components 1
cd "$scratch/archive"
file bin/casemill | grep -E 'static(ally|-pie) linked'
does_its_jobs "$PWD/bin/casemill"
bash -n share/bash-completion/completions/casemill
zsh -n share/zsh/site-functions/_casemill
grep -q 'case-time-limit' share/fish/vendor_completions.d/casemill.fish
groff -man -Tutf8 -k share/man/man1/casemill-solve.1 | grep -c 'case' >/dev/null
[[ -s share/doc/casemill/LICENSE-MIT ]]
