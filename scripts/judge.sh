#!/usr/bin/env bash
# Builds the judge tool if needed, and runs it on this workspace from the caller's folder.
set -euo pipefail
root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd -P)
target=${CARGO_TARGET_DIR:-$root/target}

[[ -x $target/release/judge ]] || echo "Building the judge tool, which takes a minute once." >&2
cargo build --quiet --release --manifest-path "$root/Cargo.toml" --target-dir "$target" \
    --package judge </dev/null || exit 2
JUDGE_WORKSPACE=$root exec "$target/release/judge" "$@"
