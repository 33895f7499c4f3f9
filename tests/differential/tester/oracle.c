#include "oracle.h"

#include <stdlib.h>
#include <string.h>

enum { RETURNING = MAX_NODES * 2, MAX_CALL_DEPTH = 16, MAX_TRIPS = 100 };

typedef __int128 signed_number;

struct threads {
    bool has[MAX_THREADS];
};

/* One thread's part of one call. */
struct frame {
    number variables[MAX_VARIABLES];
    uint8_t private_memory[MAX_PRIVATE_BYTES];
    uint8_t *pointer;
    unsigned jump; /* where it is on its way to: twice the target, plus 1 to continue; or 0 */
};

struct machine {
    const struct program *program;
    const struct launch *launch;
    unsigned wave_size, thread_count, block, depth, barriers_passed, step;
    uint8_t *memory, *shared[MAX_ARRAYS], input[INPUT_BYTES];
    const struct function *function;
    struct frame *frames;
    struct watcher watcher;
    bool undefined;
};

#define EACH(t, set)                                                                               \
    for (unsigned t = 0; t < m->thread_count; t++)                                                 \
        if ((set)->has[t] && !m->frames[t].jump)

#define EACH_OF_WAVE(t, set, first)                                                                \
    for (unsigned t = (first); t < (first) + m->wave_size && t < m->thread_count; t++)             \
        if ((set)->has[t] && !m->frames[t].jump)

static const struct node *at(const struct machine *m, ref node)
{
    return &m->program->nodes[node];
}

static number as_type(enum type type, number value)
{
    unsigned spare = 128 - 8 * bytes_of(type);
    return is_signed(type) ? (number)((signed_number)(value << spare) >> spare)
                           : value << spare >> spare;
}

static bool is_less(enum type type, number a, number b)
{
    return is_signed(type) ? (signed_number)a < (signed_number)b : a < b;
}

static number read_memory(enum type type, const uint8_t *address)
{
    number value = 0;
    memcpy(&value, address, bytes_of(type));
    return as_type(type, value);
}

static void write_memory(enum type type, uint8_t *address, number value)
{
    memcpy(address, &value, bytes_of(type));
}

/* Returns `value`. */
static number used(struct machine *m, number value)
{
    uint64_t mixed = (m->watcher.uses ^ (uint64_t)value) * 0x9e3779b97f4a7c15;
    m->watcher.uses = (mixed ^ mixed >> 32) + (uint64_t)(value >> 64) + 1;
    return value;
}

static bool lies_in(const uint8_t *address, const uint8_t *base, size_t size)
{
    return base && (uintptr_t)address - (uintptr_t)base < size;
}

/* Returns `address`. */
static uint8_t *watched(const struct machine *m, unsigned t, uint8_t *address,
                        const struct node *place, struct access access)
{
    if (!m->watcher.see || (place->kind == ELEMENT && m->program->arrays[place->op].behind_fences))
        return address;
    for (unsigned i = 0; i < m->program->array_count; i++) {
        const struct array *array = &m->program->arrays[i];
        access.in_shared |=
            lies_in(address, m->shared[i], (size_t)array->length * bytes_of(array->type));
    }
    access.address = address;
    access.size = bytes_of(place->type);
    access.step = m->step;
    access.block = m->block;
    access.wave = t / m->wave_size;
    access.barriers_passed = m->barriers_passed;
    if (access.in_shared || lies_in(address, m->memory, m->program->memory_bytes))
        m->watcher.see(&access);
    return address;
}

static number undefined(struct machine *m)
{
    m->undefined = true;
    return 0;
}

static number read_builtin(const struct machine *m, enum builtin which, unsigned t)
{
    const unsigned *block = m->launch->block;
    switch (which) {
    case THREAD_X: return t % block[0];
    case THREAD_Y: return t / block[0] % block[1];
    case THREAD_Z: return t / block[0] / block[1];
    case THREAD: return t;
    case LANE: return t % m->wave_size;
    case WAVE_INDEX: return t / m->wave_size;
    case WAVE_SIZE: return m->wave_size;
    case BLOCK: return m->block;
    case WIDTH: return block[0];
    case HEIGHT: return block[1];
    case THREADS: return m->thread_count;
    case LARGE_ARGUMENT: return m->launch->large;
    case SMALL_ARGUMENT: return m->launch->small;
    default: return m->launch->wide;
    }
}

