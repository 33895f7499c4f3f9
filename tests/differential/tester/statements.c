/* Random statements and functions. */
#include "generator.h"

enum { MAX_TARGETS = 8, MAX_NESTING = 4, MAX_TRIPS = 60 };

/* What may stand at a place in the program. */
struct context {
    bool together; /* every unfinished thread of the block gets here, so a barrier may */
    bool waves;    /* the language fixes which lanes get here together, so a vote may */
    bool in_step;  /* and also what the others have done by then, so an exchange may */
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
    int budget;                    /* statements left for this function */
    unsigned exchanges, handovers; /* so far; a call of a function with exchanges counts as one */
    bool kernel_returns;
    struct traits {
        bool barriers, waves, exchanges;
    } functions[MAX_FUNCTIONS];
};

static ref body(struct builder *b, struct context context, unsigned most);

void append(struct generator *g, ref *list, ref statement)
{
    while (*list)
        list = &at(g, *list)->next;
    *list = statement;
}

unsigned new_variable(struct generator *g, enum type type, struct variable traits)
{
    struct function *function = &g->program->functions[g->function];
    function->variables[function->variable_count] = type;
    g->variables[function->variable_count] = traits;
    return function->variable_count++;
}

ref assignable(struct generator *g, bool uniform)
{
    for (int tries = 0; tries < 8; tries++) {
        unsigned which = below(g, g->program->functions[g->function].variable_count);
        if (g->variables[which].assignable && g->variables[which].uniform == uniform)
            return variable(g, which);
    }
    return variable(g, ARGUMENT);
}

ref observe(struct generator *g, ref value)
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

/* The seed picks the counters' one operation. */
static ref count(struct generator *g, ref operand)
{
    unsigned counters = find_array(g, COUNTERS);
    return NODE(g, ATOMIC, .op = g->program->seed % ATOMIC_EXCHANGE,
                .kids = {any_element(g, counters, chance(g, 40)), operand});
}

static ref atomic(struct generator *g)
{
    unsigned form = below(g, 3);
    ref operand = expression(g, below(g, 2), chance(g, 30));
    if (form == 0)
        return NODE(g, TICKET,
                    .kids = {any_element(g, find_array(g, TICKETS), chance(g, 50)), operand});
    if (form == 1)
        return count(g, operand);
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
    return (!traits->barriers || context->together) && (!traits->waves || context->waves) &&
           (!traits->exchanges || context->in_step);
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
    b->exchanges += b->functions[callee].exchanges;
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
    unsigned exchanges = b->exchanges;
    ref test = condition(g, uniform), first = body(b, context, 3);
    /* Either arm of a divergent branch may run first. */
    context.in_step &= uniform || b->exchanges == exchanges;
    return NODE(g, IF, .kids = {test, first, chance(g, 45) ? body(b, context, 2) : 0});
}

static ref selection(struct builder *b, struct context context)
{
    struct generator *g = b->g;
    bool uniform = chance(g, 25);
    context = inside(g, context, uniform);
    context.in_step &= uniform;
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
    context.in_step &= !two_entries;
    unsigned exchanges = b->exchanges;
    context.targets[context.target_count++] = (struct target){self, synchronous};
    ref first = body(b, context, 4), entry = two_entries ? condition(g, false) : 0;
    ref second = two_entries ? body(b, context, 2) : 0;
    at(g, self)->kids[2] = first;
    at(g, self)->kids[3] = entry;
    at(g, self)->kids[4] = second;
    at(g, self)->stays_rolled = !synchronous && b->exchanges != exchanges;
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

static ref jump(struct builder *b, struct context context)
{
    struct generator *g = b->g;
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
        b->kernel_returns = true;
    }
    ref target = returns ? 0 : context.targets[level].node;
    return NODE(g, JUMP, .op = target, .value = at(g, target)->kind == LOOP && chance(g, 40),
                .kids = {test, last_words});
}

static ref exchange_if_allowed(struct builder *b, const struct context *context)
{
    const struct program *program = b->g->program;
    bool only_once = program->arrays[program->exchanged].ordering == ONLY_ONCE;
    if (!context->in_step || (only_once && (b->exchanges || context->trips > 1)))
        return 0;
    b->exchanges++;
    return exchange(b->g);
}

static ref handover_if_allowed(struct builder *b, const struct context *context)
{
    struct generator *g = b->g;
    bool all_arrive = g->function == KERNEL && !context->nesting && !b->kernel_returns;
    if (!g->with.handovers || !all_arrive || b->handovers == MAX_HANDOVERS)
        return 0;
    return observed(g, handover(g, b->handovers++));
}

