/* Random statements, functions, arrays and launches. */
#include "generator.h"

#include <string.h>

enum { MAX_TARGETS = 8, MAX_NESTING = 4, MAX_TRIPS = 60 };

/* What may stand at a place in the program. */
struct context {
    bool together; /* every unfinished thread of the block gets here, so a barrier may */
    bool waves;    /* the language fixes which lanes get here together, so a vote may */
    bool may_return;
    unsigned nesting, trips;
    unsigned phase_form;
    unsigned target_count;
    struct target {
        ref node;
        bool uniform; /* it may hold barriers, so threads must leave it together */
    } targets[MAX_TARGETS];
};

/* Beside these, a phase may apply one kind of atomic operation. */
enum { PHASE_OWN_SLOTS = ATOMIC_EXCHANGE + 1, PHASE_ONE_WRITER };

struct builder {
    struct generator *g;
    int budget; /* statements left for this function */
    struct traits {
        bool barriers, waves, recursive;
    } functions[MAX_FUNCTIONS];
};

static ref body(struct builder *b, struct context context, unsigned most);

static struct node *at(struct generator *g, ref node)
{
    return &g->program->nodes[node];
}

static void append(struct generator *g, ref *list, ref statement)
{
    while (*list)
        list = &at(g, *list)->next;
    *list = statement;
}

static unsigned new_variable(struct generator *g, enum type type, struct variable traits)
{
    struct function *function = &g->program->functions[g->function];
    function->variables[function->variable_count] = type;
    g->variables[function->variable_count] = traits;
    return function->variable_count++;
}

static ref assignable(struct generator *g, bool uniform)
{
    for (int tries = 0; tries < 8; tries++) {
        unsigned which = below(g, g->program->functions[g->function].variable_count);
        if (g->variables[which].assignable && g->variables[which].uniform == uniform)
            return variable(g, which);
    }
    return variable(g, ARGUMENT);
}

/* Folds a value into the function's result, where no later statement can hide it. */
static ref observe(struct generator *g, ref value)
{
    if (bytes_of(at(g, value)->type) > 4 && chance(g, 60))
        value = OPERATE(g, SHIFT_RIGHT, at(g, value)->type, value,
                        constant(g, U32, 4 * bytes_of(at(g, value)->type) - PICK(g, 0, 8)));
    return NODE(g, ASSIGN,
                .kids = {variable(g, RESULT), OPERATE(g, ADD, U32,
                                                      OPERATE(g, MULTIPLY, U32, variable(g, RESULT),
                                                              constant(g, U32, 33)),
                                                      value)});
}

static ref slot_of(struct generator *g, unsigned array, unsigned slot)
{
    return NODE(g, ELEMENT, .type = g->program->arrays[array].type, .op = array, .value = true,
                .kids = {constant(g, S32, slot)});
}

static ref keep_result(struct generator *g)
{
    return NODE(g, ASSIGN, .kids = {slot_of(g, HOME_ARRAY, 0), variable(g, RESULT)});
}

static ref assignment(struct generator *g, const struct context *context)
{
    if (chance(g, 35))
        return observe(g, expression(g, 1 + below(g, 2), false));
    ref place = assignable(g, context->together && chance(g, 25));
    const struct node *target = at(g, place);
    ref value = expression(g, 1 + below(g, 2), g->variables[target->op].uniform || chance(g, 10));
    if (chance(g, 45))
        value =
            OPERATE(g, PICK(g, ADD, ADD, XOR), target->type & ~1U, variable(g, target->op), value);
    return NODE(g, ASSIGN, .kids = {place, value});
}

static ref phase_write(struct generator *g, unsigned form)
{
    ref place = form == PHASE_OWN_SLOTS ? own_element(g, g->phase_array)
                                        : any_element(g, g->phase_array, false);
    if (form >= PHASE_OWN_SLOTS)
        return NODE(g, ASSIGN, .kids = {place, expression(g, 1, false)});
    return NODE(g, ATOMIC, .op = form, .kids = {place, expression(g, 1, false)});
}

