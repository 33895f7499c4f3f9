#include "runtime/check/origin.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/prefix.h"
#include "base/process.h"
#include "base/thread.h"
#include "runtime/check/operation.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct map known; /* return address -> frame_list: the calls that were inlined there */

/* A fork would leave the loader's own lock held in the child. */
static pthread_mutex_t loader_lock = PTHREAD_MUTEX_INITIALIZER;

__attribute__((constructor)) static void guard_locks(void)
{
    hold_across_fork(&loader_lock, RANK_LOADER);
    hold_across_fork(&lock, RANK_HANDLE);
}

/* The program, or a shared object. */
struct library {
    const char *path;           /* empty for the program, and NULL for no library */
    uintptr_t base, start, end; /* the last two span its code and data */
};

static bool holds(const struct library *library, const void *address)
{
    return (uintptr_t)address >= library->start && (uintptr_t)address < library->end;
}

/* The segments are listed in the order of their addresses. */
static int find_library(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct library *wanted = data, whole = {.path = info->dlpi_name, .base = info->dlpi_addr};
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD)
            continue;
        whole.start = whole.start ?: whole.base + segment->p_vaddr;
        whole.end = whole.base + segment->p_vaddr + segment->p_memsz;
    }
    bool found = holds(&whole, (const void *)wanted->start);
    if (found)
        *wanted = whole;
    return found;
}

static struct library library_at(const void *address)
{
    struct library library = {.start = (uintptr_t)address};
    pthread_mutex_lock(&loader_lock);
    dl_iterate_phdr(find_library, &library);
    pthread_mutex_unlock(&loader_lock);
    return library;
}

struct origin origin_capture_in_library(const char *entry_name, const void *inside)
{
    enum { MOST_FRAMES = 24 + ORIGIN_FRAMES };
    void *frames[MOST_FRAMES];
    int count = backtrace(frames, MOST_FRAMES), outside = 1;
    struct origin origin = {.entry_name = entry_name};
    struct library runtime = library_at(frames[0]), library = inside ? library_at(inside) : runtime;
    while (outside < count &&
           (holds(&runtime, frames[outside]) || holds(&library, frames[outside])))
        outside++;
    for (int i = 0; i < ORIGIN_FRAMES && outside + i < count; i++) {
        origin.entry = frames[outside - 1];
        origin.callers[i] = frames[outside + i];
    }
    return origin;
}

struct origin origin_capture(void)
{
    return origin_capture_in_library(NULL, NULL);
}

const char *origin_entry_name(const struct origin *origin)
{
    if (origin->entry_name)
        return origin->entry_name;
    Dl_info info;
    bool named = origin->entry && dladdr(origin->entry, &info) && info.dli_sname;
    if (!named)
        return "the runtime";
    return string_after(info.dli_sname, "__rosehip_") ?: info.dli_sname; /* see cuda.h */
}

uint64_t origin_place(const struct origin *origin)
{
    return hash_of((const void *)origin->callers, sizeof origin->callers).low;
}

static bool is_system_library(const struct library *library)
{
    const char *name = path_name(library->path);
    return string_after(name, "libc.so") || string_after(name, "libpthread.so") ||
           string_after(name, "libstdc++.so");
}

/* Of the call, which ends just before the address that it returns to. */
static unsigned long offset_in(const struct library *library, const void *address)
{
    return (uintptr_t)address - 1 - library->base;
}

/* To another process, the link of an emulated program names the emulator. But only that link
 * serves once the file has been replaced, or the first thread has left. */
static char *program_path(void)
{
    return realpath("/proc/self/exe", NULL) ?: string_format("/proc/%d/exe", thread_number());
}

static void ask_addr2line(const struct library *library, const void *const *addresses, size_t count,
                          struct text *answer)
{
    struct text question = {0}, errors = {0};
    for (size_t i = 0; i < count; i++)
        text_printf(&question, "%#lx\n", offset_in(library, addresses[i]));
    char *path = *library->path ? strdup(library->path) : program_path();
    check_need(path && !question.failed);
    process_run(&(struct process){.argv = (const char *[]){"addr2line", "-afi", "-e", path, NULL},
                                  .input = question.data,
                                  .input_size = question.size,
                                  .output = answer,
                                  .errors = &errors});
    text_free(&question);
    text_free(&errors);
    free(path);
}

/* addr2line repeats the address. Then it prints two lines for each call that was inlined there:
 * the function, and file:line. */
static void read_frames(char **answer, frame_list *out)
{
    strsep(answer, "\n");
    while (*answer && **answer && !string_after(*answer, "0x")) {
        const char *symbol = strsep(answer, "\n");
        char *place = strsep(answer, "\n"), *colon = place ? strrchr(place, ':') : NULL;
        if (!colon)
            return;
        *colon = '\0';
        unsigned line = (unsigned)strtoul(colon + 1, NULL, 10);
        check_need(array_push(out, frame_at_line(*symbol == '?' ? "" : symbol, place, line, 0)));
    }
}

/* Looks up those of the callers that lie in the library and are not known yet. */
static void learn_frames(const struct origin *origin, const struct library *library)
{
    const void *addresses[ORIGIN_FRAMES];
    size_t count = 0;
    for (size_t i = 0; i < ORIGIN_FRAMES && origin->callers[i]; i++) {
        const void *address = origin->callers[i];
        if (!holds(library, address) || map_get(&known, address))
            continue;
        frame_list *frames = calloc(1, sizeof *frames);
        check_need(frames && map_put(&known, address, frames));
        addresses[count++] = address;
    }
    struct text answer = {0};
    ask_addr2line(library, addresses, count, &answer);
    char *rest = answer.data;
    const char *file = *library->path ? path_name(library->path) : program_invocation_short_name;
    for (size_t i = 0; i < count; i++) {
        frame_list *frames = map_get(&known, addresses[i]);
        read_frames(&rest, frames);
        if (!frames->count)
            check_need(array_push(frames, (struct frame){.function = name_find("")}));
        if (!frames->items[0].line)
            frames->items[0].offset =
                string_format("%s+%#lx", file, offset_in(library, addresses[i]));
    }
    text_free(&answer);
}

/* A kernel's stub, the program's entry, or a function of the toolchain's headers. */
static bool is_plumbing(const struct frame *frame, bool is_innermost)
{
    const char *name = frame->function->bare;
    if (strstr(name, "__device_stub__") || !strcmp(name, "_start"))
        return true;
    if (frame->path)
        return is_toolchain_header(frame->path);
    const char *bare = string_after(name, "hip") ?: string_after(name, "cuda");
    bool is_overload = bare && *bare >= 'A' && *bare <= 'Z';
    return string_after(name, "std::") || (is_overload && is_innermost);
}

void origin_find_frames(const struct origin *origin, frame_list *out)
{
    const struct frame *last_resort = NULL;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < ORIGIN_FRAMES && origin->callers[i]; i++) {
        struct library library = library_at(origin->callers[i]);
        if (!library.path || is_system_library(&library))
            continue;
        if (!map_get(&known, origin->callers[i]))
            learn_frames(origin, &library);
        const frame_list *frames = map_get(&known, origin->callers[i]);
        for (const struct frame *frame = frames->items; frame < frames->items + frames->count;
             frame++)
            if (!is_plumbing(frame, !out->count))
                check_need(array_push(out, *frame));
        last_resort = last_resort ?: frames->items;
    }
    pthread_mutex_unlock(&lock);
    if (!out->count && last_resort)
        check_need(array_push(out, *last_resort));
}
