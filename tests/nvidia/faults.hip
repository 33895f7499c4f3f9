// On a GPU, a fault in a kernel comes back as an error code. It spoils the device for good, so each
// has a process of its own.
// waves: 32
// devices: nvidia
#include "check.h"

#include <cassert>
#include <hip/hip_runtime.h>
#include <sys/wait.h>
#include <unistd.h>

namespace
{

enum Fault : unsigned char { kWild, kMisaligned, kAbort, kAssert, kHugeArray };

__global__ void go_wrong(Fault fault, int *good, int *wild)
{
    if (fault == kWild)
        *wild = 1;
    if (fault == kMisaligned)
        atomicAdd(reinterpret_cast<int *>(reinterpret_cast<char *>(good) + 1 + threadIdx.x), 1);
    if (fault == kHugeArray) {
        const unsigned count = blockDim.x << 14;
        auto *cells = static_cast<volatile int *>(__builtin_alloca(count * sizeof(int)));
        for (unsigned i = 0; i < count; i++)
            cells[i] = 1;
    }
    if (fault == kAbort)
        abort();
    assert(fault != kAssert || threadIdx.x != 5);
}

void expect(Fault fault, hipError_t error, const char *message)
{
    FILE *log = tmpfile();
    REQUIRE(log);
    const pid_t child = fork();
    if (child == 0) {
        int *good;
        dup2(fileno(log), STDERR_FILENO);
        CHECK_HIP(hipMalloc(&good, 256));
        go_wrong<<<1, 64>>>(fault, good, nullptr);
        CHECK_ERROR(hipDeviceSynchronize(), error);
        exit(check_status());
    }
    int status;
    char text[2000] = "";
    REQUIRE(waitpid(child, &status, 0) == child &&
            pread(fileno(log), text, sizeof text - 1, 0) >= 0);
    CHECK_MSG(status == 0, "fault %d gave status %d: %s", fault, status, text);
    CHECK_CONTAINS(text, message);
    CHECK_EQ(fclose(log), 0);
}

} // namespace

int main()
{
    expect(kWild, hipErrorIllegalAddress, "");
    expect(kMisaligned, hipErrorIllegalAddress, "misaligned");
    expect(kHugeArray, hipErrorIllegalAddress, "");
    expect(kAbort, hipErrorLaunchFailure, "");
    expect(kAssert, hipErrorAssert, "threadIdx.x != 5");
    return check_status();
}
