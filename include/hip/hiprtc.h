/* Compiles and links device code while a program runs. */
#ifndef ROSEHIP_HIPRTC_H
#define ROSEHIP_HIPRTC_H

#include <hip/hip_common.h>

#include <stdlib.h>

__HIP_BEGIN_API

typedef enum hiprtcResult {
    HIPRTC_SUCCESS,
    HIPRTC_ERROR_OUT_OF_MEMORY,
    HIPRTC_ERROR_PROGRAM_CREATION_FAILURE,
    HIPRTC_ERROR_INVALID_INPUT,
    HIPRTC_ERROR_INVALID_PROGRAM,
    HIPRTC_ERROR_INVALID_OPTION,
    HIPRTC_ERROR_COMPILATION,
    HIPRTC_ERROR_BUILTIN_OPERATION_FAILURE,
    HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION,
    HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION,
    HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID,
    HIPRTC_ERROR_INTERNAL_ERROR,
    HIPRTC_ERROR_LINKING = 100
} hiprtcResult;

/* As on ROCm, most of these are accepted and have no effect. The log buffers are filled. */
typedef enum hiprtcJIT_option {
    HIPRTC_JIT_MAX_REGISTERS,
    HIPRTC_JIT_THREADS_PER_BLOCK,
    HIPRTC_JIT_WALL_TIME,
    HIPRTC_JIT_INFO_LOG_BUFFER,
    HIPRTC_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
    HIPRTC_JIT_ERROR_LOG_BUFFER,
    HIPRTC_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
    HIPRTC_JIT_OPTIMIZATION_LEVEL,
    HIPRTC_JIT_TARGET_FROM_HIPCONTEXT,
    HIPRTC_JIT_TARGET,
    HIPRTC_JIT_FALLBACK_STRATEGY,
    HIPRTC_JIT_GENERATE_DEBUG_INFO,
    HIPRTC_JIT_LOG_VERBOSE,
    HIPRTC_JIT_GENERATE_LINE_INFO,
    HIPRTC_JIT_CACHE_MODE,
    HIPRTC_JIT_NEW_SM3X_OPT,
    HIPRTC_JIT_FAST_COMPILE,
    HIPRTC_JIT_GLOBAL_SYMBOL_NAMES,
    HIPRTC_JIT_GLOBAL_SYMBOL_ADDRESS,
    HIPRTC_JIT_GLOBAL_SYMBOL_COUNT,
    HIPRTC_JIT_LTO,
    HIPRTC_JIT_FTZ,
    HIPRTC_JIT_PREC_DIV,
    HIPRTC_JIT_PREC_SQRT,
    HIPRTC_JIT_FMA,
    HIPRTC_JIT_NUM_OPTIONS,
    HIPRTC_JIT_IR_TO_ISA_OPT_EXT = 10000,
    HIPRTC_JIT_IR_TO_ISA_OPT_COUNT_EXT
} hiprtcJIT_option;

typedef enum hiprtcJITInputType {
    HIPRTC_JIT_INPUT_CUBIN,
    HIPRTC_JIT_INPUT_PTX,
    HIPRTC_JIT_INPUT_FATBINARY,
    HIPRTC_JIT_INPUT_OBJECT,
    HIPRTC_JIT_INPUT_LIBRARY,
    HIPRTC_JIT_INPUT_NVVM,
    HIPRTC_JIT_NUM_LEGACY_INPUT_TYPES,
    HIPRTC_JIT_INPUT_LLVM_BITCODE = 100,
    HIPRTC_JIT_INPUT_LLVM_BUNDLED_BITCODE,
    HIPRTC_JIT_INPUT_LLVM_ARCHIVES_OF_BUNDLED_BITCODE,
    HIPRTC_JIT_NUM_INPUT_TYPES = HIPRTC_JIT_NUM_LEGACY_INPUT_TYPES + 3
} hiprtcJITInputType;

typedef struct _hiprtcProgram *hiprtcProgram;
typedef struct ihiprtcLinkState *hiprtcLinkState;

/* HIP 7 made the arrays of strings const. C++ converts to that from the older type; C does not. */
#ifdef __cplusplus
typedef const char *const *__hiprtc_strings;
#else
typedef const char **__hiprtc_strings;
#endif

const char *hiprtcGetErrorString(hiprtcResult result);
hiprtcResult hiprtcVersion(int *major, int *minor);

hiprtcResult hiprtcCreateProgram(hiprtcProgram *program, const char *source, const char *name,
                                 int headerCount, __hiprtc_strings headers,
                                 __hiprtc_strings headerNames);
hiprtcResult hiprtcDestroyProgram(hiprtcProgram *program);
hiprtcResult hiprtcAddNameExpression(hiprtcProgram program, const char *expression);
hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int optionCount, __hiprtc_strings options);
/* The name belongs to the program. */
hiprtcResult hiprtcGetLoweredName(hiprtcProgram program, const char *expression, const char **name);
/* The size counts the closing NUL, and is 0 for an empty log. */
hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t *size);
hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char *log);
/* A code object for hipModuleLoadData, after compiling without -fgpu-rdc. */
hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t *size);
hiprtcResult hiprtcGetCode(hiprtcProgram program, char *code);
/* Input for hiprtcLinkAddData, after compiling with -fgpu-rdc. */
hiprtcResult hiprtcGetBitcodeSize(hiprtcProgram program, size_t *size);
hiprtcResult hiprtcGetBitcode(hiprtcProgram program, char *bitcode);

hiprtcResult hiprtcLinkCreate(unsigned int optionCount, hiprtcJIT_option *options, void **values,
                              hiprtcLinkState *link);
hiprtcResult hiprtcLinkAddFile(hiprtcLinkState link, hiprtcJITInputType type, const char *path,
                               unsigned int optionCount, hiprtcJIT_option *options, void **values);
hiprtcResult hiprtcLinkAddData(hiprtcLinkState link, hiprtcJITInputType type, void *image,
                               size_t size, const char *name, unsigned int optionCount,
                               hiprtcJIT_option *options, void **values);
/* The code object belongs to the link. */
hiprtcResult hiprtcLinkComplete(hiprtcLinkState link, void **code, size_t *size);
hiprtcResult hiprtcLinkDestroy(hiprtcLinkState link);

__HIP_END_API

#endif
