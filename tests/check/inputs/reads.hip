// Reads that the checker may skip, beside those that only look so.
#include "scenario.h"

constexpr unsigned BLOCKS = 64, THREADS = 128, COUNT = BLOCKS * THREADS;

struct Arrays {
    int scale;
    const int *in;
    int *out;
};

__global__ void shift(Arrays arrays)
{
    const unsigned i = blockIdx.x * THREADS + threadIdx.x;
    const int next = arrays.in[(i + 1) % COUNT]; // arguments_alias overwritten_by_later_stream
    arrays.out[i] = arrays.scale * next;         // arguments_alias
}

static void run_shift(const int *in, int *out, hipStream_t stream = nullptr)
{
    shift<<<BLOCKS, THREADS, 0, stream>>>(Arrays{2, in, out});
}

SCENARIO(arguments_apart, "nothing")
{
    int *a = zeroed<int>(COUNT), *b = unwritten<int>(COUNT), *both = zeroed<int>(2 * COUNT);
    for (int round = 0; round < 3; round++) {
        run_shift(a, b);
        run_shift(b, a);
        run_shift(both, both + COUNT);
        OK(hipDeviceSynchronize());
    }
}

SCENARIO(arguments_alias, "race")
{
    int *a = zeroed<int>(COUNT);
    run_shift(a, zeroed<int>(COUNT));
    OK(hipDeviceSynchronize());
    run_shift(a, a);
}

// The kernel may well have finished before the second stream exists.
SCENARIO(overwritten_by_later_stream, "race")
{
    int *a = zeroed<int>(COUNT), *b = zeroed<int>(COUNT);
    hipEvent_t never_recorded;
    OK(hipEventCreate(&never_recorded));
    run_shift(a, b);
    OK(hipEventSynchronize(never_recorded));
    hipStream_t later = new_stream();
    OK(hipMemsetAsync(a + 100, 1, 400, later));
    OK(hipStreamSynchronize(later));
}

SCENARIO(unwritten_again, "uninitialized")
{
    int *a = zeroed<int>(COUNT), *b = zeroed<int>(COUNT);
    run_shift(a, b);
    OK(hipMemcpy(a + 77, unwritten<int>(1), sizeof(int), hipMemcpyDeviceToDevice));
    OK(hipDeviceSynchronize());
    run_shift(a, b);
}

__device__ int table[COUNT];

enum class Route { pointer_in_memory, integer, variable };

template <Route How>
__global__ void write_indirectly(const int *in, int *const *targets, size_t bits)
{
    const unsigned i = blockIdx.x * THREADS + threadIdx.x;
    int *out = How == Route::variable  ? table
               : How == Route::integer ? reinterpret_cast<int *>(bits ^ 1)
                                       : targets[0];
    out[i] = in[COUNT - 1 - i] + 1; // through_memory through_an_integer through_a_variable
}

template <Route How> static void run_indirectly(int *array)
{
    int **targets = unwritten<int *>(1);
    OK(hipMemcpy(targets, &array, sizeof array, hipMemcpyHostToDevice));
    write_indirectly<How><<<BLOCKS, THREADS>>>(array, targets, reinterpret_cast<size_t>(array) ^ 1);
}

SCENARIO(through_memory, "race")
{
    run_indirectly<Route::pointer_in_memory>(zeroed<int>(COUNT));
}

SCENARIO(through_an_integer, "race")
{
    run_indirectly<Route::integer>(zeroed<int>(COUNT));
}

SCENARIO(through_a_variable, "race")
{
    void *address;
    OK(hipGetSymbolAddress(&address, table));
    run_indirectly<Route::variable>(static_cast<int *>(address));
}

// Each barrier parts the read from the write of its own arm, but the waves take different arms.
__global__ void read_in_other_arm(int *out)
{
    __shared__ int tile[THREADS];
    const unsigned t = threadIdx.x;
    tile[t] = 1;
    if (t < 64) {
        out[t] = 0;
        __syncthreads();
        out[t] = tile[t + 64]; // waves_in_different_arms
    } else {
        __syncthreads();
        tile[t] = 2; // waves_in_different_arms
    }
}

SCENARIO(waves_in_different_arms, "race")
{
    read_in_other_arm<<<1, THREADS>>>(unwritten<int>(64));
}

// Only a later block, or a later round, leaves a word of the tile unwritten.
__global__ void sum_tile(int *out, const int *source, unsigned idle_block, int spoiled_round)
{
    __shared__ int tile[THREADS];
    const unsigned t = threadIdx.x;
    int sum = 0;
    for (int round = 0; round < 3; round++) {
        if (round == spoiled_round && t == 5)
            tile[t] = *source;
        else if (blockIdx.x != idle_block || t != 5)
            tile[t] = round;
        __syncthreads();
        sum += tile[THREADS - 1 - t];
        __syncthreads();
    }
    out[blockIdx.x * THREADS + t] = sum;
}

SCENARIO(tile_written, "nothing")
{
    sum_tile<<<BLOCKS, THREADS>>>(unwritten<int>(COUNT), zeroed<int>(1), BLOCKS, 2);
}

SCENARIO(tile_unwritten_in_later_block, "uninitialized")
{
    sum_tile<<<BLOCKS, THREADS>>>(unwritten<int>(COUNT), nullptr, BLOCKS - 1, -1);
}

SCENARIO(tile_spoiled_in_later_round, "uninitialized")
{
    sum_tile<<<BLOCKS, THREADS>>>(unwritten<int>(COUNT), unwritten<int>(1), BLOCKS, 2);
}

// Neighbouring threads are a row apart, and with a short pitch the rows overlap.
template <class T> __global__ void fill_columns(T *out, unsigned pitch)
{
    const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    out[x * pitch + y] = T(x + 1); // columns_overlap long_columns_overlap
}

template <class T> static void run_columns(unsigned pitch)
{
    const dim3 grid(3, 5), block(8, 16);
    T *out = zeroed<T>(24 * 80);
    fill_columns<<<grid, block>>>(out, pitch);
    for (size_t row = 0; pitch == 80 && row < 24; row++)
        if (fetch(out + row * pitch + 79 - 3 * row) != T(row + 1))
            puts("failed: wrong element");
}

SCENARIO(columns_apart, "nothing")
{
    run_columns<char>(80);
    run_columns<int>(80);
    run_columns<double>(80);
}

SCENARIO(columns_overlap, "race")
{
    run_columns<short>(79);
}

SCENARIO(long_columns_overlap, "race")
{
    run_columns<double>(79);
}