static number divide(struct machine *m, const struct node *node, number a, number b)
{
    if (!b || (is_signed(node->type) && b == (number)-1))
        return undefined(m);
    number quotient = is_signed(node->type) ? (number)((signed_number)a / (signed_number)b) : a / b;
    return node->op == DIVIDE ? quotient : a - quotient * b;
}

static number operate(struct machine *m, const struct node *node, number a, number b)
{
    enum type type = node->type;
    if ((node->op == SHIFT_LEFT || node->op == SHIFT_RIGHT) && b >= (number)8 * bytes_of(type))
        return undefined(m);
    switch ((enum operator)node->op) {
    case ADD: return a + b;
    case SUBTRACT: return a - b;
    case MULTIPLY: return a * b;
    case DIVIDE:
    case MODULO: return divide(m, node, a, b);
    case AND: return a & b;
    case OR: return a | b;
    case XOR: return a ^ b;
    case SHIFT_LEFT: return a << b;
    case SHIFT_RIGHT: return is_signed(type) ? (number)((signed_number)a >> b) : a >> b;
    case LESS: return is_less(type, a, b);
    case LESS_EQUAL: return !is_less(type, b, a);
    case EQUAL: return a == b;
    case NOT_EQUAL: return a != b;
    case BOTH: return a && b;
    case EITHER: return a || b;
    case LEAST: return is_less(type, a, b) ? a : b;
    case GREATEST: return is_less(type, a, b) ? b : a;
    case IN_FLOAT: return (number)(((int16_t)a + 4 * (int8_t)b) / 4);
    case IN_DOUBLE: return (number)(((int64_t)(uint32_t)a - 2 * (int64_t)(int32_t)b) / 2);
    case SHARED_BITS: return (number)__builtin_popcount((uint32_t)(a & b));
    case ROTATE: return a << b % 32 | a >> (32 - b % 32);
    case FROM_VECTOR: {
        uint32_t words[4];
        memcpy(words, m->input + a % 1024 * sizeof words, sizeof words);
        return words[0] + 3 * words[1] + words[b & 1 ? 2 : 3];
    }
    }
    abort();
}

static number evaluate(struct machine *m, ref expression, unsigned t);

static uint8_t *base_of(struct machine *m, unsigned which, unsigned t)
{
    const struct array *array = &m->program->arrays[which];
    switch (array->space) {
    case INPUT: return m->input;
    case SHARED: return m->shared[which];
    case PRIVATE: return m->frames[t].private_memory + array->offset;
    default: return m->memory + array->offset;
    }
}

/* In bytes, from the start of the block's copy of the array. */
static size_t offset_of(struct machine *m, const struct node *place, unsigned t)
{
    const struct array *array = &m->program->arrays[place->op];
    unsigned size = bytes_of(array->type), unit = place->alignment ? 1 : size;
    unsigned room = (place->value ? array->slots : array->length) * size;
    number index = evaluate(m, place->kids[0], t);
    if (index > (room - bytes_of(place->type)) / unit)
        index = undefined(m);
    if (place->value)
        index = index * array->stride + (array->owner ? evaluate(m, array->owner, t) : 0);
    if (array->ordering && (unsigned)index % array->stride / m->wave_size != t / m->wave_size)
        undefined(m);
    return (size_t)index * unit;
}

static size_t offset_of_copy(const struct array *array, unsigned block)
{
    return array->space == PER_BLOCK ? (size_t)block * array->length * bytes_of(array->type) : 0;
}

static uint8_t *address_of(struct machine *m, const struct node *place, unsigned t)
{
    if (place->kind == POINTEE)
        return m->frames[t].pointer;
    const struct array *array = &m->program->arrays[place->op];
    bool reads_input = array->ordering == SECOND_POINTER && !place->value && !m->launch->overlaps;
    uint8_t *base = reads_input ? m->input : base_of(m, place->op, t);
    size_t offset = offset_of_copy(array, m->block) + offset_of(m, place, t) +
                    (size_t)place->shift * bytes_of(array->type);
    bool is_global = array->space == GRID_WIDE || array->space == PER_BLOCK;
    if (place->shift && (is_global ? offset + array->offset >= m->program->memory_bytes
                                   : offset / bytes_of(array->type) >= array->length)) {
        if (m->watcher.see && !m->undefined)
            m->watcher.see(&(struct access){0});
        offset = (size_t)undefined(m);
    }
    return base + (ptrdiff_t)used(m, offset);
}