static ref store(struct generator *g, const struct context *context)
{
    unsigned marks = find_array(g, MARKS);
    if (g->phase_array && chance(g, 70))
        return phase_write(g, context->phase_form);
    if (marks && chance(g, 15))
        return NODE(g, ASSIGN, .kids = {any_element(g, marks, chance(g, 50)), constant(g, U32, 1)});
    ref place = g->with.pointers && chance(g, 35) ? NODE(g, POINTEE, .type = U32)
                                                  : own_element(g, find_array(g, OWNED));
    return NODE(g, ASSIGN, .kids = {place, expression(g, below(g, 3), false)});
}

/* Neighbouring elements one after another, as the fields of a struct are read and written. */
static ref record(struct generator *g)
{
    unsigned input = random_type(g) / 2, owned = find_array(g, OWNED), fields = 2 + below(g, 4);
    const struct array *from = &g->program->arrays[input], *to = &g->program->arrays[owned];
    enum type type = PICK(g, S32, U32, U64);
    ref number = chance(g, 60) ? builtin(g, THREAD) : index_below(g, MAX_THREADS, false), list = 0;
    if (from->length < MAX_THREADS * fields)
        return 0;
    ref first = OPERATE(g, MULTIPLY, type, number, constant(g, type, fields));
    bool reads = chance(g, 70), writes = chance(g, 60);
    for (unsigned i = 0, turn = below(g, 2); i < fields; i++) {
        unsigned field = (i + turn) % fields;
        if (chance(g, 12))
            continue;
        ref value = reads ? NODE(g, ELEMENT, .type = from->type, .op = input,
                                 .kids = {OPERATE(g, ADD, type, first, constant(g, type, field))})
                          : expression(g, 0, false);
        append(g, &list,
               writes && field < to->slots
                   ? NODE(g, ASSIGN, .kids = {slot_of(g, owned, field), value})
                   : observe(g, value));
    }
    return list;
}

static ref word_element(struct generator *g)
{
    unsigned array = find_array(g, OWNED);
    return own_element(g, g->program->arrays[array].type == U32 ? array : HOME_ARRAY);
}

static ref atomic(struct generator *g)
{
    unsigned counters = find_array(g, COUNTERS), form = below(g, 3);
    ref operand = expression(g, below(g, 2), chance(g, 30));
    if (form == 0)
        return NODE(g, TICKET,
                    .kids = {any_element(g, find_array(g, TICKETS), chance(g, 50)), operand});
    if (form == 1) /* the seed picks the counters' one operation */
        return NODE(g, ATOMIC, .op = g->program->seed % ATOMIC_EXCHANGE,
                    .kids = {any_element(g, counters, chance(g, 40)), operand});
    return NODE(g, ATOMIC, .op = below(g, ATOMIC_EXCHANGE + 1),
                .kids = {own_element(g, HOME_ARRAY), operand, assignable(g, false)});
}

/* Follows a statement by an observation of the variable that it sets. */
static ref observed(struct generator *g, ref statement)
{
    if (statement)
        append(g, &statement, observe(g, variable(g, at(g, at(g, statement)->kids[0])->op)));
    return statement;
}

static ref wave(struct builder *b)
{
    struct generator *g = b->g;
    unsigned op = below(g, WAVE_COUNT), width = PICK(g, 0, 0, 0, 2, 4, 8, 16, 32);
    b->functions[g->function].waves = true;
    ref lane = op < SHUFFLE    ? 0
               : chance(g, 50) ? constant(g, S32, PICK(g, 0, 1, 2, 4, 5, 8, 16, 17))
                               : index_below(g, 32, false);
    return NODE(g, WAVE, .type = op >= SHUFFLE && chance(g, 25) ? U64 : U32, .op = op,
                .value = width,
                .kids = {assignable(g, false),
                         op < FIRST_LANE ? condition(g, false) : expression(g, 1, false), lane});
}

static bool may_call(const struct builder *b, const struct context *context, unsigned callee)
{
    const struct traits *traits = &b->functions[callee];
    return (!traits->barriers || context->together) && (!traits->waves || context->waves);
}

