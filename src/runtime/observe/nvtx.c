/* What NVTX's header calls. Its marks and ranges are roctx's. */
#include "runtime/observe/observe.h"

#include "base/text.h"
#include "base/thread.h"

/* Here they are not weak, and the header calls none of them. */
#define __NVTX_ENTRY __attribute__((visibility("default")))
#define NVTX_DISABLE
#include <nvtx3/nvToolsExt.h>

#include <rocprofiler-sdk-roctx/roctx.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *kept_texts;

static int compare_texts(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* Nothing reads a text unless there is a timeline. */
const char *__rosehip_nvtx_keep(const char *text)
{
    char *copy = text && timeline_open() == TIMELINE_OPEN ? strdup(text) : NULL;
    if (!copy)
        return "";
    pthread_mutex_lock(&lock);
    char **node = (char **)tsearch(copy, &kept_texts, compare_texts);
    const char *kept = node ? *node : "";
    pthread_mutex_unlock(&lock);
    if (kept != copy)
        free(copy);
    return kept;
}

static void add_as_utf8(struct text *out, uint32_t point)
{
    enum { ONE_BYTE = 0x80, TWO_BYTES = 0x800, THREE_BYTES = 0x10000, BITS = 6, MORE = 0x80 };
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (point >= ONE_BYTE) + (point >= TWO_BYTES) + (point >= THREE_BYTES);
    text_printf(out, "%c", leads[more] | point >> BITS * more);
    while (more-- > 0)
        text_printf(out, "%c", MORE | (point >> BITS * more & ((1 << BITS) - 1)));
}

const char *__rosehip_nvtx_keep_wide(const wchar_t *text)
{
    struct text narrow = {0};
    if (!text || timeline_open() != TIMELINE_OPEN)
        return "";
    for (; *text; text++)
        add_as_utf8(&narrow, (uint32_t)*text);
    const char *kept = __rosehip_nvtx_keep(text_string(&narrow));
    text_free(&narrow);
    return kept;
}

void __rosehip_nvtx_mark(const char *text)
{
    roctxMarkA(text);
}

int __rosehip_nvtx_push(const char *text)
{
    return roctxRangePushA(text);
}

int __rosehip_nvtx_pop(void)
{
    return roctxRangePop();
}

uint64_t __rosehip_nvtx_start(const char *text)
{
    return roctxRangeStartA(text);
}

void __rosehip_nvtx_end(uint64_t range)
{
    roctxRangeStop(range);
}

/* Programs give a thread's number, or the low half of their own pthread_t. */
void __rosehip_nvtx_name_thread(uint32_t thread, const char *name)
{
    if (thread == (uint32_t)pthread_self())
        thread = (uint32_t)thread_number();
    if (name && timeline_open() == TIMELINE_OPEN)
        timeline_name("thread_name", thread, name);
}

__attribute__((constructor)) static void hold_lock_across_fork(void)
{
    hold_across_fork(&lock, RANK_STREAM);
}
