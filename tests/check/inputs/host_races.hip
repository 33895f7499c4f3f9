// The host's own accesses to memory that work may still be using.
#include "scenario.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csetjmp>
#include <csignal>
#include <thread>

constexpr int COUNT = 64;
constexpr size_t BYTES = COUNT * sizeof(int);

__global__ void copy(int *to, const int *from)
{
    int value = from[threadIdx.x]; // input_is_overwritten
    to[threadIdx.x] = value + 1;   // result_is_read early_on_a_mixed_page wrong_stream_is_awaited
}

static void use(int value)
{
    static volatile int sink;
    sink = sink + value;
}

// Leaves a kernel in flight that writes the first COUNT elements and reads the next.
static int *start(int *values = managed<int>(3 * COUNT), hipStream_t stream = nullptr)
{
    copy<<<1, COUNT, 0, stream>>>(values, values + COUNT);
    return values;
}

SCENARIO(result_is_read, "race")
{
    use(start()[COUNT - 1]);
}

SCENARIO(input_is_overwritten, "race")
{
    int *values = start();
    use(values[COUNT]);
    values[COUNT] = 1;
}

SCENARIO(early_on_a_mixed_page, "race")
{
    int *values = static_cast<int *>(calloc(3, BYTES));
    OK(hipHostRegister(values, 3 * BYTES, 0));
    start(values);
    for (int i = 0; i < COUNT; i++)
        values[2 * COUNT + i] = i;
    EXPECT(write(open("/dev/null", O_WRONLY), values + 2 * COUNT, BYTES) == BYTES);
    use(values[0]);
}

SCENARIO(wrong_stream_is_awaited, "race")
{
    int *values = start(pinned<int>(2 * COUNT), new_stream());
    OK(hipStreamSynchronize(new_stream()));
    use(values[0]);
}

SCENARIO(new_thread_reads, "race")
{
    std::thread([values = start()] { use(values[0]); }).join();
}

SCENARIO(late_in_a_large_array, "race")
{
    constexpr int LARGE = 1 << 20;
    int *values = managed<int>(LARGE);
    start(values + LARGE - 2 * COUNT);
    for (int i = 0; i < LARGE; i++)
        use(values[i]);
}

SCENARIO(kernel_is_held_back, "race")
{
    OK(hipLaunchHostFunc(nullptr, [](void *) { usleep(20000); }, nullptr));
    use(start()[0]);
}

__managed__ int total;

__global__ void add_up()
{
    atomicAdd(&total, 1); // sum_is_read
}

SCENARIO(sum_is_read, "race")
{
    add_up<<<1, COUNT>>>();
    use(total);
}

__global__ void add_with_host()
{
    atomicAdd_system(&total, 1);
}

// With no fence, the exchange is a flag for the work before this kernel, and for no more.
__global__ void exchange_and_store(int *words)
{
    words[1] = 7; // flag_lacks_its_fence
    atomicExch(&words[0], 1);
}

static int await_exchange(int *words, const int *earlier_result)
{
    exchange_and_store<<<1, 1>>>(words);
    while (!__atomic_load_n(&words[0], __ATOMIC_ACQUIRE))
        continue;
    return *earlier_result;
}

SCENARIO(flag_shows_earlier_work, "nothing")
{
    int *words;
    OK(hipMallocManaged(&words, 3 * sizeof(int)));
    words[0] = 0;
    OK(hipMemsetAsync(&words[2], 0, sizeof(int)));
    puts(await_exchange(words, &words[2]) == 0 ? "" : "failed: wrong value");
}

SCENARIO(flag_lacks_its_fence, "race")
{
    int *words;
    OK(hipMallocManaged(&words, 2 * sizeof(int)));
    words[0] = 0;
    printf("%d\n", await_exchange(words, &words[1]));
}

SCENARIO(both_sides_add, "nothing")
{
    add_with_host<<<1, COUNT>>>();
    use(__atomic_load_n(&total, __ATOMIC_RELAXED));
    add_up<<<1, COUNT>>>();
    __atomic_fetch_add(&total, 1, __ATOMIC_RELAXED);
    OK(hipDeviceSynchronize());
    EXPECT(total == 2 * COUNT + 1);
}

__global__ void clear(int *data, const int *size)
{
    for (int i = threadIdx.x; i < *size; i += blockDim.x) // bound_of_loop_is_changed
        data[i] = 0;
}

SCENARIO(bound_of_loop_is_changed, "race")
{
    int *size = pinned<int>(1);
    *size = COUNT;
    clear<<<1, COUNT>>>(unwritten<int>(COUNT), size);
    *size = 1;
}

SCENARIO(source_of_copy_is_reused, "race")
{
    int *source = pinned<int>(COUNT);
    OK(hipMemcpyAsync(unwritten<int>(COUNT), source, BYTES, hipMemcpyHostToDevice));
    source[1] = 1;
}

