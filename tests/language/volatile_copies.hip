// Copying a struct with a volatile member reads memory each time, so a loop can wait on it.
#include "check.h"

#include <hip/hip_runtime.h>

constexpr int kWaves = 4;

template <int kWords> struct State {
    volatile int ready;
    int words[kWords];
};

template <int kWords> __global__ void await_last_wave(State<kWords> *state, int *out)
{
    __shared__ State<kWords> copy;
    if (threadIdx.x == 0) {
        do
            copy = *state;
        while (copy.words[0] == 0);
        *out = copy.words[0];
    } else if (threadIdx.x == blockDim.x - 1) {
        *static_cast<volatile int *>(state->words) = kWords;
    }
}

template <int kWords> static void test_waiting_on_a_copy()
{
    State<kWords> *state;
    int *out, seen = 0, wave_size;
    CHECK_HIP(hipDeviceGetAttribute(&wave_size, hipDeviceAttributeWarpSize, 0));
    CHECK_HIP(hipMalloc(&state, sizeof *state));
    CHECK_HIP(hipMalloc(&out, sizeof *out));
    CHECK_HIP(hipMemset(state, 0, sizeof *state));
    await_last_wave<<<1, kWaves * wave_size>>>(state, out);
    CHECK_HIP(hipMemcpy(&seen, out, sizeof seen, hipMemcpyDeviceToHost));
    CHECK_EQ(seen, kWords);
    CHECK_HIP(hipFree(state));
    CHECK_HIP(hipFree(out));
}

int main()
{
    test_waiting_on_a_copy<1>();
    test_waiting_on_a_copy<100>(); // too long to become single accesses
    return check_status();
}
