/* PTX in the form that the simulator runs. */
#ifndef ROSEHIP_TESTS_SIMULATOR_PTX_H
#define ROSEHIP_TESTS_SIMULATOR_PTX_H

#include "base/array.h"
#include "base/map.h"
#include "base/text.h"

#include <stdint.h>

enum { WARP_SIZE = 32, MOST_THREADS = 1024, MOST_TYPES = 4, CONSTANT_BANK_SIZE = 64 << 10 };

/* Parameters live in local memory. */
enum space { SPACE_GENERIC, SPACE_GLOBAL, SPACE_SHARED, SPACE_LOCAL, SPACE_CONSTANT };

enum kind { KIND_UNSIGNED, KIND_SIGNED, KIND_FLOAT, KIND_BFLOAT };

struct type {
    uint8_t kind, bits; /* of one part */
    bool is_pair;
};

/* The first registers of every frame. */
enum {
    REGISTER_ZERO,
    REGISTER_SINK,
    REGISTER_FRAME,      /* the local address of the function's variables */
    REGISTER_CALL,       /* the instruction that called it, or NULL in a kernel */
    REGISTER_CALLER,     /* the function that did */
    REGISTER_CALLER_TOP, /* where the caller's local memory ended */
    FIXED_REGISTERS
};

/* Every operand is a register plus a number. That covers constants, addresses, variables, labels
 * (an instruction's index), functions (a pointer), and `!p`, since only bit 0 of a predicate
 * counts. The bits of a register beyond its type are garbage. */
struct operand {
    uint32_t reg;
    uint64_t offset;
};

struct instruction;
struct thread;
struct warp;

/* An opcode, without its types, its state space and the modifiers of `struct instruction`. It has
 * one of the three functions. */
struct opcode {
    const char *name;
    /* The result, from the sources alone. A pair's parts are computed one by one. */
    uint64_t (*compute)(const struct instruction *in, uint64_t a, uint64_t b, uint64_t c,
                        uint64_t d);
    void (*execute)(struct thread *thread, const struct instruction *in);
    /* A warp-wide instruction, called once all of `lanes` have come to it. */
    void (*meet)(struct warp *warp, uint32_t lanes);
    unsigned variant;
    bool whole_warp; /* `meet` has no member mask as its last operand, and needs all 32 lanes */
};

/* For a list of X(id, name, formula), where the formula is in terms of `compute`'s parameters. */
#define DEFINE_FORMULA(id, name, formula)                                                          \
    static uint64_t compute_##id(const struct instruction *in, uint64_t a, uint64_t b, uint64_t c, \
                                 uint64_t d)                                                       \
    {                                                                                              \
        (void)in, (void)b, (void)c, (void)d;                                                       \
        return (uint64_t)(formula);                                                                \
    }
#define FORMULA_ROW(id, name, formula) {name, .compute = compute_##id},

/* Each table ends with a row that has no name. The second is for opcodes with a floating type. */
extern const struct opcode integer_opcodes[], real_opcodes[];
extern const struct opcode access_opcodes[], control_opcodes[], warp_opcodes[], matrix_opcodes[];
extern const struct opcode texture_opcodes[];

enum { FLUSHES = 1, SATURATES = 2, TO_INTEGER = 4, IS_VOLATILE = 8 };

struct instruction {
    const struct opcode *opcode;
    struct operand guard;
    /* Braces and brackets are flattened. Four zeros follow the last operand. */
    struct operand *operands;
    uint16_t operand_count, first_count; /* how many of them the first operand as written has */
    struct type types[MOST_TYPES];
    uint8_t space, flags;
    int rounding;      /* for fesetround */
    uint32_t distance; /* the fewest instructions from here to the function's end */
    unsigned line;
    const char *text; /* in the module's source */
};

/* Shared variables have an address for each kernel, so like special registers they are put in a
 * register when a function starts. */
struct binding {
    uint32_t reg;
    int special; /* if there is no variable */
    const struct variable *variable;
};

struct variable {
    enum space space;
    uint32_t size, alignment; /* the size of dynamic shared memory is 0 */
    uint64_t address;         /* in its space; for a local one, in its frame */
};

struct function {
    char *name;
    struct module *module;
    ARRAY(struct instruction) code; /* empty if it is the driver's */
    ARRAY(struct variable) parameters;
    struct variable result;
    ARRAY(struct binding) bindings;
    ARRAY(const struct function *) callees;
    uint32_t register_count, frame_size, frame_alignment, most_threads;
};

struct symbol {
    struct operand operand;
    struct variable *variable;
    struct function *function;
};

struct module {
    struct map symbols;
    char *constants;
    bool is_hungry; /* its kernels have too many registers for a large block */
};

/* parse.c. Returns NULL, and says why in `error`, for PTX that it does not know. */
struct module *parse_module(const char *source, struct text *error);
const struct symbol *find_symbol(const struct map *symbols, const char *name, size_t length);

/* opcodes.c. Each takes a word that is not terminated, and returns whether it knows it. */
bool decode_opcode(struct instruction *in, const char *word, size_t length);
bool decode_type(struct type *type, const char *word, size_t length);
bool decode_space(enum space *space, const char *word, size_t length);

/* control.c */
int find_special_register(const char *word, size_t length); /* or -1 */
void measure_distances(struct function *function);

static inline bool spells(const char *word, size_t length, const char *name)
{
    return !__builtin_strncmp(word, name, length) && !name[length];
}

static inline uint64_t round_up(uint64_t value, uint64_t step)
{
    return (value + step - 1) / step * step;
}

/* The simulator ends the process when it is out of memory. */
#define MUST(...) ((__VA_ARGS__) ? (void)0 : abort())

static inline void *allocate(size_t size)
{
    void *memory = calloc(1, size);
    MUST(memory);
    return memory;
}

#endif
