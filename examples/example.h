// What the examples share.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

inline void check_hip(hipError_t error, const char *call)
{
    if (error != hipSuccess) {
        fprintf(stderr, "%s: %s\n", call, hipGetErrorString(error));
        exit(1);
    }
}

#define CHECK(call) check_hip(call, #call)

// Prints the verdict and returns the exit status.
inline int verdict(bool right)
{
    puts(right ? "PASS" : "FAIL");
    return right ? 0 : 1;
}