/* A function calls only those after it, and itself. Callees may read any communal array. */
static ref call(struct builder *b, const struct context *context)
{
    struct generator *g = b->g;
    unsigned later = g->program->function_count - g->function - 1;
    if (!later || g->phase_array || context->trips > 8)
        return 0;
    unsigned callee = g->function + 1 + below(g, later), other = g->function + 1 + below(g, later);
    if (!may_call(b, context, callee))
        return 0;
    struct context apart = {.waves = context->waves && g->with.divergent_waves};
    bool indirect = g->with.indirect_calls && other != callee && may_call(b, &apart, callee) &&
                    may_call(b, &apart, other);
    b->functions[g->function].barriers |= b->functions[callee].barriers;
    b->functions[g->function].waves |=
        b->functions[callee].waves || (indirect && b->functions[other].waves);
    return NODE(g, CALL, .op = callee, .value = other,
                .kids = {assignable(g, false), expression(g, 1, false), index_below(g, 4, false),
                         indirect ? condition(g, false) : 0});
}

static ref recursion(struct generator *g)
{
    ref deeper = NODE(g, CALL, .op = g->function,
                      .kids = {assignable(g, false), expression(g, 1, false),
                               OPERATE(g, SUBTRACT, U32, variable(g, DEPTH), constant(g, U32, 1))});
    return NODE(g, IF, .kids = {variable(g, DEPTH), deeper});
}

/* The context inside a statement that all threads follow alike, or not. */
static struct context inside(const struct generator *g, struct context context, bool uniform)
{
    context.together &= uniform;
    context.waves &= uniform || g->with.divergent_waves;
    context.nesting++;
    return context;
}

static ref barrier(struct builder *b, struct context context)
{
    struct generator *g = b->g;
    b->functions[g->function].barriers = true;
    if (chance(g, 15))
        return observed(g, NODE(g, BARRIER, .kids = {assignable(g, false), condition(g, false)}));
    if (chance(g, 25))
        return NODE(g, BARRIER);

    unsigned array = find_array(g, COMMUNAL);
    enum type type = g->program->arrays[array].type;
    bool atomics = g->with.atomics && (type == U32 || type == U64) && chance(g, 50);
    context = inside(g, context, false);
    context.phase_form = atomics         ? below(g, ATOMIC_EXCHANGE)
                         : chance(g, 80) ? PHASE_OWN_SLOTS
                                         : PHASE_ONE_WRITER;
    context.target_count = 0;
    context.may_return = false;
    g->phase_array = array;
    ref writer = context.phase_form == PHASE_ONE_WRITER ? index_below(g, 8, true) : 0;
    ref writes = phase_write(g, context.phase_form);
    if (chance(g, 50))
        append(g, &writes, body(b, context, 2));
    g->phase_array = 0;
    ref phase = NODE(g, PHASE, .kids = {writes, writer});
    append(g, &phase, observe(g, any_element(g, array, false)));
    return phase;
}

static ref branch(struct builder *b, struct context context)
{
    struct generator *g = b->g;
    bool uniform = chance(g, 30);
    context = inside(g, context, uniform);
    return NODE(g, IF,
                .kids = {condition(g, uniform), body(b, context, 3),
                         chance(g, 45) ? body(b, context, 2) : 0});
}

static ref selection(struct builder *b, struct context context)
{
    struct generator *g = b->g;
    bool uniform = chance(g, 25);
    context = inside(g, context, uniform);
    ref selector = index_below(g, 8, uniform), cases = 0;
    for (unsigned value = below(g, 2), left = 2 + below(g, 3); left;
         left--, value += 1 + below(g, 2))
        append(g, &cases,
               NODE(g, CASE, .op = chance(g, 25), .value = value, .kids = {body(b, context, 1)}));
    return NODE(g, SWITCH, .kids = {selector, cases});
}

