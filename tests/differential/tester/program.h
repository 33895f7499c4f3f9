/* A generated kernel, as a tree. The generator makes it, the printer spells it in HIP, the oracle
 * interprets it and the shrinker prunes it. A program holds no pointers, so assignment copies it.
 */
#ifndef ROSEHIP_TESTS_DIFFERENTIAL_PROGRAM_H
#define ROSEHIP_TESTS_DIFFERENTIAL_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum {
    MAX_NODES = 6000,
    MAX_THREADS = 256, /* in a block */
    MAX_BLOCKS = 4,
    MAX_SLOTS = 8, /* elements that a thread owns in one array */
    MAX_ARRAYS = 16,
    MAX_VARIABLES = 32,
    MAX_FUNCTIONS = 4,
    MAX_LAUNCHES = 8,
    MAX_KIDS = 5,
    INPUT_BYTES = 1 << 14,
};

typedef unsigned __int128 number; /* extended from its type's width, by sign or with zeros */

enum type { U8, S8, U16, S16, U32, S32, U64, S64, U128, S128, TYPE_COUNT };

static inline unsigned bytes_of(enum type type)
{
    return 1U << type / 2;
}
static inline bool is_signed(enum type type)
{
    return type & 1;
}

/* The comments name a node's kids, then its other fields. A body is a list of statements. */
enum kind {
    NOTHING,
    CONSTANT, /* value */
    BUILTIN,  /* op: an enum builtin */
    VARIABLE, /* op: its number */
    ELEMENT,  /* index; op: the array, value: whether the index counts the thread's own slots */
    POINTEE,  /* what the function's pointer points to */
    CAST,     /* operand */
    BINARY,   /* left, right, both converted to the node's type; op: an enum operator */
    CHOICE,   /* condition, then, else */

    ASSIGN, /* place, value */
    POINT,  /* condition, element, element: sets the function's pointer */
    ATOMIC, /* element, operand, variable for the old value or none; op: an enum atomic */
    TICKET, /* element, operand: an atomic add whose old value is used, yet in any order */
    WAVE,   /* variable, operand, lane; op: an enum wave, value: the width */
    CALL,   /* variable, argument, depth, condition or none; op: the callee, value: the other one */
    IDLE,   /* condition; op: an enum idle. Changes nothing, but the compiler cannot drop it. */
    BARRIER, /* optionally: variable, and the predicate that is counted into it */
    PHASE,   /* body, the only thread that runs it or none; stands between two barriers */
    IF,      /* condition, body, body */
    SWITCH,  /* selector, a list of CASE */
    CASE,    /* body; value, op: whether it falls through. The last is also the default. */
    LOOP,    /* start, limit, body, the condition for entering between the bodies, body;
              * op: the counter, value: its step */
    SCOPE,   /* body; something to jump out of */
    JUMP, /* condition, body; op: the LOOP or SCOPE, or 0 to return, value: whether it continues */
};

enum builtin {
    THREAD_X,
    THREAD_Y,
    THREAD_Z,
    THREAD,
    LANE,
    WAVE_INDEX,
    FIRST_UNIFORM_BUILTIN,
    BLOCK = FIRST_UNIFORM_BUILTIN,
    WIDTH,
    HEIGHT,
    THREADS,
    LARGE_ARGUMENT,
    SMALL_ARGUMENT,
    LONG_ARGUMENT,
    BUILTIN_COUNT,
};

enum operator{
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    MODULO,
    AND,
    OR,
    XOR,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    LESS,
    LESS_EQUAL,
    EQUAL,
    NOT_EQUAL,
    BOTH,
    EITHER,
    LEAST,
    GREATEST,
    IN_FLOAT,
    IN_DOUBLE,
    SHARED_BITS,
    ROTATE,
    FROM_VECTOR,
};

enum atomic {
    ATOMIC_ADD,
    ATOMIC_MAX,
    ATOMIC_MIN,
    ATOMIC_OR,
    ATOMIC_AND,
    ATOMIC_XOR,
    ATOMIC_EXCHANGE
};
enum wave {
    BALLOT,
    ANY,
    ALL,
    FIRST_LANE,
    SHUFFLE,
    SHUFFLE_UP,
    SHUFFLE_DOWN,
    SHUFFLE_XOR,
    WAVE_COUNT
};

enum idle { FENCE, BLOCK_FENCE, SLEEP, UNREACHED_TRAP };

typedef uint16_t ref; /* a node's place in the program; 0 is none */

struct node {
    enum kind kind;
    enum type type;
    unsigned op;
    uint64_t value;
    ref kids[MAX_KIDS], next;
    /* Faults, which only the checker's tests plant. */
    int shift;                         /* of an ELEMENT's index */
    bool lacks_opening, lacks_closing; /* a PHASE's barriers */
};

enum space {
    INPUT,     /* read-only global memory */
    GRID_WIDE, /* global memory */
    PER_BLOCK, /* global memory, a copy for each block */
    SHARED,
    PRIVATE, /* a copy for each call of each function */
};

/* A thread's own slot j is element owner + j * stride. */
struct array {
    enum space space;
    enum type type;
    unsigned length, offset; /* offset: in bytes, within global memory */
    unsigned slots, stride;
    ref owner;
    bool communal; /* shared memory that others read, which the whole block fills at the start */
};

enum inlining { LEFT_TO_COMPILER, NEVER_INLINED, ALWAYS_INLINED };

/* Variable 0 is the result; variables 1 and 2 start as the argument and the depth. */
enum { RESULT, ARGUMENT, DEPTH, FIRST_FREE_VARIABLE };

struct function {
    ref body;
    unsigned variable_count;
    enum type variables[MAX_VARIABLES];
    enum inlining inlining;
};

struct launch {
    unsigned block[3], grid[2];
    uint32_t large, small;
    uint64_t wide;
};

enum { KERNEL = 0, INPUT_ARRAYS = TYPE_COUNT / 2, HOME_ARRAY = INPUT_ARRAYS };

/* Arrays 0 to INPUT_ARRAYS - 1 view the input at each width. A pointer starts at the thread's first
 * slot in HOME_ARRAY. */
struct program {
    uint64_t seed;
    bool one_dimensional, uses_waves;
    unsigned node_count, array_count, function_count, launch_count, memory_bytes;
    struct array arrays[MAX_ARRAYS];
    struct function functions[MAX_FUNCTIONS];
    struct launch launches[MAX_LAUNCHES];
    struct node nodes[MAX_NODES];
};

static inline bool is_statement(const struct node *node)
{
    return node->kind >= ASSIGN;
}

/* What the input and global memory hold before a launch. */
static inline uint8_t initial_byte(size_t offset)
{
    uint32_t mixed = (uint32_t)offset * 0x9e3779b1U;
    return (uint8_t)((mixed ^ mixed >> 15) * 0x85ebca6bU >> 24);
}

#endif