static number evaluate(struct machine *m, ref expression, unsigned t)
{
    const struct node *node = at(m, expression);
    enum type type = node->type;
    switch (node->kind) {
    case CONSTANT: return as_type(type, node->value);
    case BUILTIN: return read_builtin(m, node->op, t);
    case VARIABLE: return m->frames[t].variables[node->op];
    case ELEMENT:
    case POINTEE:
        return read_memory(type, watched(m, t, address_of(m, node, t), node, (struct access){0}));
    case CAST: return as_type(type, evaluate(m, node->kids[0], t));
    case CHOICE:
        return as_type(type, evaluate(m, node->kids[evaluate(m, node->kids[0], t) ? 1 : 2], t));
    default: {
        number left = as_type(type, evaluate(m, node->kids[0], t));
        if ((node->op == BOTH && !left) || (node->op == EITHER && left))
            return left != 0;
        number result = operate(m, node, left, as_type(type, evaluate(m, node->kids[1], t)));
        return is_signed(type) && as_type(type, result) != result ? undefined(m)
                                                                  : as_type(type, result);
    }
    }
}

static void set_variable(struct machine *m, ref variable, unsigned t, number value)
{
    const struct node *node = at(m, variable);
    m->frames[t].variables[node->op] = as_type(node->type, value);
}

/* `value` is what `expression` gave. Nothing but sums is ever assigned to the result. */
static void assign(struct machine *m, ref place, ref expression, unsigned t, number value)
{
    const struct node *node = at(m, place), *source = at(m, expression);
    if (node->kind == VARIABLE) {
        set_variable(m, place, t, value);
        return;
    }
    bool is_sum = source->kind == BINARY && (source->op == ADD || source->op == SUBTRACT);
    struct access access = {
        .writes = true, .value = value, .adds = is_sum && source->kids[0] == place};
    uint8_t *address = watched(m, t, address_of(m, node, t), node, access);
    if ((is_sum || (source->kind == VARIABLE && source->op == RESULT)) &&
        lies_in(address, m->memory, m->program->memory_bytes))
        used(m, as_type(node->type, value));
    write_memory(node->type, address, value);
}

static number update(enum atomic op, enum type type, uint8_t *address, number operand)
{
    number old = read_memory(type, address);
    bool grows = is_less(type, old, operand = as_type(type, operand));
    const number results[] = {old + operand, grows ? operand : old, grows ? old : operand,
                              old | operand, old & operand,         old ^ operand,
                              operand};
    write_memory(type, address, results[op]);
    return old;
}

static void run_simple(struct machine *m, const struct node *node, unsigned t)
{
    const ref *kids = node->kids;
    if (node->kind == POINT) {
        uint64_t uses = m->watcher.uses; /* an address that is only taken is not used yet */
        m->frames[t].pointer = address_of(m, at(m, kids[evaluate(m, kids[0], t) ? 1 : 2]), t);
        m->watcher.uses = uses;
        return;
    }
    number operand = evaluate(m, kids[1], t);
    const struct node *place = at(m, kids[0]);
    struct access atomic = {.writes = true, .atomic = true};
    uint8_t *address = watched(m, t, address_of(m, place, t), place, atomic);
    number old =
        update(node->kind == TICKET ? ATOMIC_ADD : node->op, place->type, address, operand);
    if (node->kind == TICKET) {
        address += (size_t)m->program->arrays[place->op].length * bytes_of(place->type);
        update(ATOMIC_ADD, place->type, watched(m, t, address, place, atomic),
               (2 * old + operand) * operand);
    } else if (kids[2]) {
        set_variable(m, kids[2], t, old);
    }
}

/* A wave at a time, and as in lockstep: all its loads come before any store. */
static void run_assignments(struct machine *m, const struct node *node, const struct threads *set)
{
    size_t count = node->kids[2] ? 2 : 1;
    for (unsigned first = 0; first < m->thread_count; first += m->wave_size) {
        number values[2][MAX_THREADS];
        for (size_t i = 0; i < count; i++) {
            EACH_OF_WAVE(t, set, first)
            values[i][t] = evaluate(m, node->kids[2 * i + 1], t);
        }
        for (size_t i = 0; i < count; i++) {
            m->step++;
            EACH_OF_WAVE(t, set, first)
            assign(m, node->kids[2 * i], node->kids[2 * i + 1], t, values[i][t]);
        }
    }
}

