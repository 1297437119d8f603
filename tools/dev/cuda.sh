# shellcheck shell=bash
# Which CUDA workers to build, and building them. Sourced by ./dev.

# Prints 13 or 12, the newest CUDA that this machine's GPU and driver can run, or nothing.
# A test holds the bounds to those of engine/launch/engines.cpp.
wanted_cuda() {
  case ${PITWALL_CUDA:-} in
    0) return ;;
    1 | 13) echo 13 && return ;;
    12) echo 12 && return ;;
    "") ;;
    *) fail "PITWALL_CUDA is $PITWALL_CUDA. Set it to 13, 12, or 0 for no CUDA." ;;
  esac
  local gpu driver capability
  gpu=$(nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader 2>/dev/null) || return 0
  [[ $gpu =~ ^([0-9]+)[0-9.]*,\ ([0-9]+)\.([0-9]) ]] || return 0
  driver=${BASH_REMATCH[1]} capability=${BASH_REMATCH[2]}${BASH_REMATCH[3]}
  if ((driver >= 580 && capability >= 75)); then
    echo 13
  elif ((driver >= 525 && capability >= 60)); then
    echo 12
  else
    echo "dev: this GPU or driver is too old for CUDA 12, so runs will use the CPU. See docs/engine.md." >&2
  fi
}

# build_cuda_worker 13|12: leaves it in build/cuda13 or build/cuda12.
build_cuda_worker() {
  local prefix
  prefix=$(CONDA_OVERRIDE_CUDA=$1.9 named_environment "cuda$1")
  configure_product "$prefix" "${build:?}/cuda$1" -S "${root:?}/engine" -G Ninja -DCMAKE_BUILD_TYPE=Release \
    -DCUDA_TOOLKIT_ROOT_DIR="$prefix/targets/x86_64-linux" -DCUDAToolkit_ROOT="$prefix/targets/x86_64-linux" \
    -DCMAKE_CUDA_COMPILER="$prefix/bin/nvcc" -DTORCH_CUDA_ARCH_LIST=8.0
  with_tools "$prefix" cmake --build "$build/cuda$1" --parallel "$(nproc)" --target pitwall-worker >&2
}

# Puts the wanted CUDA worker beside the other programs, and no other, which might be of older sources.
offer_cuda_worker() {
  local version name
  version=$(wanted_cuda)
  rm -f "$build"/bin/pitwall-worker-cuda*
  [[ -n $version ]] || return 0
  build_cuda_worker "$version"
  name=pitwall-worker-cuda${version#13}
  ln -s "../cuda$version/bin/pitwall-worker" "$build/bin/$name"
}
