/* NVIDIA's GPUs behind the back-end table. */
#ifndef ROSEHIP_RUNTIME_NVIDIA_BACKEND_H
#define ROSEHIP_RUNTIME_NVIDIA_BACKEND_H

#include "base/arch.h"
#include "runtime/core/backend.h"

extern const struct backend nvidia_backend;

/* Fails, and says why, if no such GPU can run a program that behaves as `arch`. Loads nothing. */
hipError_t nvidia_admit(const struct arch *arch, struct text *reason);

#endif