static uint8_t *mailbox(struct machine *m, unsigned block, unsigned t, uint64_t slot)
{
    const struct array *array = &m->program->arrays[m->program->mailboxes];
    return base_of(m, m->program->mailboxes, t) + offset_of_copy(array, block) +
           (slot * array->stride + t) * bytes_of(array->type);
}

/* 0 if the thread has no sender. */
static number receive(struct machine *m, const struct node *node, unsigned t)
{
    unsigned block = m->block - (node->op == PREVIOUS_BLOCK);
    unsigned sender = node->op == PREVIOUS_WAVE ? t - m->wave_size
                      : node->op == NEXT_WAVE   ? t + m->wave_size
                                                : t;
    if (block > m->block || sender >= m->thread_count)
        return 0;
    return read_memory(U32, mailbox(m, block, sender, node->value));
}

/* Senders go first, and earlier blocks have run already. */
static void run_handover(struct machine *m, const struct node *node)
{
    for (unsigned i = 0; i < m->thread_count; i++) {
        unsigned t = node->op == NEXT_WAVE ? m->thread_count - 1 - i : i;
        number received = receive(m, node, t), message = evaluate(m, node->kids[1], t);
        write_memory(U32, mailbox(m, m->block, t, node->value),
                     node->relays ? message + received : message);
        if (t % m->wave_size == 0)
            write_memory(U32, mailbox(m, m->block, t, node->value + 1), RAISED_FLAG);
        set_variable(m, node->kids[0], t, received);
    }
}

static unsigned source_lane(const struct node *node, unsigned lane, unsigned amount, unsigned width)
{
    unsigned first = lane / width * width, place = lane % width;
    switch (node->op) {
    case SHUFFLE: return first + amount % width;
    case SHUFFLE_UP: return amount <= place ? lane - amount : lane;
    case SHUFFLE_DOWN: return place + amount < width ? lane + amount : lane;
    default: return (lane ^ amount) < first + width ? lane ^ amount : lane;
    }
}

static void run_wave(struct machine *m, const struct node *node, const struct threads *set)
{
    number values[MAX_THREADS] = {0}; /* inactive lanes read as 0 */
    uint64_t active[MAX_THREADS / 32] = {0}, votes[MAX_THREADS / 32] = {0};
    unsigned size = m->wave_size;
    EACH(t, set)
    {
        values[t] = as_type(node->type, evaluate(m, node->kids[1], t));
        active[t / size] |= 1ULL << t % size;
        votes[t / size] |= (uint64_t)(values[t] != 0) << t % size;
    }
    EACH(t, set)
    {
        unsigned wave = t / size, first = wave * size;
        if (m->watcher.see_meeting)
            m->watcher.see_meeting(m->block, t, active[wave]);
        number result = node->op == BALLOT ? votes[wave] ^ votes[wave] >> 29
                        : node->op == ANY  ? votes[wave] != 0
                                           : votes[wave] == active[wave];
        if (node->op == FIRST_LANE)
            result = values[first + (unsigned)__builtin_ctzll(active[wave])];
        if (node->op >= SHUFFLE) {
            number amount = evaluate(m, node->kids[2], t);
            if (amount >= 32)
                amount = undefined(m);
            result = values[first + source_lane(node, t % size, (unsigned)amount,
                                                node->value ? (unsigned)node->value : size)];
        }
        set_variable(m, node->kids[0], t, result);
    }
}

static void run_list(struct machine *m, ref list, const struct threads *set);

/* Those of `set` for which the condition comes out as `wanted`. */
static struct threads where(struct machine *m, const struct threads *set, ref condition,
                            bool wanted)
{
    struct threads chosen = {0};
    EACH(t, set)
    chosen.has[t] = used(m, evaluate(m, condition, t) != 0) == wanted;
    return chosen;
}

static bool is_empty(const struct machine *m, const struct threads *set)
{
    EACH(t, set)
    return false;
    return true;
}

