// The lanes of a wave take each access to global memory together, however they came by its address.
// Every kernel here is so heavy that the CPU would rather run a few lanes at a time.
#include "check.h"

#include <hip/hip_ext.h>
#include <hip/hip_runtime.h>

constexpr int most_lanes = 64, room = 4 * most_lanes, live_values = 40;
static int lanes;

__constant__ int zeros[most_lanes + live_values];

// 0, by way of more values than there are registers.
__device__ int heavy_zero()
{
    int values[live_values], sum = 0;
#pragma unroll
    for (int i = 0; i < live_values; i++)
        values[i] = zeros[threadIdx.x + i];
#pragma unroll
    for (int i = 0; i < live_values; i++)
        sum += values[i] * values[(i + live_values / 2) % live_values];
    return sum;
}

static int *counting()
{
    int *values;
    CHECK_HIP(hipMallocManaged(&values, room * sizeof *values));
    for (int i = 0; i < room; i++)
        values[i] = i;
    return values;
}

static void check_reversed(const int *values, const char *how)
{
    CHECK_HIP(hipDeviceSynchronize());
    for (int i = 0; i < lanes; i++)
        CHECK_MSG(values[i] == lanes - 1 - i, "%s: element %d is %d", how, i, values[i]);
}

__device__ void reverse(int *to, const int *from)
{
    to[threadIdx.x] = from[warpSize - 1 - threadIdx.x] + heavy_zero();
}

struct Views {
    char tag;
    const int *from;
    int *to;
};

__device__ int variable[most_lanes];

__global__ void in_place(int *values)
{
    reverse(values, values);
}

__global__ void by_arguments(int *to, const int *from)
{
    reverse(to, from);
}

__global__ void by_members(Views views)
{
    reverse(views.to, views.from);
}

__global__ void by_table(int *const *table)
{
    reverse(table[0], table[1]);
}

__global__ void by_choice(int *a, int *b, bool swap)
{
    reverse(swap ? a : b, a);
}

__global__ void from_variable(int *to)
{
    reverse(to, variable);
}

static void check_reversals()
{
    int *values = counting();
    in_place<<<1, lanes>>>(values);
    check_reversed(values, "one argument");

    // One kernel meets arguments that are apart, then the same, and then apart again.
    int *from = counting();
    for (bool overlap : {false, true, false}) {
        values = counting();
        by_arguments<<<1, lanes>>>(values, overlap ? values : from);
        check_reversed(values, "two arguments");
    }

    // This call prepares the kernel before it has the arguments.
    hipEvent_t start;
    CHECK_HIP(hipEventCreate(&start));
    values = counting();
    hipExtLaunchKernelGGL(by_arguments, 1, lanes, 0, nullptr, start, nullptr, 0, values, values);
    check_reversed(values, "a timed launch");

    values = counting();
    by_members<<<1, lanes>>>({'v', values, values});
    check_reversed(values, "members");

    int **table;
    CHECK_HIP(hipMallocManaged(&table, 2 * sizeof *table));
    table[0] = table[1] = values = counting();
    by_table<<<1, lanes>>>(table);
    check_reversed(values, "a table");

    values = counting();
    by_choice<<<1, lanes>>>(values, from, true);
    check_reversed(values, "a choice");

    void *address;
    CHECK_HIP(hipGetSymbolAddress(&address, HIP_SYMBOL(variable)));
    CHECK_HIP(hipMemcpyToSymbol(HIP_SYMBOL(variable), from, sizeof variable));
    from_variable<<<1, lanes>>>(static_cast<int *>(address));
    CHECK_HIP(hipMemcpyFromSymbol(values, HIP_SYMBOL(variable), sizeof variable));
    check_reversed(values, "a variable");
}

__global__ void copy(int *to, const int *from)
{
    to[threadIdx.x] = from[threadIdx.x] + heavy_zero();
}

__global__ void copy_by_way_of_array(int *to, const int *from, int which)
{
    int staged[room] = {};
    staged[threadIdx.x] = from[threadIdx.x] + heavy_zero();
    to[threadIdx.x] = staged[which];
}

// This compiles the kernel, with no arguments to test.
static void check_attributes()
{
    hipFuncAttributes attributes;
    CHECK_HIP(hipFuncGetAttributes(&attributes, reinterpret_cast<void *>(copy_by_way_of_array)));
    CHECK(attributes.localSizeBytes >= room * sizeof(int));
}

static void check_shift_within_allocation()
{
    int *values = counting();
    copy<<<1, lanes>>>(values + 1, values);
    CHECK_HIP(hipDeviceSynchronize());
    for (int i = 1; i <= lanes; i++)
        CHECK_EQ(values[i], i - 1);
}

__global__ void clear_and_mark(int *marks, int last)
{
    marks[threadIdx.x] = heavy_zero();
    marks[last - threadIdx.x] = 1;
}

static void check_stores_alone()
{
    int *marks = counting();
    clear_and_mark<<<1, lanes>>>(marks, lanes - 1);
    CHECK_HIP(hipDeviceSynchronize());
    for (int i = 0; i < lanes; i++)
        CHECK_EQ(marks[i], 1);
}

// Every row of the wave reads a column's count before any writes it.
__global__ void count_columns(int *counts)
{
    counts[threadIdx.x] += 1 + heavy_zero();
}

static void check_rows_of_one_wave()
{
    constexpr int row = 16;
    int *counts = counting();
    count_columns<<<1, dim3(row, lanes / row)>>>(counts);
    CHECK_HIP(hipDeviceSynchronize());
    for (int i = 0; i < row; i++)
        CHECK_EQ(counts[i], i + 1);
}

// One store, which a lane makes where its neighbour has made it a round before.
__global__ void slide(int *values, int rounds)
{
    int zero = heavy_zero();
#pragma nounroll
    for (int round = 0; round < rounds; round++)
        values[threadIdx.x + round] = round + zero;
}

static void check_loop()
{
    constexpr int rounds = 9;
    int *values = counting();
    slide<<<1, lanes>>>(values, rounds);
    CHECK_HIP(hipDeviceSynchronize());
    for (int i = 0; i < lanes + rounds - 1; i++)
        CHECK_EQ(values[i], i < rounds ? i : rounds - 1);
}

__global__ void draw_twice(int *counter, int *gaps)
{
    int first = atomicAdd(counter, 1 + heavy_zero());
    gaps[threadIdx.x] = (first < warpSize) && (atomicAdd(counter, 1) >= warpSize);
}

static void check_atomics()
{
    int *counter = counting(), *in_order = counting();
    draw_twice<<<1, lanes>>>(counter, in_order);
    CHECK_HIP(hipDeviceSynchronize());
    for (int i = 0; i < lanes; i++)
        CHECK_EQ(in_order[i], 1);
}

int main()
{
    CHECK_HIP(hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0));
    check_reversals();
    check_shift_within_allocation();
    check_attributes();
    check_stores_alone();
    check_rows_of_one_wave();
    check_loop();
    check_atomics();
    return check_status();
}
