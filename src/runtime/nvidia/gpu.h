/* What the files of the NVIDIA back end share. */
#ifndef ROSEHIP_RUNTIME_NVIDIA_GPU_H
#define ROSEHIP_RUNTIME_NVIDIA_GPU_H

#include "abi/apart.h"
#include "abi/nvidia_kernel.h"
#include "runtime/core/memory/memory.h"
#include "runtime/core/module/module.h"
#include "runtime/nvidia/driver.h"

struct mailbox;
struct usher;

/* The `native` of a device. */
struct gpu {
    int id;                  /* the driver's */
    int chip;                /* 90 for sm_90 */
    int shared_limit;        /* bytes that a block may have */
    _Atomic(void *) context; /* the primary one, which CUDA libraries share; made at first use */
    _Atomic uint64_t context_id; /* changes if one of them resets it */
    int has_pools;
    _Atomic uint64_t pool_guests; /* a bit for each device that hipMemPoolSetAccess has named */
    _Atomic(struct mailbox *) mailbox;
    _Atomic(void *) errands;     /* a stream that only allocates and frees */
    void *captor;                /* a stream that only captures; see capture.c */
    _Atomic(void *) masked_wait; /* a kernel */
    _Atomic(void *) idle_kernel; /* stands in for a disabled node's */
    _Atomic uint64_t epoch;      /* changes whenever work that keeps its order is submitted */
    _Atomic uint64_t modules_closed;
    _Atomic size_t managed_bytes;
    atomic_bool preloaded;
    struct usher *ushers; /* made at the first host function */
    size_t ushers_used;
};

static inline struct gpu *gpu_of(const struct device *device)
{
    return device->native;
}

static inline void gpu_note_ordered_work(const struct device *device)
{
    atomic_fetch_add_explicit(&gpu_of(device)->epoch, 1, memory_order_relaxed);
}

/* gpu.c */

/* Makes the device's context current, until the HIP call returns. The driver forbids that within a
 * host function. */
hipError_t gpu_enter(struct device *device);
/* Passes `handle`, unless it is NULL, to a function of the driver that destroys it: now, or within
 * a host function at the next gpu_collect, which may wait for the devices and changes the current
 * context. */
void gpu_dispose(struct device *device, int (*destroy)(void *handle), void *handle);
/* The same, but always at the next gpu_collect. */
void gpu_dispose_later(struct device *device, int (*destroy)(void *handle), void *handle);
void gpu_collect(void);
void gpu_run_host_function(struct host_command command);
/* Sets *kernel to one of the runtime's own, unless it is set. The context is current. The module
 * stays loaded, once for each thread that raced to be first. */
hipError_t gpu_load_own_kernel(_Atomic(void *) *kernel, const char *ptx, const char *name);
/* The thread is detached, and takes none of the program's signals. */
hipError_t gpu_start_thread(void *(*run)(void *), void *data);
/* Ends a wait that gave `result`: what the finished kernels printed comes out. */
hipError_t gpu_after_wait(struct device *device, hipError_t result);

/* capture.c */

/* Returns function(data), which may wait for a whole context: no capture is under way meanwhile. */
hipError_t gpu_outside_captures(hipError_t (*function)(void *data), void *data);

/* cleanup.c */

hipError_t gpu_cleanup_after(struct stream *stream, struct host_command release);
/* The same, after an event that has been recorded. Locks may be held. */
hipError_t gpu_cleanup_after_event(struct event *done, struct host_command release);
/* Runs the releases up to the first that is not due, which stays cheap however many there are. */
void gpu_cleanup_oldest(void);
void gpu_cleanup_finished(void);

/* mailbox.c */

/* Gives the GPU a mailbox and a thread that reads it, unless it has them. Its context is current.
 */
hipError_t mailbox_open(struct device *device);
void mailbox_address(const struct mailbox *mailbox, struct nvidia_launch *launch);
/* Serves the records written so far. Returns a wait's `result`, or hipErrorAssert if that is why.
 */
hipError_t mailbox_drain(struct mailbox *mailbox, hipError_t result);

/* entry.c */

/* A kernel, as the driver has compiled it. */
struct entry {
    _Atomic(void *) function; /* set last */
    bool is_paired;           /* see NVIDIA_PAIRED_SUFFIX */
    uint32_t max_threads;
    uint32_t shared_room; /* the most dynamic shared memory that the GPU can give it */
    uint32_t shared_after, shared_step; /* the numbers of NVIDIA_SHARED_MARK */
    struct apart_pointer *apart;        /* those of NVIDIA_APART_MARK */
    uint32_t apart_count;
    uint32_t flat_axes; /* a bit for each that its first number lacks */
    bool needs_whole_rows;
};

