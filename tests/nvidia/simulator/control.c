/* Branches, calls, the stack and the special registers. */
#include "machine.h"

#include <string.h>
#include <time.h>

enum { MOST_LOCAL_BYTES = 512 << 10, STACK_ALIGNMENT = 8, NANOSECONDS = 1000000000 };
enum { ENDLESS = INT32_MAX }; /* a distance */

enum { LANE = 12 }; /* four triples come first */
static const char *const special_names[] = {
    "%tid.x",   "%tid.y",   "%tid.z",    "%ntid.x",   "%ntid.y",   "%ntid.z", "%ctaid.x",
    "%ctaid.y", "%ctaid.z", "%nctaid.x", "%nctaid.y", "%nctaid.z", "%laneid", "%smid"};

int find_special_register(const char *word, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(special_names); i++)
        if (spells(word, length, special_names[i]))
            return (int)i;
    return -1;
}

static uint64_t bound_value(const struct thread *thread, struct binding binding)
{
    const struct launch *launch = thread->launch;
    const struct block *block = thread->warp->block;
    if (binding.variable)
        return binding.variable->size
                   ? (uintptr_t)map_get(&launch->kernel->shared_addresses, binding.variable)
                   : launch->kernel->dynamic_start;
    const uint32_t *triples[] = {thread->index, launch->block, block->index, launch->grid};
    if (binding.special < LANE)
        return triples[binding.special / 3][binding.special % 3];
    return binding.special == LANE ? thread->lane : block->multiprocessor;
}

/* Returns their local address. */
static uint64_t push_bytes(struct thread *thread, uint64_t size, uint64_t alignment)
{
    uint64_t start = round_up(thread->local.count, alignment);
    if (start + size > MOST_LOCAL_BYTES)
        fault(thread, CUDA_ERROR_ILLEGAL_ADDRESS, "the stack overflows");
    MUST(array_reserve(&thread->local, start + size));
    thread->local.count = start + size;
    fill_with_garbage(thread->launch, thread->local.items + start, size);
    return start;
}

/* Returns the frame, which moves when the stack next grows. */
static char *enter(struct thread *thread, const struct function *function,
                   const struct instruction *call)
{
    size_t base = thread->register_stack.count, top = thread->local.count;
    uint64_t frame = push_bytes(thread, function->frame_size, function->frame_alignment);
    MUST(array_reserve(&thread->register_stack, base + function->register_count));
    thread->register_stack.count += function->register_count;
    uint64_t *registers = thread->registers = thread->register_stack.items + base;
    fill_with_garbage(thread->launch, registers, function->register_count * sizeof *registers);
    registers[REGISTER_ZERO] = 0;
    registers[REGISTER_FRAME] = frame;
    registers[REGISTER_CALL] = (uintptr_t)call;
    registers[REGISTER_CALLER] = (uintptr_t)thread->function;
    registers[REGISTER_CALLER_TOP] = top;
    for (size_t i = 0; i < function->bindings.count; i++)
        registers[function->bindings.items[i].reg] =
            bound_value(thread, function->bindings.items[i]);
    thread->function = function;
    thread->next = function->code.items;
    return thread->local.items + frame;
}

void start_thread(struct thread *thread)
{
    const struct function *kernel = thread->function = thread->launch->kernel->function;
    thread->next = kernel->code.items + 1; /* where a fault would be */
    thread->register_stack.count = 0;
    thread->local.count = FIRST_ADDRESS;
    char *frame = enter(thread, kernel, NULL);
    for (size_t i = 0; i < kernel->parameters.count; i++)
        memcpy(frame + kernel->parameters.items[i].address, thread->launch->parameters[i],
               kernel->parameters.items[i].size);
}

static void call_driver(struct thread *thread, const struct function *callee, unsigned first)
{
    char *local = thread->local.items;
    uint64_t argument;
    memcpy(&argument, local + get(thread, first), sizeof argument);
    if (!strcmp(callee->name, "malloc")) {
        uint64_t address = (uintptr_t)allocate_on_device(argument);
        memcpy(local + get(thread, 0), &address, sizeof address);
    } else if (!strcmp(callee->name, "free")) {
        free_on_device((void *)(uintptr_t)argument);
        memset(thread->launch->known, 0, sizeof thread->launch->known);
    } else {
        fault(thread, CUDA_ERROR_INVALID_PC, "%s is not defined", callee->name);
    }
}

/* The operands are the result, if there is one, the function and the arguments. */
static void call(struct thread *thread, const struct instruction *in)
{
    unsigned first = in->operands[0].reg == REGISTER_FRAME ? 2 : 1;
    const struct function *callee = (const void *)(uintptr_t)get(thread, first - 1);
    if (!callee->code.count) {
        call_driver(thread, callee, first);
        return;
    }
    uint64_t callers_frame = thread->registers[REGISTER_FRAME];
    char *frame = enter(thread, callee, in);
    for (size_t i = 0; i < callee->parameters.count; i++)
        memcpy(frame + callee->parameters.items[i].address,
               thread->local.items + callers_frame + in->operands[first + i].offset,
               callee->parameters.items[i].size);
}

