# FindHIP.cmake, with the host's own C++ compiler.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

mkdir -p 'a project/'{own,shared,part}
cd 'a project' || exit
echo '#define OWN 100' > own/own.h
echo '#define SHARED 20' > shared/shared.h
cat > part/kernel.cu << 'EOF'
#include "shared.h"
#include <hip/hip_runtime.h>
__device__ int part() { return SHARED + FROM_TARGET; }
EOF
cat > kernel.cu << 'EOF'
#include <hip/hip_runtime.h>
static __managed__ int size;
static __global__ void measure() { size = warpSize; }
int wave_size() { return measure<<<1, 1>>>(), hipDeviceSynchronize() == hipSuccess ? size : 0; }
EOF
cat > main.cpp << 'EOF'
#include "own.h"
#include <hip/hip_runtime.h>
__device__ int part();
int wave_size();
const char *plain();
__managed__ int sum;
__global__ void add() { sum = OWN + part() + FROM_CONFIG; }
int main()
{
    add<<<1, 1>>>();
    return hipDeviceSynchronize() || printf("%d %d %s %s\n", sum, wave_size(), plain(), TEXT) < 0;
}
EOF
cat > plain.cpp << 'EOF'
#include <hip/hip_runtime_api.h>
#ifndef __HIP__
const char *plain() { return hipGetErrorName(hipSuccess); }
#endif
EOF
cat > CMakeLists.txt << 'EOF'
cmake_minimum_required(VERSION 3.5)
project(old)
find_package(HIP 6.1 MODULE REQUIRED)
set(HIP_HIPCC_FLAGS "-Wall -fgpu-rdc")
set(HIP_HIPCC_FLAGS_RELEASE -DFROM_CONFIG=4000)
set(HIP_HIPCC_FLAGS_DEBUG -DFROM_CONFIG=5000)
hip_include_directories(own)
hip_add_library(part STATIC part/kernel.cu NVCC_OPTIONS --not-for-us)
target_include_directories(part PRIVATE shared)
target_compile_definitions(part PRIVATE FROM_TARGET=3 INTERFACE "TEXT=\"two words\"")
set_source_files_properties(main.cpp PROPERTIES HIP_SOURCE_PROPERTY_FORMAT 1)
hip_add_executable(old main.cpp plain.cpp)
target_link_libraries(old part whole)
hip_reset_flags()
hip_add_library(whole SHARED kernel.cu HIPCC_OPTIONS -O1 CLANG_OPTIONS --offload-arch=gfx1030)
EOF

cmake -S . -B out -DCMAKE_MODULE_PATH="$HIP_PATH/lib/cmake/hip" -DCMAKE_BUILD_TYPE=Release > /dev/null
cmake --build out > /dev/null
prints '4123 32 hipSuccess two words' out/old

echo '#define SHARED 70' > shared/shared.h
cmake --build out > /dev/null
prints '4173 32 hipSuccess two words' out/old
