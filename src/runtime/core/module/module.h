/* A module is one image of a bundle, loaded on one device, with its own copy of the variables. The
 * bundles that a program registers become modules when a device first needs them. */
#ifndef ROSEHIP_RUNTIME_CORE_MODULE_MODULE_H
#define ROSEHIP_RUNTIME_CORE_MODULE_MODULE_H

#include "runtime/core/device.h"
#include "runtime/core/module/code_object.h"

struct code_library;

/* Lives as long as its module. */
struct function {
    struct module *module;
    const struct bundle_kernel *kernel;
    _Atomic(void *) native;
    _Atomic(const void *) host_address; /* the registered stub; NULL in a module loaded by hand */
    _Atomic(hipFunction_t) handle;      /* opened by function_handle */
    _Atomic uint32_t max_dynamic_shared;
    atomic_int preferred_carveout;
};

struct module {
    struct device *device;
    const struct bundle_image *image;
    void *data;                 /* the data segment, in device memory */
    struct function *functions; /* one for each kernel of the image */
    void *native;
    /* The variables of BUNDLE_VARIABLE_BANKED: where they are now, and their part of the segment.
     */
    void *bank;
    size_t bank_offset, bank_size;
    /* By variable: the memory of a __managed__ one, else NULL. NULL if there is none at all. */
    void **managed;
    /* Of a module that the program loaded: what `image` points into. It also owns `managed`. */
    struct code_object code;
    struct code_library *library; /* that it is a part of, or NULL */
    bool is_cuda;
    atomic_bool was_reset; /* its device has been, and it has not been used since */
};

/* A __managed__ variable that a program registered, which all devices share. */
struct managed_variable {
    const char *name;
    void *address;
};

/* `image` is from chip_choose_image, and must outlive the module. */
hipError_t module_open(struct device *device, const struct bundle_image *image,
                       const struct managed_variable *registered, size_t registered_count,
                       struct module **out_module);
/* None of its kernels is in flight. */
void module_close(struct module *module);

/* Gives the variables, but for __managed__ ones, their first values. */
hipError_t module_refresh(struct module *module, const struct managed_variable *registered,
                          size_t registered_count);

/* Threads that need a module at once each open one, with no lock held, as a back end may compile.
 * The first to fill the slot wins, and the others' are closed. Returns the winner. */
struct module *module_publish(_Atomic(struct module *) *slot, struct module *fresh);

/* NULL if there is no such kernel. */
struct function *module_find_function(struct module *module, const char *name);

/* NULL if the handle is null, stale or foreign. */
struct module *module_find(hipModule_t handle);
struct function *function_find(hipFunction_t handle);

/* NULL when out of memory. */
hipFunction_t function_handle(struct function *function);

/* The kernel whose host stub is at `address`, or hipErrorInvalidDeviceFunction. As on ROCm, the
 * handle of a function will do for a stub. */
hipError_t function_of_stub(const void *address, struct device *device,
                            struct function **out_function);

/* See rosehip_register_kernels. */
hipError_t register_own_kernels(const void *bytes, const char *const *names, size_t count);

/* The mangled name, or NULL. */
const char *name_of_stub(const void *address);

/* Opens the executable's own modules on the device ahead of need, and passes each to `visit` until
 * that returns false. Those of libraries are left, since they may be unloaded meanwhile. */
void visit_program_modules(struct device *device, bool (*visit)(struct module *module, void *data),
                           void *data);

/* After cudaDeviceReset: each registered CUDA module is refreshed when it is next used. */
void programs_reset_device(const struct device *device);

/* The first arch of the executable's first bundle, else of the first registered, or NULL. */
const char *first_registered_arch(bool *out_in_executable);

struct variable {
    void *address; /* on the device */
    size_t size;
};

/* Gives hipErrorNotFound if the module has no such variable. */
hipError_t module_find_variable(struct module *module, const char *name,
                                struct variable *out_variable);

/* The variable, texture or surface whose host shadow is at `symbol`, or hipErrorInvalidSymbol. */
hipError_t variable_of_symbol(const void *symbol, struct device *device,
                              struct variable *out_variable);

/* Copies the first value of a __managed__ variable of that size, if the image has one. */
void image_copy_managed(const struct bundle_image *image, const char *name, void *zeros,
                        size_t size);

/* The same from the bundle of a registered program. */
void program_copy_managed(void *binary, const char *name, void *zeros, size_t size);

#endif