struct entry_source {
    const struct function *function;
    void *module; /* the driver's */
    const char *ptx;
    bool ragged, has_carveout;
};

/* Gives hipErrorNotFound if the module lacks the kernel. */
hipError_t entry_open(struct entry *entry, const struct entry_source *source);
void entry_close(struct entry *entry);
/* Does nothing to one that is not open. */
hipError_t entry_set_carveout(const struct entry *entry, const struct function *function);

/* The threads that the driver must start for a block of `block_size`. */
static inline uint32_t entry_threads(const struct entry *entry, uint32_t block_size)
{
    return entry->is_paired ? nvidia_paired_threads(block_size) : block_size;
}

/* The dynamic shared memory that the driver must give, for the program to have `asked` bytes. */
static inline size_t entry_dynamic_shared(const struct entry *entry, size_t asked)
{
    return asked + (-asked & (entry->shared_step - 1)) + entry->shared_after;
}

/* piecemeal.c. No module's lock is held, but for the two that only note and ask. */

/* Lists a module that may be compiled kernel by kernel. Returns false when out of memory. */
bool piecemeal_add(struct module *module);
void piecemeal_remove(struct module *module);
/* Is given all PTX that is loaded. */
void piecemeal_note_code(const char *ptx);
bool piecemeal_has_ended(void);
/* If it has, passes each module on the list to `complete`, once. */
void piecemeal_complete(void (*complete)(struct module *module));

/* bank.c. `loaded` is the driver's module for PTX that has a bank. */

bool ptx_has_bank(const char *ptx);
/* Moves the module's banked variables there, and lists that memory as `allocation`. */
hipError_t bank_move_in(struct module *module, void *loaded, struct allocation *allocation);
/* PTX whose reads of its bank go to global memory instead. The caller frees it. NULL when out of
 * memory. Once it is loaded, bank_forward must say where they go. */
char *bank_forwarding_ptx(const char *ptx);
hipError_t bank_forward(const struct module *module, void *loaded);

/* code.c */

hipError_t code_open(struct module *module);
/* Loads the PTX embedded in the executable, the first time. No lock is held. */
void code_preload(struct device *device);
hipError_t code_place_bank(struct module *module);
void code_close(struct module *module);
/* Loads or compiles what a launch needs for blocks of `block_size`. The context is current. */
hipError_t code_find(const struct kernel_command *kernel, uint32_t block_size,
                     const struct entry **out_entry);
hipError_t code_prepare(const struct kernel_command *kernel);
hipError_t code_describe(struct function *function, hipFuncAttributes *attributes);
hipError_t code_set_carveout(struct function *function);
hipError_t code_occupancy(struct function *function, uint32_t block_size, size_t dynamic_shared,
                          int *out_blocks);

/* host_functions.c. The context is current, and `stream` is the driver's. */

/* `queue` is a number above 0 that no other stream has had. Calls for one must not overlap. */
hipError_t submit_host_function(struct device *device, uint64_t queue, void *stream,
                                struct host_command command);
bool any_host_function_unfinished(void);

/* staging.c, with the same rules. */

bool copy_needs_staging(const struct command *command);
/* *staging is the queue's pinned buffer, which is made if it is NULL. */
hipError_t submit_staged_copy(struct device *device, uint64_t queue, void *stream, void **staging,
                              struct copy_command copy);

/* queue.c */

hipError_t gpu_queue_open(struct stream *stream);
void gpu_queue_close(struct stream *stream);
hipError_t gpu_queue_submit(struct stream *stream, const struct command *command);
hipError_t gpu_queue_wait(struct stream *stream, enum wait_mode mode);
/* The driver's stream. */
void *gpu_queue_handle(const struct stream *stream);

/* sections.c */

extern const struct section_backend nvidia_sections;

/* texture.c */

extern const struct texture_backend nvidia_textures;

/* memory.c */

extern const struct memory_backend nvidia_memory;
/* Lets `device` reach the stream-ordered memory of `owner`, or no longer. */
hipError_t gpu_set_pool_access(struct device *owner, struct device *device, bool enabled);

#endif
