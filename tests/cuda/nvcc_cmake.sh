# CMake takes nvcc for NVIDIA's: as a language, with separable compilation, and in FindCUDAToolkit.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

cat > CMakeLists.txt << 'EOF'
cmake_minimum_required(VERSION 3.21)
project(both LANGUAGES CXX CUDA)
find_package(CUDAToolkit 12.4 REQUIRED)
add_library(part STATIC part.cu)
add_executable(by_nvcc launch.cu)
add_executable(by_gxx launch.cu plain.cpp)
target_include_directories(by_gxx PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(by_nvcc part CUDA::cudart)
target_link_libraries(by_gxx part)
set_target_properties(part by_nvcc by_gxx PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
set_target_properties(by_nvcc PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
EOF
cat > part.cu << 'EOF'
__device__ int arch()
{
#ifdef __CUDA_ARCH__
    return __CUDA_ARCH__;
#else
    return 0;
#endif
}
EOF
cat > launch.cu << 'EOF'
#include <cstdio>
__device__ int arch();
__global__ void show() { printf("%d\n", arch()); }
int main()
{
    show<<<1, 1>>>();
    return cudaDeviceSynchronize();
}
EOF
echo '#include <cuda_runtime.h>' > plain.cpp

unset LDFLAGS
says 'CUDA compiler identification is NVIDIA 12\.4' env PATH="$CUDA_PATH/bin:$PATH" cmake -S . -B build
says 'Built target by_gxx' cmake --build build
prints 800 build/by_nvcc
prints 800 build/by_gxx
