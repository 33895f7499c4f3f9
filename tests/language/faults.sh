#!/usr/bin/env bash
# assert and abort end the program, and only when a lane reaches them.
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
refuses 'needs a cooperative launch' ./faults grid
refuses 'power of two' ./faults tile
