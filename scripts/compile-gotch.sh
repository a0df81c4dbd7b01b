#!/usr/bin/env bash
# Compiles gotch, saying so, if the named packages need it and Go's cache lacks it.
# Go itself would be silent for minutes. Expects the variables from env.sh.
set -euo pipefail
source "$(dirname "$0")/common.sh"

gotch=github.com/sugarme/gotch/libtch

stale=$(go list -e -deps -test -f "{{if eq .ImportPath \"$gotch\"}}{{.Stale}}{{end}}" "$@")
[[ $stale == true ]] || exit 0

say "compiling gotch against $REINS_LIBTORCH"
say "this takes about three minutes, once; later builds take seconds."

# The compile stays in the foreground so that Ctrl-C reaches it. The ticker holds no
# stdout, and ends by itself if this script is killed.
ticks=0
(
  while sleep 1 && kill -0 $$ 2>/dev/null; do
    if ((++ticks % 30 == 0)); then say "still compiling gotch (${SECONDS}s)"; fi
  done
) >/dev/null &
ticker=$!
trap 'kill "$ticker" 2>/dev/null' EXIT

go build "$gotch"
say "compiled gotch in ${SECONDS}s"
