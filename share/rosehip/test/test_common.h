// What a test with a HIT_START block expects. `rosehip test` uses this file, and test_common.cpp,
// when the test's own tree has none.
#pragma once

#include <hip/hip_runtime.h>

#include <iomanip>
#include <iostream>
#include <unistd.h>

#define KNRM "\x1b[0m"
#define KRED "\x1b[31m"
#define KGRN "\x1b[32m"
#define KYEL "\x1b[33m"

// These are blocks, because tests leave out the semicolon after some of them.
#define passed()                                                                                   \
    {                                                                                              \
        printf(KGRN "PASSED!" KNRM "\n");                                                          \
        exit(0);                                                                                   \
    }
#define failed(...)                                                                                \
    {                                                                                              \
        printf(KRED "error: " __VA_ARGS__);                                                        \
        printf("\nTEST FAILED" KNRM "\n");                                                         \
        fflush(stdout);                                                                            \
        abort();                                                                                   \
    }
#define warn(...)                                                                                  \
    {                                                                                              \
        printf(KYEL "warning: " __VA_ARGS__);                                                      \
        printf(KNRM "\n");                                                                         \
    }

#define HIP_PRINT_STATUS(status)                                                                   \
    std::cout << hipGetErrorName(status) << " at line " << __LINE__ << "\n";

#define HIPASSERT(condition)                                                                       \
    {                                                                                              \
        if (!(condition))                                                                          \
            failed("%s:%d: %s is false", __FILE__, __LINE__, #condition)                           \
    }

#define ROSEHIP_EXPECT_STATUS(call, one, other, otherwise)                                         \
    {                                                                                              \
        hipError_t rosehipStatus = (call);                                                         \
        if (rosehipStatus != (one) && rosehipStatus != (other)) {                                  \
            printf("%s:%d: %s gave %s\n", __FILE__, __LINE__, #call,                               \
                   hipGetErrorName(rosehipStatus));                                                \
            otherwise;                                                                             \
        }                                                                                          \
    }
#define HIPCHECK(call)                                                                             \
    ROSEHIP_EXPECT_STATUS(call, hipSuccess, hipErrorPeerAccessAlreadyEnabled,                      \
                          failed("a HIP call failed"))
#define HIPCHECK_API(call, wanted)                                                                 \
    ROSEHIP_EXPECT_STATUS(call, wanted, wanted, failed("%s was expected", #wanted))
#define HIPCHECK_RETURN_ONFAIL(call)                                                               \
    ROSEHIP_EXPECT_STATUS(call, hipSuccess, hipSuccess, return rosehipStatus)

// Set by HipTest::parseStandardArguments.
extern size_t N;
extern char memsetval;
extern int iterations;
extern unsigned blocksPerCU, threadsPerBlock, p_verbose;
extern int p_gpuDevice, p_tests;

#include "hip_test_kernels.hh"
#include "rosehip_test_helpers.hh"

using HipTest::isImageSupported;

#define checkImageSupport()                                                                        \
    if (!isImageSupported()) {                                                                     \
        puts("The device has no textures.");                                                       \
        exit(127);                                                                                 \
    }

namespace HipTest
{

// These take decimal, octal or hexadecimal text, and return whether it was a number.
int parseSize(const char *text, size_t *out); // may end in K, M or G
int parseUInt(const char *text, unsigned *out);
int parseInt(const char *text, int *out);

// Moves the arguments that it does not know to the front of argv, and returns the new argc.
int parseStandardArguments(int argc, char *argv[], bool failOnUnknown);

struct Pinned {
    static const bool isPinned = true;
    static const char *str() { return "Pinned"; }
    static void *Alloc(size_t size)
    {
        void *memory = nullptr;
        HIPCHECK(hipHostMalloc(&memory, size));
        return memory;
    }
};

struct Unpinned {
    static const bool isPinned = false;
    static const char *str() { return "Unpinned"; }
    static void *Alloc(size_t size)
    {
        void *memory = malloc(size);
        HIPASSERT(memory);
        return memory;
    }
};

struct Memcpy {
    static const char *str() { return "Memcpy"; }
};

struct MemcpyAsync {
    static const char *str() { return "MemcpyAsync"; }
};

template <typename Kind> struct MemTraits {
    static void Copy(void *to, const void *from, size_t size, hipMemcpyKind kind,
                     hipStream_t stream)
    {
        bool waits = std::is_same<Kind, Memcpy>::value;
        HIPCHECK(waits ? hipMemcpy(to, from, size, kind)
                       : hipMemcpyAsync(to, from, size, kind, stream));
    }
};

} // namespace HipTest
