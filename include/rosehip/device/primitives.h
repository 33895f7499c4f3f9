/* The kernel compiler's primitives that headers call. src/abi/primitives.h is their contract. */
#ifndef ROSEHIP_DEVICE_PRIMITIVES_H
#define ROSEHIP_DEVICE_PRIMITIVES_H

#include <rosehip/device/inline.h>

extern "C" {
__attribute__((device, const, noconvergent)) unsigned __rosehip_block_dim(unsigned axis);
__attribute__((device, const, noconvergent)) unsigned __rosehip_grid_dim(unsigned axis);
__attribute__((device, const, noconvergent)) unsigned __rosehip_lane_id();
__attribute__((device, const, noconvergent)) unsigned __rosehip_dynamic_shared_size();
__attribute__((device)) __UINT64_TYPE__ __rosehip_service(unsigned id, __UINT64_TYPE__ a,
                                                          __UINT64_TYPE__ b, __UINT64_TYPE__ c);
}

#endif
