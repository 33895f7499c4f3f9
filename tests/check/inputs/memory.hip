// Bounds, stale pointers and unwritten values.
#include "scenario.h"

#include <initializer_list>

__global__ void store_at(int *data, long index)
{
    data[index + threadIdx.x] = 7; // past_end before_start into_neighbour stale stale_in_stream
}

SCENARIO(past_end, "out-of-bounds")
{
    store_at<<<1, 64>>>(zeroed<int>(100), 37);
}

SCENARIO(before_start, "out-of-bounds")
{
    store_at<<<1, 64>>>(zeroed<int>(100), -1);
}

SCENARIO(into_neighbour, "out-of-bounds")
{
    int *first = zeroed<int>(64), *second = zeroed<int>(64);
    store_at<<<1, 64>>>(first, (long(second) - long(first)) / long(sizeof(int)));
    puts(fetch(second) == 0 ? "" : "failed: the store was made");
}

SCENARIO(from_the_end, "nothing")
{
    store_at<<<1, 64>>>(zeroed<int>(64) + 64, -64);
}

SCENARIO(biased_pointer, "nothing")
{
    store_at<<<1, 64>>>(zeroed<int>(64) - 1, 1);
}

// Its loop has a fast path, which tests all lanes and both loads at once.
__global__ void sum_columns(int *out, const int *in, int width, int rows)
{
    int sum = 0;
    for (int row = 0; row < rows; row++)
        sum += in[row * width + int(threadIdx.x)] * in[row]; // last_lane_of_last_round
    out[threadIdx.x] = sum;
}

SCENARIO(all_rounds_fit, "nothing")
{
    sum_columns<<<1, 64>>>(zeroed<int>(64), zeroed<int>(320), 64, 5);
}

SCENARIO(last_lane_of_last_round, "out-of-bounds")
{
    sum_columns<<<1, 64>>>(zeroed<int>(64), zeroed<int>(319), 64, 5);
}

struct shifted_view {
    int *cells;
    long first;
};

__global__ void store_in_views(shifted_view given, const shifted_view *stored)
{
    given.cells[given.first + threadIdx.x] = 1;
    stored->cells[stored->first + threadIdx.x] += 1; // shifted_overrun
}

// Uses an array of `count` through a pointer that has been shifted to `place`.
static void use_shifted_to(const int *place, size_t count)
{
    int *cells = zeroed<int>(count);
    const long first = (long(cells) - long(place)) / long(sizeof(int));
    const shifted_view view = {const_cast<int *>(place), first};
    shifted_view *stored = unwritten<shifted_view>(1);
    OK(hipMemcpy(stored, &view, sizeof view, hipMemcpyHostToDevice));
    store_in_views<<<1, 64>>>(view, stored);
    puts(fetch(cells + count - 1) == 2 ? "" : "failed: a store was skipped");
}

SCENARIO(shifted_into_others, "nothing")
{
    int *live = zeroed<int>(64), *freed = zeroed<int>(64), on_stack = 0;
    OK(hipFree(freed));
    for (const int *place : {live + 5, live + 64, live + 1000, freed, freed + 5, &on_stack})
        use_shifted_to(place, 64);
}

SCENARIO(shifted_overrun, "out-of-bounds")
{
    use_shifted_to(zeroed<int>(64) + 5, 63);
}

// A call that stays looks its pointer up anew.
__device__ int sum_down(const int *cells, int last, int first)
{
    return last < first ? 0 : sum_down(cells, last - 1, first) * 2 + cells[last];
}

__global__ void shift_block_memory(int *out, int first)
{
    __shared__ int tile[64];
    const int t = int(threadIdx.x), local[2] = {t, 1};
    tile[t] = t;
    __syncthreads();
    out[t] = sum_down(local - first, first + 1, first) + sum_down(tile - first, first + 1, first);
}

SCENARIO(shifted_locals_and_tiles, "nothing")
{
    int *out = zeroed<int>(64);
    for (int first = -4000; first < 4000; first += 50)
        shift_block_memory<<<1, 64>>>(out, first);
    puts(fetch(out + 3) == 8 ? "" : "failed: a load was skipped");
}

struct link {
    const link *next;
    int value;
};

// The lock makes coroutines of the waves, and the pointers pass through global memory.
__global__ void follow_links(link argument, const link **heads, int *lock, int *out)
{
    const link local = {&argument, int(threadIdx.x)};
    heads[threadIdx.x] = &local;
    __syncthreads();
    while (atomicCAS(lock, 1, 1))
        continue;
    for (const link *at = heads[threadIdx.x]; at; at = at->next)
        out[threadIdx.x] += at->value;
}

SCENARIO(linked_argument_and_local, "nothing")
{
    int *out = zeroed<int>(1024);
    follow_links<<<1, 1024>>>({nullptr, 7}, zeroed<const link *>(1024), zeroed<int>(1), out);
    puts(fetch(out + 1023) == 1030 ? "" : "failed: a load was skipped");
}

