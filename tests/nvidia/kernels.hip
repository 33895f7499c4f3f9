// What an AMD chip allows and NVIDIA's does not, or not directly. It must hold on every back end.
#include "check.h"

#include <hip/hip_cooperative_groups.h>
#include <hip/hip_ext.h>
#include <hip/hip_runtime.h>
#include <string>
#include <unistd.h>

namespace
{

constexpr int kRoom = 1 << 17;
unsigned *out, wave;

void finish()
{
    CHECK_HIP(hipGetLastError());
    CHECK_HIP(hipDeviceSynchronize());
}

/* Lanes leave at different turns, and vote and store afterwards, while the rest meet at barriers.
 */
__global__ void leave_between_barriers(unsigned *result)
{
    const unsigned t = threadIdx.x;
    unsigned seen = 0;
    for (unsigned turn = 0; turn <= t % 4; turn++) {
        seen += __popcll(__ballot(1));
        __syncthreads();
    }
    result[t] = seen * 100 + __popcll(__ballot(t % 2 == 0));
}

void test_barriers_count_waves()
{
    leave_between_barriers<<<1, 3 * wave>>>(out);
    finish();
    const unsigned quarters[] = {4, 7, 9, 10};
    for (unsigned t = 0; t < 3 * wave; t++)
        CHECK_EQ(out[t], quarters[t % 4] * wave / 4 * 100 + wave / 2);
}

__global__ void read_absent_lanes(unsigned *result)
{
    const unsigned t = threadIdx.x + threadIdx.y * blockDim.x;
    unsigned got = __shfl_down(t + 1, 4);
    if (t % 3 != 0)
        got += 1000 * __shfl_xor(t + 1, 1);
    result[t] = got;
}

void test_inactive_lanes_read_as_zero()
{
    for (const unsigned rows : {8U, 5U}) {
        const unsigned size = 8 * rows;
        read_absent_lanes<<<1, dim3(8, rows)>>>(out);
        finish();
        for (unsigned t = 0; t < size; t++) {
            const unsigned below = t % wave >= wave - 4 ? t + 1 : t + 4 < size ? t + 5 : 0;
            const unsigned across = t % 3 != 0 && (t ^ 1) % 3 != 0 ? (t ^ 1) + 1 : 0;
            CHECK_EQ(out[t], below + 1000 * across);
        }
    }
}

__device__ unsigned count_down(unsigned depth)
{
    return depth ? count_down(depth - 1) * 33 + __popcll(__ballot(1)) : 0;
}

__global__ void vote_in_recursion(unsigned *result)
{
    result[threadIdx.x] = count_down(threadIdx.x % 4);
}

void test_votes_in_recursion()
{
    vote_in_recursion<<<1, wave>>>(out);
    finish();
    const unsigned quarters[] = {0, 3, 2 * 33 + 3, (33 + 2) * 33 + 3};
    for (unsigned t = 0; t < wave; t++)
        CHECK_EQ(out[t], quarters[t % 4] * wave / 4);
}

constexpr unsigned kLarge = 15000, kDynamic = 500;

__global__ void fill_shared(unsigned *result)
{
    __shared__ unsigned large[kLarge];
    __shared__ unsigned char small[3];
    extern __shared__ unsigned dynamic[];
    for (unsigned i = threadIdx.x; i < kLarge; i += blockDim.x) {
        large[i] = i;
        if (i < kDynamic)
            dynamic[i] = 100000 * i;
        if (i < 3)
            small[i] = i + 1;
    }
    __syncthreads();
    for (unsigned i = threadIdx.x; i < kLarge; i += blockDim.x)
        result[i] = large[kLarge - 1 - i] + dynamic[i % kDynamic] + small[i % 3];
}

void test_all_shared_memory()
{
    fill_shared<<<1, 256, kDynamic * sizeof(unsigned)>>>(out);
    finish();
    for (unsigned i = 0; i < kLarge; i++)
        CHECK_EQ(out[i], kLarge - 1 - i + 100000 * (i % kDynamic) + i % 3 + 1);
}

/* Keeps more values alive than a block of 1,024 threads has registers for. */
__host__ __device__ unsigned churn(unsigned seed, unsigned rounds)
{
    constexpr int count = 140;
    unsigned state[count];
#pragma unroll
    for (int i = 0; i < count; i++)
        state[i] = seed * (i + 1);
#pragma unroll 1
    for (unsigned round = 0; round < rounds; round++)
#pragma unroll
        for (int i = 0; i < count; i++)
            state[i] = state[i] * state[(i + 1) % count] + round + 1;
    return state[0];
}

__global__ void hungry(unsigned *result, unsigned rounds)
{
    result[threadIdx.x] = churn(threadIdx.x, rounds);
}

void test_every_block_size_launches()
{
    for (const unsigned size : {128U, 500U, 1024U}) {
        hungry<<<1, size>>>(out, size % 7 + 2);
        finish();
        CHECK_EQ(out[size - 1], churn(size - 1, size % 7 + 2));
    }
}

__global__ void number_rows(unsigned *result)
{
    result[blockIdx.y] = blockIdx.y + gridDim.y;
}

void test_tall_grid()
{
    const unsigned rows = 1 << 16;
    number_rows<<<dim3(1, rows), 1>>>(out);
    finish();
    for (unsigned y = 0; y < rows; y++)
        CHECK_EQ(out[y], y + rows);
}

__global__ void note_extents(unsigned *result)
{
    result[blockIdx.x * 64 + threadIdx.x] = blockDim.x * 1000 + __popcll(__ballot(1));
}

void test_partial_block()
{
    hipFunction_t function;
    CHECK_HIP(hipGetFuncBySymbol(&function, reinterpret_cast<const void *>(note_extents)));
    void *arguments[] = {static_cast<void *>(&out)};
    out[150] = 7;
    CHECK_HIP(
        hipExtModuleLaunchKernel(function, 150, 1, 1, 64, 1, 1, 0, nullptr, arguments, nullptr));
    finish();
    CHECK_EQ(out[127], 64000 + wave);
    CHECK_EQ(out[149], 22022);
    CHECK_EQ(out[150], 7);
}

__global__ void pass_back(volatile unsigned *cells, unsigned link)
{
    while (link < 2 && cells[link + 1] == 0) {
    }
    cells[link] = link + 1;
}

__global__ void add_up(unsigned *cells)
{
    cells[3] = cells[0] + cells[1] + cells[2];
}

void test_any_order()
{
    unsigned *cells, sum = 0;
    CHECK_HIP(hipMalloc(&cells, 4 * sizeof sum));
    CHECK_HIP(hipMemset(cells, 0, 4 * sizeof sum));
    finish();
    for (unsigned link = 0; link < 3; link++)
        hipExtLaunchKernelGGL(pass_back, 1, 1, 0, nullptr, nullptr, nullptr, hipExtAnyOrderLaunch,
                              cells, link);
    add_up<<<1, 1>>>(cells);
    CHECK_HIP(hipMemcpy(&sum, cells + 3, sizeof sum, hipMemcpyDeviceToHost));
    CHECK_EQ(sum, 6);
    CHECK_HIP(hipFree(cells));
}

__global__ void rotate_blocks(unsigned *result)
{
    result[blockIdx.x] = blockIdx.x + 1;
    cooperative_groups::this_grid().sync();
    result[gridDim.x + blockIdx.x] = result[(blockIdx.x + 1) % gridDim.x];
}

void test_cooperative_launch()
{
    int blocks;
    CHECK_HIP(hipDeviceGetAttribute(&blocks, hipDeviceAttributeMultiprocessorCount, 0));
    blocks *= 2;
    void *arguments[] = {static_cast<void *>(&out)};
    CHECK_HIP(hipLaunchCooperativeKernel(rotate_blocks, blocks, 1, arguments, 0, nullptr));
    finish();
    for (int b = 0; b < blocks; b++)
        CHECK_EQ(out[blocks + b], (b + 1) % blocks + 1);
}

struct Table {
    unsigned char tag;
    __int128 wide;
    unsigned cells[40];
};
__constant__ unsigned squares[8] = {0, 1, 4, 9, 16, 25, 36, 49}, cubes[8] = {0, 1, 8, 27, 64};

__global__ void look_up(unsigned *result, Table table)
{
    const unsigned t = threadIdx.x;
    const unsigned *chosen = t % 3 == 0 ? squares : t % 3 == 1 ? cubes : table.cells;
    result[t] = chosen[t % 5] + table.cells[t] + unsigned(table.wide >> 100) + table.tag;
}

void test_constants()
{
    Table table = {2, __int128(5) << 100, {}};
    for (unsigned i = 0; i < 40; i++)
        table.cells[i] = 1000 * i;
    look_up<<<1, 40>>>(out, table);
    finish();
    for (unsigned t = 0; t < 40; t++) {
        const unsigned i = t % 5, chosen = t % 3 == 0 ? i * i : t % 3 == 1 ? i * i * i : 1000 * i;
        CHECK_EQ(out[t], chosen + 1000 * t + 7);
    }
}

__global__ void print_tails(unsigned *result, const char *text)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    result[i] = printf("%s%*c", text + i % 200, 2, '\n');
}

