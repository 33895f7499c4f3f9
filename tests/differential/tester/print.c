#include "print.h"

#include <inttypes.h>
#include <stdarg.h>

static const char *const type_names[] = {"u8",  "s8",  "u16", "s16",  "u32",
                                         "s32", "u64", "s64", "u128", "s128"};
static const char *const builtin_names[] = {"(u32)threadIdx.x",
                                            "(u32)threadIdx.y",
                                            "(u32)threadIdx.z",
                                            "thread",
                                            "lane_id()",
                                            "(thread / warpSize)",
                                            "block",
                                            "(u32)blockDim.x",
                                            "(u32)blockDim.y",
                                            "threads",
                                            "large",
                                            "small",
                                            "wide",
                                            [WAVE_SIZE] = "(u32)warpSize"};
static const char *const operator_names[] = {
    "+",     "-",        "*",        "/",         "%",           "&",      "|",          "^",
    "<<",    ">>",       "<",        "<=",        "==",          "!=",     "&&",         "||",
    "least", "greatest", "in_float", "in_double", "shared_bits", "rotate", "from_vector"};
static const char *const atomic_names[] = {"Add", "Max", "Min", "Or", "And", "Xor", "Exch"};
static const char *const idle_formats[] = {"__threadfence()", "__threadfence_block()", "nap(0)",
                                           "if (%e && !yes) trap()", "take_lock(&%e, %e)"};
static const char *const wave_names[] = {"ballot", "any",     "all",       "first_lane",
                                         "shfl",   "shfl_up", "shfl_down", "shfl_xor"};
static const char *const sender_names[] = {"PREVIOUS_WAVE", "NEXT_WAVE", "PREVIOUS_BLOCK"};
static const char *const poll_names[] = {"poll_volatile", "poll_atomic", "poll_acquire",
                                         "poll_and_sleep"};

struct printer {
    FILE *out;
    const struct program *program;
    unsigned function, indent;
    ref breaks, continues; /* what a plain break or continue would reach */
    bool used_arrays[MAX_ARRAYS], used_functions[MAX_FUNCTIONS], labelled[MAX_NODES][2];
};

static void print_expression(struct printer *p, ref expression);

static const struct node *at(const struct printer *p, ref node)
{
    return &p->program->nodes[node];
}

/* %s and %u are as in printf. %t is a type, %e an expression, %c a type and an expression to
 * convert to it, and %> the indentation. */
static void say(struct printer *p, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (const char *c = format; *c; c++) {
        if (*c != '%') {
            fputc(*c, p->out);
        } else if (*++c == '>') {
            fprintf(p->out, "%*s", 2 * (int)p->indent, "");
        } else if (*c == 's') {
            fputs(va_arg(arguments, const char *), p->out);
        } else {
            unsigned word = va_arg(arguments, unsigned),
                     expression = *c == 'c' ? va_arg(arguments, unsigned) : word;
            if (*c == 'u')
                fprintf(p->out, "%u", word);
            else if (*c == 't')
                fputs(type_names[word], p->out);
            else if (*c == 'c' && at(p, (ref)expression)->type != word)
                fprintf(p->out, "(%s)", type_names[word]);
            if (*c == 'c' || *c == 'e')
                print_expression(p, (ref)expression);
        }
    }
    va_end(arguments);
}

static void print_constant(struct printer *p, const struct node *node)
{
    if (node->value < 1000 && (node->type == S32 || node->type == U32))
        fprintf(p->out, "%" PRIu64 "%s", node->value, node->type == U32 ? "u" : "");
    else
        fprintf(p->out, "(%s)%#" PRIx64 "ull", type_names[node->type], node->value);
}

/* A pointer to the block's copy. The place of every other array in dynamic shared memory is hidden
 * from the compiler, as it is where an argument gives the size of the array before. */
