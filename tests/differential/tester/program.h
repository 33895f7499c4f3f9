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
    MAX_SLOTS = 8,     /* elements of a private array */
    MAX_ARRAYS = 28,
    MAX_PRIVATE_BYTES = 256,
    MAX_VARIABLES = 32,
    MAX_FUNCTIONS = 4,
    MAX_LAUNCHES = 8,
    MAX_KIDS = 5,
    INPUT_BYTES = 1 << 14,
    WRAP_COUNT = 6,           /* ways to spell an index as a sum that wraps */
    RAISED_FLAG = 0x600df1a6, /* no mailbox holds this at the start */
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

    ASSIGN,   /* place, value */
    POINT,    /* condition, element, element: sets the function's pointer */
    ATOMIC,   /* element, operand, variable for the old value or none; op: an enum atomic */
    TICKET,   /* element, operand: an atomic add whose old value is used, yet in any order */
    EXCHANGE, /* element, value, optionally another of each: a wave loads all, then stores */
    HANDOVER, /* variable, message; op: an enum sender, value: the first of two mailbox slots */
    WAVE,     /* variable, operand, lane; op: an enum wave, value: the width */
    CALL, /* variable, argument, depth, condition or none; op: the callee, value: the other one */
    IDLE, /* condition; op: an enum idle. Changes nothing, but the compiler cannot drop it. */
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
    WAVE_SIZE, /* never drawn at random */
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

/* TAKE_LOCK has other kids: an element, and its value while the lock is free. */
enum idle { FENCE, BLOCK_FENCE, SLEEP, UNREACHED_TRAP, TAKE_LOCK };

/* Unless it is ALIGNED, an ELEMENT's index counts bytes, and its type need not be its array's. */
enum alignment {
    ALIGNED,
    CLAIMS_ALIGNMENT, /* a cast pointer, which the chip forgives where the lanes' addresses differ
                       */
    PACKED,
    AS_VECTOR, /* a pointer cast to uint4 */
};

/* What keeps a compiler, which sees one thread, from reordering the exchanges in an array. */
enum ordering {
    NOT_EXCHANGED,
    ONLY_ONCE,      /* there is one, and its store needs its load */
    OPAQUE_INDEX,   /* any load may be of what the thread stores */
    SECOND_POINTER, /* likewise, since loads go through another argument */
    VOLATILE,
    COMPILER_FENCE,
    WAVE_BARRIER,
};

/* Whose message a thread waits for: that of the thread in its place there, if there is one. */
enum sender { PREVIOUS_WAVE, NEXT_WAVE, PREVIOUS_BLOCK };
enum poll { POLL_VOLATILE, POLL_ATOMIC, POLL_ACQUIRE, POLL_AND_SLEEP, POLL_COUNT };

typedef uint16_t ref; /* a node's place in the program; 0 is none */

struct node {
    enum kind kind;
    enum type type;
    unsigned op;
    uint64_t value;
    ref kids[MAX_KIDS], next;
    enum alignment alignment; /* of an ELEMENT */
    unsigned wrap;            /* of an ELEMENT's index: 1 to WRAP_COUNT, or 0 for a plain one */
    bool stays_rolled;        /* a LOOP: unrolling would change which lanes go round together */
    enum poll poll;           /* of a HANDOVER, as are the next two */
    bool one_lane_polls;
    bool relays; /* it waits first, and adds what it got to its own message */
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
    unsigned length, offset; /* offset: in bytes, within global, dynamic or private memory */
    unsigned slots, stride;
    ref owner;
    bool communal; /* shared memory that others read, which the whole block fills at the start */
    bool dynamic;  /* shared memory whose size the launch gives */
    enum ordering ordering;
    bool behind_fences; /* what orders its accesses is more than barriers and lockstep */
    unsigned unwritten; /* a bit for each private element that starts so; if shared, any for all */
};

enum inlining { LEFT_TO_COMPILER, NEVER_INLINED, ALWAYS_INLINED };

/* Variable 0 is the result; variables 1 and 2 start as the argument and the depth. */
enum { RESULT, ARGUMENT, DEPTH, FIRST_FREE_VARIABLE };

struct function {
    ref body;
    unsigned variable_count;
    enum type variables[MAX_VARIABLES];
    enum inlining inlining;
    uint32_t unwritten; /* a bit for each variable that does not start as 0 */
};

struct launch {
    unsigned block[3], grid[2];
    uint32_t large, small;
    uint64_t wide;
    bool overlaps; /* the argument `alias` points to the exchanged array, and not to the input */
};

enum allocator { DEVICE_MEMORY, MANAGED_MEMORY, PINNED_MEMORY };

/* How the checker's tests vary what is around a kernel. The generator leaves it zeroed. */
struct setting {
    unsigned idle_blocks;     /* so many leave at once before each block that works */
    int bias;                 /* the argument `memory` points so many bytes before the memory */
    unsigned unwritten_bytes; /* at the end of memory: neither filled nor compared */
    unsigned long_loop;       /* the trips of a loop that is longer than the generator's */
    enum allocator allocator;
    struct host_access {       /* between the launch and the wait */
        unsigned offset, size; /* 1 or 4 bytes, or 0 for none */
        bool stores;
        uint32_t value;
    } host;
};

enum { KERNEL = 0, INPUT_ARRAYS = TYPE_COUNT / 2, HOME_ARRAY = INPUT_ARRAYS };

/* Arrays 0 to INPUT_ARRAYS - 1 view the input at each width. A pointer starts at the thread's first
 * slot in HOME_ARRAY. */
struct program {
    uint64_t seed;
    bool one_dimensional, uses_waves;
    bool is_cuda;
    bool is_told_masks; /* in CUDA: the oracle gives each vote its lanes, which are otherwise all */
    unsigned node_count, array_count, function_count, launch_count, memory_bytes, dynamic_bytes;
    unsigned private_bytes;
    unsigned exchanged, mailboxes; /* arrays, or 0 */
    struct setting setting;
    struct array arrays[MAX_ARRAYS];
    struct function functions[MAX_FUNCTIONS];
    struct launch launches[MAX_LAUNCHES];
    struct node nodes[MAX_NODES];
};

static inline bool is_statement(const struct node *node)
{
    return node->kind >= ASSIGN;
}

static inline unsigned launched_width(const struct program *program, const struct launch *launch)
{
    return launch->grid[0] * (program->setting.idle_blocks + 1);
}

/* What the input and global memory hold before a launch. */
static inline uint8_t initial_byte(size_t offset)
{
    uint32_t mixed = (uint32_t)offset * 0x9e3779b1U;
    return (uint8_t)((mixed ^ mixed >> 15) * 0x85ebca6bU >> 24);
}

#endif
