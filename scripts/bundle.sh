#!/usr/bin/env bash
# Builds the program into the named folder, laid out like a prefix, with its libraries,
# manual and completions. Expects the variables from env.sh.
set -euo pipefail
source "$(dirname "$0")/common.sh"

mkdir -p "$1"
out=$(cd "$1" && pwd)
program=$out/lib/reins/reins
doc=$out/share/doc/reins
cd "$root"
mkdir -p "$out"/{bin,lib/reins} "$doc/licenses" \
  "$out"/share/{man/man1,bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}

# With no variables, so that none of this machine's can make up for a missing library.
reins() { env -i "$program" "$@"; }

if [[ $(uname -s) == Linux ]]; then
  scripts/build.sh "$program" '-s -extld=scripts/link.sh'
  scripts/libraries.sh "$program" | scripts/licenses.sh "$doc/licenses"
else
  scripts/build.sh "$program" -s
  scripts/licenses.sh "$doc/licenses" </dev/null
  say "libraries are carried only on Linux: this program needs $REINS_LIBTORCH to stay where it is."
fi
reins --version >/dev/null || die "the program does not start with the libraries that it carries."

ln -s ../lib/reins/reins "$out/bin/reins"
reins man >"$out/share/man/man1/reins.1"
reins completion bash >"$out/share/bash-completion/completions/reins"
reins completion zsh >"$out/share/zsh/site-functions/_reins"
reins completion fish >"$out/share/fish/vendor_completions.d/reins.fish"
# The manual links to the examples and the contests, and an archive's users have no clone.
cp -R README.md LICENSE docs examples contests "$doc/"
# Whatever the umask, others on a shared machine can run it.
chmod -R u+w,go-w,a+rX "$out"