static ref loop(struct builder *b, struct context context)
{
    struct generator *g = b->g;
    if (context.trips * 5 > MAX_TRIPS ||
        g->program->functions[g->function].variable_count == MAX_VARIABLES)
        return 0;
    bool synchronous = context.together && chance(g, g->with.barriers ? 60 : 25);
    bool strided = !synchronous && chance(g, 20),
         two_entries = !synchronous && g->with.gotos && chance(g, 25);
    unsigned step = strided ? PICK(g, 64, 80, 96) : 1, end = strided ? 300 : 5;
    ref start = strided         ? builtin(g, THREAD)
                : chance(g, 75) ? constant(g, S32, 0)
                                : index_below(g, 3, synchronous);
    ref limit =
        OPERATE(g, ADD, S32, index_below(g, end - end / 5 + 1, synchronous || chance(g, 30)),
                constant(g, S32, below(g, 2) * end / 5));
    unsigned counter =
        new_variable(g, PICK(g, S32, S32, U32, U64, S16),
                     (struct variable){.uniform = synchronous, .bound = end + 2 * step});
    ref self = NODE(g, LOOP, .op = counter, .value = step, .kids = {start, limit});

    context = inside(g, context, synchronous);
    context.trips *= 5;
    context.waves &= !two_entries;
    context.targets[context.target_count++] = (struct target){self, synchronous};
    ref first = body(b, context, 4), entry = two_entries ? condition(g, false) : 0;
    ref second = two_entries ? body(b, context, 2) : 0;
    at(g, self)->kids[2] = first;
    at(g, self)->kids[3] = entry;
    at(g, self)->kids[4] = second;
    g->variables[counter].uniform = false;
    return self;
}

static ref scope(struct builder *b, struct context context)
{
    struct generator *g = b->g;
    ref self = NODE(g, SCOPE);
    context = inside(g, context, false);
    context.targets[context.target_count++] = (struct target){self, false};
    ref statements = body(b, context, 4);
    at(g, self)->kids[0] = statements;
    return self;
}

static ref jump(struct generator *g, struct context context)
{
    unsigned choices = g->with.gotos || !context.target_count ? context.target_count : 1;
    bool returns = context.may_return && (!choices || chance(g, 20));
    if (!returns && !choices)
        return 0;
    unsigned level = returns ? 0 : context.target_count - 1 - below(g, choices);
    /* A thread that returns from the kernel no longer counts at barriers; any other must not miss
     * one. */
    bool uniform = false;
    for (unsigned i = level; i < context.target_count; i++)
        uniform |= context.targets[i].uniform;
    if (returns && g->function == KERNEL)
        uniform = false;
    if (uniform && !context.together)
        return 0;

    ref test = condition(g, uniform || chance(g, 15));
    ref last_words = chance(g, 50) ? observe(g, expression(g, 1, false)) : 0;
    if (returns && g->function == KERNEL) {
        test = OPERATE(g, BOTH, U32, test, condition(g, false));
        append(g, &last_words, keep_result(g));
    }
    ref target = returns ? 0 : context.targets[level].node;
    return NODE(g, JUMP, .op = target, .value = at(g, target)->kind == LOOP && chance(g, 40),
                .kids = {test, last_words});
}

/* Returns one or more statements, or none if the kind that it drew cannot stand here. */
static ref statement(struct builder *b, const struct context *context)
{
    struct generator *g = b->g;
    bool nests = context->nesting < MAX_NESTING && b->budget > 1;
    switch (below(g, 37)) {
    case 0 ... 4: return nests ? branch(b, *context) : 0;
    case 5 ... 8: return nests ? loop(b, *context) : 0;
    case 9: return nests ? selection(b, *context) : 0;
    case 10: return nests && g->with.gotos ? scope(b, *context) : 0;
    case 11 ... 14: return jump(g, *context);
    case 15 ... 17: return context->together && g->with.barriers ? barrier(b, *context) : 0;
    case 18 ... 20: return context->waves ? observed(g, wave(b)) : 0;
    case 21 ... 22: return observed(g, call(b, context));
    case 23: return g->with.atomics ? atomic(g) : 0;
    case 24:
        return g->with.pointers
                   ? NODE(g, POINT, .kids = {condition(g, false), word_element(g), word_element(g)})
                   : 0;
    case 25 ... 27: return store(g, context);
    case 28:
        return g->with.waits ? NODE(g, IDLE,
                                    .op = PICK(g, FENCE, BLOCK_FENCE, SLEEP, SLEEP, UNREACHED_TRAP,
                                               UNREACHED_TRAP),
                                    .kids = {condition(g, false)})
                             : 0;
    case 29 ... 30: return observe(g, probe(g));
    case 31 ... 32: return record(g);
    default: return assignment(g, context);
    }
}

static ref body(struct builder *b, struct context context, unsigned most)
{
    ref list = 0;
    unsigned count = context.nesting ? 1 + below(b->g, most) : most;
    while (count && (b->budget > 0 || !list)) {
        b->budget--;
        ref made = statement(b, &context);
        append(b->g, &list, made);
        count -= made != 0;
        b->budget += !made;
    }
    return list;
}

