/* Instructions that move data: between registers, and to and from memory. */
#include "machine.h"

#include <inttypes.h>
#include <string.h>

/* Generic addresses of shared and local memory. The host has none like them. */
#define SHARED_WINDOW UINT64_C(0x800000000000)
#define LOCAL_WINDOW UINT64_C(0x800100000000)
enum { WINDOW_SIZE = 1 << 24, PAGE_BITS = 8 };

enum update { ADD, AND, OR, XOR, MIN, MAX, INC, DEC, EXCHANGE, SWAP_IF };

static enum space space_of(uint64_t generic)
{
    if (generic - SHARED_WINDOW < WINDOW_SIZE)
        return SPACE_SHARED;
    return generic - LOCAL_WINDOW < WINDOW_SIZE ? SPACE_LOCAL : SPACE_GLOBAL;
}

static uint64_t window_of(const struct thread *thread, enum space space)
{
    switch (space) {
    case SPACE_SHARED: return SHARED_WINDOW;
    case SPACE_LOCAL: return LOCAL_WINDOW;
    case SPACE_CONSTANT: return (uintptr_t)thread->function->module->constants;
    default: return 0;
    }
}

static uint64_t to_generic(const struct thread *thread, enum space space, uint64_t address)
{
    return space <= SPACE_GLOBAL ? address : window_of(thread, space) + (uint32_t)address;
}

static bool is_device_memory(struct launch *launch, uintptr_t address, size_t size)
{
    struct range *range = &launch->known[(address >> PAGE_BITS) % KNOWN_RANGES];
    bool is_known = address >= range->start && address < range->end;
    return (is_known || find_range(address, range)) && size <= range->end - address;
}

