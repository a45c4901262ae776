#!/usr/bin/env bash
# Spreads one `casemill stress` run over many processes or machines, and merges the results.
set -euo pipefail

usage() {
  cat <<'END'
Usage: stress-shards.sh [OPTIONS] puzzle|knight|FILE.ctd [STRESS OPTIONS] -- PROGRAM [ARGS...]
       stress-shards.sh [OPTIONS] --generator PROGRAM [STRESS OPTIONS] -- PROGRAM [ARGS...]

  --shards N           the number of parts [default: one for each core here]
  --threads N          the threads of each part [default: 1]
  --sshloginfile FILE  run on these machines, as GNU parallel reads them
  --slurm              run as a Slurm job array; SBATCH_* variables give its options

Every machine needs casemill on its PATH, and the programs and files at the same paths as here.
Prints one JSON object. Exit status: 0 if all parts passed, 1 if one found a failure, 2 otherwise.
END
}

fail() {
  echo "error: $1" >&2
  exit 2
}

shards=$(getconf _NPROCESSORS_ONLN) threads=1 slurm=false remote=()
while [[ ${1:-} == -* ]]; do
  case $1 in
    -h | --help) usage && exit ;;
    --slurm) slurm=true ;;
    --generator | --generator=*) break ;;
    --shards | --threads | --sshloginfile)
      (($# > 1)) || fail "$1 needs a value"
      case $1 in
        --shards) shards=$2 ;;
        --threads) threads=$2 ;;
        *) remote=(--sshloginfile "$2" --workdir .) ;;
      esac
      shift
      ;;
    *) fail "unknown option $1; those of casemill stress come after the problem" ;;
  esac
  shift
done
(($# > 0)) || fail "$(usage)"
[[ $shards =~ ^[1-9][0-9]*$ && $threads =~ ^[1-9][0-9]*$ ]] || fail "--shards and --threads count from 1"
if $slurm; then launcher=sbatch; else launcher=parallel; fi
for tool in jq "$launcher"; do
  command -v "$tool" >/dev/null || fail "$tool is not installed"
done

# The parts are of one run only if they have one seed, so a random one is drawn here.
seed=$((RANDOM << 30 | RANDOM << 15 | RANDOM)) options=()
while (($# > 0)) && [[ $1 != -- ]]; do
  case "$1 ${2:-}" in
    "--seed random") options+=(--seed "$seed") && shift ;;
    "--seed=random "*) options+=(--seed "$seed") ;;
    *) options+=("$1") ;;
  esac
  shift
done
stress="casemill stress --quiet --format json --jobs $threads"
arguments=$(printf ' %q' "${options[@]}" "$@")

# Here, and not in /tmp, so that a cluster's nodes can write to it.
results=$(mktemp -d "$PWD/.casemill-shards-XXXXXX")
trap 'rm -rf "$results"' EXIT

# A part that finds a failure exits with 1, so the results decide and not the launcher's status.
if $slurm; then
  sbatch --wait --job-name=casemill --array="1-$shards" --cpus-per-task="$threads" \
    --output="${results##*/}/%a.json" --error="${results##*/}/%a.log" >&2 <<END || true
#!/usr/bin/env bash
exec $stress --shard "\$SLURM_ARRAY_TASK_ID/$shards"$arguments
END
  find "$results" -name '*.log' -exec cat {} + >&2
else
  # Whole commands go in as lines, so that parallel takes no argument for one of its placeholders.
  for ((shard = 1; shard <= shards; shard++)); do
    printf '%s\n' "$stress --shard $shard/$shards$arguments"
  done | PARALLEL_SHELL=bash parallel --jobs "$((100 / threads + (threads > 100)))%" \
    ${remote[@]+"${remote[@]}"} >"$results/all.json" || true
fi

merged=$(find "$results" -name '*.json' -exec cat {} + | jq --slurp --argjson shards "$shards" '
  def part: .shard | split("/")[0] | tonumber;
  def total(field): map(field) | add // 0;
  def size: .bytes // .rows * .cols;
  sort_by(part)
  | map(select(.failure)) as $failures
  | ([range(1; $shards + 1)] - map(part)) as $missing
  | {
      verdict: ($failures[0].verdict // if $missing == [] then "passed" else "incomplete" end),
      problem: .[0].problem,
      seed: .[0].seed,
      shards: $shards,
      missing: $missing,
      complete: ($missing == [] and all(.complete)),
      not_reached: (map(.not_reached[]) | unique),
      cases: total(.cases),
      bytes: total(.bytes),
      runs: total(.runs),
      seconds: (map(.seconds) | max),
      run_seconds: (map(.run_seconds) | max),
      memory_bytes: (map(.memory_bytes) | max),
      smallest: (map(.smallest | values) | min_by(size)),
      largest: (map(.largest | values) | max_by(size)),
      failures: ($failures | map({shard, verdict, fails_sample, likely_cause, likely_mistake} + .failure))
    } + if any(has("checked")) then {
      checked: total(.checked),
      largest_checked: (map(.largest_checked | values) | max_by(size)),
      beyond_reference: (map(.beyond_reference[]) | unique),
      rejected: total(.rejected),
      not_generated: total(.not_generated),
      max_values: .[0].max_values
    } else {} end') || fail "the results are not JSON"
printf '%s\n' "$merged"
case $(jq --raw-output .verdict <<<"$merged") in
  passed)
    if [[ $(jq .complete <<<"$merged") == false ]]; then
      echo "warning: the search is incomplete; not_reached names the inputs that some part has not met" >&2
    fi
    ;;
  incomplete) fail "some parts gave no result" ;;
  *) exit 1 ;;
esac
