/* Modules, and launches of every form: what runs, in which order, and that waiting blocks get on.
 */
// devices: cpu
// env: ROSEHIP_CPU_DEVICES=2 ROSEHIP_THREADS=3
#include "base/file.h"
#include "base/process.h"
#include "gate.h"

#include <fenv.h>
#include <pthread.h>
#include <unistd.h>

#define CODE_OBJECT "kernels.co"

static hipModule_t module;

static void build_code_object(void)
{
    char *source = string_format("%s/inputs/kernels.hip", getenv("HERE"));
    const char *argv[] = {getenv("HIPCC"), "--genco", source, "-o", CODE_OBJECT, NULL};
    REQUIRE(file_exists(CODE_OBJECT) ||
            process_succeeded(process_run(&(struct process){.argv = argv})));
    free(source);
}

static hipFunction_t kernel_of(hipModule_t owner, const char *name)
{
    hipFunction_t function;
    CHECK_HIP(hipModuleGetFunction(&function, owner, name));
    return function;
}

static hipError_t launch(const char *name, unsigned blocks, unsigned threads, hipStream_t stream,
                         void **args)
{
    return hipModuleLaunchKernel(kernel_of(module, name), blocks, 1, 1, threads, 1, 1, 0, stream,
                                 args, NULL);
}

static void check_visits(dim3 items, dim3 block, int launches)
{
    size_t count = (size_t)items.x * items.y * items.z, wrong = 0;
    int *cells = new_pinned((count + 1) * sizeof *cells);
    void *args[] = {&cells, &items.x, &items.y, &block};
    for (int i = 0; i < launches; i++)
        CHECK_HIP(hipExtModuleLaunchKernel(kernel_of(module, "visit"), items.x, items.y, items.z,
                                           block.x, block.y, block.z, 0, NULL, args, NULL, NULL,
                                           NULL, 0));
    CHECK_HIP(hipDeviceSynchronize());
    for (size_t i = 0; i <= count; i++)
        wrong += cells[i] != (i < count ? launches : 0);
    CHECK_MSG(wrong == 0, "%zu wrong cells in %u x %u x %u", wrong, items.x, items.y, items.z);
    CHECK_HIP(hipHostFree(cells));
}

static void every_work_item_runs_once(void)
{
    dim3 block = {8, 4, 2};
    unsigned seed = 1;
    check_visits((dim3){8, 4, 2}, block, 1000);
    check_visits((dim3){1024, 512, 2}, block, 10);
    for (int i = 0; i < 40; i++) {
        dim3 grid = {1 + rand_r(&seed) % 40, 1 + rand_r(&seed) % 20, 1 + rand_r(&seed) % 4};
        unsigned cut = i % 2 ? (unsigned)rand_r(&seed) : 0;
        /* The first block on each axis is whole, so the shapes are few. */
        check_visits((dim3){8 + grid.x * 8 - cut % 8, 4 + grid.y * 4 - cut / 8 % 4,
                            2 + grid.z * 2 - cut / 32 % 2},
                     block, 3);
    }
}

static int read_variable(hipModule_t owner, const char *name)
{
    void *address;
    size_t size;
    int value;
    CHECK_HIP(hipModuleGetGlobal(&address, &size, owner, name));
    CHECK_EQ(size, sizeof value);
    CHECK_HIP(hipMemcpy(&value, address, sizeof value, hipMemcpyDefault));
    return value;
}

