// A program that makes a first launch hard. Each argument is a step, and a launch prints its value.
#include <hip/hip_runtime.h>
#include <hip/hiprtc.h>

#include <csignal>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

#include "check.h"

template <int value> __global__ void put(int *out)
{
    *out = value;
}

static int *result;

template <int value> static void launch()
{
    put<value><<<1, 1>>>(result);
    CHECK_HIP(hipDeviceSynchronize());
    fprintf(stderr, "%d\n", *result);
}

static void launch_without_descriptors(bool reads_error)
{
    rlimit before, none;
    getrlimit(RLIMIT_NOFILE, &before);
    none = {3, before.rlim_max};
    setrlimit(RLIMIT_NOFILE, &none);
    put<1><<<1, 1>>>(result);
    CHECK_EQ(reads_error ? hipGetLastError() : hipDeviceSynchronize(), hipErrorNoBinaryForGpu);
    setrlimit(RLIMIT_NOFILE, &before);
}

static void compile_for_ever()
{
    // Clang waits for a writer of the pipe that the script has made.
    hiprtcProgram program;
    const char *options[] = {"-I."};
    REQUIRE(!hiprtcCreateProgram(&program, "#include \"pipe.h\"", "slow.hip", 0, nullptr, nullptr));
    hiprtcCompileProgram(program, 1, options);
}

static void share_with_output_closed()
{
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    void *memory;
    hipIpcMemHandle_t handle;
    hipEvent_t event;
    hipMemPool_t pool;
    hipMemGenericAllocationHandle_t physical;
    int descriptor;
    CHECK_HIP(hipMalloc(&memory, 64));
    CHECK_HIP(hipIpcGetMemHandle(&handle, memory));
    CHECK_HIP(hipEventCreateWithFlags(&event, hipEventInterprocess | hipEventDisableTiming));
    const auto type = hipMemHandleTypePosixFileDescriptor;
    hipMemPoolProps pool_properties = {};
    pool_properties.allocType = hipMemAllocationTypePinned;
    pool_properties.handleTypes = type;
    pool_properties.location.type = hipMemLocationTypeDevice;
    CHECK_HIP(hipMemPoolCreate(&pool, &pool_properties));
    CHECK_HIP(hipMemPoolExportToShareableHandle(&descriptor, pool, type, 0));
    hipMemAllocationProp properties = {};
    properties.type = hipMemAllocationTypePinned;
    properties.requestedHandleType = type;
    properties.location.type = hipMemLocationTypeDevice;
    CHECK_HIP(hipMemCreate(&physical, size_t(getpagesize()), &properties, 0));
    CHECK_HIP(hipMemExportToShareableHandle(&descriptor, physical, type, 0));
    CHECK(fcntl(STDIN_FILENO, F_GETFD) < 0 && fcntl(STDOUT_FILENO, F_GETFD) < 0);
}

[[noreturn]] static void reap()
{
    for (;;)
        if (wait(nullptr) < 0)
            usleep(1000);
}

static void take_step(const char *step)
{
    auto is = [&](const char *name) { return !strcmp(step, name); };
    if (is("1"))
        launch<1>();
    else if (is("2"))
        launch<2>();
    else if (is("starve") || is("starve-and-read"))
        launch_without_descriptors(is("starve-and-read"));
    else if (is("ignore"))
        signal(SIGCHLD, SIG_IGN);
    else if (is("reap"))
        std::thread(reap).detach();
    else if (is("chdir"))
        REQUIRE(chdir("elsewhere") == 0);
    else if (is("rtc"))
        compile_for_ever();
    else if (is("close"))
        share_with_output_closed();
}

int main(int argc, char **argv)
{
    CHECK_HIP(hipMallocManaged(&result, sizeof *result));
    for (int i = 1; i < argc; i++)
        take_step(argv[i]);
    return check_status();
}
