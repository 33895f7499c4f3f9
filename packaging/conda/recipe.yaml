# `make conda-package` builds the prefix, and then runs rattler-build on this.
context:
  llvm: ${{ env.get("LLVM_VERSION") }}
  glibc: ${{ env.get("OLDEST_GLIBC") }}

package:
  name: rosehip
  version: ${{ env.get("ROSEHIP_VERSION") }}

build:
  number: 0
  script:
    file: build.sh
    env:
      STAGE: ${{ env.get("ROSEHIP_STAGE") }}
  dynamic_linking:
    binary_relocation: false # its run paths are relative already

requirements:
  run:
    - __glibc >=${{ glibc }}
    - clang-${{ llvm }}
    - libllvm${{ llvm }}
    - lld ${{ llvm }}.*
    - llvm-openmp
    - gxx >=12
    - binutils
    - sysroot_${{ target_platform }} ${{ glibc }}.*
    - libopenblas * *pthreads*
    - liblapacke
    - fftw
    - cccl 2.3.*
    - catch2 2.*

about:
  license: MIT
  license_file: LICENSE
  summary: HIP and CUDA compiler and runtime for CPUs and NVIDIA GPUs
