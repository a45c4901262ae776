#!/usr/bin/env bash
# Files past 4 GiB, through every command that reads one, in at most 256 MB.
source .ci/lib.sh
need_packages time
need_casemill
root=$PWD
cd "$scratch"
if (($(df --output=avail -BG . | tr -dc 0-9) < 6)); then
  echo "NOT TESTED: there is no room for a file past 4 GiB"
  exit
fi

# Runs casemill, and fails unless it exits with $1 and stays within so many KiB.
limit=250000
small() {
  local status=0
  command time -q -f %M -o peak casemill "${@:2}" || status=$?
  [[ $status == "$1" && $(<peak) -le $limit ]] && return
  echo "casemill ${*:2}: exit status $status, $(<peak) KiB" >&2
  return 1
}

for request in "puzzle --rows 999 --cols 999" "knight --rows 5..105 --cols 5..105"; do
  read -ra flags <<<"$request"
  small 0 gen "${flags[@]}" --bytes 4500MB -o big.in --answers big.ans
  (($(stat -c %s big.in) > 1 << 32))
  small 0 solve big.in | cmp - big.ans
  small 0 solve < <(cat big.in) | (sleep 2 && cmp - big.ans)
  small 0 check big.in big.ans
  small 1 audit big.in | tail -n 1
  last=$(small 0 validate big.in big.ans --format json | sed -n 's/^ *"cases": \([0-9]*\),*$/\1/p')
  answer=$(tail -n 1 big.ans)
  [[ $(small 0 extract big.in --cases "$last" | casemill solve | tail -n 1) == "$answer" ]]
  small 0 explain big.in --case "$last" --format json | grep -Eq "\"answer\":\"?${answer}[\",]"

  # A fault in the last case is found on the right line.
  line=$(($(wc -l <big.in) - 1))
  tail=$(tail -n 2 big.in | wc -c)
  printf x | dd of=big.in bs=1 seek=$(($(stat -c %s big.in) - tail)) conv=notrunc status=none
  small 2 solve big.in >/dev/null 2>message
  grep "big.in:$line:1: case $last: " message
  rm big.in
done

# One board of over 10^8 cells and 890 MB takes a bit a cell, and from a pipe its text is not kept.
casemill gen puzzle --beyond-bounds --shape reversed --rows 10001 --cols 10001 --cases 1 -o one.in --answers one.ans
small 0 solve one.in | cmp - one.ans
small 0 solve < <(cat one.in) | cmp - one.ans
small 0 check - one.ans < <(cat one.in)
small 0 validate --max-side 10001 < <(cat one.in) | tail -n 1
small 0 extract --cases 1 < <(cat one.in) | cmp - one.in

# An output of 890 MB is compared as a stream, also when it is one word, and a built-in answer is computed.
small 0 test one.in -- casemill solve | tail -n 1
ln -sf one.in one.ans
small 0 test one.in --time-limit 1m -- tr ' ' '\n' | tail -n 1
rm one.ans
tr -d ' \n' <one.in >one.ans
small 0 test one.in --time-limit 1m -- tr -d ' \n' | tail -n 1
rm one.in one.ans

# A described input is a stream too: two gigabytes of arrays from a pipe, and one line of a gigabyte.
limit=62500
seq -s ' ' 1000000000 -1 999800001 >line
arrays() {
  echo 1000
  for _ in {1..1000}; do echo 200000 && cat line; done
}
small 0 validate -p "$root/benches/descriptions/array.ctd" < <(arrays) | tail -n 1
echo 'REGEX("(ab|c)*d") NEWLINE' >line.ctd
small 0 validate -p line.ctd < <(head -c 1000000000 /dev/zero | tr '\0' c && echo d) | tail -n 1
