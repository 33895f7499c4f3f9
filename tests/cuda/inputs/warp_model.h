/* Runs the programs of warp_programs.c on the device, and on the host with a coroutine for each
 * thread. There an operation completes when all the live threads that it names have come to one. */
#include "cuda_check.h"

#include <ucontext.h>
#include <vector>

enum { WARP = 32, MOST_THREADS = 64, BLOCKS = 6, MOST_SHUFFLES = 256, STACK_BYTES = 1 << 16 };
enum Kind { RUNNING, ENDED, ACROSS, DOWN, BROADCAST, BALLOT, EXCHANGE, ADD, MATCH, BARRIER };

__host__ __device__ inline unsigned mix(unsigned a, unsigned b)
{
    return (a ^ a >> 15) * 0x2c1b3c6d + b;
}
__host__ __device__ inline unsigned draw(unsigned key, unsigned salt)
{
    return mix(mix(key, salt), salt) * 0x9e3779b9 >> 30;
}

struct Block {
    unsigned data[MOST_THREADS], friends[MOST_THREADS], out[MOST_THREADS];
    bool has_source[MOST_THREADS][MOST_SHUFFLES]; /* as the model found; else it gives garbage */
    unsigned lock, total, turns[MOST_THREADS / WARP];
};

unsigned wait_in_model(Kind kind, unsigned mask, unsigned value);

#ifdef __CUDA_ARCH__
#define OPERATION(name, kind, ...)                                                                 \
    __host__ __device__ unsigned name(unsigned mask, unsigned value)                               \
    {                                                                                              \
        return __VA_ARGS__;                                                                        \
    }
#else
#define OPERATION(name, kind, ...)                                                                 \
    __host__ __device__ unsigned name(unsigned mask, unsigned value)                               \
    {                                                                                              \
        return wait_in_model(kind, mask, value);                                                   \
    }
#endif

struct Thread {
    Block *own;
    unsigned block, rank, friends, *out;
    const unsigned *data;
    unsigned *cells; /* in shared memory */
    unsigned shuffles;

    __host__ __device__ Thread(Block *all, unsigned block, unsigned rank, unsigned *cells)
        : own(all + block), block(block), rank(rank), friends(own->friends[rank]),
          out(own->out + rank), data(own->data), cells(cells), shuffles(0)
    {
    }

    __device__ bool has_source() { return own->has_source[rank][shuffles++ % MOST_SHUFFLES]; }
    __device__ unsigned if_there(unsigned value) { return has_source() ? value : 0; }

    __device__ unsigned through_memory(unsigned mask, unsigned value)
    {
        cells[rank] = value;
        __syncwarp(mask);
        value = has_source() ? cells[rank ^ 1] : 0;
        __syncwarp(mask);
        return value;
    }

    OPERATION(across, ACROSS, if_there(__shfl_xor_sync(mask, value, 5)))
    OPERATION(down, DOWN, if_there(__shfl_down_sync(mask, value, 1)))
    OPERATION(broadcast, BROADCAST, if_there(__shfl_sync(mask, value, __ffs(mask) - 1)))
    OPERATION(ballot, BALLOT, __ballot_sync(mask, value & 1))
    OPERATION(exchange, EXCHANGE, through_memory(mask, value))
    OPERATION(add, ADD, __reduce_add_sync(mask, value))
    OPERATION(match, MATCH, __match_any_sync(mask, value % 3))
    OPERATION(barrier, BARRIER, (__barrier_sync(0), 0))

    __host__ __device__ void add_under_lock(unsigned value)
    {
#ifdef __CUDA_ARCH__
        while (atomicCAS(&own->lock, 0, 1) != 0) {
        }
        __threadfence();
        *(volatile unsigned *)&own->total = *(volatile unsigned *)&own->total + value;
        __threadfence();
        atomicExch(&own->lock, 0);
#else
        own->total += value;
#endif
    }

    /* The lanes of a warp go one after another. */
    __host__ __device__ unsigned take_turn()
    {
#ifdef __CUDA_ARCH__
        while (atomicAdd(&own->turns[rank / WARP], 0) != rank % WARP) {
        }
        return atomicAdd(&own->turns[rank / WARP], 1);
#else
        return rank % WARP;
#endif
    }
};

