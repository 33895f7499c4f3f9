/* rocRAND stores whole groups at aligned addresses. The numbers before the first such address, the
 * head, and those after the last, the tail, each come from a group of their own, whose rest is
 * dropped. Which outputs these take follows from the shape of rocRAND's launches, and is kept here.
 */
#include "libraries/rand/generator.h"

enum {
    /* rocRAND's Philox kernel has so many threads, which take the groups in turn. */
    PHILOX_THREADS = 1 << 18,
    MOST_THREADS = 1 << 30,
};

static void finish(void *object)
{
    struct generator *generator = object;
    object_release(generator->states);
    poisson_tables_clear(&generator->poisson);
}

const struct object_kind generator_kind = {sizeof(struct generator), finish};

static struct work work_for(const struct generator *generator, unsigned kind)
{
    return (struct work){.place = generator->place,
                         .stream = generator->stream,
                         .algorithm = generator->algorithm,
                         .kind = kind,
                         .states = generator->states,
                         .step.states = generator->states ? generator->states->address : NULL,
                         .step.key = generator->seed};
}

static rocrand_status seed_engines(struct generator *generator)
{
    if (!generator->states)
        generator->states = buffer_create(generator->place, generator->stream,
                                          ENGINE_COUNT * sizeof(union state), NULL);
    if (!generator->states)
        return ROCRAND_STATUS_ALLOCATION_FAILED;
    struct work work = work_for(generator, SEEDING);
    union state *origin = &work.step.origin;
    if (generator->algorithm == XORWOW) {
        origin->xorwow = __rosehip_xorwow_seed(generator->seed);
        __rosehip_xorwow_skip(&origin->xorwow, generator->offset / ENGINE_COUNT);
    } else {
        origin->mrg = __rosehip_mrg_seed(generator->seed);
        __rosehip_mrg_skip(&origin->mrg, generator->offset / ENGINE_COUNT);
    }
    work.step.threads = ENGINE_COUNT;
    work.step.first_engine = generator->next_engine = generator->offset % ENGINE_COUNT;
    return submit(&work);
}

rocrand_status generator_start(struct generator *generator)
{
    if (generator->is_started)
        return ROCRAND_STATUS_SUCCESS;
    if (generator->algorithm == PHILOX)
        generator->next_word = generator->offset;
    else
        PASS_ON(seed_engines(generator));
    generator->is_started = true;
    return ROCRAND_STATUS_SUCCESS;
}

/* ---- Laying the numbers out ---- */

struct layout {
    unsigned char *head, *body, *tail;
    size_t head_bytes, groups, tail_bytes;
    size_t size; /* of a group */
};

static struct layout lay_out(const struct request *request, size_t size)
{
    size_t bytes = request->count * request->element_size;
    struct layout layout = {.head = request->output, .size = size};
    layout.head_bytes = least_of(bytes, -(uintptr_t)request->output % size);
    layout.groups = (bytes - layout.head_bytes) / size;
    layout.tail_bytes = (bytes - layout.head_bytes) % size;
    layout.body = layout.head + layout.head_bytes;
    layout.tail = layout.body + layout.groups * size;
    return layout;
}

static rocrand_status submit_edge(struct work work, unsigned char *output, size_t bytes)
{
    work.step.output = output;
    work.step.partial_bytes = bytes;
    work.step.threads = work.step.groups = 1;
    return bytes ? submit(&work) : ROCRAND_STATUS_SUCCESS;
}

/* The engines take the groups in turn. The next one makes both the head and the tail. */
static rocrand_status fill_from_engines(struct generator *generator, struct work *work,
                                        const struct request *request)
{
    struct layout layout = lay_out(request, group_bytes(request->kind));
    struct step *step = &work->step;
    /* One step for the engines up to the last, and one for those from the first on. */
    size_t engines = least_of(layout.groups, ENGINE_COUNT);
    for (size_t done = 0; done < engines; done += step->threads) {
        step->first_engine = (generator->next_engine + done) % ENGINE_COUNT;
        step->threads = least_of(engines - done, ENGINE_COUNT - step->first_engine);
        step->output = layout.body + done * layout.size;
        step->groups = layout.groups - done;
        PASS_ON(submit(work));
    }
    step->first_engine = (generator->next_engine + layout.groups) % ENGINE_COUNT;
    PASS_ON(submit_edge(*work, layout.head, layout.head_bytes));
    PASS_ON(submit_edge(*work, layout.tail, layout.tail_bytes));
    size_t turns = divide_up(request->count * request->element_size, layout.size);
    generator->next_engine = (generator->next_engine + turns) % ENGINE_COUNT;
    return ROCRAND_STATUS_SUCCESS;
}

static void seek(struct work *work, unsigned __int128 word)
{
    work->step.counter = (uint64_t)(word / MOST_INPUTS);
    work->step.used = word % MOST_INPUTS;
}

/* The words of Philox's stream that so many bytes of numbers use up. */
static size_t words_for(size_t bytes, enum kind kind)
{
    return divide_up(bytes, group_bytes(kind)) * group_inputs(PHILOX, kind);
}

/* A group here is all that four words give. The head comes first. The groups of rocRAND's thread 0
 * go on from where that ended, and the others from one word for each of its numbers. */
static rocrand_status fill_from_philox(struct generator *generator, struct work *work,
                                       const struct request *request)
{
    struct layout layout = lay_out(request, MOST_GROUP_BYTES);
    size_t thread_0_lead = words_for(layout.head_bytes, request->kind);
    size_t others_lead = layout.head_bytes / request->element_size;
    seek(work, generator->next_word);
    PASS_ON(submit_edge(*work, layout.head, layout.head_bytes));
    for (size_t done = 0;; done += work->step.threads) {
        size_t turn = done % PHILOX_THREADS;
        seek(work,
             generator->next_word + done * MOST_INPUTS + (turn ? others_lead : thread_0_lead));
        if (done == layout.groups)
            break;
        size_t alike = turn ? PHILOX_THREADS - turn : 1;
        work->step.threads =
            least_of(layout.groups - done, thread_0_lead == others_lead ? MOST_THREADS : alike);
        work->step.output = layout.body + done * layout.size;
        PASS_ON(submit(work));
    }
    PASS_ON(submit_edge(*work, layout.tail, layout.tail_bytes));
    generator->next_word += words_for(request->count * request->element_size, request->kind);
    return ROCRAND_STATUS_SUCCESS;
}

rocrand_status generator_fill(struct generator *generator, struct request request)
{
    if (request.count > PTRDIFF_MAX / request.element_size ||
        (uintptr_t)request.output % request.element_size)
        return ROCRAND_STATUS_OUT_OF_RANGE;
    PASS_ON(generator_start(generator));
    /* rocRAND takes a null array as a request to get ready. */
    if (!request.output || request.count == 0)
        return ROCRAND_STATUS_SUCCESS;
    struct work work = work_for(generator, request.kind);
    work.step.parameters = request.parameters;
    if (request.kind == POISSON)
        PASS_ON(poisson_tables_lend(&generator->poisson, &work));
    return generator->algorithm == PHILOX ? fill_from_philox(generator, &work, &request)
                                          : fill_from_engines(generator, &work, &request);
}
