// Every way of writing a __constant__ variable reaches every way of reading it. On NVIDIA some of
// these live in the constant bank of one of the driver's modules, and the others in global memory.
#include "check.h"

#include <hip/hip_runtime.h>
#include <vector>

constexpr int kSize = 64, kThreads = 64, kMostThreads = 1024, kLarge = 10'000;

struct Settings {
    char tag;
    double scale;
    short steps[3];
};

__constant__ int table[kSize];
__constant__ Settings settings = {'r', 0.5, {1, -2, 3}};
static __constant__ const int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
__constant__ int fits[kLarge], overflows[kLarge + 1]; // together more than a bank holds
__device__ int counter = 7;
__constant__ int *to_counter = &counter;
__constant__ int named[2] = {30, 40};
__device__ const int *to_named = &named[1];

namespace
{

int *out, *address;

void finish()
{
    CHECK_HIP(hipGetLastError());
    CHECK_HIP(hipDeviceSynchronize());
}

__global__ void read_first_values(int *result, int one)
{
    result[0] = settings.tag + static_cast<int>(settings.scale * 10) + settings.steps[one];
    result[1] = primes[one + 4] + primes[threadIdx.x + 7];
    result[2] = *to_counter + named[one] + *to_named;
    result[3] = table[one] + fits[kLarge - one] + overflows[kLarge];
}

void test_first_values()
{
    read_first_values<<<1, 1>>>(out, 1);
    finish();
    CHECK_EQ(out[0], 'r' + 5 - 2);
    CHECK_EQ(out[1], 13 + 19);
    CHECK_EQ(out[2], 7 + 40 + 40);
    CHECK_EQ(out[3], 0);
}

void test_neighbours_keep_their_values()
{
    const int fifty = 50;
    std::vector<int> numbers(kLarge + 1, 100);
    CHECK_HIP(hipMemcpyToSymbol(named, &fifty, sizeof fifty, sizeof(int)));
    CHECK_HIP(hipMemcpyToSymbol(overflows, numbers.data(), sizeof overflows));
    numbers[kLarge - 1] = 1;
    CHECK_HIP(hipMemcpyToSymbol(fits, numbers.data(), sizeof fits));
    read_first_values<<<1, 1>>>(out, 1);
    finish();
    CHECK_EQ(out[0], 'r' + 5 - 2);
    CHECK_EQ(out[2], 7 + 50 + 50);
    CHECK_EQ(out[3], 101);
}

// Counts the reads of `table` that do not give `wanted`: in step, by lane, and through a pointer.
__global__ void count_stale(int *stale, int wanted, int size, const int *pointer)
{
    int count = table[kSize - 1] != wanted;
    for (int i = 0; i < size; i++)
        count += table[i] != wanted;
    count += table[threadIdx.x % kSize] != wanted;
    count += pointer[blockIdx.x % kSize] != wanted;
    if (count)
        atomicAdd(stale, count);
}

__global__ void fill(int *to, int value)
{
    to[threadIdx.x] = value;
}

enum Way { kToSymbol, kCopy, kDeviceCopy, kMemset, kKernel, kWays };
constexpr int kRounds = 3 * kWays;

// Each round writes its own number, which `rows` holds kSize times.
void write_and_read(hipStream_t stream, const int *rows, const int *device_rows)
{
    const int blocks = on_nvidia() && !on_simulator() ? 512 : 2;
    for (int round = 0; round < kRounds; round++) {
        const int *row = rows + round * kSize;
        switch (round % kWays) {
        case kToSymbol:
            CHECK_HIP(
                hipMemcpyToSymbolAsync(table, row, sizeof table, 0, hipMemcpyDefault, stream));
            break;
        case kCopy:
            CHECK_HIP(hipMemcpyAsync(address, row, sizeof table, hipMemcpyDefault, stream));
            break;
        case kDeviceCopy:
            CHECK_HIP(hipMemcpyAsync(address, device_rows + round * kSize, sizeof table,
                                     hipMemcpyDefault, stream));
            break;
        case kMemset: CHECK_HIP(hipMemsetD32Async(address, round, kSize, stream)); break;
        default: fill<<<1, kSize, 0, stream>>>(address, round);
        }
        count_stale<<<blocks, kThreads, 0, stream>>>(out, round, kSize, address);
    }
}

void test_no_value_is_stale()
{
    int *rows, *device_rows;
    CHECK_HIP(hipHostMalloc(&rows, kRounds * sizeof table));
    CHECK_HIP(hipMalloc(&device_rows, kRounds * sizeof table));
    for (int i = 0; i < kRounds * kSize; i++)
        rows[i] = i / kSize;
    CHECK_HIP(hipMemcpy(device_rows, rows, kRounds * sizeof table, hipMemcpyDefault));
    hipStream_t stream;
    CHECK_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    out[0] = 0;
    for (hipStream_t each : {hipStream_t{}, stream}) {
        write_and_read(each, rows, device_rows);
        finish();
        CHECK_EQ(out[0], 0);
    }

    hipGraph_t graph;
    hipGraphExec_t exec;
    CHECK_HIP(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    write_and_read(stream, rows, device_rows);
    CHECK_HIP(hipStreamEndCapture(stream, &graph));
    CHECK_HIP(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
    for (int launch = 0; launch < 3; launch++)
        CHECK_HIP(hipGraphLaunch(exec, stream));
    finish();
    CHECK_EQ(out[0], 0);
    CHECK_HIP(hipGraphExecDestroy(exec));
    CHECK_HIP(hipGraphDestroy(graph));
    CHECK_HIP(hipStreamDestroy(stream));
    CHECK_HIP(hipFree(device_rows));
    CHECK_HIP(hipHostFree(rows));
}

void count_from(int first)
{
    int numbers[kSize];
    for (int i = 0; i < kSize; i++)
        numbers[i] = first + i;
    CHECK_HIP(hipMemcpyToSymbol(table, numbers, sizeof table));
}

__global__ void give_address(const int **result)
{
    *result = &table[3];
}

void test_one_address()
{
    auto **result = reinterpret_cast<const int **>(out);
    give_address<<<1, 1>>>(result);
    finish();
    CHECK_EQ(*result, address + 3);

    hipPointerAttribute_t attributes;
    CHECK_HIP(hipPointerGetAttributes(&attributes, address + kSize - 1));
    CHECK_EQ(attributes.type, hipMemoryTypeDevice);
    CHECK_ERROR(hipFree(address), hipErrorInvalidValue);
    CHECK_ERROR(hipGetLastError(), hipErrorInvalidValue);
    int third = 0;
    count_from(10);
    CHECK_HIP(hipMemcpy(&third, *result, sizeof third, hipMemcpyDefault));
    CHECK_EQ(third, 13);
}

// Keeps more values alive than the largest block has registers for, so NVIDIA loads it again.
__host__ __device__ unsigned churn(unsigned seed, int rounds, const int *terms)
{
    constexpr int count = 100;
    unsigned state[count];
#pragma unroll
    for (int i = 0; i < count; i++)
        state[i] = seed * (i + 1);
#pragma unroll 1
    for (int round = rounds; round > 0; round--)
#pragma unroll
        for (int i = 0; i < count; i++)
            state[i] = state[i] * state[(i + 1) % count] + terms[round - 1] + terms[5];
    return state[0];
}

__global__ void hungry(int *result, int rounds)
{
    result[threadIdx.x] = static_cast<int>(churn(threadIdx.x, rounds, table));
}

void test_every_block_size()
{
    constexpr int rounds = 2;
    int terms[kSize];
    for (const int size : {kThreads, kMostThreads, kMostThreads, kThreads}) {
        count_from(out[0] % 100 + size);
        CHECK_HIP(hipMemcpyFromSymbol(terms, table, sizeof table));
        hungry<<<1, size>>>(out, rounds);
        finish();
        CHECK_EQ(out[size - 1], static_cast<int>(churn(size - 1, rounds, terms)));
    }
}

// At wave64, NVIDIA has other code for arguments that overlap.
__global__ void shift(int *to, const int *from, int at)
{
    to[threadIdx.x] = from[threadIdx.x + 1] + table[at];
}

void test_overlapping_arguments()
{
    for (const int first : {200, 300}) {
        count_from(first);
        for (int i = 0; i <= 32; i++)
            out[i] = i;
        shift<<<1, 32>>>(out, out, 2);
        finish();
        CHECK_EQ(out[31], 32 + first + 2);
    }
}

} // namespace

int main(int argc, char **)
{
    // With an argument, a variable is the first thing that the program asks for.
    if (argc > 1)
        CHECK_HIP(hipGetSymbolAddress(reinterpret_cast<void **>(&address), table));
    CHECK_HIP(hipHostMalloc(&out, kMostThreads * sizeof *out));
    test_first_values();
    CHECK_HIP(hipGetSymbolAddress(reinterpret_cast<void **>(&address), table));
    test_neighbours_keep_their_values();
    test_no_value_is_stale();
    test_one_address();
    test_every_block_size();
    test_overlapping_arguments();
    CHECK_HIP(hipHostFree(out));
    return check_status();
}
