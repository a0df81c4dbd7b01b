#!/usr/bin/env bash
# Prints the variables that build gotch, installing libtorch first if need be.
#
# Go keys its build cache on these strings and gotch takes minutes to compile, so
# they name nothing in the checkout and are the same for every go command.
set -euo pipefail
source "$(dirname "$0")/common.sh"

torch_version=2.10.0

install_from_conda() {
  local build='cpu_generic*'
  if [[ $(uname -sm) == 'Linux x86_64' ]]; then build='cpu_mkl*'; fi
  say "installing libtorch $torch_version from conda-forge into $1 (about 1 GB, once)"
  conda_create "$1" "libtorch=$torch_version=$build"
}

install_from_pip() {
  say "no micromamba, mamba or conda found: installing PyTorch $torch_version with pip into $1"
  if [[ $(uname -s) == Linux ]]; then
    say "on Linux that brings several GB of CUDA libraries, even without a GPU."
    say "to avoid it, press Ctrl-C and install micromamba, or set LIBTORCH."
  fi
  python3 -m pip install --disable-pip-version-check --no-compile --target "$1" "torch==$torch_version"
}

# Sets libtorch. A finished install is kept to, whatever tools have come or gone.
find_libtorch() {
  local conda=$cache/libtorch-$torch_version wheel=$cache/pytorch-$torch_version
  if [[ -n ${LIBTORCH:-} ]]; then
    [[ -d $LIBTORCH ]] || die "LIBTORCH is $LIBTORCH, which is not a folder. $libtorch_hint"
    libtorch=$(cd "$LIBTORCH" && pwd)
    # Conda's PyTorch keeps its headers and libraries at the top of the environment.
    local prefix=${libtorch%/lib/python*/site-packages/torch}
    if [[ ! -d $libtorch/include/torch && -d $prefix/include/torch ]]; then libtorch=$prefix; fi
  elif installed "$conda"; then
    libtorch=$conda
  elif installed "$wheel"; then
    libtorch=$wheel/torch
  elif conda_tool >/dev/null; then
    install_once "$conda" install_from_conda
    libtorch=$conda
  elif python3 -m pip --version >/dev/null 2>&1; then
    install_once "$wheel" install_from_pip
    libtorch=$wheel/torch
  else
    die "cannot install libtorch without micromamba, mamba, conda or pip: install one, or set LIBTORCH."
  fi
}

libtorch_hint="Set it to an unpacked libtorch or the torch folder of PyTorch 2.10 or 2.11, or unset it to have one installed."

has_library() { [[ -e $libtorch/lib/lib$1.so || -e $libtorch/lib/lib$1.dylib ]]; }

# Sets version, or refuses a libtorch that gotch will not build against.
check_libtorch() {
  local api=$libtorch/include/torch/csrc/api/include/torch
  [[ -e $api/torch.h ]] || die "$libtorch has no libtorch headers under include/. $libtorch_hint"
  has_library torch_cpu || die "$libtorch has no libtorch_cpu under lib/. $libtorch_hint"
  # The version macros moved in 2.10, so one of these files may be missing.
  version=$({ cat "$api/version.h" "$libtorch/include/torch/headeronly/version.h" 2>/dev/null || true; } |
    awk '$1 == "#define" { v[$2] = $3 } END { print v["TORCH_VERSION_MAJOR"] "." v["TORCH_VERSION_MINOR"] }')
  case $version in
    2.10 | 2.11) ;;
    .) die "$libtorch does not say which libtorch it is. $libtorch_hint" ;;
    *) die "$libtorch is libtorch $version. $libtorch_hint" ;;
  esac
}

# Sets header to a copy named by its content: Go does not notice an edit to a
# forced header, but does notice a new name.
place_header() {
  local source=$root/scripts/gotch_compat.h
  header=$cache/include/gotch_compat-$(cksum <"$source" | cut -d' ' -f1).h
  [[ -e $header ]] && return
  mkdir -p "$cache/include"
  cp "$source" "$header.$$"
  mv "$header.$$" "$header"
}

# Sets stubs to a folder of empty archives for the CUDA libraries that gotch always
# names at link time. A CUDA libtorch supplies two of them and loads the rest itself.
place_stubs() {
  local name names=(cuda cudart cublas cudnn caffe2_nvrtc nvrtc-builtins nvrtc nvToolsExt)
  if has_library torch_cuda; then
    stubs=$cache/stubs/cuda
  else
    stubs=$cache/stubs/cpu
    names+=(c10_cuda torch_cuda)
  fi
  mkdir -p "$stubs"
  for name in "${names[@]}"; do
    [[ -s $stubs/lib$name.a ]] || printf '!<arch>\n' >"$stubs/lib$name.a"
  done
}

# export_flags NAME FLAG... quotes a flag with a space in it the way Go expects.
export_flags() {
  local name=$1 flag value=
  shift
  for flag; do
    if [[ $flag == *' '* ]]; then flag=\"$flag\"; fi
    value+=${value:+ }$flag
  done
  echo "export $name='$value'"
}

have go || die "Go is not on the PATH: install Go 1.26 or later."
cxx=$(go env CXX)
have "${cxx%% *}" || die "no C++ compiler ($cxx) is on the PATH: install one, or set CXX."

find_libtorch
check_libtorch
case $libtorch$cache in
  *[\'\",:]*) die "the linker cannot take a quote, comma or colon in $libtorch or $cache: move it, or set XDG_CACHE_HOME." ;;
esac
place_header
place_stubs

# -w: Go would replay gotch's deprecation warnings from its cache on every build.
cxxflags=(-std=c++17 -O2 -w -isystem "$libtorch/include" -isystem "$libtorch/include/torch/csrc/api/include" -include "$header")
# gotch appends its own -g, which only GCC's -gtoggle can undo.
if $cxx -g -gtoggle -x c++ -fsyntax-only /dev/null 2>/dev/null; then cxxflags+=(-g -gtoggle); fi
# Go would miss a PyTorch upgraded in place. The cache's folders name their version.
if [[ -n ${LIBTORCH:-} ]]; then cxxflags+=("-DREINS_LIBTORCH_VERSION=$version"); fi

ldflags=("-L$stubs" "-L$libtorch/lib" "-Wl,-rpath,$libtorch/lib")
if [[ $(uname -s) == Linux ]]; then
  # An RPATH, unlike a RUNPATH, also serves the libraries that libtorch loads and
  # outranks another libtorch on LD_LIBRARY_PATH. What libtorch needs, such as a GPU
  # driver, need not be there at link time.
  ldflags+=("-Wl,--disable-new-dtags" "-Wl,--allow-shlib-undefined")
  if has_library torch_cuda; then
    # Nothing refers to libtorch_cuda by symbol; dropped, it leaves a CPU-only program.
    ldflags+=("-Wl,--no-as-needed")
    for dir in "${libtorch%/*}"/nvidia/*/lib; do
      if [[ -d $dir ]]; then ldflags+=("-Wl,-rpath,$dir"); fi
    done
  fi
fi

echo "export REINS_LIBTORCH='$libtorch'"
export_flags CGO_ENABLED 1
export_flags CGO_CXXFLAGS "${cxxflags[@]}"
export_flags CGO_LDFLAGS "${ldflags[@]}"
