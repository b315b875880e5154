#!/usr/bin/env bash
# Builds the solutions and judges them on their cases. See --help.
exec "$(dirname -- "${BASH_SOURCE[0]}")/judge.sh" check "$@"