static void end_thread(struct thread *thread, const struct instruction *in)
{
    (void)in;
    exit_thread(thread);
}

static void leave(struct thread *thread, const struct instruction *in)
{
    const uint64_t *registers = thread->registers;
    const struct instruction *call = (const void *)(uintptr_t)registers[REGISTER_CALL];
    if (!call) {
        end_thread(thread, in);
        return;
    }
    struct variable result = thread->function->result;
    thread->register_stack.count -= thread->function->register_count;
    thread->function = (const void *)(uintptr_t)registers[REGISTER_CALLER];
    thread->registers -= thread->function->register_count;
    thread->local.count = registers[REGISTER_CALLER_TOP];
    thread->next = call + 1;
    if (result.size)
        memcpy(thread->local.items + get(thread, 0),
               thread->local.items + registers[REGISTER_FRAME] + result.address, result.size);
}

static void branch(struct thread *thread, const struct instruction *in)
{
    thread->next = thread->function->code.items + in->operands[0].offset;
}

/* The list of targets is held as an instruction that does nothing. */
static void branch_by_index(struct thread *thread, const struct instruction *in)
{
    const struct instruction *code = thread->function->code.items;
    const struct instruction *list = &code[in->operands[1].offset];
    uint32_t index = (uint32_t)get(thread, 0);
    if (index >= list->operand_count)
        fault(thread, CUDA_ERROR_INVALID_PC, "there is no target %u", index);
    thread->next = &code[list->operands[index].offset];
}

static void do_nothing(struct thread *thread, const struct instruction *in)
{
    (void)thread, (void)in;
}

static void trap(struct thread *thread, const struct instruction *in)
{
    (void)in;
    fault(thread, CUDA_ERROR_LAUNCH_FAILED, "a trap");
}

static void allocate_on_stack(struct thread *thread, const struct instruction *in)
{
    uint64_t alignment = in->operand_count > 2 ? get(thread, 2) : 0;
    set(thread, 0,
        push_bytes(thread, (uint32_t)get(thread, 1), alignment ? alignment : STACK_ALIGNMENT));
}

static void save_stack(struct thread *thread, const struct instruction *in)
{
    (void)in;
    set(thread, 0, thread->local.count);
}

static void restore_stack(struct thread *thread, const struct instruction *in)
{
    (void)in;
    uint32_t top = (uint32_t)get(thread, 0);
    if (top > thread->local.count)
        fault(thread, CUDA_ERROR_HARDWARE_STACK_ERROR, "%#x is above the stack", top);
    thread->local.count = top;
}

static void read_clock(struct thread *thread, const struct instruction *in)
{
    (void)in;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    set(thread, 0, (uint64_t)now.tv_sec * NANOSECONDS + (uint64_t)now.tv_nsec);
}

static void sleep_briefly(struct thread *thread, const struct instruction *in)
{
    (void)in;
    thread->warp->polls += MOST_POLLS;
}

static uint32_t nearest_successor(const struct instruction *code, const struct instruction *in)
{
    void (*execute)(struct thread *, const struct instruction *) = in->opcode->execute;
    bool ends = execute == leave || execute == end_thread;
    bool jumps = execute == branch || execute == branch_by_index;
    bool goes_on = in->guard.reg != REGISTER_ZERO || !(ends || jumps || execute == trap);
    uint32_t nearest = ends ? 0 : goes_on ? in[1].distance : ENDLESS;
    const struct instruction *list =
        execute == branch_by_index ? &code[in->operands[1].offset] : in;
    for (size_t i = 0; jumps && i < list->operand_count; i++)
        if (nearest > code[list->operands[i].offset].distance)
            nearest = code[list->operands[i].offset].distance;
    return nearest;
}

void measure_distances(struct function *function)
{
    struct instruction *code = function->code.items;
    for (size_t i = 0; i < function->code.count; i++)
        code[i].distance = ENDLESS;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = function->code.count; i--;) {
            uint32_t distance = nearest_successor(code, &code[i]) + 1;
            if (distance < code[i].distance) {
                code[i].distance = distance;
                changed = true;
            }
        }
    }
}

const struct opcode control_opcodes[] = {
    {"bra", .execute = branch},
    {"brx.idx", .execute = branch_by_index},
    {".branchtargets", .execute = do_nothing},
    {"call", .execute = call},
    {"ret", .execute = leave},
    {"exit", .execute = end_thread},
    {"trap", .execute = trap},
    {"brkpt", .execute = trap},
    {"alloca", .execute = allocate_on_stack},
    {"stacksave", .execute = save_stack},
    {"stackrestore", .execute = restore_stack},
    {"clock", .execute = read_clock},
    {"nanosleep", .execute = sleep_briefly},
    {0},
};
