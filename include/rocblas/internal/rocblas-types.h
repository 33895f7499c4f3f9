/* rocBLAS's types. */
#ifndef ROSEHIP_ROCBLAS_TYPES_H
#define ROSEHIP_ROCBLAS_TYPES_H

#include <hip/hip_bfloat16.h>
#include <hip/hip_runtime_api.h>
#include <rocblas/internal/rocblas-complex-types.h>
#include <rocblas/internal/rocblas-export.h>
#include <rosehip/device/half_type.h>

#include <stdbool.h>

typedef struct _rocblas_handle *rocblas_handle;
struct rocblas_device_malloc_base;

typedef int32_t rocblas_int;
typedef int64_t rocblas_stride;
typedef float rocblas_float;
typedef double rocblas_double;
typedef hip_bfloat16 rocblas_bfloat16;

#ifdef ROCM_USE_FLOAT16
typedef _Float16 rocblas_half;
#else
typedef struct rocblas_half {
    uint16_t data;
} rocblas_half;
#endif

typedef union rocblas_union_u {
    rocblas_half h;
    float s;
    double d;
    int32_t i;
    rocblas_float_complex c;
    rocblas_double_complex z;
} rocblas_union_t;

/* In the order of their values, from 0. */
// clang-format off
#define ROSEHIP_ROCBLAS_STATUSES(X)                                                                \
    X(success) X(invalid_handle) X(not_implemented) X(invalid_pointer) X(invalid_size)             \
    X(memory_error) X(internal_error) X(perf_degraded) X(size_query_mismatch) X(size_increased)    \
    X(size_unchanged) X(invalid_value) X(continue) X(check_numerics_fail) X(excluded_from_build)   \
    X(arch_mismatch)
// clang-format on

typedef enum rocblas_status_ {
#define ROSEHIP_ROCBLAS_STATUS(name) rocblas_status_##name,
    ROSEHIP_ROCBLAS_STATUSES(ROSEHIP_ROCBLAS_STATUS)
#undef ROSEHIP_ROCBLAS_STATUS
} rocblas_status;

typedef enum rocblas_operation_ {
    rocblas_operation_none = 111,
    rocblas_operation_transpose,
    rocblas_operation_conjugate_transpose
} rocblas_operation;

typedef enum rocblas_fill_ {
    rocblas_fill_upper = 121,
    rocblas_fill_lower,
    rocblas_fill_full
} rocblas_fill;

typedef enum rocblas_diagonal_ {
    rocblas_diagonal_non_unit = 131,
    rocblas_diagonal_unit
} rocblas_diagonal;

typedef enum rocblas_side_ {
    rocblas_side_left = 141,
    rocblas_side_right,
    rocblas_side_both
} rocblas_side;

/* r is real and c complex. */
typedef enum rocblas_datatype_ {
    rocblas_datatype_f16_r = 150,
    rocblas_datatype_f32_r,
    rocblas_datatype_f64_r,
    rocblas_datatype_f16_c,
    rocblas_datatype_f32_c,
    rocblas_datatype_f64_c,
    rocblas_datatype_i8_r = 160,
    rocblas_datatype_u8_r,
    rocblas_datatype_i32_r,
    rocblas_datatype_u32_r,
    rocblas_datatype_i8_c,
    rocblas_datatype_u8_c,
    rocblas_datatype_i32_c,
    rocblas_datatype_u32_c,
    rocblas_datatype_bf16_r,
    rocblas_datatype_bf16_c,
    rocblas_datatype_f8_r,
    rocblas_datatype_bf8_r,
    rocblas_datatype_invalid = 255
} rocblas_datatype;

typedef enum rocblas_computetype_ {
    rocblas_compute_type_f32 = 300,
    rocblas_compute_type_f8_f8_f32,
    rocblas_compute_type_f8_bf8_f32,
    rocblas_compute_type_bf8_f8_f32,
    rocblas_compute_type_bf8_bf8_f32,
    rocblas_compute_type_invalid = 455
} rocblas_computetype;

/* Where scalars, and the results of reductions, lie. */
typedef enum rocblas_pointer_mode_ {
    rocblas_pointer_mode_host,
    rocblas_pointer_mode_device
} rocblas_pointer_mode;

typedef enum rocblas_atomics_mode_ {
    rocblas_atomics_not_allowed,
    rocblas_atomics_allowed
} rocblas_atomics_mode;

typedef enum rocblas_math_mode_ {
    rocblas_default_math,
    rocblas_xf32_xdl_math_op
} rocblas_math_mode;

typedef enum rocblas_performance_metric_ {
    rocblas_default_performance_metric,
    rocblas_device_efficiency_performance_metric,
    rocblas_cu_efficiency_performance_metric
} rocblas_performance_metric;

typedef enum rocblas_layer_mode_ {
    rocblas_layer_mode_none = 0,
    rocblas_layer_mode_log_trace = 1,
    rocblas_layer_mode_log_bench = 2,
    rocblas_layer_mode_log_profile = 4
} rocblas_layer_mode;

typedef enum rocblas_gemm_algo_ {
    rocblas_gemm_algo_standard,
    rocblas_gemm_algo_solution_index
} rocblas_gemm_algo;

typedef enum rocblas_gemm_flags_ {
    rocblas_gemm_flags_none = 0,
    rocblas_gemm_flags_use_cu_efficiency = 2,
    rocblas_gemm_flags_fp16_alt_impl = 4,
    rocblas_gemm_flags_check_solution_index = 8,
    rocblas_gemm_flags_fp16_alt_impl_rnz = 16,
    rocblas_gemm_flags_stochastic_rounding = 32
} rocblas_gemm_flags;

typedef enum rocblas_geam_ex_operation_ {
    rocblas_geam_ex_operation_min_plus,
    rocblas_geam_ex_operation_plus_min
} rocblas_geam_ex_operation;

#endif