static void land(struct machine *m, unsigned jump)
{
    for (unsigned t = 0; t < m->thread_count; t++)
        if (m->frames[t].jump == jump)
            m->frames[t].jump = 0;
}

static void leave_garbage(const struct machine *m, const struct function *function,
                          struct frame *frame)
{
    number garbage;
    memset(&garbage, m->watcher.garbage, sizeof garbage);
    for (unsigned i = 0; i < function->variable_count; i++)
        if (function->unwritten >> i & 1)
            frame->variables[i] = as_type(function->variables[i], garbage);
    for (unsigned i = 0; i < m->program->array_count; i++) {
        const struct array *array = &m->program->arrays[i];
        for (size_t j = 0; array->space == PRIVATE && j < array->length; j++)
            if (array->unwritten >> j & 1)
                write_memory(array->type,
                             frame->private_memory + array->offset + j * bytes_of(array->type),
                             garbage);
    }
}

static struct frame *new_frames(const struct machine *m, unsigned function)
{
    struct frame *frames = calloc(m->thread_count, sizeof *frames);
    if (!frames)
        abort();
    for (unsigned t = 0; m->watcher.garbage && t < m->thread_count; t++)
        leave_garbage(m, &m->program->functions[function], &frames[t]);
    return frames;
}

static void run_call(struct machine *m, const struct node *node, unsigned callee,
                     const struct threads *set)
{
    if (is_empty(m, set) || (m->depth == MAX_CALL_DEPTH && !undefined(m)))
        return;
    struct frame *caller = m->frames, *frames = new_frames(m, callee);
    struct threads calling = {0};
    EACH(t, set)
    {
        calling.has[t] = true;
        frames[t].pointer = caller[t].pointer;
        frames[t].variables[ARGUMENT] = as_type(U32, evaluate(m, node->kids[1], t));
        frames[t].variables[DEPTH] = as_type(U32, evaluate(m, node->kids[2], t));
    }
    const struct function *outer = m->function;
    m->function = &m->program->functions[callee];
    m->frames = frames;
    m->depth++;
    run_list(m, m->function->body, &calling);
    m->depth--;
    m->frames = caller;
    m->function = outer;
    EACH(t, &calling)
    set_variable(m, node->kids[0], t, frames[t].variables[RESULT]);
    free(frames);
}

static void run_loop(struct machine *m, ref loop, const struct threads *set)
{
    const struct node *node = at(m, loop);
    enum type type = m->function->variables[node->op];
    EACH(t, set)
    m->frames[t].variables[node->op] = as_type(type, evaluate(m, node->kids[0], t));
    struct threads looping = *set, late = {0};
    if (node->kids[3]) {
        late = where(m, set, node->kids[3], true);
        looping = where(m, set, node->kids[3], false);
    }
    for (unsigned trips = 0; !is_empty(m, &looping) || !is_empty(m, &late); trips++) {
        if (trips > MAX_TRIPS + m->program->setting.long_loop && !undefined(m))
            break;
        EACH(t, &looping)
        looping.has[t] = used(m, is_less(type, m->frames[t].variables[node->op],
                                         as_type(type, evaluate(m, node->kids[1], t))));
        run_list(m, node->kids[2], &looping);
        EACH(t, &late)
        looping.has[t] = true;
        late = (struct threads){0};
        run_list(m, node->kids[4], &looping);
        land(m, 2U * loop + 1);
        EACH(t, &looping)
        m->frames[t].variables[node->op] += node->value;
    }
    land(m, 2U * loop);
}

static void run_switch(struct machine *m, const struct node *node, const struct threads *set)
{
    number selectors[MAX_THREADS];
    struct threads waiting = {0}, running = {0};
    EACH(t, set)
    {
        selectors[t] = used(m, as_type(U32, evaluate(m, node->kids[0], t)));
        waiting.has[t] = true;
    }
    for (ref one = node->kids[1]; one; one = at(m, one)->next) {
        EACH(t, &waiting)
        if (selectors[t] == at(m, one)->value || !at(m, one)->next) {
            waiting.has[t] = false;
            running.has[t] = true;
        }
        run_list(m, at(m, one)->kids[0], &running);
        if (!at(m, one)->op)
            running = (struct threads){0};
    }
}