void *locate(struct thread *thread, enum space space, uint64_t address, size_t size)
{
    if (address & (size - 1))
        fault(thread, CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned address %#" PRIx64, address);
    if (space == SPACE_GENERIC)
        space = space_of(address);
    size_t offset = (uint32_t)address;
    struct block *block = thread->warp->block;
    if (space == SPACE_GLOBAL && is_device_memory(thread->launch, address, size))
        return (void *)(uintptr_t)address;
    if (space == SPACE_SHARED && offset >= FIRST_ADDRESS && offset + size <= block->shared.count)
        return block->shared.items + offset;
    if (space == SPACE_LOCAL && offset >= FIRST_ADDRESS && offset + size <= thread->local.count)
        return thread->local.items + offset;
    if (space == SPACE_CONSTANT && offset < CONSTANT_BANK_SIZE)
        return thread->function->module->constants + offset;
    fault(thread, CUDA_ERROR_ILLEGAL_ADDRESS, "address %#" PRIx64 " is out of range",
          space == SPACE_GLOBAL ? address : offset);
}

/* In one access each, since the host's threads may be looking. */
static uint64_t read_cell(const volatile void *cell, size_t size)
{
    switch (size) {
    case 1: return *(const volatile uint8_t *)cell;
    case 2: return *(const volatile uint16_t *)cell;
    case 4: return *(const volatile uint32_t *)cell;
    default: return *(const volatile uint64_t *)cell;
    }
}

static void write_cell(volatile void *cell, size_t size, uint64_t value)
{
    switch (size) {
    case 1: *(volatile uint8_t *)cell = value; break;
    case 2: *(volatile uint16_t *)cell = value; break;
    case 4: *(volatile uint32_t *)cell = value; break;
    default: *(volatile uint64_t *)cell = value;
    }
}

static bool swap_cell(void *cell, size_t size, uint64_t seen, uint64_t value)
{
    switch (size) {
    case 2: return __sync_bool_compare_and_swap((uint16_t *)cell, seen, value);
    case 4: return __sync_bool_compare_and_swap((uint32_t *)cell, seen, value);
    default: return __sync_bool_compare_and_swap((uint64_t *)cell, seen, value);
    }
}

static void load(struct thread *thread, const struct instruction *in)
{
    size_t size = in->types[0].bits / 8, count = in->first_count;
    const char *cells = locate(thread, in->space, get(thread, count), count * size);
    for (size_t i = 0; i < count; i++)
        set(thread, i, extend(read_cell(cells + i * size, size), in->types[0]));
    thread->warp->polls += (in->flags & IS_VOLATILE) != 0;
}

static void store(struct thread *thread, const struct instruction *in)
{
    size_t size = in->types[0].bits / 8, count = in->operand_count - 1;
    char *cells = locate(thread, in->space, get(thread, 0), count * size);
    for (size_t i = 0; i < count; i++)
        write_cell(cells + i * size, size, get(thread, 1 + i));
}

static uint64_t add_reals(struct type type, uint64_t a, uint64_t b, bool flush)
{
    uint64_t sum =
        encode_real(decode_real(a, type, flush) + decode_real(b, type, flush), type, flush);
    if (!type.is_pair)
        return sum;
    type.is_pair = false;
    return add_reals(type, a >> type.bits, b >> type.bits, flush) << type.bits | sum;
}

static uint64_t updated(const struct thread *thread, const struct instruction *in, uint64_t old)
{
    struct type type = in->types[0];
    if (type.kind >= KIND_FLOAT) {
        bool is_global = space_of(to_generic(thread, in->space, get(thread, 1))) == SPACE_GLOBAL;
        return add_reals(type, old, get(thread, 2), type.bits == 32 && is_global);
    }
    uint64_t value = extend(get(thread, 2), type);
    old = extend(old, type);
    bool is_less = type.kind == KIND_SIGNED ? (int64_t)value < (int64_t)old : value < old;
    switch (in->opcode->variant) {
    case AND: return old & value;
    case OR: return old | value;
    case XOR: return old ^ value;
    case MIN: return is_less ? value : old;
    case MAX: return is_less ? old : value;
    case INC: return old >= value ? 0 : old + 1;
    case DEC: return old == 0 || old > value ? value : old - 1;
    case EXCHANGE: return value;
    case SWAP_IF: return old == value ? get(thread, 3) : old;
    default: return old + value;
    }
}

static void update(struct thread *thread, const struct instruction *in)
{
    size_t size = in->types[0].bits / 8 << in->types[0].is_pair;
    if (in->space == SPACE_GENERIC && space_of(get(thread, 1)) == SPACE_LOCAL)
        fault(thread, CUDA_ERROR_INVALID_ADDRESS_SPACE, "an atomic operation on local memory");
    void *cell = locate(thread, in->space, get(thread, 1), size);
    uint64_t old;
    do
        old = read_cell(cell, size);
    while (!swap_cell(cell, size, old, updated(thread, in, old)));
    set(thread, 0, old);
    thread->warp->polls++;
}

static void fence(struct thread *thread, const struct instruction *in)
{
    (void)thread, (void)in;
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

/* Either side may be a vector of narrower registers. */
static void move(struct thread *thread, const struct instruction *in)
{
    unsigned targets = in->first_count, sources = in->operand_count - targets;
    uint64_t value = get(thread, targets);
    for (unsigned i = 1; i < sources; i++) {
        unsigned shift = i * in->types[0].bits / sources;
        value = low_bits(value, shift) | get(thread, targets + i) << shift;
    }
    set(thread, 0, value);
    for (unsigned i = 1; i < targets; i++)
        set(thread, i, value >> i * in->types[0].bits / targets);
}

static void make_generic(struct thread *thread, const struct instruction *in)
{
    set(thread, 0, to_generic(thread, in->space, get(thread, 1)));
}

static void make_specific(struct thread *thread, const struct instruction *in)
{
    set(thread, 0, get(thread, 1) - window_of(thread, in->space));
}

static void test_space(struct thread *thread, const struct instruction *in)
{
    set(thread, 0, space_of(get(thread, 1)) == in->space);
}

DEFINE_FORMULA(select, , c & 1 ? a : b)

const struct opcode access_opcodes[] = {
    {"mov", .execute = move},
    {"selp", .compute = compute_select},
    {"ld", .execute = load},
    {"st", .execute = store},
    {"cvta", .execute = make_generic},
    {"cvta.to", .execute = make_specific},
    {"isspacep", .execute = test_space},
    {"fence", .execute = fence},
    {"membar", .execute = fence},
    {"atom.add", .execute = update, .variant = ADD},
    {"atom.add.noftz", .execute = update, .variant = ADD},
    {"atom.and", .execute = update, .variant = AND},
    {"atom.or", .execute = update, .variant = OR},
    {"atom.xor", .execute = update, .variant = XOR},
    {"atom.min", .execute = update, .variant = MIN},
    {"atom.max", .execute = update, .variant = MAX},
    {"atom.inc", .execute = update, .variant = INC},
    {"atom.dec", .execute = update, .variant = DEC},
    {"atom.exch", .execute = update, .variant = EXCHANGE},
    {"atom.cas", .execute = update, .variant = SWAP_IF},
    {0},
};
