// The first export moves an allocation's pages. No write is lost meanwhile, and nothing waits.
// waves: 32
// env: ROSEHIP_DEVICE=cpu
#include <hip/hip_runtime.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "check.h"

enum { SIZE = 16 << 20 };

__global__ void count_until(unsigned *counter, const int *stop, unsigned *out_total)
{
    unsigned total = 0;
    for (; !__atomic_load_n(stop, __ATOMIC_RELAXED); total++)
        atomicAdd(counter, 1);
    *out_total = total;
}

__global__ void count(unsigned *counter)
{
    ++*counter;
}

static unsigned *new_counter()
{
    unsigned *counter;
    CHECK_HIP(hipMalloc(&counter, SIZE));
    CHECK_HIP(hipMemset(counter, 0, SIZE));
    CHECK_HIP(hipDeviceSynchronize());
    return counter;
}

static void export_once_counting(unsigned *counter)
{
    hipIpcMemHandle_t handle;
    while (!__atomic_load_n(counter, __ATOMIC_RELAXED))
        std::this_thread::yield();
    CHECK_HIP(hipIpcGetMemHandle(&handle, counter));
}

template <class Step> static void beside_a_thread(Step step)
{
    unsigned *counter = new_counter(), total = 0;
    std::atomic<bool> stop{false};
    std::thread writer([&] {
        for (; !stop; total++)
            step(counter);
    });
    export_once_counting(counter);
    stop = true;
    writer.join();
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(*counter, total);
}

static void beside_a_kernel_that_waits_for_us()
{
    unsigned *counter = new_counter(), *total = new_counter();
    int *stop = reinterpret_cast<int *>(new_counter());
    count_until<<<1, 1>>>(counter, stop, total);
    export_once_counting(counter);
    __atomic_store_n(stop, 1, __ATOMIC_RELAXED);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(*counter, *total);
}

int main()
{
    auto add = [](unsigned *counter) { __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED); };
    beside_a_thread(add);
    beside_a_thread([](unsigned *counter) {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, nullptr);
        count<<<1, 1>>>(counter);
    });
    beside_a_kernel_that_waits_for_us();
    signal(SIGSEGV, [](int) { _Exit(2); });
    beside_a_thread(add);
    return check_status();
}
