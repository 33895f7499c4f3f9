/* All that the compiler knows of a CPU: what its vectors can do, what that costs, and the few
 * operations that plain IR cannot ask for. Each family of CPUs has a file here that fills this in,
 * and no file outside this folder names an instruction set. */
#ifndef ROSEHIP_COMPILER_CPU_TARGET_TARGET_H
#define ROSEHIP_COMPILER_CPU_TARGET_TARGET_H

#include "compiler/ir/unit.h"

enum { MAX_LANES = 16, FEWEST_HOOK_LANES = 8, CACHE_LINE = 64 };

/* What every frame has without further work. */
enum { FRAME_ALIGNMENT = 16 };

/* The bytes that the chip moves at once, where they are aligned. */
enum { WIDEST_ACCESS = 16 };

struct costs {
    /* Where one way to make an access gives way to another. All count vectors, but the last. */
    unsigned gather;        /* a gather costs as much as loading and sorting this many */
    unsigned longest_span;  /* that are shuffled for lanes at uneven offsets */
    unsigned largest_table; /* that is looked up with permutes; 0 if those are slow */
    unsigned sparse_lanes;  /* this many scalar accesses beat a gather or scatter */

    /* In cycles, for the choice between vectors and scalar code. */
    double gathered_lane, scattered_lane, misprediction;
    double
        fixed_lane; /* a scalar access at a constant offset, and its way into or out of a vector */
};
enum { MOST_TABLE_VECTORS = 4 };

/* Words of four bytes each. */
struct factor {
    LLVMValueRef words;
    bool is_signed;
};
typedef LLVMValueRef byte_dot(struct unit *unit, struct factor a, struct factor b);

struct target {
    const struct family *family;
    const char *cpu, *features; /* as LLVM names them */
    const char *tuning;         /* the CPU that code is scheduled for, if it is another */

    unsigned lanes;           /* 32-bit elements in a vector: 8 or 16 */
    unsigned registers;       /* for vectors */
    bool splits_vectors;      /* each of those is two narrower ones */
    unsigned smallest_masked; /* bytes of the smallest element in a masked access; 0 for none */
    unsigned masked_register; /* bytes of one such access, if a longer one must be imitated */
    unsigned permuted;        /* the most vectors that `permute` takes at once: 1 or 2 */
    unsigned prefetch_step;   /* a prefetch's own offset is a multiple of this; 0 for any */
    unsigned sorted_fields;   /* the most that one instruction sorts as it loads records */
    bool has_mask_registers;  /* a mask costs nothing; otherwise it is a vector of whole lanes */
    bool reads_whole_masks;   /* every bit of such a lane counts, and not only its sign */
    bool imitates_masks;      /* late/imitation.c makes all masked accesses, gathers and scatters */
    bool gathers, scatters;   /* elements of 4 and 8 bytes */
    bool converts_longs;      /* between vectors of 64-bit integers and of doubles */
    bool saturates;           /* as it converts vectors to integers, and gives 0 for NaN */
    bool has_extremes;        /* a minimum and a maximum that pass over NaN */
    bool rounds_bfloats;      /* from floats, and keeps denormals */
    bool fuses_products;      /* with sums, in one instruction for floats and for doubles */
    bool computes_halves;     /* arithmetic on them, not only conversions */
    bool slow_masked_stores;  /* one takes longer than a plain store for every other element */
    bool estimates_finely;    /* `estimate_reciprocal_root` is good to 14 bits */
    bool dots_all_bytes;      /* `dot_bytes` takes bytes above 128 too */
    bool moves_vectors_whole; /* no other thread sees half of an aligned move of 16 bytes */
    bool orders_weakly;       /* other threads may see loads, or stores, out of their order */
    bool has_flush_mode; /* float_state_flush works, and does so for floats and doubles alike */
    unsigned longest_quick_block;   /* in instructions; 0 for any length */
    LLVMCallConv helper_convention; /* for calls on rare paths, which should spill little */
    struct costs costs;

    /* The hooks take vectors of `lanes` elements, or of 8. Each but the first may be NULL. */

    /* Looks `indices` up in `count` vectors of i32, and ignores their high bits. */
    LLVMValueRef (*permute)(struct unit *unit, const LLVMValueRef *table, unsigned count,
                            LLVMValueRef indices);
    /* 1 / sqrt(x) of floats, good to 11 bits or more, and exact for zero and infinity. */
    LLVMValueRef (*estimate_reciprocal_root)(struct unit *unit, LLVMValueRef x);
    /* The same to 1 ULP, also of a scalar. A target with this one needs no estimate. */
    LLVMValueRef (*reciprocal_root)(struct unit *unit, LLVMValueRef x);
    /* x * 2^n of floats, for a whole n. */
    LLVMValueRef (*scale)(struct unit *unit, LLVMValueRef x, LLVMValueRef n);
    /* Floats as 32-bit integers, rounded toward zero. Gives the least integer for NaN, and for what
     * does not fit. */
    LLVMValueRef (*truncate)(struct unit *unit, LLVMValueRef x);
    /* Three on packed words, of which a target has all or none. The first two are as the primitives
     * DOT_SHORTS and PICK_BYTES. The third is as DOT_MIXED, but no byte of `a` is above 128. */
    LLVMValueRef (*dot_shorts)(struct unit *unit, LLVMValueRef a, LLVMValueRef b);
    LLVMValueRef (*pick_bytes)(struct unit *unit, LLVMValueRef high, LLVMValueRef low,
                               LLVMValueRef selectors);
    LLVMValueRef (*dot_bytes)(struct unit *unit, LLVMValueRef a, LLVMValueRef b);
    /* In place of the third, for any bytes. */
    byte_dot *dot_any_bytes;
    /* Waits for the stores that bypassed the cache. Without this hook, none does. */
    void (*drain_stores)(struct unit *unit);
    /* Adds the attributes that the code generator needs. */
    void (*tune_function)(LLVMValueRef function);
};

/* `family` is as uname names it, or NULL for this machine's. `cpu` is "native", the name of one of
 * that family, "generic-8" or "generic-16". */
struct target target_choose(const char *family, const char *cpu);

#endif
