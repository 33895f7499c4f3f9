/* hipBLASLt's names for the elements of matrices. */
#ifndef ROSEHIP_HIPBLASLT_TYPES_H
#define ROSEHIP_HIPBLASLT_TYPES_H

#include <hip/hip_bfloat16.h>
#include <hipblaslt/hipblaslt_float8.h>
#include <rosehip/device/half_type.h>

#include <float.h>
#include <stdint.h>

typedef float hipblasLtFloat;
typedef hip_bfloat16 hipblasLtBfloat16;
typedef int8_t hipblasLtInt8;
typedef int32_t hipblasLtInt32;

#ifdef ROCM_USE_FLOAT16
typedef _Float16 hipblasLtHalf;
#else
typedef struct _hipblasLtHalf {
    uint16_t data;
} hipblasLtHalf;
#endif

#endif
