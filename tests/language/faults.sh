#!/usr/bin/env bash
# assert and abort end the program, and only when a lane reaches them. So does a call through a
# pointer that leads to no function of the module.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
ulimit -c 0

cat > faults.hip << 'END'
#include <hip/hip_cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void kernel(char fault)
{
    if (threadIdx.x == 37 && blockIdx.x == 1) {
        assert(fault != 'a');
        if (fault == 'b')
            abort();
        if (fault == 'l')
            static_cast<volatile char *>(__builtin_alloca(fault << 12))[fault] = 0;
    }
    if (fault == 'g')
        cg::this_grid().sync();
    cg::tiled_partition(cg::this_thread_block(), fault == 't' ? 12 : 16).sync();
}

int main(int, char **argv)
{
    kernel<<<2, 64>>>(argv[1][0]);
    return hipDeviceSynchronize() != hipSuccess || puts("finished") < 0;
}
END
"$HIPCC" faults.hip -o faults

prints finished ./faults none
refuses "faults.hip:7: .*fault != 'a'" ./faults assert
refuses 'kernel' ./faults b
refuses "more than a thread's 131072 bytes for local arrays" ./faults large
refuses 'needs a cooperative launch' ./faults grid
refuses 'power of two' ./faults tile

# Both files have a first function of one type, and a first vtable.
cat > shapes.h << 'END'
#include <hip/hip_runtime.h>
struct Shape {
    __device__ virtual int sides() const = 0;
};
struct Things {
    int (*function)(int);
    Shape *shape;
};
template <int N> __device__ int plus(int x) { return x + N; }
template <int N> struct Polygon : Shape {
    __device__ int sides() const override { return N; }
};
template <int N> __global__ void make(Things *things) { *things = {plus<N>, new Polygon<N>}; }
void make_elsewhere(Things *things);
END
cat > other.hip << 'END'
#include "shapes.h"
void make_elsewhere(Things *things) { make<5><<<1, 1>>>(things); }
END
cat > calls.hip << 'END'
#include "shapes.h"
__global__ void call(Things *things, char how)
{
    auto function = things->function;
    if (how == 'n')
        function = nullptr;
    if (how == 'g')
        function = reinterpret_cast<int (*)(int)>(things);
    if (how == 't')
        printf("%f\n", reinterpret_cast<float (*)(float)>(function)(1));
    else
        printf("%d\n", how == 'v' ? things->shape->sides() : function(10));
}

int main(int argc, char **argv)
{
    Things *things;
    if (hipMalloc(&things, sizeof *things))
        return 2;
    if (argc > 2)
        make_elsewhere(things);
    else
        make<3><<<1, 1>>>(things);
    call<<<1, 1>>>(things, argv[1][0]);
    return hipDeviceSynchronize() != hipSuccess;
}
END
"$HIPCC" calls.hip other.hip -o calls
prints 13 ./calls plain
prints 3 ./calls virtual
refuses 'called a null function pointer' ./calls null
refuses 'pointer of another type' ./calls type
refuses 'is garbage' ./calls garbage
refuses 'another module.*-fgpu-rdc' ./calls plain elsewhere
refuses 'another module.*-fgpu-rdc' ./calls virtual elsewhere
