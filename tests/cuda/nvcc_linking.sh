# Relocatable device code, libraries, OpenMP, and links by another compiler.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

cat > part.cu << 'EOF'
inline __managed__ int total = 1000;
#ifdef FIRST
__managed__ int factor = 3;
__device__ int scale(int x) { return factor * x; }
#else
extern __managed__ int factor;
__device__ int scale(int x);
static __global__ void add() { atomicAdd(&total, scale(threadIdx.x)); }
extern "C" int compute(int more)
{
    factor += more;
    [] { add<<<1, 10>>>(); }();
    return cudaDeviceSynchronize() == cudaSuccess ? total : 0;
}
#endif
EOF
cat > main.c << 'EOF'
#include <cuda_runtime.h>
#include <stdio.h>
int compute(int more);
int main(void) { printf("%d %d\n", compute(1), cudaGetLastError()); }
EOF

# Both objects come from a source of one name, and differ in their arch and their arithmetic.
"$NVCC" -dc part.cu -DFIRST -o first.o -Xcompiler -fPIC -arch=sm_70 -use_fast_math
"$NVCC" -dc part.cu -O2 -Xcompiler -fPIC
"$NVCC" -c main.c -std=c++17
"$NVCC" -lib first.o -o libfirst.a
"$NVCC" main.o part.o -L. -lfirst -ccbin g++
prints '1180 0' ./a.out
refuses "part.cu:.*undefined device (function|variable)" "$NVCC" main.o part.o

"$NVCC" -dlink first.o part.o
for runtime in cudart cudart_static; do
    g++ main.o first.o part.o a_dlink.o -L"$CUDA_PATH/lib64" -lcudadevrt -l$runtime -lculibos -o $runtime
    prints '1180 0' ./$runtime
done
"$NVCC" -shared first.o part.o a_dlink.o -o libboth.so
"$NVCC" main.o ./libboth.so
prints '1180 0' ./a.out

# One runtime of OpenMP serves Clang's code and GCC's, though the build names GCC's.
cat > threads.cu << 'EOF'
#include <cstdio>
#ifdef _OPENMP
#include <omp.h>
#endif
int sum_of_ids();
int main()
{
    int sum = 0;
    omp_set_num_threads(3);
#pragma omp parallel reduction(+ : sum)
    sum += omp_get_thread_num();
    printf("%d %d\n", sum, sum_of_ids());
}
EOF
cat > plain.cpp << 'EOF'
#include <omp.h>
#ifdef __CUDACC__
#error "this is host code"
#endif
int sum_of_ids()
{
    int sum = 0;
#pragma omp parallel reduction(+ : sum)
    sum += omp_get_thread_num();
    return sum;
}
EOF
# A cross Clang has no OpenMP library for Arm.
[[ -n $EMULATED ]] || prints '3 3' "$NVCC" -lgomp threads.cu plain.cpp -Xcompiler -fopenmp -run

# `rosehip test` tells CUDA from HIP by a file's names.
mkdir tests
echo 'int main() { return cudaFree(0); }' > tests/first.cu
echo 'int main() { return __HIPCC__ ? 0 : 1; } // no cudaFree' > tests/second.cu
says '^2 passed' "$HIP_PATH/bin/rosehip" test -j1 tests
