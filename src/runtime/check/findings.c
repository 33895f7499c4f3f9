#include "runtime/check/findings.h"

#include "base/hash.h"
#include "runtime/check/operation.h"
#include "runtime/check/outcome.h"
#include "runtime/check/sarif.h"
#include "runtime/check/suppressions.h"

#include <string.h>

enum { BUCKETS = 256 };

const struct finding_rule finding_rules[FINDING_KIND_COUNT] = {
    {"out-of-bounds", "An access leaves the object that its pointer came from"},
    {"use-after-free", "A kernel uses memory that has been freed"},
    {"misaligned", "An address is not a multiple of its type's alignment"},
    {"uninitialized", "A value from memory that was never written is used"},
    {"race", "Nothing orders two accesses, one of which is a write"},
    {"barrier", "Threads that are still running disagree about a barrier"},
    {"inactive-lane", "A shuffle or a matrix instruction needs a lane that is not active"},
    {"warp-mask", "The mask of a warp function does not name the lanes that call it"},
    {"leak", "An allocation is still alive at exit"},
    {"launch", "A launch failed, and the program never read the error"},
    {"unchecked", "The checker had to give up on something"},
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(struct finding *) buckets[BUCKETS]; /* read without the lock */
static ARRAY(struct finding *) published;

/* share/rosehip/gdb/rosehip.py has a breakpoint in this function, and reads this variable. */
__attribute__((visibility("default"))) volatile int rosehip_finding_thread;
__attribute__((visibility("default"), noinline)) void rosehip_finding_stop(void)
{
    __asm__ volatile("" ::: "memory");
}

static void forget_in_child(void)
{
    published.count = 0;
    for (size_t i = 0; i < BUCKETS; i++)
        buckets[i] = NULL;
}

hipError_t findings_configure(void)
{
    hold_across_fork(&lock, RANK_CHECK);
    pthread_atfork(NULL, NULL, forget_in_child);
    outcome_start();
    TRY(sarif_configure());
    return suppressions_configure();
}

static bool count_repeat(const void *scope, enum finding_kind kind, uint64_t key)
{
    for (struct finding *finding = buckets[key % BUCKETS]; finding; finding = finding->next_alike) {
        if (finding->key != key || finding->kind != kind)
            continue;
        if (finding->scope == scope || !(finding->is_suppressed || suppressions_are_written())) {
            struct finding *counted = finding->folded_into ?: finding;
            atomic_fetch_add_explicit(&counted->count, 1, memory_order_relaxed);
            return true;
        }
    }
    return false;
}

struct finding *finding_open_in(const void *scope, enum finding_kind kind, uint64_t place,
                                uint64_t other_place)
{
    uint64_t low = place < other_place ? place : other_place;
    uint64_t key = low * UINT64_C(0x9e3779b97f4a7c15) + (place ^ other_place ^ low);
    if (count_repeat(scope, kind, key))
        return NULL;
    struct finding *finding = NULL;
    pthread_mutex_lock(&lock);
    if (!count_repeat(scope, kind, key)) {
        check_need((finding = calloc(1, sizeof *finding)) != NULL);
        *finding = (struct finding){kind,
                                    key,
                                    scope,
                                    .subject = "",
                                    .thread = NO_THREAD,
                                    .count = 1,
                                    .next_alike = buckets[key % BUCKETS]};
        buckets[key % BUCKETS] = finding;
    }
    pthread_mutex_unlock(&lock);
    return finding;
}

struct finding *finding_open(enum finding_kind kind, uint64_t place, uint64_t other_place)
{
    return finding_open_in(NULL, kind, place, other_place);
}

static bool is_same_stack(const frame_list *first, const frame_list *second)
{
    if (first->count != second->count)
        return false;
    for (size_t i = 0; i < first->count; i++) {
        const struct frame *a = &first->items[i], *b = &second->items[i];
        if (a->function != b->function || a->line != b->line || a->offset != b->offset)
            return false;
    }
    return true;
}

/* One line of the host's may have become several calls, as in an unrolled loop. */
static bool reads_same(const struct finding *first, const struct finding *second)
{
    if (first->kind != second->kind || first->side_count != second->side_count ||
        strcmp(first->subject, second->subject) != 0 ||
        strcmp(text_string(&first->title), text_string(&second->title)) != 0)
        return false;
    for (unsigned i = 0; i < first->side_count; i++)
        if (!first->sides[i].is_incidental &&
            !is_same_stack(&first->sides[i].frames, &second->sides[i].frames))
            return false;
    return true;
}

/* All is written at once, since a program with a fault may never reach its exit. */
static void announce(struct finding *finding)
{
    outcome_note_finding();
    check_need(array_push(&published, finding));
    sarif_write(published.items, published.count);
    suppressions_write(finding);
    finding_print(finding);
    rosehip_finding_thread = finding->thread;
    rosehip_finding_stop();
}

void finding_publish(struct finding *finding)
{
    if ((finding->is_suppressed = suppressions_match(finding)))
        return;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < published.count && !finding->folded_into; i++)
        if (reads_same(published.items[i], finding))
            finding->folded_into = published.items[i];
    if (finding->folded_into)
        finding->folded_into->count += finding->count;
    else
        announce(finding);
    pthread_mutex_unlock(&lock);
}

void finding_give_up(const char *what)
{
    struct finding *finding = finding_open(FINDING_UNCHECKED, hash_of(what, strlen(what)).low, 0);
    if (!finding)
        return;
    text_add(&finding->title, what);
    finding->subject = text_string(&finding->title);
    finding_publish(finding);
}

void findings_sum_up(void)
{
    pthread_mutex_lock(&lock);
    uint64_t count = 0;
    for (size_t i = 0; i < published.count; i++)
        count += published.items[i]->count;
    if (count) {
        sarif_write(published.items, published.count);
        report("%zu finding%s, seen %llu time%s", published.count, published.count > 1 ? "s" : "",
               (unsigned long long)count, count > 1 ? "s" : "");
    }
    pthread_mutex_unlock(&lock);
}
