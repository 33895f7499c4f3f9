// A program and a plug-in for the shell tests. Each scenario prints what it found.
#include <hip/hip_runtime.h>

#include <csetjmp>
#include <csignal>
#include <dlfcn.h>
#include <unistd.h>

#include "check.h"

__device__ int total = 100;
__managed__ int launches = 5;

__global__ void add_ids(int factor)
{
    atomicAdd(&total, factor * int(threadIdx.x + threadIdx.y));
    if (threadIdx.x + threadIdx.y == 0)
        launches++;
}

__global__ void store(int *good, int *bad, unsigned bad_block)
{
    *(blockIdx.y == bad_block ? bad : good) = 1;
}

__global__ void spin(volatile int *flag)
{
    while (!*flag) {
    }
}

static int read_total()
{
    int value;
    CHECK_HIP(hipGetLastError());
    CHECK_HIP(hipMemcpyFromSymbol(&value, HIP_SYMBOL(total), sizeof value));
    return value;
}

static int launch_and_give(int value)
{
    add_ids<<<1, 4>>>(10);
    return value;
}

// Its argument launches a kernel while the outer configuration is pending.
extern "C" void nested()
{
    add_ids<<<1, 8>>>(launch_and_give(1));
    int sum = read_total();
    printf("%d %d\n", sum, launches);
}

static void once(unsigned threads)
{
    add_ids<<<1, threads>>>(1);
    if (hipPeekAtLastError() == hipSuccess)
        printf("%d\n", read_total());
    else
        puts(hipGetErrorName(hipGetLastError()));
}

static void sweep()
{
    int wanted = 100;
    for (int threads = 1; threads <= 1024; threads++) {
        add_ids<<<1, threads>>>(1);
        wanted += threads * (threads - 1) / 2;
    }
    add_ids<<<1, dim3(2, 2)>>>(1);
    puts(read_total() == wanted + 4 ? "right" : "wrong");
}

static void on_two_devices()
{
    CHECK_HIP(hipSetDevice(1));
    nested();
    CHECK_HIP(hipSetDevice(0));
    nested();
}

static void reload(const char *path)
{
    for (int round = 0; round < 3; round++) {
        void *library = dlopen(path, RTLD_NOW);
        REQUIRE(library);
        reinterpret_cast<void (*)()>(dlsym(library, "nested"))();
        dlclose(library);
    }
}

static sigjmp_buf recovery;

static void fault(bool in_kernel, bool with_handler)
{
    int *good, *volatile bad = nullptr;
    if (with_handler)
        signal(SIGSEGV, [](int) { siglongjmp(recovery, 1); });
    CHECK_HIP(hipMalloc(&good, sizeof *good));
    store<<<dim3(1, 9), 1>>>(good, bad, in_kernel ? 6 : 9);
    CHECK_HIP(hipDeviceSynchronize());
    if (sigsetjmp(recovery, 1) == 0)
        *bad = 1;
    puts("recovered");
}

// The thread that waits is then very likely inside the kernel.
static void exit_from_signal_handler()
{
    int *flag;
    CHECK_HIP(hipHostMalloc(&flag, sizeof *flag));
    *flag = 0;
    static volatile int *shared = flag;
    signal(SIGALRM, [](int) {
        *shared = 1;
        puts("interrupted");
        exit(0); // NOLINT(bugprone-signal-handler): as programs do
    });
    spin<<<1, 1>>>(flag);
    ualarm(5000, 0);
    (void)hipDeviceSynchronize();
}

static struct LaunchAtExit {
    bool wanted = false;
    ~LaunchAtExit()
    {
        if (wanted)
            once(4);
    }
} launch_at_exit;

int main(int argc, char **argv)
{
    auto is = [&](const char *name) { return argc > 1 && !strcmp(argv[1], name); };
    hipDeviceProp_t properties;
    if (is("once"))
        once(argc > 2 ? unsigned(strtoul(argv[2], nullptr, 10)) : 4);
    else if (is("sweep"))
        sweep();
    else if (is("devices"))
        on_two_devices();
    else if (is("reload"))
        reload(argv[2]);
    else if (is("kernel-fault") || is("host-fault"))
        fault(is("kernel-fault"), argc > 2);
    else if (is("interrupt"))
        exit_from_signal_handler();
    else if (is("at-exit"))
        launch_at_exit.wanted = true;
    else if (hipGetDeviceProperties(&properties, 0) == hipSuccess)
        printf("%d\n", properties.multiProcessorCount);
    else
        puts(hipGetErrorName(hipGetLastError()));
    return check_status();
}