__global__ void through_surface(hipSurfaceObject_t surface, float2 *out)
{
    const int x = int(threadIdx.x * sizeof(float2));
    surf1Dwrite(float2{1, 2}, surface, x);
    out[threadIdx.x] = surf1Dread<float2>(surface, x);
}

SCENARIO(surface, "nothing")
{
    const hipChannelFormatDesc format = hipCreateChannelDesc<float2>();
    hipResourceDesc resource = {};
    resource.resType = hipResourceTypeArray;
    hipSurfaceObject_t surface;
    OK(hipMallocArray(&resource.res.array.array, &format, 60, 0, hipArraySurfaceLoadStore));
    OK(hipCreateSurfaceObject(&surface, &resource));
    float2 *out = unwritten<float2>(64);
    through_surface<<<1, 64>>>(surface, out);
    puts(fetch(out + 59).y == 2 ? "" : "failed: an access was skipped");
}

// The barrier in a call that stays gives each wave a stack of its own.
__device__ void count_down(int *local, int depth)
{
    if (depth)
        count_down(local, depth - 1);
    __syncthreads();
    ++*local;
}

__global__ void pass_local(int *out, int depth)
{
    int local = 0;
    count_down(&local, depth);
    out[threadIdx.x] = local;
}

SCENARIO(local_of_a_later_wave, "nothing")
{
    pass_local<<<1, 128>>>(zeroed<int>(128), 2);
}

SCENARIO(stale, "use-after-free")
{
    int *data = zeroed<int>(64);
    OK(hipFree(data));
    zeroed<int>(64);
    store_at<<<1, 64>>>(data, 0);
}

SCENARIO(stale_in_stream, "use-after-free")
{
    int *data, *next;
    OK(hipMallocAsync(&data, 256, nullptr));
    OK(hipFreeAsync(data, nullptr));
    OK(hipMallocAsync(&next, 256, nullptr));
    store_at<<<1, 64>>>(data, 0);
}

SCENARIO(freed_behind_its_kernel, "nothing")
{
    for (int i = 0; i < 40; i++) {
        int *data;
        OK(hipMallocAsync(&data, 8 << 20, nullptr));
        store_at<<<1, 64>>>(data, i);
        OK(hipFreeAsync(data, nullptr));
    }
}

__global__ void through_table(int **table)
{
    table[threadIdx.x % 2][threadIdx.x] = 1; // stale_in_table overrun_in_table
}

static int **table_of(int *even, int *odd)
{
    int *pointers[] = {even, odd}, **table = unwritten<int *>(2);
    OK(hipMemcpy(table, pointers, sizeof pointers, hipMemcpyHostToDevice));
    return table;
}

SCENARIO(stale_in_table, "use-after-free")
{
    int *odd = zeroed<int>(64), **table = table_of(zeroed<int>(64), odd);
    OK(hipFree(odd));
    through_table<<<1, 64>>>(table);
}

SCENARIO(overrun_in_table, "out-of-bounds")
{
    through_table<<<1, 64>>>(table_of(zeroed<int>(64), zeroed<int>(63)));
}

__device__ int variable[8];

__device__ int element(const int *array, int index)
{
    return array[index]; // constant_index
}

__global__ void overrun(int *out, int which)
{
    extern __shared__ int dynamic[];
    __shared__ int left[64], right[64];
    const int t = int(threadIdx.x), local[4] = {t, t, t, which};
    if (which == 0)
        dynamic[t] = t; // dynamic_shared
    if (which == 1)
        variable[t] = t; // device_variable
    if (which == 2)
        (t % 2 ? left : right)[t + 1] = t; // chosen_array
    if (which == 3)
        out[t] = element(local, 4);
    for (int *cell = out + t; which == 4 && cell <= out + 128; cell += 64)
        *cell = t; // walking_pointer
}

SCENARIO(dynamic_shared, "out-of-bounds")
{
    overrun<<<1, 64, 63 * sizeof(int)>>>(nullptr, 0);
}

SCENARIO(dynamic_shared_fits, "nothing")
{
    overrun<<<1, 64, 64 * sizeof(int)>>>(nullptr, 0);
}

SCENARIO(device_variable, "out-of-bounds")
{
    overrun<<<1, 64>>>(nullptr, 1);
}

SCENARIO(chosen_array, "out-of-bounds")
{
    overrun<<<1, 64>>>(nullptr, 2);
}

SCENARIO(constant_index, "out-of-bounds")
{
    overrun<<<1, 64>>>(zeroed<int>(64), 3);
}

SCENARIO(walking_pointer, "out-of-bounds")
{
    overrun<<<1, 64>>>(zeroed<int>(128), 4);
}