static void kernels_have_their_own_variables_and_rounding(void)
{
    struct text image = {0};
    hipModule_t second;
    REQUIRE(file_read(CODE_OBJECT, FILE_NO_LIMIT, &image) == 0);
    CHECK_HIP(hipModuleLoadData(&second, image.data));
    text_free(&image);

    struct {
        float *quotient, a, b;
    } args = {new_pinned(sizeof(float)), 1, 3};
    size_t size = sizeof args;
    void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &args, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     HIP_LAUNCH_PARAM_END};
    hipFunction_t function = kernel_of(second, "use_variables");
    fesetround(FE_DOWNWARD);
    CHECK_HIP(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, extra));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(fegetround(), FE_DOWNWARD);
    fesetround(FE_TONEAREST);
    CHECK_NEAR(*args.quotient, 0x1.555556p-2, 0);
    CHECK_EQ(read_variable(second, "counter"), 47);
    CHECK_EQ(read_variable(second, "shared_with_host"), 8);
    CHECK_EQ(read_variable(module, "counter"), 40);
    CHECK_EQ(read_variable(module, "shared_with_host"), 7);

    CHECK_ERROR(hipModuleLaunchKernel(function, 1, 1, 1, 65, 1, 1, 0, NULL, NULL, extra),
                hipErrorLaunchFailure);
    CHECK_ERROR(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL),
                hipErrorInvalidValue);
    CHECK_HIP(hipModuleUnload(second));
    CHECK_ERROR(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, extra),
                hipErrorInvalidResourceHandle);
    CHECK_ERROR(hipModuleUnload(second), hipErrorNotFound);
}

static void waiting_blocks_meet(void)
{
    enum { STREAMS = 8, BLOCK = 128 };
    int *arrived = new_pinned(sizeof *arrived), wanted;
    void *args[] = {&arrived, &wanted};
    hipFunction_t meet = kernel_of(module, "meet");

    CHECK_HIP(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(&wanted, meet, BLOCK, 0));
    wanted *= 3;
    CHECK_HIP(launch("meet", (unsigned)wanted, BLOCK, NULL, args));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(*arrived, wanted);
    CHECK_ERROR(hipModuleLaunchCooperativeKernel(meet, (unsigned)wanted + 1, 1, 1, BLOCK, 1, 1, 0,
                                                 NULL, args),
                hipErrorCooperativeLaunchTooLarge);

    /* Nobody waits for these, so no thread of ours helps. */
    wanted += STREAMS;
    for (int i = 0; i < STREAMS; i++)
        CHECK_HIP(launch("meet", 1, BLOCK, new_stream(0), args));
    while (__atomic_load_n(arrived, __ATOMIC_ACQUIRE) < wanted)
        usleep(100);

    wanted += 2;
    hipEvent_t start = new_event(0), stop = new_event(0);
    for (unsigned flags = 0; flags <= hipExtAnyOrderLaunch; flags++)
        CHECK_HIP(hipExtModuleLaunchKernel(meet, BLOCK, 1, 1, BLOCK, 1, 1, 0, NULL, args, NULL,
                                           start, stop, flags));
    CHECK_HIP(hipEventSynchronize(stop));
    CHECK_EQ(*arrived, wanted);
    CHECK_HIP(hipEventDestroy(start));
    CHECK_HIP(hipEventDestroy(stop));
}

/* A thread that waits for one stream must not be caught in another stream's kernel. */
static void a_waiter_takes_only_its_own_work(void)
{
    enum { SIZE = 1 << 22 };
    int *arrived = new_pinned(sizeof *arrived), wanted = 100;
    void *args[] = {&arrived, &wanted}, *memory = new_pinned(SIZE);
    hipStream_t spinning = new_stream(0), filling = new_stream(0);
    CHECK_HIP(launch("meet", 5, 128, spinning, args));
    CHECK_HIP(hipMemsetAsync(memory, 1, SIZE, filling));
    CHECK_HIP(hipStreamSynchronize(filling));
    CHECK_ERROR(hipStreamQuery(spinning), hipErrorNotReady);
    __atomic_fetch_add(arrived, wanted, __ATOMIC_RELEASE);
    CHECK_HIP(hipDeviceSynchronize());
}