static void print_array(struct printer *p, unsigned which)
{
    const struct array *array = &p->program->arrays[which];
    if (array->space == INPUT)
        say(p, "((const %t *)input)", array->type);
    else if (array->dynamic)
        say(p, "((%t *)(dynamic + %u)%s)", array->type, array->offset, which % 2 ? " + zero" : "");
    else if (array->space >= SHARED)
        say(p, "a%u", which);
    else if (array->space == GRID_WIDE)
        say(p, "((%t *)(memory + %u))", array->type, array->offset);
    else
        say(p, "((%t *)(memory + %u) + block * %u)", array->type, array->offset, array->length);
}

static void print_index(struct printer *p, const struct node *node)
{
    const struct array *array = &p->program->arrays[node->op];
    say(p, node->wrap ? "WRAP%u(" : "", node->wrap);
    if (node->value && array->owner)
        say(p, "%e + %u * ", array->owner, array->stride);
    say(p, node->wrap ? "%e)" : "%e", node->kids[0]);
    if (array->ordering == OPAQUE_INDEX && !node->value)
        say(p, " + zero");
    if (node->shift)
        fprintf(p->out, " + %dll", node->shift);
}

static void print_element(struct printer *p, const struct node *node)
{
    const struct array *array = &p->program->arrays[node->op];
    if (node->alignment) {
        say(p,
            node->alignment == AS_VECTOR ? "(*(words *)((u8 *)"
            : node->alignment == PACKED  ? "(*(packed_%t *)((u8 *)"
                                         : "(*(any_%t *)((u8 *)",
            node->type);
        print_array(p, node->op);
        say(p, " + (");
        print_index(p, node);
        say(p, ")))");
        return;
    }
    if (array->ordering == SECOND_POINTER && !node->value) {
        say(p, "((const %t *)alias + block * %u)", array->type, array->length);
    } else if (array->ordering == VOLATILE) {
        say(p, "((volatile %t *)", array->type);
        print_array(p, node->op);
        say(p, ")");
    } else {
        print_array(p, node->op);
    }
    say(p, "[");
    print_index(p, node);
    say(p, "]");
}

static void print_expression(struct printer *p, ref expression)
{
    const struct node *node = at(p, expression);
    const ref *kids = node->kids;
    enum type type = node->type;
    switch (node->kind) {
    case CONSTANT: print_constant(p, node); break;
    case BUILTIN: say(p, "%s", builtin_names[node->op]); break;
    case VARIABLE: say(p, "v%u", node->op); break;
    case ELEMENT: print_element(p, node); break;
    case POINTEE: say(p, "(*pointer)"); break;
    case CAST: say(p, "(%t)%e", type, kids[0]); break;
    case CHOICE: say(p, "(%e ? %c : %c)", kids[0], type, kids[1], type, kids[2]); break;
    default:
        if (node->op >= LEAST) {
            say(p, "%s(%c, %c)", operator_names[node->op], type, kids[0], type, kids[1]);
            break;
        }
        if (type < U32 || node->op >= LESS)
            say(p, "(%t)", type);
        /* Two u16 would be multiplied as int, which can overflow. */
        say(p, "(%s%c %s %c)", type == U16 && node->op == MULTIPLY ? "1u * " : "", type, kids[0],
            operator_names[node->op], type, kids[1]);
    }
}

static void print_list(struct printer *p, ref list);

static void print_body(struct printer *p, ref list)
{
    p->indent++;
    print_list(p, list);
    p->indent--;
}

static void print_label(struct printer *p, ref target, bool continues)
{
    if (p->labelled[target][continues])
        say(p, "%>%s%u:;\n", continues ? "next" : "after", target);
}

static void print_loop(struct printer *p, ref loop)
{
    const struct node *node = at(p, loop);
    ref breaks = p->breaks, continues = p->continues;
    p->breaks = p->continues = loop;
    say(p, "%>v%u = %e;\n", node->op, node->kids[0]);
    if (node->kids[3])
        say(p, "%>if (%e) goto middle%u;\n", node->kids[3], loop);
    say(p, node->stays_rolled ? "#pragma nounroll\n" : "");
    say(p, "%>for (; v%u < %c; v%u += %u) {\n", node->op,
        p->program->functions[p->function].variables[node->op], node->kids[1], node->op,
        (unsigned)node->value);
    print_body(p, node->kids[2]);
    if (node->kids[3])
        say(p, "%>middle%u:;\n", loop);
    print_body(p, node->kids[4]);
    print_label(p, loop, true);
    say(p, "%>}\n");
    print_label(p, loop, false);
    p->breaks = breaks;
    p->continues = continues;
}

