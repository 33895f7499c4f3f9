/* A kernel's fault ends the kernel and not the program. The next wait tells it, and so does every
 * later call. Each fault has a process of its own, since a GPU may never recover. */
#include "cuda_check.h"

#include <assert.h>
#include <sys/wait.h>
#include <unistd.h>

enum fault { NONE, ASSERTION, ABORT, TRAP, BAD_ADDRESS };

extern "C" __device__ void __assertfail(const void *, const void *, unsigned, const void *, size_t);

/* The other block waits for the one that faults. */
__global__ void run(fault kind, int *nowhere, int *done)
{
    __syncthreads();
    if (blockIdx.x == 0 && threadIdx.x == 33) {
        assert(kind != ASSERTION);
        if (kind == ABORT)
            __assertfail("by a library", "here.h", 7, nullptr, 1);
        if (kind == TRAP)
            __trap();
        if (kind == BAD_ADDRESS)
            *nowhere = 1;
        atomicAdd(done, 1);
    }
    __syncthreads();
    while (!atomicAdd(done, 0)) {
    }
}

static void provoke(fault kind, cudaError_t error)
{
    int *done, value;
    cudaEvent_t event;
    CHECK_CUDA(cudaMalloc(&done, sizeof *done));
    CHECK_CUDA(cudaMemset(done, 0, sizeof *done));
    CHECK_CUDA(cudaEventCreate(&event));
    run<<<2, 64>>>(kind, nullptr, done);
    CHECK_CUDA(cudaGetLastError());
    if (error == cudaErrorAssert)
        CHECK_EQ(cudaDeviceSynchronize(), error);
    else if (kind == TRAP)
        CHECK_EQ(cudaMemcpy(&value, done, sizeof value, cudaMemcpyDeviceToHost), error);
    else
        CHECK_EQ(cudaEventRecord(event) ?: cudaEventSynchronize(event), error);
    CHECK_EQ(cudaGetLastError(), error);
    CHECK_EQ(cudaGetLastError(), cudaSuccess);
    CHECK_EQ(cudaStreamSynchronize(nullptr), error);
    CHECK_FAILS(cudaMalloc(&done, sizeof *done), error);
    CHECK_CUDA(cudaGetDeviceCount(&value));
    CHECK_CUDA(cudaDeviceReset());
    if (on_nvidia())
        return;
    done = managed_array<int>(1);
    run<<<2, 64>>>(NONE, nullptr, done);
    CHECK_KERNELS();
    CHECK_EQ(*done, 1);
}

static void test(fault kind, cudaError_t error, const char *message)
{
    char errors[4096] = "";
    int status;
    FILE *file = tmpfile();
    if (fork() == 0) {
        dup2(fileno(file), STDERR_FILENO);
        check_failures = 0;
        provoke(kind, error);
        exit(check_status());
    }
    wait(&status);
    REQUIRE(pread(fileno(file), errors, sizeof errors - 1, 0) >= 0);
    CHECK_MSG(status == 0, "status %d: %s", status, errors);
    if (error == cudaErrorAssert || !on_nvidia())
        CHECK_CONTAINS(errors, message);
}

int main()
{
    test(ASSERTION, cudaErrorAssert,
         "api_faults.cu:18: void run(fault, int *, int *): block: [0,0,0], thread: [33,0,0] "
         "Assertion `kind != ASSERTION` failed.\n");
    test(ABORT, cudaErrorAssert, "here.h:7: : block: [0,0,0], thread: [33,0,0] Assertion `by a");
    test(TRAP, cudaErrorLaunchFailure, "aborted in block (0, 0, 0)");
    test(BAD_ADDRESS, cudaErrorIllegalAddress, "made an invalid memory access at 0");
    return check_status();
}
