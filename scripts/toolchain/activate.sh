# Sourced by the other scripts: installs the pinned toolchain under .toolchain/ if needed, and puts it on PATH.

root="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)"
toolchain="${WARDCHECK_TOOLCHAIN:-$root/.toolchain}"
jobs="${WARDCHECK_JOBS:-$(getconf _NPROCESSORS_ONLN)}"

# Makes the conda environment that scripts/toolchain/NAME.yml describes, again whenever that file changes.
install_environment() {
  local prefix="$toolchain/$1" file="$root/scripts/toolchain/$1.yml" client
  if cmp -s "$file" "$prefix/installed.yml"; then return; fi
  client="$(type -P micromamba || type -P mamba || type -P conda || true)"
  if [ -z "$client" ]; then
    echo "Building Wardcheck needs micromamba, mamba or conda on PATH." >&2
    echo "To get one, see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" >&2
    exit 2
  fi
  echo "Installing the $1 environment (once) ..." >&2
  rm -rf "$prefix"
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$client" env create --quiet --prefix "$prefix" --file "$file" >&2
  cp "$file" "$prefix/installed.yml"
}

install_environment build
install_environment binaryen

export PATH="$toolchain/build/bin:$root/node_modules/.bin:$PATH"
export EM_CONFIG="$toolchain/emscripten.config"
export CCACHE_DIR="$toolchain/ccache"
# Paths below these are made relative, so that another checkout can use the cache. The toolchain must stay out of them,
# since it lies inside one checkout and outside the others.
export CCACHE_BASEDIR="$root/build:$root/core:$root/tests:$root/wasm"
cat >"$EM_CONFIG.$$" <<CONFIG
LLVM_ROOT = '$toolchain/build/bin'
BINARYEN_ROOT = '$toolchain/binaryen'
NODE_JS = '$toolchain/build/bin/node'
CACHE = '$toolchain/emscripten-cache'
CONFIG
if cmp -s "$EM_CONFIG.$$" "$EM_CONFIG"; then rm "$EM_CONFIG.$$"; else mv "$EM_CONFIG.$$" "$EM_CONFIG"; fi

cd "$root"
if ! cmp -s package-lock.json node_modules/.installed-lock.json; then
  # Without --ignore-scripts, npm would run this package's own "prepare", which comes back here.
  npm ci --ignore-scripts --include=dev --no-global --no-dry-run >&2
  cp package-lock.json node_modules/.installed-lock.json
fi