/* If a jump were provably always taken, the code before it would leave the loop, and a vote there
 * would have no defined set of lanes. `yes` keeps that from the compiler. */
static void print_jump(struct printer *p, const struct node *node)
{
    say(p, "%>if (%e%s) {\n", node->kids[0], p->program->uses_waves ? " && yes" : "");
    print_body(p, node->kids[1]);
    if (!node->op) {
        say(p, "%>  return%s;\n", p->function == KERNEL ? "" : " v0");
    } else if (node->op == (node->value ? p->continues : p->breaks)) {
        say(p, "%>  %s;\n", node->value ? "continue" : "break");
    } else {
        say(p, "%>  goto %s%u;\n", node->value ? "next" : "after", node->op);
        p->labelled[node->op][node->value] = true;
    }
    say(p, "%>}\n");
}

static void print_switch(struct printer *p, const struct node *node)
{
    ref breaks = p->breaks;
    p->breaks = 0;
    say(p, "%>switch (%c) {\n", U32, node->kids[0]);
    for (ref one = node->kids[1]; one; one = at(p, one)->next) {
        say(p, at(p, one)->next ? "%>case %u:;\n" : "%>default:;\n", (unsigned)at(p, one)->value);
        print_body(p, at(p, one)->kids[0]);
        if (!at(p, one)->op)
            say(p, "%>  break;\n");
    }
    say(p, "%>}\n");
    p->breaks = breaks;
}

static void print_exchange(struct printer *p, const struct node *node)
{
    const ref *kids = node->kids;
    const struct array *array = &p->program->arrays[p->program->exchanged];
    const char *fence = array->ordering == COMPILER_FENCE ? "compiler_fence(); "
                        : array->ordering == WAVE_BARRIER ? "wave_barrier(); "
                                                          : "";
    say(p, "%>{\n%>  %s%t first = %e", fence, array->type, kids[1]);
    say(p, kids[2] ? ", second = %e;\n" : ";\n", kids[3]);
    /* LLVM reuses a load past a store of that very value, wherever the store went. */
    bool by_aliasing = array->ordering == OPAQUE_INDEX || array->ordering == SECOND_POINTER;
    const char *disguise = by_aliasing ? " ^ zero" : "";
    say(p, "%>  %s%e = first%s;\n", fence, kids[0], disguise);
    say(p, kids[2] ? "%>  %e = second%s;\n%>}\n" : "%>}\n", kids[2], disguise);
}

static void print_handover(struct printer *p, const struct node *node)
{
    const struct array *array = &p->program->arrays[p->program->mailboxes];
    say(p, "%e = hand_over<%s, %s, %u, %u>(", node->kids[0], sender_names[node->op],
        poll_names[node->poll], node->one_lane_polls, node->relays);
    print_array(p, p->program->mailboxes);
    say(p, " + %u, %u, %u, %e, thread, threads, block)", (unsigned)node->value * array->stride,
        array->stride, array->length, node->kids[1]);
}

