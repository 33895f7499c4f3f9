/* The module that rosehip-kc is working on, and how errors in it are reported. */
#ifndef ROSEHIP_COMPILER_IR_UNIT_H
#define ROSEHIP_COMPILER_IR_UNIT_H

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>
#include <stddef.h>

/* `rosehip-kc pack` leaves these on the bitcode that it stores, each with one i64 operand. */
#define METADATA_OFFSET "rosehip.offset" /* a global's place in the data segment */
#define METADATA_NUMBER                                                                            \
    "rosehip.number" /* the value of a pointer to a function; a multiple of 16 */
/* The module's own, with two: where the banked variables start in the data segment, and the bytes
 * that they take. It is missing if there are none. */
#define METADATA_BANK "rosehip.bank"
/* On a barrier to which the lanes of a CUDA warp may come on several lines. */
#define METADATA_UNALIGNED "rosehip.unaligned"

#define AMDGCN_TRIPLE "amdgcn-amd-amdhsa"

enum address_space {
    SPACE_FLAT = 0,
    SPACE_GLOBAL = 1,
    SPACE_SHARED = 3,
    SPACE_CONSTANT = 4,
    SPACE_PRIVATE = 5,
    SPACE_RESOURCE = 8, /* a buffer's descriptor, which the back ends never see */
};

/* Of pointers into shared and private memory. Their null pointer has them all set. */
enum { SHORT_POINTER_BITS = 32 };

struct unit {
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTargetMachineRef machine; /* for LLVM's own passes: amdgcn until a back end swaps it */
    LLVMTargetDataRef layout;     /* amdgcn's, always: memory keeps the layout that Clang gave it */
    const char *chip;             /* that Clang compiled for: "gfx942", "gfx11-generic" */
    unsigned wave_size;
    bool is_cuda;               /* it was imported, and follows CUDA's rules where they differ */
    bool some_flush, some_keep; /* what its kernels were built to do with float denormals */
    bool runs_in_flush_mode;    /* the CPU flushes the operands and results of its instructions */
    const char *kernel_name;    /* NULL if all kernels are the subject */
    LLVMValueRef kernel;        /* that one, once it is isolated */
    void *options, *plan; /* the back end's own: what was asked, and what its analyses decided */
    bool has_unsupported; /* link-builtins has left something that cannot run */
    unsigned dumps;
};

/* Reads bitcode from `path`, or from standard input if that is NULL. A .ll file is read as text. */
void unit_load(struct unit *unit, const char *path);
/* The same, but may leave out the functions that `kernel` cannot reach, unless that is NULL. */
void unit_load_kernel(struct unit *unit, const char *path, const char *kernel);
void unit_load_bytes(struct unit *unit, const void *bitcode, size_t size);

/* The importer gives this attribute to each function of CUDA source. */
#define CUDA_ATTRIBUTE "rosehip-cuda"

/* Whether Clang's CUDA mode made the module, and it is yet to be imported. */
bool awaits_import(LLVMModuleRef module);

/* The wave size that Clang compiled the function for, or 0 if it does not say. */
unsigned wave_size_of(LLVMValueRef function);

/* Whether Clang compiled the function to flush float denormals. The passes remove the attribute. */
#define FLUSH_ATTRIBUTE "denormal-fp-math-f32"
#define FLUSH_MODE "preserve-sign,preserve-sign"
bool is_built_to_flush(LLVMValueRef function);

/* 9 for gfx90a and gfx9-4-generic, 11 for gfx1100 and gfx11-generic. */
unsigned chip_generation(const struct unit *unit);

/* Whether the chip's fp8 and bf8 are the FNUZ formats, and not OCP's. */
bool has_fnuz_fp8(const struct unit *unit);

/* Reports an error at the source line of `where` (an instruction, a function or NULL) and exits. */
_Noreturn void fail_at(LLVMValueRef where, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#define COMBINE "instcombine<no-verify-fixpoint>"

/* Runs a pipeline of LLVM's passes, spelled as for opt. */
void unit_run_llvm(struct unit *unit, const char *pipeline);
/* The same for function passes and one function. */
void unit_run_llvm_on(struct unit *unit, LLVMValueRef function, const char *pipeline);

#endif
