// Device memory that is written behind the checker's back.
#include "scenario.h"

#include <sys/resource.h>
#include <unistd.h>

constexpr size_t COUNT = 64, LARGE_COUNT = 256 << 20;

template <class T> __global__ void increment(T *values)
{
    values[threadIdx.x] += 1; // host_skips_one_word copy_of_unwritten_survives_host_write
}

__global__ void move(int *to, const int *from)
{
    to[threadIdx.x] = from[threadIdx.x];
}

static void read_zeros(void *to, size_t size)
{
    FILE *zeros = fopen("/dev/zero", "r");
    EXPECT(zeros && read(fileno(zeros), to, size) == ssize_t(size));
    fclose(zeros);
}

SCENARIO(system_call_writes_zeros, "nothing")
{
    int *values = unwritten<int>(COUNT);
    read_zeros(values, COUNT * sizeof(int));
    increment<<<1, COUNT>>>(values);
    EXPECT(fetch(values + COUNT - 1) == 1);
}

SCENARIO(host_skips_one_word, "uninitialized")
{
    int *values = unwritten<int>(COUNT);
    for (size_t i = 0; i < COUNT; i++)
        if (i != COUNT / 2)
            values[i] = 0;
    increment<<<1, COUNT>>>(values);
    EXPECT(fetch(values + COUNT / 2) == 1);
}

SCENARIO(host_writes_every_byte_value, "nothing")
{
    for (int value = 0; value <= UINT8_MAX; value++) {
        auto *bytes = unwritten<uint8_t>(5);
        memset(bytes, value, 5);
        increment<<<1, 5>>>(bytes);
        EXPECT(fetch(bytes + 4) == uint8_t(value + 1));
    }
}

SCENARIO(host_overwrites_copies_of_unwritten, "nothing")
{
    int *first = unwritten<int>(COUNT), *second = zeroed<int>(COUNT), *third = zeroed<int>(COUNT);
    move<<<1, COUNT>>>(second, first);
    OK(hipMemcpy(third, first, COUNT * sizeof(int), hipMemcpyDeviceToDevice));
    OK(hipDeviceSynchronize());
    for (int *values : {first, second, third}) {
        read_zeros(values, COUNT * sizeof(int));
        increment<<<1, COUNT>>>(values);
        EXPECT(fetch(values) == 1);
    }
}

SCENARIO(copy_of_unwritten_survives_host_write, "uninitialized")
{
    int *first = unwritten<int>(COUNT), *second = zeroed<int>(COUNT);
    read_zeros(first, (COUNT - 1) * sizeof(int));
    move<<<1, COUNT>>>(second, first);
    increment<<<1, COUNT>>>(second);
}

__global__ void take_lock(int *lock)
{
    while (atomicExch(lock, 1)) {
    }
}

SCENARIO(fresh_memory_reads_as_zeros, "nothing")
{
    int *values = unwritten<int>(COUNT);
    EXPECT(fetch(values + 1) == 0);
    take_lock<<<1, 1>>>(values);
    hipIpcMemHandle_t handle;
    OK(hipIpcGetMemHandle(&handle, values));
    OK(hipDeviceSynchronize());
    EXPECT(values[0] == 1 && values[1] == 0 && values[2] == 0);
}

SCENARIO(large_allocation_stays_untouched, "nothing")
{
    int *values = unwritten<int>(LARGE_COUNT), *middle = values + LARGE_COUNT / 2;
    read_zeros(middle, COUNT * sizeof(int));
    increment<<<1, COUNT>>>(middle);
    EXPECT(fetch(middle) == 1 && fetch(middle + COUNT) == 0);
    rusage usage;
    EXPECT(getrusage(RUSAGE_SELF, &usage) == 0);
    EXPECT(size_t(usage.ru_maxrss) * 1024 < LARGE_COUNT * sizeof(int) / 4);
}

SCENARIO(large_allocation_is_written_in_part, "uninitialized")
{
    int *middle = unwritten<int>(LARGE_COUNT) + LARGE_COUNT / 2;
    read_zeros(middle, (COUNT - 1) * sizeof(int));
    increment<<<1, COUNT>>>(middle);
}

// Large enough that the pool does not hold it back.
static int *reused_block()
{
    constexpr size_t SIZE = 280 << 20;
    int *first, *second;
    OK(hipMallocAsync(&first, SIZE, nullptr));
    OK(hipMemsetAsync(first, 1, 1 << 20));
    OK(hipFreeAsync(first, nullptr));
    OK(hipMallocAsync(&second, SIZE, nullptr));
    EXPECT(second == first);
    return second + (1 << 16);
}

SCENARIO(pool_reuses_a_block, "uninitialized")
{
    increment<<<1, COUNT>>>(reused_block());
}

SCENARIO(host_writes_a_reused_block, "nothing")
{
    int *values = reused_block();
    OK(hipDeviceSynchronize());
    read_zeros(values, COUNT * sizeof(int));
    increment<<<1, COUNT>>>(values);
}
