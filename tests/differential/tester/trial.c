#include "trial.h"

#include "base/file.h"
#include "base/prefix.h"
#include "base/process.h"
#include "cuda.h"
#include "oracle.h"

#include <err.h>
#include <hip/hip_runtime_api.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_FLAGS = 64, STATUS_OF_FINDINGS = 66 };

const char *const outcome_names[] = {
    "agreed",  "wrong result", "launch refused",
    "crashed", "timed out",    "undefined behaviour in the generated kernel"};

/* Shared with the child, which may die at any moment. */
struct progress {
    unsigned done;
    struct verdict verdicts[];
};

static uint64_t digest(uint64_t sum, const char *text)
{
    for (; *text; text++)
        sum = (sum ^ (uint8_t)*text) * 0x100000001b3;
    return sum;
}

bool trial_is_cuda(const struct trial *trial)
{
    return string_after(trial->arch, "sm_") != NULL;
}

/* With __HIPCC_RTC__ the headers leave out the C++ library, which would take most of the time. */
static void compile(const struct trial *trial, const char *source, const char *object)
{
    bool is_cuda = trial_is_cuda(trial);
    char *path = string_format("%s.%s", object, is_cuda ? "cu" : "hip");
    char *own = prefix_file(is_cuda ? "cuda/bin/nvcc" : PREFIX_HIPCC);
    char *flags = string_format(is_cuda ? "-arch=%s -shared -Xcompiler -fPIC %s"
                                        : "--offload-arch=%s --genco -D__HIPCC_RTC__ %s",
                                trial->arch, trial->flags);
    if (!path || !flags || !own || file_write(path, source, strlen(source)))
        err(2, "cannot write the source of %s", object);
    const char *argv[MAX_FLAGS] = {trial->compiler ?: own, "-w", path, "-o", object};
    size_t count = 5;
    for (char *flag = strtok(flags, " "); flag && count + 1 < MAX_FLAGS; flag = strtok(NULL, " "))
        argv[count++] = flag;
    if (!process_succeeded(process_run(&(struct process){.argv = argv})))
        errx(2, "%s failed on %s", argv[0], path);
    unlink(path);
    free(path);
    free(flags);
    free(own);
}

char *trial_build(const struct trial *trial, const struct program *programs, unsigned count)
{
    char *source;
    size_t size;
    FILE *out = open_memstream(&source, &size);
    if (!out)
        err(2, "open_memstream");
    print_prelude(out, trial_is_cuda(trial));
    for (unsigned i = 0; i < count; i++)
        print_program(out, &programs[i]);
    fclose(out);
    char *object = string_format("%s/%s-%016" PRIx64 ".co", trial->folder, trial->arch,
                                 digest(digest(0, trial->flags), source));
    if (!file_exists(object) && trial->prebuilt)
        errx(2, "%s is missing: give the options that it was saved with", object);
    if (!file_exists(object))
        compile(trial, source, object);
    free(source);
    return object;
}

unsigned trial_wave_size(const struct trial *trial)
{
    return string_after(trial->arch, "gfx9") ? 64 : 32;
}

uint8_t *initial_memory(size_t size)
{
    uint8_t *bytes = malloc(size);
    if (!bytes)
        err(2, "malloc");
    for (size_t i = 0; i < size; i++)
        bytes[i] = initial_byte(i);
    return bytes;
}

static void access_as_host(const struct host_access *host, uint8_t *memory)
{
    volatile uint8_t *byte = memory + host->offset;
    volatile uint32_t *word = (volatile uint32_t *)byte;
    if (host->size == 1 && host->stores)
        *byte = (uint8_t)host->value;
    else if (host->size == 1)
        (void)*byte;
    else if (host->size && host->stores)
        *word = host->value;
    else if (host->size)
        (void)*word;
}