/* Strings of every length around a record's, and many times more records than the ring holds. */
void test_much_printing()
{
    constexpr unsigned threads = 4000, length = 199;
    char *text;
    CHECK_HIP(hipHostMalloc(&text, length + 1));
    memcpy(text, std::string(length, 'x').c_str(), length + 1);
    FILE *capture = tmpfile();
    const int saved = dup(STDOUT_FILENO);
    REQUIRE(capture && saved >= 0 && dup2(fileno(capture), STDOUT_FILENO) >= 0);
    print_tails<<<threads / 100, 100>>>(out, text);
    finish();
    REQUIRE(fflush(stdout) == 0 && dup2(saved, STDOUT_FILENO) >= 0);
    long total = 0;
    for (unsigned i = 0; i < threads; i++) {
        CHECK_EQ(out[i], length - i % 200 + 2);
        total += out[i];
    }
    CHECK_EQ(lseek(fileno(capture), 0, SEEK_END), total);
    CHECK_EQ(fclose(capture), 0);
    CHECK_HIP(hipHostFree(text));
}

} // namespace

int main()
{
    int size;
    CHECK_HIP(hipDeviceGetAttribute(&size, hipDeviceAttributeWarpSize, 0));
    wave = size;
    CHECK_HIP(hipMallocManaged(&out, kRoom * sizeof *out));
    test_barriers_count_waves();
    test_inactive_lanes_read_as_zero();
    test_votes_in_recursion();
    test_all_shared_memory();
    test_every_block_size_launches();
    test_tall_grid();
    test_partial_block();
    if (!on_simulator())
        test_any_order();
    test_cooperative_launch();
    test_constants();
    test_much_printing();
    return check_status();
}