static void print_simple(struct printer *p, const struct node *node)
{
    const ref *kids = node->kids;
    enum type type = at(p, kids[0])->type;
    switch (node->kind) {
    case ASSIGN: say(p, "%e = %e", kids[0], kids[1]); break;
    case POINT: say(p, "pointer = %e ? &%e : &%e", kids[0], kids[1], kids[2]); break;
    case TICKET:
        say(p, "ticket(&%e, %u, %c)", kids[0], p->program->arrays[at(p, kids[0])->op].length, type,
            kids[1]);
        break;
    case HANDOVER: print_handover(p, node); break;
    case IDLE: say(p, idle_formats[node->op], kids[0], kids[1]); break;
    case ATOMIC:
        say(p, kids[2] ? "%e = " : "", kids[2]);
        say(p, "atomic%s(&%e, %c)", atomic_names[node->op], kids[0], type, kids[1]);
        break;
    case WAVE:
        say(p, "%e = %s(%c", kids[0], wave_names[node->op], node->type, kids[1]);
        say(p,
            !kids[2]      ? ")"
            : node->value ? ", %e, %u)"
                          : ", %e, warpSize)",
            kids[2], (unsigned)node->value);
        break;
    case CALL:
        if (kids[3])
            say(p, "%e = (%e ? f%u : f%u)", kids[0], kids[3], node->op, (unsigned)node->value);
        else
            say(p, "%e = f%u", kids[0], node->op);
        say(p, "(ARGUMENTS, pointer, %e, %e)", kids[1], kids[2]);
        break;
    default:
        say(p, kids[0] ? "%e = __syncthreads_count(%e != 0)" : "__syncthreads()", kids[0], kids[1]);
    }
}

static void print_list(struct printer *p, ref list)
{
    for (; list; list = at(p, list)->next) {
        const struct node *node = at(p, list);
        const ref *kids = node->kids;
        switch (node->kind) {
        case LOOP: print_loop(p, list); break;
        case JUMP: print_jump(p, node); break;
        case EXCHANGE: print_exchange(p, node); break;
        case SWITCH: print_switch(p, node); break;
        case SCOPE:
            print_list(p, kids[0]);
            print_label(p, list, false);
            break;
        case IF:
            say(p, "%>if (%e) {\n", kids[0]);
            print_body(p, kids[1]);
            say(p, kids[2] ? "%>} else {\n" : "");
            print_body(p, kids[2]);
            say(p, "%>}\n");
            break;
        case PHASE:
            say(p, node->lacks_opening ? "" : "%>__syncthreads();\n");
            say(p, kids[1] ? "%>if (thread == %c) {\n" : "%>{\n", U32, kids[1]);
            print_body(p, kids[0]);
            say(p, node->lacks_closing ? "%>}\n" : "%>}\n%>__syncthreads();\n");
            break;
        default:
            say(p, "%>");
            print_simple(p, node);
            say(p, ";\n");
        }
    }
}

static void mark_function(struct printer *p, unsigned function);

static void mark_used(struct printer *p, ref list)
{
    for (; list; list = at(p, list)->next) {
        const struct node *node = at(p, list);
        if (node->kind == ELEMENT)
            p->used_arrays[node->op] = true;
        if (node->kind == HANDOVER)
            p->used_arrays[p->program->mailboxes] = true;
        if (node->kind == CALL) {
            mark_function(p, node->op);
            mark_function(p, node->kids[3] ? (unsigned)node->value : node->op);
        }
        for (unsigned i = 0; i < MAX_KIDS; i++)
            mark_used(p, node->kids[i]);
    }
}

static void mark_function(struct printer *p, unsigned function)
{
    if (!p->used_functions[function]) {
        p->used_functions[function] = true;
        mark_used(p, p->program->functions[function].body);
    }
}

static void print_private_array(struct printer *p, unsigned which)
{
    const struct array *array = &p->program->arrays[which];
    say(p, "  %t a%u[%u]%s;\n", array->type, which, array->length, array->unwritten ? "" : " = {}");
    for (unsigned i = 0; array->unwritten && i < array->length; i++)
        if (!(array->unwritten >> i & 1))
            say(p, "  a%u[%u] = 0;\n", which, i);
}

