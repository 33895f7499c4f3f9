/* From the arguments of a launch to a kernel command. */
#ifndef ROSEHIP_RUNTIME_CORE_MODULE_LAUNCH_H
#define ROSEHIP_RUNTIME_CORE_MODULE_LAUNCH_H

#include "abi/apart.h"
#include "runtime/core/module/module.h"
#include "runtime/core/stream.h"

/* function_of_stub and the back end's kernel_prepare, for a launch in `stream`: a failure that is
 * ours also fails the next wait. */
hipError_t launch_find_function(const void *stub, struct stream *stream,
                                struct function **out_function);
hipError_t launch_prepare(struct stream *stream, const struct kernel_command *kernel);

/* Checks the shape against the device and the kernel, with the limits and the error codes of the
 * caller's language, and fills in all of the command but kernel.args. `flags` are the command's. */
hipError_t launch_describe(struct function *function, dim3 grid, dim3 block, size_t dynamic_shared,
                           uint32_t flags, struct command *out_command);

/* For a launch that became cooperative after it was described: all its blocks must fit at once. */
hipError_t launch_check_cooperative(const struct kernel_command *kernel);

/* Writes function->kernel->args_size bytes to `out_args`, from a pointer to each argument or from
 * the HIP_LAUNCH_PARAM list `extra`. */
hipError_t launch_pack_args(const struct function *function, void *const *params,
                            void *const *extra, void *out_args);

/* stream_submit for a kernel of the program's, whose failure also fails the next wait. */
hipError_t launch_submit_packed(struct stream *stream, const struct command *command);

/* Packs the arguments for a described kernel and submits it. */
hipError_t launch_submit(struct stream *stream, struct command *command, void *const *params,
                         void *const *extra);

/* All of the above for a registered kernel: this is the path of <<<>>>. */
hipError_t launch_stub(const void *stub, dim3 grid, dim3 block, void *const *params,
                       size_t dynamic_shared, hipStream_t stream_handle, uint32_t flags);

bool arguments_are_apart(const struct kernel_command *kernel, const struct apart_pointer *pointers,
                         uint32_t count);

#endif
