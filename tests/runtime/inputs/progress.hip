// Kernels and programs that could hang. Each scenario prints "done" if it ends.
#include <hip/hip_runtime.h>

#include <csignal>
#include <pthread.h>
#include <thread>
#include <unistd.h>

#include "check.h"

// Every thread waits until `wanted` blocks have come.
__global__ void meet(unsigned *arrived, unsigned wanted)
{
    if (threadIdx.x == 0)
        atomicAdd(arrived, 1);
    while (__atomic_load_n(arrived, __ATOMIC_RELAXED) < wanted) {
    }
}

__device__ __noinline__ unsigned descend(unsigned depth)
{
    volatile unsigned frame[256];
    frame[depth % 256] = depth;
    return depth ? descend(depth - 1) + frame[depth % 256] : 0;
}

__global__ void recurse_and_wait(unsigned *out, unsigned depth)
{
    __syncthreads();
    atomicAdd(out, descend(depth + threadIdx.x % 2));
    while (__atomic_load_n(out, __ATOMIC_RELAXED) == 0) {
    }
    __syncthreads();
}

static unsigned *counter;

static void finish()
{
    CHECK_HIP(hipDeviceSynchronize());
    puts("done");
}

static void recurse()
{
    CHECK_HIP(hipDeviceSetLimit(hipLimitStackSize, 120 << 10));
    recurse_and_wait<<<1, 128>>>(counter, 100);
    finish();
    CHECK_EQ(*counter, 64 * (5050 + 5151));
}

// The exit handlers then run on a thread of the runtime's.
static void leave()
{
    meet<<<4, 64>>>(counter, 4);
    atexit([] {
        meet<<<4, 64>>>(counter, 8);
        finish();
    });
    pthread_exit(nullptr);
}

int main(int argc, char **argv)
{
    auto number = [&](int i) { return unsigned(strtoul(argv[i], nullptr, 10)); };
    CHECK_HIP(hipMallocManaged(&counter, sizeof *counter));
    *counter = 0;
    if (argc == 4) {
        meet<<<number(1), number(2)>>>(counter, number(3));
        finish();
        CHECK_EQ(*counter, number(1));
    } else if (!strcmp(argv[1], "recurse")) {
        recurse();
    } else if (!strcmp(argv[1], "abandon")) {
        meet<<<1, 1>>>(counter, 2);
        std::thread([main = pthread_self()] {
            pthread_join(main, nullptr);
            sigset_t all;
            sigfillset(&all);
            pthread_sigmask(SIG_BLOCK, &all, nullptr);
            kill(getpid(), SIGTERM);
        }).detach();
        pthread_exit(nullptr);
    } else {
        leave();
    }
    return check_status();
}
