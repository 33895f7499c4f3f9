/* Level 1 goes to the engine a stretch at a time. That keeps sizes within its integers, bounds the
 * error of long sums, and lets other types be converted on the way. */
#include "libraries/blas/cpu/work.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { LONGEST_STRETCH = 1 << 16, CONVERTED_STRETCH = 1 << 11 };

static enum element working_type(const struct call *call)
{
    enum element given = call->operands[SLOT_X].type;
    if (is_complex(given))
        return given;
    return call->type == ELEMENT_DOUBLE ? ELEMENT_DOUBLE : ELEMENT_FLOAT;
}

/* The engine's nrm2 guards against overflow, and takes several times as long as its dot. */
static double norm_of(const struct call *stretch, enum element type)
{
    struct call square = *stretch;
    square.id = is_complex(type) ? DOTC : DOT;
    square.operands[SLOT_Y] = square.operands[SLOT_X];
    double sum = creal(openblas_run(&square, type, (struct factors){0}));
    double least_exact = elements[type].real == ELEMENT_FLOAT ? FLT_MIN / FLT_EPSILON / FLT_EPSILON
                                                              : DBL_MIN / DBL_EPSILON / DBL_EPSILON;
    if (isfinite(sum) && sum > least_exact)
        return sqrt(sum);
    return creal(openblas_run(stretch, type, (struct factors){0}));
}

static struct partial find_index(const struct call *stretch, enum element type, int64_t first)
{
    int64_t index = (int64_t)creal(openblas_run(stretch, type, (struct factors){0}));
    index = most_of(least_of(index, stretch->sizes[SIZE_N]), 1); /* NaNs can lead it astray */
    double complex found = element_load(type, line_at(call_vector(stretch, SLOT_X), index - 1));
    double magnitude = fabs(creal(found)) + fabs(cimag(found));
    if (elements[type].real == ELEMENT_FLOAT)
        magnitude = (float)magnitude;
    return (struct partial){.magnitude = magnitude, .index = first + index};
}

static struct partial run_stretch(struct call *stretch, enum element type, int64_t first)
{
    struct factors factors = call_factors(stretch);
    if (stretch->id == AMAX || stretch->id == AMIN)
        return find_index(stretch, type, first);
    if (stretch->id == NRM2)
        return (struct partial){.sum = norm_of(stretch, type)};
    if (stretch->id == DOTC && !is_complex(type))
        stretch->id = DOT;
    /* The engine would store zeros. ROCm multiplies, so that a NaN stays one, as it does in x - x.
     */
    if ((stretch->id == SCAL || stretch->id == SCAL_REAL) && factors.alpha == 0) {
        stretch->id = AXPY;
        stretch->operands[SLOT_Y] = stretch->operands[SLOT_X];
        factors.alpha = -1;
    }
    return (struct partial){.sum = openblas_run(stretch, type, factors)};
}

/* The problem with its vectors copied, as `type`, into `room` and `room + length`. */
static struct call gather_vectors(const struct call *problem, enum element type, char *room,
                                  int64_t length)
{
    struct call gathered = *problem;
    FOR_OPERANDS (parameter, problem) {
        enum slot slot = parameter->index;
        if (parameter->kind != OPERAND_VECTOR || !problem->operands[slot].data)
            continue;
        void *own = room + (slot == SLOT_Y ? length * size_of(type) : 0);
        gathered.operands[slot] = (struct operand){own, 1, .type = type};
        line_convert(call_vector(&gathered, slot), call_vector(problem, slot),
                     call_extent(problem, parameter->rows));
    }
    return gathered;
}

static void scatter_vectors(const struct call *problem, const struct call *gathered)
{
    FOR_OPERANDS (parameter, problem)
        if (parameter->kind == OPERAND_VECTOR && is_written(parameter))
            line_convert(call_vector(problem, parameter->index),
                         call_vector(gathered, parameter->index),
                         call_extent(problem, parameter->rows));
}

static struct partial run_converted(const struct call *stretch, enum element type, int64_t first)
{
    _Alignas(LARGEST_ELEMENT) char room[2 * CONVERTED_STRETCH * LARGEST_ELEMENT];
    struct call gathered = gather_vectors(stretch, type, room, CONVERTED_STRETCH);
    struct partial partial = run_stretch(&gathered, type, first);
    scatter_vectors(stretch, &gathered);
    return partial;
}

/* OpenBLAS's complex dot and gemv load the element after a vector's last. With a step, that may lie
 * beyond the slack at the end of an allocation. */
static bool would_read_too_far(const struct call *call)
{
    int64_t x = call->operands[SLOT_X].step, y = call->operands[SLOT_Y].step;
    bool is_at_risk = call->id == DOT || call->id == DOTC || call->id == NRM2 || call->id == GEMV;
    return is_at_risk && is_complex(call->operands[SLOT_X].type) && (x != 1 || y > 1 || y < 0);
}

/* The complex spr of OpenBLAS 0.3.34 starts a backward vector at the wrong element. */
static bool would_start_wrong(const struct call *call)
{
    return call->id == SPR && is_complex(call->type) && call->operands[SLOT_X].step < 0;
}

void run_with_steps(const struct call *problem)
{
    if (!would_read_too_far(problem) && !would_start_wrong(problem)) {
        openblas_run(problem, problem->type, call_factors(problem));
        return;
    }
    int64_t length = call_extent(problem, EXTENT_LONGER);
    char *room = library_scratch(2 * (size_t)length + 1, (size_t)size_of(problem->type));
    struct call gathered = gather_vectors(problem, problem->type, room, length);
    openblas_run(&gathered, problem->type, call_factors(problem));
    scatter_vectors(problem, &gathered);
    free(room);
}

static int64_t longest_stretch(const struct call *call)
{
    int64_t x = call->operands[SLOT_X].step, y = call->operands[SLOT_Y].step;
    if (least_of(x, y) < -INT_MAX)
        return 1;
    int64_t widest = most_of(most_of(most_of(x, -x), most_of(y, -y)), 1);
    return most_of(least_of(INT_MAX / widest, LONGEST_STRETCH), 1);
}

struct partial run_on_vectors(const struct call *part, int64_t first)
{
    struct partial whole = {0};
    if (part->id == AXPY && call_factors(part).alpha == 0)
        return whole;
    enum element type = working_type(part);
    bool converts = part->operands[SLOT_X].type != type || would_read_too_far(part);
    int64_t length = part->sizes[SIZE_N];
    int64_t longest = converts ? CONVERTED_STRETCH : longest_stretch(part);
    for (int64_t done = 0; done < length; done += longest) {
        struct call stretch = *part;
        call_narrow(&stretch, SIZE_N, done, least_of(longest, length - done));
        struct partial partial = converts ? run_converted(&stretch, type, first + done)
                                          : run_stretch(&stretch, type, first + done);
        whole = done ? partial_join(part->id, whole, partial) : partial;
    }
    return whole;
}

struct partial partial_join(enum routine_id id, struct partial earlier, struct partial later)
{
    switch (id) {
    case AMAX: return later.magnitude > earlier.magnitude ? later : earlier;
    case AMIN: return later.magnitude < earlier.magnitude ? later : earlier;
    case NRM2: return (struct partial){.sum = hypot(creal(earlier.sum), creal(later.sum))};
    default: return (struct partial){.sum = earlier.sum + later.sum};
    }
}

void partial_store(const struct call *problem, struct partial whole)
{
    const struct operand *result = &problem->operands[SLOT_RESULT];
    bool is_index = problem->id == AMAX || problem->id == AMIN;
    element_store(result->type, result->data, is_index ? (double)whole.index : whole.sum);
}
