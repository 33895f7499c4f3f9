// Threads that disagree about barriers, and waves that only seem to.
#include "scenario.h"

__global__ void skip_last_barrier(int *out, unsigned waiting)
{
    if (threadIdx.x < waiting)
        __syncthreads();  // some_lanes_skip some_waves_skip
    out[threadIdx.x] = 1; // some_lanes_skip some_waves_skip
}

SCENARIO(some_lanes_skip, "barrier")
{
    skip_last_barrier<<<1, 128>>>(zeroed<int>(128), 7);
}

SCENARIO(some_waves_skip, "barrier")
{
    skip_last_barrier<<<1, 128>>>(zeroed<int>(128), 64);
}

// The chosen threads fill the tile before their barrier, and the others read it after theirs.
__global__ void two_barriers(int *out, unsigned chosen)
{
    __shared__ int tile[128];
    if (threadIdx.x < chosen) {
        tile[threadIdx.x] = 1;
        __syncthreads(); // lanes_on_two_lines
    } else {
        __syncthreads(); // lanes_on_two_lines
        out[threadIdx.x] = chosen % 64 ? 0 : tile[threadIdx.x % chosen];
    }
    __syncthreads();
    out[threadIdx.x] += 1;
}

SCENARIO(waves_on_two_lines, "nothing")
{
    int *out = zeroed<int>(256);
    two_barriers<<<1, 256>>>(out, 128);
    puts(fetch(out + 255) == 2 ? "" : "failed: wrong sum");
}

SCENARIO(lanes_on_two_lines, "barrier")
{
    two_barriers<<<1, 256>>>(zeroed<int>(256), 7);
}

// One half of the block runs a barrier behind the other, so that they take turns at the cells.
__global__ void take_turns(int *cells, int rounds, bool catches_up)
{
    const bool is_late = threadIdx.x >= 64;
    if (is_late)
        __syncthreads(); // never_catches_up
    for (int round = 0; round < rounds; round++) {
        cells[threadIdx.x % 64] += 1;
        __syncthreads();
        __syncthreads();
    }
    if (!is_late && catches_up)
        __syncthreads();
    __syncthreads(); // never_catches_up
}

SCENARIO(staggered_waves, "nothing")
{
    int *cells = zeroed<int>(64);
    take_turns<<<1, 128>>>(cells, 100, true);
    puts(fetch(cells) == 200 ? "" : "failed: wrong count");
}

SCENARIO(never_catches_up, "barrier")
{
    take_turns<<<1, 128>>>(zeroed<int>(64), 3, false);
}

// The waves that feed the others are done first, and leave the barrier's count.
__global__ void feed(int *out)
{
    __shared__ int tile[64];
    if (threadIdx.x < 64) {
        tile[threadIdx.x] = 1;
        __syncthreads();
        return;
    }
    __syncthreads();
    const int fed = tile[threadIdx.x % 64];
    __syncthreads();
    out[threadIdx.x] = fed;
}

SCENARIO(feeders_leave_first, "nothing")
{
    feed<<<1, 192>>>(zeroed<int>(192));
}

__global__ void leave_by_turns(int *out, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        __syncthreads();
        if (int(threadIdx.x) / 10 == round) {
            out[threadIdx.x] = round;
            return;
        }
    }
    out[threadIdx.x] = -1;
}

SCENARIO(returns_in_loop, "nothing")
{
    leave_by_turns<<<1, 128>>>(zeroed<int>(128), 9);
}
