#!/usr/bin/env bash
# Times the harness itself: many trivial cases beside a shell loop, and one huge output.
set -euo pipefail
root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd -P)
for tool in hyperfine /usr/bin/time; do
    command -v "$tool" >/dev/null || { echo "This needs hyperfine and GNU time: 'apt install hyperfine time'." >&2 && exit 2; }
done
"$root/scripts/judge.sh" --version
PATH=$(cd "${CARGO_TARGET_DIR:-$root/target}/release" && pwd):$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

for count in 300 3000; do
    mkdir "$count"
    for ((case = 1; case <= count; case++)); do
        echo "$case" >"$count/$case.in"
        echo "$case" >"$count/$case.out"
    done
done
# shellcheck disable=SC2016 # The loop is for hyperfine's shell to expand.
hyperfine --warmup 1 --style basic \
    -n 'shell loop, 300 cases' 'for input in 300/*.in; do cat <$input | cmp - ${input%.in}.out; done' \
    -n 'judge, 300 cases' 'judge check --run cat --cases 300' \
    -n 'judge, 3000 cases' 'judge check --run cat --cases 3000'

mkdir huge
seq 10000000 16666666 >huge/1.in
for answer in same crlf last-line-wrong; do
    case $answer in
    same) cat huge/1.in ;;
    crlf) sed 's/$/\r/' huge/1.in ;;
    last-line-wrong) sed '$s/6$/7/' huge/1.in ;;
    esac >huge/1.out
    /usr/bin/time --quiet -f "60 MB, $answer: %e s, peak %M KiB" judge check --run cat --cases huge >/dev/null || true
done