// The copy of one word follows a kernel that writes `values`.
static volatile int *start_copy_of_word(int *values)
{
    int *word = pinned<int>(1);
    start(values);
    OK(hipMemcpyAsync(word, values, sizeof(int), hipMemcpyDefault));
    return word;
}

SCENARIO(copied_word_is_read, "race")
{
    use(*start_copy_of_word(zeroed<int>(2 * COUNT)));
}

SCENARIO(copied_word_is_polled, "nothing")
{
    int *values = managed<int>(2 * COUNT);
    for (volatile int *word = start_copy_of_word(values); !*word;)
        usleep(1);
    EXPECT(values[COUNT - 1] == 1);
}

SCENARIO(every_way_to_wait, "nothing")
{
    static hipStream_t stream = new_stream(hipStreamDefault);
    static hipEvent_t event;
    static float ms;
    OK(hipEventCreate(&event));
    void (*const waits[])() = {
        [] { OK(hipDeviceSynchronize()); },
        [] { OK(hipStreamSynchronize(stream)); },
        [] { OK(hipStreamSynchronize(nullptr)); },
        [] { OK(hipEventSynchronize(event)); },
        [] {
            while (hipStreamQuery(stream) != hipSuccess) {
            }
        },
        [] {
            while (hipEventQuery(event) != hipSuccess) {
            }
        },
        [] {
            while (hipEventElapsedTime(&ms, event, event) != hipSuccess) {
            }
        },
        [] { fetch(unwritten<int>(1)); },
        [] { OK(hipFree(unwritten<int>(1))); },
    };
    for (auto wait : waits) {
        int *values = start(managed<int>(2 * COUNT), stream);
        OK(hipEventRecord(event, stream));
        wait();
        EXPECT(values[0]++ == 1);
    }
}

static void pass_through_pipe(int *to, const int *from)
{
    int ends[2];
    EXPECT(pipe(ends) == 0 && write(ends[1], from, BYTES) == BYTES);
    EXPECT(read(ends[0], to, BYTES) == BYTES);
}

SCENARIO(other_bytes_of_the_page, "nothing")
{
    int *values = start(), *input = values + COUNT, *spare = input + COUNT;
    for (int i = 0; i < COUNT; i++)
        spare[i] = input[i] + 1;
    pass_through_pipe(spare, input);
    EXPECT(read(-1, spare, 1) == -1 && errno == EBADF);
    std::thread(pass_through_pipe, spare, input).join();

    start(values);
    pid_t child = fork();
    if (child == 0) {
        pass_through_pipe(spare, input);
        _exit(spare[0]);
    }
    int status;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);

    start(values);
    char name[] = "true", *arguments[] = {name, nullptr};
    EXPECT(posix_spawnp(&child, name, nullptr, nullptr, arguments, environ) == 0);
    pass_through_pipe(spare, input);
}

static sigjmp_buf recovery;
static int *handled_values;

static void handle(int signal, void (*handler)(int))
{
    struct sigaction action = {};
    action.sa_handler = handler;
    sigfillset(&action.sa_mask);
    EXPECT(sigaction(signal, &action, nullptr) == 0);
}

static void fault_and_recover()
{
    static void *closed = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!sigsetjmp(recovery, true))
        use(*static_cast<volatile int *>(closed));
}

// With handlers that the program installs while work is in flight.
static int *take_own_signals()
{
    int *values = handled_values = start();
    handle(SIGSEGV, [](int) { siglongjmp(recovery, 1); });
    handle(SIGUSR1,
           [](int) { pass_through_pipe(handled_values + 2 * COUNT, handled_values + COUNT); });
    values[2 * COUNT] = 1;
    EXPECT(raise(SIGUSR1) == 0 && values[2 * COUNT] == 0);
    fault_and_recover();
    pass_through_pipe(values + 2 * COUNT, values + COUNT);
    return values;
}

SCENARIO(program_has_handlers, "nothing")
{
    int *values = take_own_signals();
    OK(hipDeviceSynchronize());
    handle(SIGSEGV, [](int) { siglongjmp(recovery, 2); });
    fault_and_recover();
    EXPECT(values[0] == 1);
}

SCENARIO(race_despite_handlers, "race")
{
    use(start(take_own_signals())[0]);
}

SCENARIO(thread_blocks_signals, "nothing")
{
    int *values = start();
    sigset_t all;
    sigfillset(&all);
    EXPECT(pthread_sigmask(SIG_BLOCK, &all, nullptr) == 0);
    values[2 * COUNT] = 1;
    start(values);
    pass_through_pipe(values + 2 * COUNT, values + COUNT);
}

SCENARIO(stack_is_registered, "nothing")
{
    int values[64 * COUNT] = {};
    OK(hipHostRegister(values, sizeof values, 0));
    start(values);
    pass_through_pipe(values + 32 * COUNT, values + COUNT);
    OK(hipDeviceSynchronize());
    OK(hipHostUnregister(values));
}
