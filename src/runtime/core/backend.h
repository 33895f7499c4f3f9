/* All that differs between the CPU and a GPU. HIP's rules and every check of arguments lie above
 * this table. A process uses one back end, and any thread may call it with no lock held. Each
 * object has a `native` field that is the back end's own. */
#ifndef ROSEHIP_RUNTIME_CORE_BACKEND_H
#define ROSEHIP_RUNTIME_CORE_BACKEND_H

#include "base/text.h"
#include "runtime/core/command.h"

struct device;
struct memory_backend;
struct module;
struct section_backend;
struct stream;
struct texture_backend;

/* Whether a wait sleeps until the work is done, or answers hipErrorNotReady. */
enum wait_mode { WAIT_POLL, WAIT_BLOCK };

struct backend {
    const char *name;
    const struct memory_backend *memory;
    /* Optional. Without it, a graph's commands are all submitted one by one. */
    const struct section_backend *sections;
    /* Optional. Without it, kernels sample every texture in software. */
    const struct texture_backend *textures;
    /* It is to be told of every ordering that HIP promises, even after work that has finished. */
    bool needs_all_orderings;
    bool runs_any_wave_size;
    bool shares_host_memory;         /* kernels can use any address of the process */
    bool obeys_cuda_visible_devices; /* `start` counts only the devices that it lists */

    /* Called once. Fails if the back end cannot be used in this process, and may say why. */
    hipError_t (*start)(int *out_device_count, struct text *reason);
    /* Called once a device. device->properties describes the chip, and the
     * back end overwrites what it knows better. */
    hipError_t (*device_open)(struct device *device);
    /* Optional: overwrites them again, since the chip has changed. */
    hipError_t (*device_describe)(struct device *device);
    /* Waits for all that was submitted to the device so far, in destroyed streams too. */
    hipError_t (*device_wait)(struct device *device);
    /* NVIDIA's alone: returns function(data), which may use the device's context in any way. */
    hipError_t (*call_in_context)(struct device *device, hipError_t (*function)(void *data),
                                  void *data);
    /* Optional: device->limits has changed. */
    hipError_t (*device_set_limit)(struct device *device, enum hipLimit_t limit, size_t value);
    /* Optional: the device is idle, and drops what its kernels allocated. */
    void (*device_reset)(const struct device *device);
    /* Optional: whether `device` can be given the memory of `peer`. Without it, all can. */
    bool (*device_reaches)(const struct device *device, const struct device *peer);
    /* Optional: lets `device` reach the memory of `peer`, or no longer. */
    hipError_t (*device_set_peer)(struct device *device, struct device *peer, bool enabled);
    /* Optional, as a pair. The child's calls fail unless after_fork returns true there. */
    void (*before_fork)(void);
    bool (*after_fork)(bool in_child);

    /* The back end orders a device's null stream with its blocking streams, as HIP asks. */
    hipError_t (*stream_open)(struct stream *stream);
    /* Work in flight goes on, and must not use `stream` any more. */
    void (*stream_close)(struct stream *stream);
    /* Reports a command that cannot run, such as a kernel that does not compile, at once. A
     * kernel's failure then fails the program's next wait too: see skipped.h. */
    hipError_t (*submit)(struct stream *stream, const struct command *command);
    /* Compiles now what submitting `kernel` would, so that timing can leave that out. */
    hipError_t (*kernel_prepare)(const struct kernel_command *kernel);
    hipError_t (*stream_wait)(struct stream *stream, enum wait_mode mode);
    /* Optional, as a pair, where a host function may not take the runtime's locks. The first does
     * what cleanup_after promises; the second ends each call in which the program waits. */
    hipError_t (*cleanup_after)(struct stream *stream, struct host_command release);
    void (*cleanup_finished)(void);

    hipError_t (*event_open)(struct event *event);
    /* Records and waits in flight go on, and must not use `event` any more. */
    void (*event_close)(struct event *event);
    hipError_t (*event_wait)(struct event *event, enum wait_mode mode);
    /* Both have been recorded, with timing, on one device. */
    hipError_t (*event_elapsed)(struct event *start, struct event *stop, float *out_ms);

    /* Optional. The module's data segment is in place. */
    hipError_t (*module_open)(struct module *module);
    /* Optional: a banked variable's address is about to be given out. The back end may copy those
     * variables and change module->bank, but not once this has succeeded or a kernel has run. */
    hipError_t (*module_place_bank)(struct module *module);
    /* The device is idle. Also frees the `native` of the module's functions. */
    void (*module_close)(struct module *module);
    /* Fills in numRegs and localSizeBytes, and may lower maxThreadsPerBlock. Optional. */
    hipError_t (*function_describe)(struct function *function, hipFuncAttributes *attributes);
    /* Optional: function->preferred_carveout has changed. */
    hipError_t (*function_set_carveout)(struct function *function);
    /* How many blocks of this size each multiprocessor keeps resident. */
    hipError_t (*occupancy)(struct function *function, uint32_t block_size, size_t dynamic_shared,
                            int *out_blocks);
};

/* Set while the runtime starts. */
extern const struct backend *backend;

#endif