/* NULL if the launch is undefined. */
static uint8_t *expected_memory(const struct trial *trial, const struct program *program,
                                unsigned launch)
{
    uint8_t *memory = initial_memory(program->memory_bytes);
    access_as_host(&program->setting.host, memory);
    if (trial->only_runs ||
        oracle_run(program, &program->launches[launch], trial_wave_size(trial), memory, NULL))
        return memory;
    free(memory);
    return NULL;
}

bool trial_is_defined(const struct trial *trial, const struct program *program)
{
    bool defined = true;
    for (unsigned i = 0; defined && i < program->launch_count; i++) {
        uint8_t *memory = expected_memory(trial, program, i);
        defined = memory;
        free(memory);
    }
    return defined;
}

static hipError_t allocate(void **out_memory, size_t size, enum allocator allocator)
{
    switch (allocator) {
    case MANAGED_MEMORY: return hipMallocManaged(out_memory, size, hipMemAttachGlobal);
    case PINNED_MEMORY: return hipHostMalloc(out_memory, size, hipHostMallocDefault);
    default: return hipMalloc(out_memory, size);
    }
}

static void *to_device(const uint8_t *bytes, size_t size, const struct setting *setting)
{
    void *copy;
    if (allocate(&copy, size, setting->allocator) ||
        hipMemcpy(copy, bytes, size - setting->unwritten_bytes, hipMemcpyDefault))
        errx(2, "cannot use the device: %s", hipGetErrorString(hipGetLastError()));
    return copy;
}

static enum outcome launch_kernel(hipModule_t module, const struct program *program,
                                  struct launch l, void *input, uint8_t *memory)
{
    char name[32];
    snprintf(name, sizeof name, "k%" PRIu64, program->seed);
    const struct setting *setting = &program->setting;
    void *copy = to_device(memory, program->memory_bytes, setting);
    uintptr_t biased = (uintptr_t)copy - (uintptr_t)setting->bias;
    void *alias = l.overlaps ? (uint8_t *)copy + program->arrays[program->exchanged].offset : input;
    void *arguments[] = {(void *)&input,        &biased,  (void *)&alias, &l.large,
                         &(uint32_t){-l.large}, &l.small, &(uint32_t){0}, &l.wide,
                         &(bool){true}};
    hipFunction_t kernel;
    if (hipModuleGetFunction(&kernel, module, name) ||
        hipModuleLaunchKernel(kernel, launched_width(program, &l), l.grid[1], 1, l.block[0],
                              l.block[1], l.block[2], program->dynamic_bytes, NULL, arguments,
                              NULL))
        return REFUSED;
    access_as_host(&setting->host, copy);
    if (hipMemcpy(memory, copy, program->memory_bytes, hipMemcpyDefault) ||
        (setting->allocator == PINNED_MEMORY ? hipHostFree(copy) : hipFree(copy)))
        return CRASHED;
    return AGREED;
}

static enum outcome launch_any(hipModule_t module, const struct program *program, unsigned launch,
                               void *input, uint8_t *memory)
{
    if (program->is_cuda)
        return cuda_launch(program, &program->launches[launch], memory) ? AGREED : CRASHED;
    return launch_kernel(module, program, program->launches[launch], input, memory);
}

static void judge(const struct trial *trial, hipModule_t module, const struct program *program,
                  void *input, struct verdict *verdict)
{
    struct mismatch *mismatch = &verdict->mismatch;
    for (unsigned i = 0; i < program->launch_count && verdict->outcome == AGREED; i++) {
        mismatch->launch = i;
        uint8_t *wanted = expected_memory(trial, program, i),
                *got = initial_memory(program->memory_bytes);
        verdict->outcome = wanted ? launch_any(module, program, i, input, got) : UNDEFINED;
        bool ran = verdict->outcome == AGREED && !trial->only_runs;
        unsigned compared = program->memory_bytes - program->setting.unwritten_bytes;
        for (unsigned at = 0; ran && at < compared; at++)
            if (got[at] != wanted[at] &&
                mismatch->count < sizeof mismatch->bytes / sizeof *mismatch->bytes) {
                mismatch->bytes[mismatch->count++] = (struct wrong_byte){at, got[at], wanted[at]};
                verdict->outcome = WRONG;
            }
        free(wanted);
        free(got);
    }
}

