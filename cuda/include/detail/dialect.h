/* What nvcc's language has and Clang's lacks. The driver's dialect.c rewrites the rest. */
#ifndef ROSEHIP_CUDA_DETAIL_DIALECT_H
#define ROSEHIP_CUDA_DETAIL_DIALECT_H

#include "../driver_types.h"

/* nvcc puts a stand-in for such a lambda into host code, and libraries test for that. Here each
 * lambda is itself on both sides. */
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

#endif