static void print_initial_arrays(struct printer *p)
{
    bool filled = false;
    for (unsigned i = 0; i < p->program->array_count; i++) {
        const struct array *a = &p->program->arrays[i];
        if (p->used_arrays[i] && a->space == PRIVATE)
            print_private_array(p, i);
        if (!p->used_arrays[i] || a->space != SHARED || a->unwritten || p->function != KERNEL)
            continue;
        say(p,
            a->communal ? "  for (u32 i = thread; i < %u; i += threads) "
                        : "  for (int i = 0; i < %u; i++) ",
            a->communal ? a->length : a->slots);
        print_array(p, i);
        say(p, a->communal ? "[i] = 37 * i;\n" : "[%e + %u * i] = 0;\n", a->owner, a->stride);
        filled |= a->communal;
    }
    say(p, filled ? "  __syncthreads();\n" : "");
}

static void print_block_number(struct printer *p)
{
    unsigned idle = p->program->setting.idle_blocks;
    say(p, "  const u32 %s = ", idle ? "launched" : "block");
    /* The compiler looks for this sum when it lets gangs span blocks. */
    say(p, p->program->seed % 2
               ? "blockIdx.y * gridDim.x + blockIdx.x;\n"
               : "(blockIdx.y * blockDim.y + threadIdx.y) / blockDim.y * gridDim.x +\n"
                 "                    (blockIdx.x * blockDim.x + threadIdx.x) / blockDim.x;\n");
    if (idle)
        say(p, "  const u32 block = launched / %u;\n", idle + 1);
    if (idle && p->function == KERNEL)
        say(p, "  if (launched - block * %u != %u) return;\n", idle + 1, idle);
}

static void print_function(struct printer *p, unsigned which)
{
    static const char *const inlinings[] = {"", "__attribute__((noinline)) ", "__forceinline__ "};
    const struct function *function = &p->program->functions[which];
    const struct array *home = &p->program->arrays[HOME_ARRAY];
    p->function = which;
    if (which == KERNEL)
        fprintf(p->out, "extern \"C\" __global__ void k%" PRIu64 "(PARAMETERS) {\n",
                p->program->seed);
    else
        say(p, "static __device__ %su32 f%u(PARAMETERS, u32 *pointer, u32 v1, u32 v2) {\n",
            inlinings[function->inlining], which);
    say(p, p->program->one_dimensional
               ? "  const u32 thread = threadIdx.x, threads = blockDim.x;\n"
               : "  const u32 thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + "
                 "threadIdx.x;\n"
                 "  const u32 threads = blockDim.x * blockDim.y * blockDim.z;\n");
    print_block_number(p);
    if (which == KERNEL && p->program->setting.bias)
        fprintf(p->out, "  memory += %d + (s32)zero;\n", p->program->setting.bias);
    say(p, " ");
    for (unsigned i = 0; i < function->variable_count; i++)
        if (which == KERNEL || (i != ARGUMENT && i != DEPTH))
            say(p, " %t v%u%s;", function->variables[i], i,
                function->unwritten >> i & 1 ? "" : " = 0");
    say(p, "\n");
    if (which == KERNEL)
        say(p, "  u32 *pointer = (u32 *)(memory + %u) + block * %u + %e;\n", home->offset,
            home->length, home->owner);
    print_initial_arrays(p);
    print_body(p, function->body);
    say(p, which == KERNEL ? "}\n" : "  return v0;\n}\n");
}

void print_program(FILE *out, const struct program *program)
{
    struct printer p = {.out = out, .program = program};
    mark_function(&p, KERNEL);
    fprintf(out, "\nnamespace n%" PRIu64 " {\n", program->seed);
    if (program->is_cuda)
        say(&p, "constexpr bool is_told_masks = %u;\n", program->is_told_masks);
    for (unsigned i = 0; i < program->array_count; i++)
        if (p.used_arrays[i] && program->arrays[i].space == SHARED && !program->arrays[i].dynamic)
            say(&p, "__shared__ %t a%u[%u];\n", program->arrays[i].type, i,
                program->arrays[i].length);
    for (unsigned which = program->function_count; which--;)
        if (p.used_functions[which])
            print_function(&p, which);
    if (program->is_cuda)
        fprintf(out, "OFFER(%" PRIu64 ")\n", program->seed);
    say(&p, "}\n");
}
