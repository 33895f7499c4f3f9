// Changes to a kernel node that call for other code, or for more than its arguments.
#include "support.h"

#include <hip/hip_cooperative_groups.h>
#include <hip/hip_runtime.h>

#include <unistd.h>

enum { CELLS = 256 };

static hipStream_t stream;
static int wave;

static void clear(int *cells)
{
    CHECK_HIP(hipMemsetAsync(cells, 0, CELLS * sizeof *cells, stream));
}

__global__ void count_lanes(int *out)
{
    out[threadIdx.y * blockDim.x + threadIdx.x] = __popcll(__ballot(1));
}

__global__ void count_threads(int *out)
{
    out[threadIdx.y * blockDim.x + threadIdx.x] = (int)(blockDim.x * blockDim.y);
}

static void test_blocks_end_in_whole_waves_or_not(int *cells)
{
    const dim3 blocks[] = {{128}, {70}, {8, 9}, {100}, {16, 4}};
    const int blind_round = 3;
    in_rounds(
        stream, 5,
        [&](int round) {
            const auto kernel = round == blind_round ? count_threads : count_lanes;
            clear(cells);
            kernel<<<1, blocks[round], 0, stream>>>(cells);
        },
        [&](int round) {
            const int threads = (int)(blocks[round].x * blocks[round].y);
            for (int i = 0; i < threads; i++)
                CHECK_EQ(cells[i], round == blind_round
                                       ? threads
                                       : std::min(wave, threads - i / wave * wave));
            CHECK_EQ(cells[threads], 0);
        });
}

__global__ void count_up(int *out)
{
    out[threadIdx.x] = (int)threadIdx.x;
}

__global__ void reverse(int *to, const int *from)
{
    to[threadIdx.x] = from[blockDim.x - 1 - threadIdx.x];
}

static void test_arguments_come_to_overlap(int *cells)
{
    int *apart = new_cells(CELLS);
    in_rounds(
        stream, 3,
        [&](int round) {
            int *from = round == 1 ? cells : apart;
            clear(cells);
            count_up<<<1, wave, 0, stream>>>(from);
            reverse<<<1, wave, 0, stream>>>(cells, from);
        },
        [&](int) {
            for (int i = 0; i < wave; i++)
                CHECK_EQ(cells[i], wave - 1 - i);
        });
    CHECK_HIP(hipHostFree(apart));
}

__global__ void use_last_word(int *out, int words)
{
    extern __shared__ int dynamic[];
    if (threadIdx.x == 0)
        dynamic[words - 1] = words;
    __syncthreads();
    out[threadIdx.x] = dynamic[words - 1];
}

static void test_shared_memory_grows(int *cells)
{
    const int words[] = {1, 16'384, 100};
    in_rounds(
        stream, 3,
        [&](int round) {
            clear(cells);
            use_last_word<<<1, CELLS, words[round] * sizeof(int), stream>>>(cells, words[round]);
        },
        [&](int round) { CHECK_EQ(cells[CELLS - 1], words[round]); });
}

__global__ void count_grid(int *cells, int salt)
{
    const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    atomicAdd(cells, __popcll(__ballot(1)) / warpSize);
    grid.sync();
    if (grid.thread_rank() == 0)
        cells[1] = salt + cells[0] + (int)grid.size();
}

static void test_a_cooperative_grid_changes(int *cells)
{
    const unsigned blocks[] = {2, 2, 1, 2}, threads[] = {64, 64, 128, 128};
    in_rounds(
        stream, 4,
        [&](int round) {
            void *arguments[] = {&cells, &round};
            clear(cells);
            CHECK_HIP(hipLaunchCooperativeKernel((void *)count_grid, blocks[round], threads[round],
                                                 arguments, 0, stream));
        },
        [&](int round) { CHECK_EQ(cells[1], round + 2 * blocks[round] * threads[round]); });
}

__constant__ int factor;

__global__ void set(int *to, int value)
{
    *to = value;
}

__global__ void read_factor(int *out)
{
    *out = factor;
}

// Both kernels and copies write it.
static void test_a_constant_changes_between_nodes(int *cells)
{
    enum { STEPS = 16 };
    int *address, *values = cells + STEPS;
    CHECK_HIP(hipGetSymbolAddress((void **)&address, HIP_SYMBOL(factor)));
    in_rounds(
        stream, 2,
        [&](int round) {
            for (int i = 0; i < STEPS; i++) {
                values[i] = round * STEPS + i + 1;
                if (i % 4)
                    set<<<1, 1, 0, stream>>>(address, values[i]);
                else
                    CHECK_HIP(hipMemcpyToSymbolAsync(HIP_SYMBOL(factor), values + i, sizeof factor,
                                                     0, hipMemcpyHostToDevice, stream));
                read_factor<<<1, 1, 0, stream>>>(cells + i);
            }
        },
        [&](int) {
            for (int i = 0; i < STEPS; i++)
                CHECK_EQ(cells[i], values[i]);
        });
}

__global__ void say(char letter, int round)
{
    printf("%c%d ", letter, round);
}

static void test_each_launch_prints()
{
    const char *const wanted[] = {"a0 b0 ", "a0 b0 a1 b0 "};
    FILE *capture = tmpfile();
    const int saved = dup(STDOUT_FILENO);
    REQUIRE(capture && saved >= 0 && dup2(fileno(capture), STDOUT_FILENO) >= 0);
    in_rounds(
        stream, 2,
        [&](int round) {
            say<<<1, 1, 0, stream>>>('a', round);
            say<<<1, 1, 0, stream>>>('b', 0);
        },
        [&](int round) {
            char text[32] = "";
            REQUIRE(fflush(stdout) == 0 && pread(fileno(capture), text, sizeof text - 1, 0) >= 0);
            CHECK_STR(text, wanted[round]);
        });
    REQUIRE(dup2(saved, STDOUT_FILENO) >= 0 && close(saved) == 0 && fclose(capture) == 0);
}

int main()
{
    CHECK_HIP(hipDeviceGetAttribute(&wave, hipDeviceAttributeWarpSize, 0));
    stream = new_stream();
    int *cells = new_cells(CELLS);
    test_blocks_end_in_whole_waves_or_not(cells);
    test_arguments_come_to_overlap(cells);
    test_shared_memory_grows(cells);
    test_a_cooperative_grid_changes(cells);
    test_a_constant_changes_between_nodes(cells);
    test_each_launch_prints();
    return check_status();
}
