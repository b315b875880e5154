#!/usr/bin/env bash
# Writes the one file to submit. See --help.
exec "$(dirname -- "${BASH_SOURCE[0]}")/judge.sh" bundle "$@"