/* Stops after a failure, which may have left the device unusable. */
static _Noreturn void run_child(const struct trial *trial, const char *object,
                                const struct program *programs, unsigned count,
                                struct progress *progress)
{
    if (trial->quiet && !freopen("/dev/null", "w", stderr))
        _exit(2);
    setenv("ROSEHIP_ARCH", trial->arch, 1);
    hipModule_t module = NULL;
    void *input = NULL;
    if (trial_is_cuda(trial))
        cuda_load(object);
    else if (hipModuleLoad(&module, object))
        errx(2, "cannot load %s: %s", object, hipGetErrorString(hipGetLastError()));
    else
        input = to_device(initial_memory(INPUT_BYTES), INPUT_BYTES, &(struct setting){0});
    while (progress->done < count) {
        struct verdict *verdict = &progress->verdicts[progress->done];
        alarm(trial->time_limit);
        judge(trial, module, &programs[progress->done], input, verdict);
        progress->done++;
        if (verdict->outcome != AGREED)
            break;
    }
    if (trial->checked)
        exit(0);
    _exit(0);
}

void trial_run_built(const struct trial *trial, const char *object, const struct program *programs,
                     unsigned count, struct verdict *verdicts)
{
    size_t size = sizeof(struct progress) + count * sizeof *verdicts;
    struct progress *progress =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (progress == MAP_FAILED)
        err(2, "mmap");
    while (progress->done < count) {
        fflush(NULL);
        pid_t child = fork();
        if (!child)
            run_child(trial, object, programs, count, progress);
        int status;
        if (child < 0 || waitpid(child, &status, 0) < 0)
            err(2, "cannot run a child process");
        if (WIFSIGNALED(status)) {
            progress->done += progress->done < count; /* unless it died on its way out */
            progress->verdicts[progress->done - 1].outcome =
                WTERMSIG(status) == SIGALRM ? TIMED_OUT : CRASHED;
        } else if (WEXITSTATUS(status) == STATUS_OF_FINDINGS && progress->done) {
            progress->verdicts[progress->done - 1].has_findings = true;
        } else if (WEXITSTATUS(status)) {
            exit(2);
        }
    }
    memcpy(verdicts, progress->verdicts, count * sizeof *verdicts);
    munmap(progress, size);
}

void trial_run(const struct trial *trial, const struct program *programs, unsigned count,
               struct verdict *verdicts)
{
    char *object = trial_build(trial, programs, count);
    trial_run_built(trial, object, programs, count, verdicts);
    free(object);
}

void trial_write(const struct trial *trial, const struct program *program,
                 const struct verdict *verdict, const char *path)
{
    FILE *out = fopen(path, "w");
    if (!out)
        err(2, "cannot write %s", path);
    fprintf(out, "// %s: %s=%s %s\n", outcome_names[verdict->outcome],
            program->is_cuda ? "nvcc -w -arch" : "hipcc -w --offload-arch", trial->arch,
            trial->flags);
    fprintf(out, "// ROSEHIP_CPU=%s ROSEHIP_STRATEGY=%s\n", getenv("ROSEHIP_CPU") ?: "",
            getenv("ROSEHIP_STRATEGY") ?: "");
    print_prelude(out, program->is_cuda);
    print_program(out, program);
    if (!program->is_cuda)
        print_main(out, program, &verdict->mismatch);
    fclose(out);
    printf("  see %s\n", path);
}

uint64_t parse_number(const char *text)
{
    char *end;
    uint64_t value = strtoull(text, &end, 10);
    if (*end || *text < '0' || *text > '9')
        errx(2, "'%s' is not a number", text);
    return value;
}