/* Returns one or more statements, or none if the kind that it drew cannot stand here. */
static ref statement(struct builder *b, const struct context *context)
{
    struct generator *g = b->g;
    bool nests = context->nesting < MAX_NESTING && b->budget > 1;
    switch (below(g, 56)) {
    case 0 ... 4: return nests ? branch(b, *context) : 0;
    case 5 ... 8: return nests ? loop(b, *context) : 0;
    case 9: return nests ? selection(b, *context) : 0;
    case 10: return nests && g->with.gotos ? scope(b, *context) : 0;
    case 11 ... 14: return jump(b, *context);
    case 15 ... 17: return context->together && g->with.barriers ? barrier(b, *context) : 0;
    case 18 ... 20: return context->waves ? observed(g, wave(b)) : 0;
    case 21 ... 22: return observed(g, call(b, context));
    case 23:
    case 50 ... 51: return g->with.atomics ? atomic(g) : 0;
    case 24:
        return g->with.pointers
                   ? NODE(g, POINT, .kids = {condition(g, false), word_element(g), word_element(g)})
                   : 0;
    case 25 ... 27: return g->stores_once ? 0 : store(g, context);
    case 28:
        return g->with.waits ? NODE(g, IDLE,
                                    .op = PICK(g, FENCE, BLOCK_FENCE, SLEEP, SLEEP, UNREACHED_TRAP,
                                               UNREACHED_TRAP),
                                    .kids = {condition(g, false)})
                             : 0;
    case 29 ... 30: return observe(g, probe(g));
    case 31 ... 32: return g->stores_once ? 0 : record(g);
    case 33 ... 40: return exchange_if_allowed(b, context);
    case 41 ... 44: return g->with.misaligned ? misaligned_accesses(g) : 0;
    case 45 ... 49: return handover_if_allowed(b, context);
    default: return assignment(g, context);
    }
}

static ref body(struct builder *b, struct context context, unsigned most)
{
    ref list = 0;
    unsigned left = context.nesting ? 1 + below(b->g, most) : most;
    while (left && (b->budget > 0 || !list)) {
        b->budget--;
        ref made = statement(b, &context);
        append(b->g, &list, made);
        left -= made != 0;
        b->budget += !made;
    }
    return list;
}

/* Compiling takes most of the tester's time, and grows faster than a kernel's length. */
static int statement_budget(struct generator *g)
{
    if (g->function != KERNEL || g->scale == BEYOND_CACHE)
        return 2 + (int)below(g, 2);
    return g->scale == MANY_BLOCKS ? 4 + (int)below(g, 4) : 6 + (int)below(g, 10);
}

/* The compiler judges by the strides of its accesses how much memory a launch passes over. This
 * one counts for a cache line a thread, so that a million threads are enough. */
static ref read_cache_line(struct generator *g)
{
    enum { WORDS_IN_LINE = 16 };
    ref index = OPERATE(g, MULTIPLY, U32, builtin(g, THREAD), constant(g, U32, WORDS_IN_LINE));
    return observe(g, NODE(g, ELEMENT, .type = U32, .op = U32 / 2, .kids = {index}));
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
    if (g->scale == BEYOND_CACHE)
        append(g, &function->body, read_cache_line(g));
    for (unsigned left = is_kernel ? 2 + below(g, 2) : 1; left; left--) {
        bool uniform = together && chance(g, 25);
        ref value = expression(g, 1, uniform);
        unsigned made = new_variable(g, random_type(g),
                                     (struct variable){.assignable = true, .uniform = uniform});
        append(g, &function->body, NODE(g, ASSIGN, .kids = {variable(g, made), value}));
    }

    /* Uniform variables stay so only if the function is entered together, as for a barrier. */
    b->functions[which].barriers = together;
    b->budget = statement_budget(g);
    struct context context = {.together = together,
                              .waves = g->with.waves && !recursive,
                              .in_step = g->with.lockstep && !recursive,
                              .may_return = g->with.returns && (is_kernel || !together),
                              .trips = is_kernel ? 1 : 5};
    unsigned exchanges = b->exchanges;
    append(g, &function->body, body(b, context, 16));
    b->functions[which].exchanges = b->exchanges != exchanges;
    for (unsigned left = is_kernel ? 2 : 0; left; left--)
        append(g, &function->body, observe(g, probe(g)));
    if (g->scale == MANY_BLOCKS && g->with.atomics)
        append(g, &function->body, count(g, expression(g, 1, false)));
    if (recursive)
        append(g, &function->body, recursion(g));
    for (unsigned i = ARGUMENT; i < function->variable_count; i++)
        if (i != DEPTH)
            append(g, &function->body, observe(g, variable(g, i)));
    for (unsigned i = INPUT_ARRAYS; i < g->program->array_count; i++)
        if ((g->roles[i] == OWNED || g->roles[i] == EXCHANGED) &&
            g->program->arrays[i].space >= SHARED && is_kernel)
            append(g, &function->body, observe(g, own_element(g, i)));
    if (is_kernel)
        append(g, &function->body, keep_result(g));
}

void make_functions(struct generator *g)
{
    struct builder b = {.g = g};
    g->program->function_count = g->with.calls ? 2 + below(g, 2) : 1;
    for (unsigned which = g->program->function_count; which--;)
        make_function(&b, which);
}
