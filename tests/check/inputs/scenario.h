// A program of scenarios, of which its argument names one. Each is declared with what the checker
// is to find, or `nothing`, and tests/support/scenarios.sh reads those lines. A report must name
// every line that is marked with the scenario's name.
#ifndef ROSEHIP_TESTS_SCENARIO_H
#define ROSEHIP_TESTS_SCENARIO_H

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define API(name) hip##name
#else
#define API(name) cuda##name
#endif

#include <cstdio>
#include <cstdlib>
#include <cstring>

#define OK(call) ((call) == API(Success) ? (void)0 : (puts("failed: " #call), exit(1)))
#define EXPECT(condition) ((condition) ? (void)0 : (puts("failed: " #condition), exit(1)))

static struct scenario {
    const char *name;
    void (*run)();
} scenarios[128];
static int scenario_count;

#define SCENARIO(name, finding)                                                                    \
    static void run_##name();                                                                      \
    static const scenario entry_##name = scenarios[scenario_count++] = {#name, run_##name};        \
    static void run_##name()

template <class T> static T *unwritten(size_t count)
{
    T *memory;
    OK(API(Malloc)(&memory, count * sizeof(T)));
    return memory;
}

template <class T> static T *zeroed(size_t count)
{
    T *memory = unwritten<T>(count);
    OK(API(Memset)(memory, 0, count * sizeof(T)));
    OK(API(DeviceSynchronize)());
    return memory;
}

template <class T> static T *managed(size_t count)
{
    void *memory;
    OK(API(MallocManaged)(&memory, count * sizeof(T)));
    return static_cast<T *>(memset(memory, 0, count * sizeof(T)));
}

template <class T> static T fetch(const T *address)
{
    T value;
    OK(API(Memcpy)(&value, address, sizeof value, API(MemcpyDeviceToHost)));
    return value;
}

#ifdef __HIP__
template <class T> static T *pinned(size_t count)
{
    void *memory;
    OK(hipHostMalloc(&memory, count * sizeof(T)));
    return static_cast<T *>(memset(memory, 0, count * sizeof(T)));
}

inline hipStream_t new_stream(unsigned flags = hipStreamNonBlocking)
{
    hipStream_t stream;
    OK(hipStreamCreateWithFlags(&stream, flags));
    return stream;
}
#endif

int main(int argc, char **argv) // NOLINT(misc-definitions-in-headers): one file includes it
{
    for (int i = 0; argc == 2 && i < scenario_count; i++) {
        if (!strcmp(argv[1], scenarios[i].name)) {
            scenarios[i].run();
            OK(API(GetLastError)());
            OK(API(DeviceSynchronize)());
            return 0;
        }
    }
    return 2;
}

#endif