template <class Program> __global__ void kernel(Block *blocks)
{
    __shared__ unsigned cells[MOST_THREADS];
    Thread t(blocks, blockIdx.x,
             (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x, cells);
    Program::run(t);
}

struct Case {
    unsigned seed;
    void (*kernel)(Block *);
    void (*run)(Thread &);
    dim3 shape;

    static std::vector<Case> &all()
    {
        static std::vector<Case> cases;
        return cases;
    }

    Case(unsigned seed, void (*kernel)(Block *), void (*run)(Thread &), dim3 shape)
        : seed(seed), kernel(kernel), run(run), shape(shape)
    {
        all().push_back(*this);
    }
};

static struct Model {
    const Case *program;
    Block *blocks;
    unsigned block, count, current;
    ucontext_t scheduler;
    struct {
        ucontext_t context;
        Kind kind;
        unsigned mask, value, result, shuffles;
        char stack[STACK_BYTES];
    } threads[MOST_THREADS];

    bool names(unsigned t, unsigned other) const
    {
        return threads[other].kind != ENDED &&
               (threads[t].kind == BARRIER ||
                (other / WARP == t / WARP && threads[t].mask >> other % WARP & 1));
    }

    bool is_ready(unsigned t) const
    {
        for (unsigned other = 0; other < count; other++)
            if (names(t, other) &&
                (threads[other].kind != threads[t].kind ||
                 (threads[t].kind != BARRIER && threads[other].mask != threads[t].mask)))
                return false;
        return threads[t].kind > ENDED;
    }

    unsigned read(unsigned t, unsigned source)
    {
        const bool is_there = source < count && names(t, source);
        CHECK(threads[t].shuffles < MOST_SHUFFLES);
        blocks[block].has_source[t][threads[t].shuffles++ % MOST_SHUFFLES] = is_there;
        return is_there ? threads[source].value : 0;
    }

    unsigned result_of(unsigned t)
    {
        const Kind kind = threads[t].kind;
        switch (kind) {
        case ACROSS: return read(t, t ^ 5);
        case DOWN: return read(t, t % WARP == WARP - 1 ? t : t + 1);
        case BROADCAST: return read(t, t - t % WARP + __builtin_ctz(threads[t].mask));
        case EXCHANGE: return read(t, t ^ 1);
        default: break;
        }
        unsigned sum = 0;
        for (unsigned other = 0; other < count && kind != BARRIER; other++) {
            const unsigned value = threads[other].value;
            const unsigned bit = kind == BALLOT ? value & 1 : value % 3 == threads[t].value % 3;
            if (names(t, other))
                sum += kind == ADD ? value : bit << other % WARP;
        }
        return sum;
    }

    /* Returns whether there was an operation to complete. */
    bool complete_one()
    {
        std::vector<unsigned> group;
        for (unsigned t = 0; t < count && group.empty(); t++)
            for (unsigned other = 0, ready = is_ready(t); ready && other < count; other++)
                if (names(t, other))
                    group.push_back(other);
        for (unsigned t : group)
            threads[t].result = result_of(t);
        for (unsigned t : group)
            threads[t].kind = RUNNING;
        return !group.empty();
    }
} model;

unsigned wait_in_model(Kind kind, unsigned mask, unsigned value)
{
    auto &self = model.threads[model.current];
    self.kind = kind, self.mask = mask, self.value = value;
    swapcontext(&self.context, &model.scheduler);
    return self.result;
}

static void run_thread()
{
    Thread thread(model.blocks, model.block, model.current, nullptr);
    model.program->run(thread);
    wait_in_model(ENDED, 0, 0);
}

static void run_model()
{
    for (unsigned t = 0; t < model.count; t++) {
        auto &thread = model.threads[t];
        getcontext(&thread.context);
        thread.context.uc_stack = {thread.stack, 0, sizeof thread.stack};
        makecontext(&thread.context, run_thread, 0);
        thread.kind = RUNNING, thread.shuffles = 0;
    }
    do {
        for (model.current = 0; model.current < model.count; model.current++)
            if (model.threads[model.current].kind == RUNNING)
                swapcontext(&model.scheduler, &model.threads[model.current].context);
    } while (model.complete_one());
    for (unsigned t = 0; t < model.count; t++)
        CHECK_EQ(model.threads[t].kind, ENDED);
}

/* In the first block all threads have the same data. */
static void fill(Block *block, unsigned number, unsigned seed)
{
    memset(block, 0, sizeof *block);
    for (unsigned t = 0; t < MOST_THREADS; t++)
        block->data[t] = mix(mix(seed, number), number ? t : 0);
    for (unsigned t = 0; t < MOST_THREADS; t++)
        for (unsigned lane = 0; lane < WARP; lane++)
            block->friends[t] |=
                unsigned(draw(block->data[t - t % WARP + lane], 0) == draw(block->data[t], 0))
                << lane;
}

int main()
{
    static Block wanted[BLOCKS];
    Block *got = managed_array<Block>(BLOCKS);
    for (const Case &program : Case::all()) {
        model.program = &program, model.blocks = wanted;
        model.count = program.shape.x * program.shape.y * program.shape.z;
        for (model.block = 0; model.block < BLOCKS; model.block++) {
            Block *want = &wanted[model.block], *block = &got[model.block];
            fill(want, model.block, program.seed);
            *block = *want;
            run_model();
            memcpy(block->has_source, want->has_source, sizeof want->has_source);
        }
        printf("seed %u\n", program.seed);
        fflush(stdout);
        program.kernel<<<BLOCKS, program.shape>>>(got);
        CHECK_KERNELS();
        for (unsigned b = 0; b < BLOCKS; b++) {
            for (unsigned t = 0; t < MOST_THREADS; t++)
                CHECK_EQ(got[b].out[t], wanted[b].out[t]);
            CHECK_EQ(got[b].total, wanted[b].total);
        }
    }
    return check_status();
}