static void make_function(struct builder *b, unsigned which)
{
    struct generator *g = b->g;
    struct function *function = &g->program->functions[which];
    bool is_kernel = which == KERNEL, recursive = !is_kernel && g->with.recursion && chance(g, 50);
    bool together = is_kernel || (!recursive && g->with.barriers && chance(g, 40));
    g->function = which;
    function->inlining =
        recursive ? LEFT_TO_COMPILER
                  : PICK(g, LEFT_TO_COMPILER, NEVER_INLINED, NEVER_INLINED, ALWAYS_INLINED);
    new_variable(g, U32, (struct variable){0});
    new_variable(g, U32, (struct variable){.assignable = true});
    new_variable(g, U32, (struct variable){.bound = 4});
    for (unsigned left = is_kernel ? 2 + below(g, 3) : 1; left; left--) {
        bool uniform = together && chance(g, 25);
        ref value = expression(g, 1, uniform);
        unsigned made = new_variable(g, random_type(g),
                                     (struct variable){.assignable = true, .uniform = uniform});
        append(g, &function->body, NODE(g, ASSIGN, .kids = {variable(g, made), value}));
    }

    /* Uniform variables stay so only if the function is entered together, as for a barrier. */
    b->functions[which].barriers = together;
    b->budget = is_kernel ? 8 + (int)below(g, 16) : 2 + (int)below(g, 3);
    struct context context = {.together = together,
                              .waves = g->with.waves && !recursive,
                              .may_return = g->with.returns && (is_kernel || !together),
                              .trips = is_kernel ? 1 : 5};
    append(g, &function->body, body(b, context, 16));
    for (unsigned left = is_kernel ? 3 : 0; left; left--)
        append(g, &function->body, observe(g, probe(g)));
    if (recursive)
        append(g, &function->body, recursion(g));
    for (unsigned i = ARGUMENT; i < function->variable_count; i++)
        if (i != DEPTH)
            append(g, &function->body, observe(g, variable(g, i)));
    for (unsigned i = INPUT_ARRAYS; i < g->program->array_count; i++)
        if (g->roles[i] == OWNED && g->program->arrays[i].space >= SHARED && is_kernel)
            append(g, &function->body, observe(g, own_element(g, i)));
    if (is_kernel)
        append(g, &function->body, keep_result(g));
}

/* Any one-to-one map of a block's threads into 0 .. MAX_THREADS - 1. */
static ref permutation(struct generator *g)
{
    ref thread = builtin(g, THREAD);
    switch (below(g, 9)) {
    case 0: return OPERATE(g, SUBTRACT, S32, constant(g, S32, MAX_THREADS - 1), thread);
    case 1: return OPERATE(g, XOR, U32, thread, constant(g, U32, PICK(g, 1, 3, 8, 16, 21, 32)));
    case 2: return OPERATE(g, MULTIPLY, U8, thread, constant(g, U8, PICK(g, 3, 5, 77)));
    case 3: return OPERATE(g, ADD, U8, thread, builtin(g, LARGE_ARGUMENT));
    default: return thread;
    }
}

static void add_array(struct generator *g, enum role role, enum space space, enum type type)
{
    struct program *program = g->program;
    struct array array = {.space = space,
                          .type = type,
                          .slots = PICK(g, 1, 2, 3, 4),
                          .stride = MAX_THREADS,
                          .communal = role == COMMUNAL || role == READ_ONLY};
    if (space == PRIVATE) {
        array.length = array.slots = 2 + below(g, MAX_SLOTS - 1);
        array.stride = 1;
    } else if (role == OWNED || role == COMMUNAL) {
        array.length = array.slots * MAX_THREADS;
        array.owner = permutation(g);
        if (chance(g, 40)) {
            array.owner =
                OPERATE(g, MULTIPLY, PICK(g, S32, U32), array.owner, constant(g, U32, array.slots));
            array.stride = 1;
        }
    } else {
        array.length = role == READ_ONLY ? PICK(g, 7, 16, 40, 64, 100) : PICK(g, 4, 20, 512);
    }
    if (space < SHARED) { /* a ticket array's second half takes the sums */
        array.offset = program->memory_bytes;
        unsigned copies = space == PER_BLOCK ? MAX_BLOCKS : role == TICKETS ? 2 : 1;
        program->memory_bytes += (copies * array.length * bytes_of(type) + 63) / 64 * 64;
    }
    g->roles[program->array_count] = role;
    program->arrays[program->array_count++] = array;
}