__global__ void use_heap(int *out, int count, bool late)
{
    int *cells = static_cast<int *>(malloc(4 * sizeof(int)));
    for (int i = 0; i < count; i++)
        cells[i] = i; // heap_overrun
    out[threadIdx.x] = cells[3];
    free(cells);
    if (late)
        out[threadIdx.x] = cells[0]; // heap_stale NOLINT
}

SCENARIO(heap, "nothing")
{
    use_heap<<<1, 64>>>(zeroed<int>(64), 4, false);
}

SCENARIO(heap_overrun, "out-of-bounds")
{
    use_heap<<<1, 64>>>(zeroed<int>(64), 5, false);
}

SCENARIO(heap_stale, "use-after-free")
{
    use_heap<<<1, 64>>>(zeroed<int>(64), 4, true);
}

__global__ void copy_quads(float4 *to, const float4 *from)
{
    to[threadIdx.x] = from[threadIdx.x]; // misaligned_quad
}

SCENARIO(misaligned_quad, "misaligned")
{
    copy_quads<<<1, 64>>>(zeroed<float4>(64), reinterpret_cast<float4 *>(zeroed<float>(260) + 2));
}

__global__ void scale(float *out, const float *in)
{
    out[threadIdx.x] = 2 * in[threadIdx.x]; // computed copied_first pageable
}

SCENARIO(pageable, "out-of-bounds")
{
    static float host[64];
    scale<<<1, 64>>>(zeroed<float>(64), host);
}

SCENARIO(pinned, "nothing")
{
    float *host;
    OK(hipHostMalloc(&host, 64 * sizeof(float)));
    memset(host, 0, 64 * sizeof(float));
    scale<<<1, 64>>>(zeroed<float>(64), host);
}

SCENARIO(computed, "uninitialized")
{
    scale<<<1, 64>>>(zeroed<float>(64), unwritten<float>(64));
}

SCENARIO(only_copied, "nothing")
{
    copy_quads<<<1, 64>>>(zeroed<float4>(64), unwritten<float4>(64));
}

SCENARIO(copied_first, "uninitialized")
{
    float4 *first = zeroed<float4>(64);
    float *second = zeroed<float>(64);
    copy_quads<<<1, 64>>>(first, unwritten<float4>(64));
    OK(hipMemcpy(second, first, 64 * sizeof(float), hipMemcpyDeviceToDevice));
    scale<<<1, 64>>>(zeroed<float>(64), second);
}

struct packed {
    char tag;
    int value;
    unsigned low : 3, high : 9;
};

__device__ int weigh(packed item)
{
    return item.tag + item.value + int(item.low);
}

__global__ void set_fields(packed *items, int *out)
{
    packed &item = items[threadIdx.x];
    item.tag = 1;
    item.value = 2;
    item.low = 3;
    __syncthreads();
    out[threadIdx.x] = weigh(items[63 - threadIdx.x]);
}

SCENARIO(padding_and_bit_fields, "nothing")
{
    set_fields<<<1, 64>>>(unwritten<packed>(64), unwritten<int>(64));
}

// Sums 64 of 128 cells by way of a local array. The upper threads' sums hold unwritten cells.
__global__ void window_sums(int *out, int stored)
{
    __shared__ int cells[128], sums[64];
    const int t = int(threadIdx.x);
    int window[4];
    cells[t] = t;
    __syncthreads();
    for (int i = 0; i < 4; i++)
        window[i] = cells[t + i]; // shared_garbage_used
    sums[t] = window[t % 4] + window[3];
    __syncthreads();
    if (t < stored)
        out[t] = sums[t]; // shared_garbage_used
}

SCENARIO(shared_garbage_unused, "nothing")
{
    window_sums<<<1, 64>>>(unwritten<int>(64), 61);
}

SCENARIO(shared_garbage_used, "uninitialized")
{
    window_sums<<<1, 64>>>(unwritten<int>(64), 62);
}

__global__ void count(int *total)
{
    atomicAdd(total, 1); // counter_not_cleared
}

SCENARIO(counter_not_cleared, "uninitialized")
{
    count<<<1, 64>>>(unwritten<int>(1));
}

// By their intrinsics' names, since this chip lacks the builtins.
__device__ int two_to_fp8(float, float, int old, bool high) __asm__("llvm.amdgcn.cvt.pk.fp8.f32");
__device__ float from_fp8(int word, int byte) __asm__("llvm.amdgcn.cvt.f32.fp8");

template <int byte> __global__ void convert_in_part(float *out, int *words)
{
    const int t = threadIdx.x;
    words[t] = two_to_fp8(out[t], 1, words[t], false);
    out[t] = from_fp8(words[t], byte); // unconverted_byte
}

SCENARIO(converted_byte, "nothing")
{
    convert_in_part<1><<<1, 64>>>(zeroed<float>(64), unwritten<int>(64));
}

SCENARIO(unconverted_byte, "uninitialized")
{
    convert_in_part<2><<<1, 64>>>(zeroed<float>(64), unwritten<int>(64));
}
