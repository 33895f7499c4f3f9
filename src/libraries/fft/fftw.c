#include "libraries/fft/fftw.h"

#include "libraries/common/engine.h"
#include "libraries/fft/crew.h"

enum { SIGN_FORWARD = -1, SIGN_BACKWARD = 1, FLAG_ESTIMATE = 1 << 6 };

#define SHAPE int, const struct axis *, int, const struct axis *, void *, void *
#define FUNCTIONS(X)                                                                               \
    X(void *, plan_guru64_dft, SHAPE, int, unsigned)                                               \
    X(void *, plan_guru64_dft_r2c, SHAPE, unsigned)                                                \
    X(void *, plan_guru64_dft_c2r, SHAPE, unsigned)                                                \
    X(void, execute_dft, void *, void *, void *)                                                   \
    X(void, execute_dft_r2c, void *, void *, void *)                                               \
    X(void, execute_dft_c2r, void *, void *, void *)                                               \
    X(void, destroy_plan, void *)
/* FFTW has these in a second library, which loads the first. */
#define THREAD_FUNCTIONS(X)                                                                        \
    X(int, init_threads, void)                                                                     \
    X(void, plan_with_nthreads, int)                                                               \
    X(void, threads_set_callback, __typeof__(crew_share_loop) *, void *)                           \
    X(void, make_planner_thread_safe, void)

#define SINGLE_SYMBOL(result, name, ...) "fftwf_" #name,
#define DOUBLE_SYMBOL(result, name, ...) "fftw_" #name,

struct fftw {
    struct engine engine;
    const char *const *thread_symbols;
    struct {
        FUNCTIONS(ENGINE_MEMBER)
    } call;
    struct {
        THREAD_FUNCTIONS(ENGINE_MEMBER)
    } threads;
    bool can_use_crew;
};

/* A copy that the program shares keeps its threads, and must lock out the program's planning. */
static bool set_up_threads(struct engine *engine)
{
    struct fftw *fftw = (struct fftw *)engine;
    if (engine_find_all(engine, fftw->thread_symbols, &fftw->threads))
        return true; /* it works without them */
    if (!engine->is_private) {
        fftw->threads.make_planner_thread_safe();
    } else if (fftw->threads.init_threads()) {
        fftw->threads.threads_set_callback(crew_share_loop, NULL);
        fftw->can_use_crew = true;
    }
    return true;
}

#define DEFINE_FFTW(variable, engine_id, SYMBOL)                                                   \
    static struct fftw variable = {                                                                \
        .engine = {.id = (engine_id),                                                              \
                   .symbols = (const char *const[]){FUNCTIONS(SYMBOL) NULL},                       \
                   .functions = &(variable).call,                                                  \
                   .is_private = true,                                                             \
                   .set_up = set_up_threads},                                                      \
        .thread_symbols = (const char *const[]){THREAD_FUNCTIONS(SYMBOL) NULL},                    \
    }
DEFINE_FFTW(for_floats, ENGINE_FFTW_FLOATS, SINGLE_SYMBOL);
DEFINE_FFTW(for_doubles, ENGINE_FFTW_DOUBLES, DOUBLE_SYMBOL);

/* Of FFTW's functions only those that execute are thread-safe. */
static pthread_mutex_t planner_lock = PTHREAD_MUTEX_INITIALIZER;

static struct fftw *fftw_for(enum precision precision)
{
    return precision == DOUBLE ? &for_doubles : &for_floats;
}

bool fftw_load(enum precision precision)
{
    return engine_load(&fftw_for(precision)->engine);
}

bool fftw_can_use_crew(enum precision precision)
{
    return fftw_for(precision)->can_use_crew;
}

void *fftw_make(const struct fftw_task *task, enum direction direction, size_t from_remainder,
                size_t to_remainder)
{
    /* An estimate asks only how the arrays are aligned, and whether they are one. */
    static _Alignas(FFTW_ALIGNMENT) char arrays[SIDES][2 * FFTW_ALIGNMENT];
    char *from = arrays[INPUT] + from_remainder;
    char *to = task->is_in_place ? from : arrays[OUTPUT] + to_remainder;
    const struct fftw *fftw = fftw_for(task->precision);
    const struct axis *loops = task->loops.axes;
    int rank = task->rank, sign = direction == FORWARD ? SIGN_FORWARD : SIGN_BACKWARD;
    struct axis axes[MOST_RANK];
    for (int i = 0; i < rank; i++)
        axes[i] = task->axes[rank - 1 - i];

    void *plan;
    pthread_mutex_lock(&planner_lock);
    if (fftw->can_use_crew)
        fftw->threads.plan_with_nthreads(task->threads);
    if (task->kind == COMPLEX_TO_COMPLEX)
        plan = fftw->call.plan_guru64_dft(rank, axes, AXES, loops, from, to, sign, FLAG_ESTIMATE);
    else if (task->kind == REAL_TO_COMPLEX)
        plan = fftw->call.plan_guru64_dft_r2c(rank, axes, AXES, loops, from, to, FLAG_ESTIMATE);
    else
        plan = fftw->call.plan_guru64_dft_c2r(rank, axes, AXES, loops, from, to, FLAG_ESTIMATE);
    pthread_mutex_unlock(&planner_lock);
    return plan;
}

void fftw_run(const struct fftw_task *task, void *plan, void *from, void *to)
{
    const struct fftw *fftw = fftw_for(task->precision);
    switch (task->kind) {
    case COMPLEX_TO_COMPLEX: fftw->call.execute_dft(plan, from, to); break;
    case REAL_TO_COMPLEX: fftw->call.execute_dft_r2c(plan, from, to); break;
    case COMPLEX_TO_REAL: fftw->call.execute_dft_c2r(plan, from, to); break;
    }
}

void fftw_discard(const struct fftw_task *task, void *plan)
{
    pthread_mutex_lock(&planner_lock);
    fftw_for(task->precision)->call.destroy_plan(plan);
    pthread_mutex_unlock(&planner_lock);
}