static void make_arrays(struct generator *g)
{
    struct program *program = g->program;
    for (enum type type = U8; type < TYPE_COUNT; type += 2)
        program->arrays[program->array_count++] =
            (struct array){.space = INPUT, .type = type, .length = INPUT_BYTES / bytes_of(type)};
    add_array(g, OWNED, PER_BLOCK, U32);
    add_array(g, OWNED, PER_BLOCK, random_type(g));
    if (chance(g, 30))
        add_array(g, OWNED, SHARED, g->with.pointers ? U32 : random_type(g));
    if (chance(g, 30))
        add_array(g, MARKS, GRID_WIDE, PICK(g, U8, U32, U64));
    if (g->with.private_arrays)
        add_array(g, OWNED, PRIVATE, g->with.pointers ? U32 : random_type(g));
    for (int left = g->with.barriers ? 1 + (int)below(g, 2) : 0; left; left--) {
        enum space space = PICK(g, SHARED, SHARED, SHARED, PER_BLOCK);
        add_array(g, COMMUNAL, space, random_type(g));
    }
    if (g->with.barriers && chance(g, 30))
        add_array(g, READ_ONLY, SHARED, U32);
    if (g->with.atomics) {
        add_array(g, COUNTERS, GRID_WIDE, PICK(g, U32, S32, U64));
        add_array(g, TICKETS, GRID_WIDE, PICK(g, U32, U64));
    }
}

static struct launch make_launch(struct generator *g)
{
    struct launch launch = {.block = {1, 1, 1}, .grid = {1 + below(g, 2), 1 + chance(g, 25)}};
    unsigned *block = launch.block;
    if (g->program->one_dimensional) {
        block[0] = chance(g, 55) ? PICK(g, 16, 32, 64, 64, 96, 128, 128, 256) : 1 + below(g, 200);
    } else {
        block[0] = chance(g, 55) ? PICK(g, 2, 4, 8, 8, 16, 16, 32, 64) : 1 + below(g, 50);
        block[2] = chance(g, 35) ? 2 + below(g, 2) : 1;
        unsigned room = MAX_THREADS / (block[0] * block[2]);
        block[1] = 1 + below(g, room < 12 ? room : 12);
    }
    launch.large = PICK(g, 0, 128, 256, 1U << 15, 1U << 16, 1U << 31, 1U << 31);
    launch.large -= 1 + below(g, 60);
    launch.small = below(g, 70);
    launch.wide = 1ULL << PICK(g, 31, 32, 32, 63);
    launch.wide -= below(g, 50);
    return launch;
}

void generate(struct program *program, uint64_t seed, struct features excluded)
{
    memset(program, 0, offsetof(struct program, nodes) + sizeof *program->nodes);
    program->seed = seed;
    program->node_count = 1;
    struct generator g = {.program = program, .random = seed * 0xd1342543de82ef95};
#define DRAW(name) g.with.name = chance(&g, 45) && !excluded.name;
    FEATURES(DRAW)
#undef DRAW
    g.with.divergent_waves = chance(&g, 85) && !excluded.divergent_waves;
    g.with.int128 &= chance(&g, 25);
    g.with.calls &= chance(&g, 60);
    g.with.returns &= g.with.divergent_waves || !g.with.waves;
    program->uses_waves = g.with.waves;
    program->one_dimensional = chance(&g, 50);
    make_arrays(&g);

    struct builder b = {.g = &g};
    program->function_count = g.with.calls ? 2 + below(&g, 2) : 1;
    for (unsigned which = program->function_count; which--;)
        make_function(&b, which);
    /* The runtime compiles the first few shapes one by one, and serves the rest with general code.
     */
    program->launch_count = chance(&g, 4) ? MAX_LAUNCHES : 1 + chance(&g, 12);
    for (unsigned i = 0; i < program->launch_count; i++)
        program->launches[i] = make_launch(&g);
}
