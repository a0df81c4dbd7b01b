package scripts

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

// tinyLibtorch is laid out like conda's: its MKL opens a kernel as it runs, and its OpenMP has two names.
const tinyLibtorch = `mkdir -p torch/lib torch/conda-meta downloads/mkl/info/licenses docs examples contests && cd torch/lib
library() { echo "$2" | cc -shared -fPIC -xc - -o "$1" -Wl,-soname,"$1",--no-as-needed,--disable-new-dtags,-rpath,'$ORIGIN' -L. "${@:3}"; }
for name in omp.so gomp.so.1 unused.so mkl_def.so.2 mkl_avx512.so.2; do library "lib$name" ''; done
library libmkl_core.so.2 '#include <dlfcn.h>
int kernel(void) { return !dlopen("libmkl_def.so.2", RTLD_NOW); }' -ldl
library libtorch_cpu.so 'int kernel(void); int torch(void) { return kernel(); }' -l:libmkl_core.so.2 -lomp -l:libgomp.so.1
ln -sf libomp.so libgomp.so.1
cd ../..
printf '{\n  "extracted_package_dir": "%s",\n  "files": [\n    "lib/libmkl_core.so.2"\n  ],\n  "license": "Terms"\n}\n' \
  "$HOME/downloads/mkl" >torch/conda-meta/mkl-1.json
touch README.md LICENSE examples/story.txt contests/small.toml torch/LICENSE downloads/mkl/info/licenses/license.txt
echo 'int puts(const char *), torch(void); int main(void) { puts("reins version 1+abc"); return torch(); }' >main.c`

// tinyGo links main.c as Go would link reins, with the flags of env.sh and the linker that it is told to use.
const tinyGo = `case "$*" in
  'env CXX') echo cc ;;
  'env GOVERSION') echo go ;;
  'env GOROOT') echo "$HOME" ;;
  build*) "${3#*-extld=}" main.c -o "$5" "-L$HOME/torch/lib" "-Wl,-rpath,$HOME/torch/lib" -Wl,--disable-new-dtags -ltorch_cpu ;;
esac`

// builder is a machine with this one's compiler and tools, but neither the real Go nor the real libtorch.
type builder struct{ machine }

func newBuilder(t *testing.T) builder {
	if _, err := exec.LookPath("cc"); err != nil || runtime.GOOS != "linux" {
		t.Skip("needs Linux and a C compiler")
	}
	b := builder{newMachine(t, "")}
	check(t, os.Mkdir(b.path("tools"), 0o700))
	b.write("tools/go", tinyGo)
	b.does(tinyLibtorch)
	return b
}

func (b builder) line(line string) string {
	return "set -e; export REINS_LIBTORCH=$HOME/torch PATH=$HOME/tools:'" + os.Getenv("PATH") + "'\n" + line
}

func (b builder) does(line string) string {
	b.t.Helper()
	stdout, _ := b.succeeds(b.line(line))
	return strings.Join(strings.Fields(stdout), " ")
}

func (b builder) prints(line, want string) {
	b.t.Helper()
	if got := b.does(line); got != want {
		b.t.Errorf("%s printed %q, want %q", line, got, want)
	}
}

func TestAnInstallCarriesWhatItLoadsAndNothingElse(t *testing.T) {
	b := newBuilder(t)
	b.does("umask 077; PREFIX='/my tools' DESTDIR=stage scripts/install.sh; mv 'stage/my tools' moved; rm -r torch; ln -s moved/bin/reins link")
	b.prints("env -i ./link", "reins version 1+abc")
	b.prints("LC_ALL=C ls -A moved/lib/reins", "libgomp.so.1 libmkl_avx512.so.2 libmkl_core.so.2 libmkl_def.so.2 libomp.so libtorch_cpu.so reins")
	b.prints("readlink moved/lib/reins/libgomp.so.1", "libomp.so")
	b.prints("cd moved/share/doc/reins; ls contests/* examples/*", "contests/small.toml examples/story.txt")
	b.prints("cd moved/share/doc/reins/licenses; ls */*; grep mkl INDEX", "go/LICENSE libtorch/LICENSE mkl-1/license.txt mkl-1: Terms")
	b.prints("find moved ! -perm -o+r", "")
}

func TestAFailedInstallLeavesTheOldOne(t *testing.T) {
	b := newBuilder(t)
	b.does("PREFIX=p scripts/install.sh; touch p/lib/reins/stale; PREFIX=p scripts/install.sh; [[ ! -e p/lib/reins/stale ]]")
	b.refuses(b.line("rm torch/lib/libmkl_def.so.2; PREFIX=p scripts/install.sh"), "does not start")
	b.prints("p/bin/reins; ls -A p/lib", "reins version 1+abc reins")
}

func TestUninstallingLeavesRunsAndOtherPrograms(t *testing.T) {
	b := newBuilder(t)
	b.does("mkdir -p .local/share/reins/runs dotfiles; ln -s ../dotfiles .local/bin; touch .local/share/reins/runs/mine dotfiles/other")
	b.prints("PREFIX='~/.local' scripts/install.sh; .local/bin/reins", "reins version 1+abc")
	b.prints("PREFIX=.local scripts/install.sh --remove; find .local/{lib,share} dotfiles ! -type d", ".local/share/reins/runs/mine dotfiles/other")
	b.refuses(b.line("mkdir .local/lib/reins; PREFIX=.local scripts/install.sh --remove"), "not an installed reins")
	b.refuses(b.line("PREFIX= scripts/install.sh --remove"), "PREFIX is empty")
}

func TestAnArchiveRunsWhereItIsUnpacked(t *testing.T) {
	b := newBuilder(t)
	b.prints(`tar -xzf "$(scripts/dist.sh tar.gz)"; rm -r torch; env -i reins-1+abc-linux-*/bin/reins; ls -A dist | wc -l`, "reins version 1+abc 1")
	b.refuses(b.line("scripts/dist.sh zip"), "use tar.gz")
	newMachine(t, "mac").refuses("scripts/dist.sh tar.gz", "needs Linux")
}