static void run_conditional(struct machine *m, const struct node *node, const struct threads *set)
{
    ref condition = node->kids[node->kind == CALL ? 3 : 0];
    struct threads yes = where(m, set, condition, true), no = where(m, set, condition, false);
    if (node->kind == CALL) {
        run_call(m, node, node->op, &yes);
        run_call(m, node, (unsigned)node->value, &no);
        return;
    }
    run_list(m, node->kids[1], &yes);
    run_list(m, node->kids[2], &no);
    if (node->kind == JUMP)
        EACH(t, &yes)
    m->frames[t].jump = node->op ? 2 * node->op + (unsigned)node->value : RETURNING;
}

/* All threads take each statement together, so a barrier has nothing to wait for. */
static void run_barrier(struct machine *m, const struct node *node, const struct threads *set)
{
    struct threads chosen = *set;
    if (node->kind == PHASE) {
        m->barriers_passed += !node->lacks_opening;
        EACH(t, set)
        chosen.has[t] = !node->kids[1] || as_type(U32, evaluate(m, node->kids[1], t)) == t;
        run_list(m, node->kids[0], &chosen);
    } else if (node->kids[0]) {
        unsigned count = 0;
        EACH(t, set)
        count += evaluate(m, node->kids[1], t) != 0;
        EACH(t, set)
        set_variable(m, node->kids[0], t, count);
    }
    m->barriers_passed += !node->lacks_closing;
}

static void run_list(struct machine *m, ref list, const struct threads *set)
{
    for (; list && !m->undefined && !is_empty(m, set); list = at(m, list)->next) {
        const struct node *node = at(m, list);
        switch (node->kind) {
        case IDLE: break;
        case ASSIGN:
        case EXCHANGE: run_assignments(m, node, set); break;
        case HANDOVER: run_handover(m, node); break;
        case WAVE: run_wave(m, node, set); break;
        case LOOP: run_loop(m, list, set); break;
        case SWITCH: run_switch(m, node, set); break;
        case BARRIER:
        case PHASE: run_barrier(m, node, set); break;
        case IF:
        case JUMP: run_conditional(m, node, set); break;
        case CALL:
            if (node->kids[3])
                run_conditional(m, node, set);
            else
                run_call(m, node, node->op, set);
            break;
        case SCOPE:
            run_list(m, node->kids[0], set);
            land(m, 2U * list);
            break;
        default: EACH(t, set) run_simple(m, node, t);
        }
    }
}

/* A communal array starts as 37 times its indices, and any other in shared or private memory as
 * zeros. */
static void run_block(struct machine *m)
{
    const struct program *program = m->program;
    for (unsigned i = 0; i < program->array_count; i++) {
        const struct array *array = &program->arrays[i];
        m->shared[i] = array->space == SHARED ? calloc(array->length, bytes_of(array->type)) : NULL;
        for (unsigned j = 0; m->shared[i] && array->communal && j < array->length; j++)
            write_memory(array->type, m->shared[i] + (size_t)j * bytes_of(array->type),
                         (number)37 * j);
    }
    const struct array *home = &program->arrays[HOME_ARRAY];
    struct threads all = {0};
    m->function = &program->functions[KERNEL];
    m->frames = new_frames(m, KERNEL);
    for (unsigned t = 0; t < m->thread_count; t++) {
        all.has[t] = true;
        size_t index = (size_t)m->block * home->length + (size_t)evaluate(m, home->owner, t);
        m->frames[t].pointer = m->memory + home->offset + index * bytes_of(home->type);
    }
    run_list(m, m->function->body, &all);
    free(m->frames);
    for (unsigned i = 0; i < program->array_count; i++)
        free(m->shared[i]);
}

bool oracle_run(const struct program *program, const struct launch *launch, unsigned wave_size,
                uint8_t *memory, struct watcher *watcher)
{
    struct machine m = {.program = program,
                        .launch = launch,
                        .wave_size = wave_size,
                        .thread_count = launch->block[0] * launch->block[1] * launch->block[2]};
    m.memory = memory;
    if (watcher)
        m.watcher = *watcher;
    for (size_t i = 0; i < INPUT_BYTES; i++)
        m.input[i] = initial_byte(i);
    for (; m.block < launch->grid[0] * launch->grid[1]; m.block++)
        run_block(&m);
    if (watcher)
        *watcher = m.watcher;
    return !m.undefined;
}