static void grids_on_two_devices_synchronise(void)
{
    enum { BLOCKS = 3, BLOCK = 64, CELLS = 2 * BLOCKS * BLOCK };
    int *cells = new_pinned(CELLS * sizeof *cells), rounds = 9;
    void *args[] = {&cells, &rounds};
    hipModule_t modules[2];
    hipFunctionLaunchParams launches[2];
    for (int i = 0; i < CELLS; i++)
        cells[i] = i;
    for (int device = 1; device >= 0; device--) {
        CHECK_HIP(hipSetDevice(device));
        CHECK_HIP(hipModuleLoad(&modules[device], CODE_OBJECT));
        launches[device] = (hipFunctionLaunchParams){kernel_of(modules[device], "rotate"),
                                                     BLOCKS,
                                                     1,
                                                     1,
                                                     BLOCK,
                                                     1,
                                                     1,
                                                     0,
                                                     new_stream(0),
                                                     args};
    }
    CHECK_HIP(hipModuleLaunchCooperativeKernelMultiDevice(launches, 2, 0));
    for (int i = 0; i < CELLS; i++)
        CHECK_EQ(cells[i], (i + rounds) % CELLS);
    launches[1] = launches[0];
    CHECK_ERROR(hipModuleLaunchCooperativeKernelMultiDevice(launches, 2, 0), hipErrorInvalidDevice);
    CHECK_HIP(hipModuleUnload(modules[0]));
    CHECK_HIP(hipModuleUnload(modules[1]));
}

static void *launch_from_small_stack(void *unused)
{
    static int large[500];
    int *out = new_pinned(64 * sizeof *out);
    sem_t gate;
    for (int i = 0; i < 500; i++)
        large[i] = i;
    close_gate(&gate, NULL);
    CHECK_HIP(launch("use_much_stack", 1, 64, NULL, (void *[]){large, &out}));
    memset(large, 0, sizeof large); /* the launch has its own copy */
    open_gate(&gate);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(out[63], 63 * 61 % 500);
    CHECK_HIP(launch("use_much_stack", 1, 64, NULL, (void *[]){large, &out}));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(out[63], 0);
    return unused;
}

static void a_kernel_may_need_more_stack_than_its_caller_has(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 128 << 10);
    REQUIRE(pthread_create(&thread, &attributes, launch_from_small_stack, NULL) == 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

static void printf_formats_as_c_does(void)
{
    static const char wanted[] = "-1| 3.14|ab  |7  |xy|0x10000000000|q%||4294967295\n";
    int *length = new_pinned(sizeof *length);
    const char *none = NULL;
    struct text printed = {0};
    REQUIRE(freopen("printed", "w", stdout));
    CHECK_HIP(launch("use_services", 1, 1, NULL, (void *[]){&length, &none}));
    CHECK_HIP(hipDeviceSynchronize());
    fflush(stdout);
    file_read("printed", FILE_NO_LIMIT, &printed);
    CHECK_STR(text_string(&printed), wanted);
    CHECK_EQ(*length, strlen(wanted));
    text_free(&printed);
}

static void bad_code_objects_are_refused(void)
{
    struct text image = {0};
    hipModule_t bad;
    hipFunction_t function;
    REQUIRE(file_read(CODE_OBJECT, FILE_NO_LIMIT, &image) == 0);
    file_write("short.co", image.data, image.size / 2);
    CHECK_ERROR(hipModuleLoad(&bad, "short.co"), hipErrorInvalidImage);
    image.data[image.size / 2] ^= 1;
    CHECK_ERROR(hipModuleLoadData(&bad, image.data), hipErrorInvalidImage);
    CHECK_ERROR(hipModuleLoadData(&bad, "x"), hipErrorInvalidImage);
    CHECK_ERROR(hipModuleLoad(&bad, "absent.co"), hipErrorFileNotFound);
    CHECK_ERROR(hipModuleGetFunction(&function, module, "counter"), hipErrorNotFound);
    text_free(&image);
}

int main(void)
{
    build_code_object();
    CHECK_HIP(hipModuleLoad(&module, CODE_OBJECT));
    every_work_item_runs_once();
    kernels_have_their_own_variables_and_rounding();
    waiting_blocks_meet();
    a_waiter_takes_only_its_own_work();
    grids_on_two_devices_synchronise();
    a_kernel_may_need_more_stack_than_its_caller_has();
    printf_formats_as_c_does();
    bad_code_objects_are_refused();
    CHECK_HIP(hipModuleUnload(module));
    CHECK_HIP(hipDeviceReset());
    return check_status();
}
