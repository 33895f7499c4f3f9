/* NVIDIA's GPUs behind the back-end table. */
#ifndef ROSEHIP_RUNTIME_NVIDIA_BACKEND_H
#define ROSEHIP_RUNTIME_NVIDIA_BACKEND_H

#include "runtime/core/backend.h"

extern const struct backend nvidia_backend;

#endif
