/* The contract between the NVIDIA back end of the runtime and the PTX that rosehip-kc makes.
 *
 *   rosehip-kc nvptx --arch=sm_90 [--kernel=NAME] [--overlap] [--whole-waves] -o FILE [BITCODE]
 *
 * reads the bitcode (standard input by default), writes PTX for one kernel or for all, and then
 * prints "ok". Bundles store such PTX, so the layouts here may only grow at the end. */
#ifndef ROSEHIP_ABI_NVIDIA_KERNEL_H
#define ROSEHIP_ABI_NVIDIA_KERNEL_H

#include <stdint.h>

/* An entry has its kernel's name, with this in place of each character that PTX does not allow. */
#define NVIDIA_NAME_FILLER '$'

static inline void nvidia_make_entry_name(char *name)
{
    for (; *name; name++) {
        char lower = (char)(*name | 0x20);
        if (!(lower >= 'a' && lower <= 'z') && !(*name >= '0' && *name <= '9') && *name != '_')
            *name = NVIDIA_NAME_FILLER;
    }
}

/* A wave64 kernel that could tell a wave from two warps has this after its name. Each of its
 * threads runs a pair of lanes, and its blocks have one dimension: a warp for each wave. */
#define NVIDIA_PAIRED_SUFFIX "$paired"

/* A kernel whose lanes work together has a second entry, for blocks that end in part of a wave. The
 * option leaves it out. */
#define NVIDIA_RAGGED_SUFFIX "$ragged"
#define NVIDIA_WHOLE_WAVES_OPTION "--whole-waves"

/* PTX that may write to the mailbox holds this comment. */
#define NVIDIA_MAILBOX_MARK "// rosehip: mailbox"

/* PTX with a loop that may be waiting for another kernel or for the host holds this comment. */
#define NVIDIA_WAIT_MARK "// rosehip: waits"

/* PTX allows 48 KiB of shared variables, and AMD's chips 64. An entry may keep them after its
 * dynamic shared memory, and then holds this comment with two numbers: how many bytes it needs
 * there, and to what multiple it first rounds the dynamic size up. */
#define NVIDIA_SHARED_MARK "// rosehip: shared"

/* An entry that counts on a kind of launch holds this comment: mostly one of wave64 that needs the
 * accesses of its lanes apart. The first number has a bit for each axis on which a block may have
 * several threads, and NVIDIA_WHOLE_ROWS if blockDim.x must be a multiple of the wave's size. Then
 * come the two numbers of each struct apart_pointer. Any other launch takes PTX that was made with
 * the option, and that a bundle holds under the chip's name and the suffix. */
enum { NVIDIA_WHOLE_ROWS = 8 };
#define NVIDIA_APART_MARK "// rosehip: apart"
#define NVIDIA_OVERLAP_OPTION "--overlap"
#define NVIDIA_OVERLAP_SUFFIX "+overlap"

/* PTX for a whole module may declare an array of this name in the constant space, with room for the
 * variables of BUNDLE_VARIABLE_BANKED. Each of its ld.const instructions then reads that array,
 * through an address of 32 bits. All other accesses start from the launch's `bank`. */
#define NVIDIA_BANK_NAME "__rosehip_bank"
enum {
    NVIDIA_BANK_SIZE = 64 << 10,
    NVIDIA_BANK_ALIGN = 256, /* of the array */
    NVIDIA_BANK_STEP = 16,   /* divides its size, and a launch's `bank` */
};

enum {
    NVIDIA_WARP_SIZE = 32,
    NVIDIA_OLDEST_CHIP = 70, /* sm_70 brought the warp instructions that name their lanes */
    /* An entry with more shared variables than this and no such comment may keep there those that
     * it does not declare, and some padding. */
    NVIDIA_STATIC_SHARED_LIMIT = 47 * 1024,
    NVIDIA_SHARED_PADDING = 1024,
};

/* The threads that a paired entry takes for a block of `size`. */
static inline uint32_t nvidia_paired_threads(uint32_t size)
{
    return (size + 2 * NVIDIA_WARP_SIZE - 1) / (2 * NVIDIA_WARP_SIZE) * NVIDIA_WARP_SIZE;
}

/* A thread's number in its block, times this and less NVIDIA_STEP_BITS bits, is that number divided
 * by `threads`. Neither passes 1,024, so the quotient is exact and the product fits. */
enum { NVIDIA_STEP_BITS = 20 };
static inline uint32_t nvidia_per_step(uint32_t threads)
{
    return ((UINT32_C(1) << NVIDIA_STEP_BITS) + threads - 1) / threads;
}

enum nvidia_letter_kind {
    NVIDIA_LETTER_VALUE,     /* `value` is the message's next argument */
    NVIDIA_LETTER_TEXT,      /* `value` bytes of a string argument, which ends with its NUL */
    NVIDIA_LETTER_PRINT,     /* the message is a printf call */
    NVIDIA_LETTER_PRINT_ASK, /* the same, and the lane waits for printf's result in `value` */
    NVIDIA_LETTER_ASSERT,    /* the message is a struct device_assertion, and the lane waits */
    NVIDIA_LETTER_WILD_CALL, /* `message` and `value` are SERVICE_WILD_CALL's, and the lane waits */
};

enum { NVIDIA_LETTER_TEXT_SIZE = 96, NVIDIA_MAILBOX_LETTERS = 4096 };

/* The mailbox is a ring of letters in pinned host memory. The lane that draws ticket t owns letter
 * t % NVIDIA_MAILBOX_LETTERS, whose `turn` goes from t through t + the steps below. */
enum {
    NVIDIA_TURN_WRITTEN = 1,
    NVIDIA_TURN_ANSWERED = 2,
    NVIDIA_TURN_FREE = NVIDIA_MAILBOX_LETTERS
};

struct nvidia_letter {
    uint64_t turn, message, kind, value;
    char text[NVIDIA_LETTER_TEXT_SIZE];
};

/* In device memory, since not every bus carries atomic operations. */
struct nvidia_counters {
    uint64_t tickets, messages;
};

/* The last parameter of every entry, after the kernel's own. */
struct nvidia_launch {
    void *data;       /* the module's data segment */
    void *grid_state; /* a struct device_grid for a cooperative launch, else NULL */
    struct nvidia_letter *mailbox;
    struct nvidia_counters *counters;
    /* A grid whose last blocks are smaller than the rest is launched in pieces. */
    uint32_t first_block[3], grid[3];
    uint32_t dynamic_shared; /* bytes, as the program asked */
    uint32_t grid_threads[3], multiprocessors;
    /* For a paired entry: the block, and nvidia_per_step of a row's threads and of a plane's. */
    uint32_t block[3], per_step[2];
    void *bank;             /* the global address of the first variable of BUNDLE_VARIABLE_BANKED */
    uint32_t texture_owner; /* nvidia_texture_owner of the device */
};

#endif
