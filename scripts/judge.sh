#!/usr/bin/env bash
# Builds the judge tool if needed, and runs it on this workspace from the caller's folder.
set -euo pipefail
root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd -P)
target=${CARGO_TARGET_DIR:-$root/target}
judge=$target/release/judge
# It names the checkout, and has the date on which the last good build began.
stamp=$judge.built

# Asking Cargo takes longer than most checks. A change time cannot be set back.
is_current() {
    [[ -x $judge && -f $stamp && $(<"$stamp") == "$root" ]] &&
        [[ -z $(cd "$root" && find Cargo.toml Cargo.lock scripts crates/{bundler,harness,judge,project,runner,sites,to-c} \
            -cnewer "$stamp" -print -quit 2>&1) ]]
}

build() {
    local cargo=(--quiet --manifest-path "$root/Cargo.toml")
    if ! cargo metadata "${cargo[@]}" --no-deps --format-version 1 >/dev/null 2>&1 </dev/null; then
        # The tool from before can say which problem is in Cargo's way.
        [[ -x $judge ]] && return
        echo "Each folder in crates/problems needs Cargo.toml and src/main.rs. Add them, or move the folder out." >&2
    fi
    [[ -x $judge ]] || echo "Building the judge tool, which takes a minute or two once." >&2
    mkdir -p "$target/release"
    echo "$root" >"$stamp.$$"
    if cargo build "${cargo[@]}" --release --config "$root/scripts/quick-build.toml" \
        --target-dir "$target" --package judge </dev/null; then
        mv "$stamp.$$" "$stamp"
    else
        rm "$stamp.$$"
        exit 2
    fi
}

is_current || build
JUDGE_WORKSPACE=$root exec "$judge" "$@"
