/* The device code that programs and libraries register from their constructors, found again by the
 * host address of a kernel's stub or of a variable's shadow. Registering only notes names: a bundle
 * is parsed and loaded when a device first needs it. */
#include "base/array.h"
#include "runtime/core/chip.h"
#include "runtime/core/memory/memory.h"
#include "runtime/core/module/library.h"

#include <hip/api/registration.h>
#include <dlfcn.h>
#include <link.h>
#include <string.h>

struct program {
    const void *bytes; /* NULL if the wrapper was not Clang's */
    struct bundle *bundle;
    const struct bundle_image *image; /* of the bundle, once it has been chosen */
    hipError_t failure;               /* of parsing or choosing; reported once */
    bool in_executable;
    struct symbol *symbols;
    ARRAY(struct managed_variable) managed;
    struct program *previous, *next;
    _Atomic(struct module *) modules[MAX_DEVICES];
};

struct symbol {
    _Atomic(struct function *) latest_function;
    const void *address;
    const char *name;
    bool is_kernel;
    struct variable managed; /* of a __managed__ variable */
    struct program *program;
    struct symbol *next_in_program;
    struct symbol *next_at_address; /* an inline variable or a template may be registered often */
    char respelt_name[];
};

/* Open addressing, read without a lock. A slot keeps its address for good, and a table that has
 * been outgrown is kept for the readers that may still be in it. */
struct table {
    size_t mask, used;
    struct table *outgrown;
    struct table_slot {
        _Atomic(const void *) address;
        _Atomic(struct symbol *) symbol;
    } slots[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(struct table *) table;
static struct program *first_program, *last_program;

__attribute__((constructor)) static void guard_lock(void)
{
    hold_across_fork(&lock, RANK_MODULE);
}

/* The slot for `address`, or the empty one where it would go. */
static struct table_slot *probe(struct table *in, const void *address)
{
    for (size_t i = (uintptr_t)address * UINT64_C(0x9e3779b97f4a7c15) >> 32;; i++) {
        struct table_slot *slot = &in->slots[i & in->mask];
        const void *held = atomic_load_explicit(&slot->address, memory_order_acquire);
        if (likely(held == address) || !held)
            return slot;
    }
}

static inline struct symbol *find_symbol(const void *address)
{
    struct table *current = atomic_load_explicit(&table, memory_order_acquire);
    struct symbol *symbol =
        current ? atomic_load_explicit(&probe(current, address)->symbol, memory_order_acquire)
                : NULL;
    return symbol && symbol->address == address ? symbol : NULL;
}

static bool make_room(void)
{
    enum { FIRST_SIZE = 64 };
    struct table *old = table;
    if (old && 2 * old->used < old->mask)
        return true;
    size_t size = old ? 2 * (old->mask + 1) : FIRST_SIZE;
    struct table *grown = calloc(1, sizeof *grown + size * sizeof *grown->slots);
    if (!grown)
        return false;
    grown->mask = size - 1;
    grown->outgrown = old;
    for (size_t i = 0; old && i <= old->mask; i++) {
        struct symbol *symbol = old->slots[i].symbol;
        if (symbol) {
            *probe(grown, symbol->address) = (struct table_slot){symbol->address, symbol};
            grown->used++;
        }
    }
    table = grown;
    return true;
}

/* Clang mangles a name for the device with the host's code for __bf16, and Arm has its own. Neither
 * code is ever substituted, so the rest of the name is the same. */
#define HOST_BFLOAT16 "u6__bf16"
#define DEVICE_BFLOAT16 "DF16b"

static struct symbol *copy_symbol(const struct symbol *model)
{
    bool differs = model->name && strstr(model->name, HOST_BFLOAT16);
    struct symbol *symbol = malloc(sizeof *symbol + (differs ? strlen(model->name) + 1 : 0));
    if (symbol)
        *symbol = *model;
    if (!symbol || !differs)
        return symbol;
    const char *rest = model->name;
    char *end = symbol->respelt_name;
    for (const char *code; (code = strstr(rest, HOST_BFLOAT16));
         rest = code + strlen(HOST_BFLOAT16))
        end = stpcpy(mempcpy(end, rest, (size_t)(code - rest)), DEVICE_BFLOAT16);
    stpcpy(end, rest);
    symbol->name = symbol->respelt_name;
    return symbol;
}

/* A symbol that cannot be added is simply not found later. */
static void add_symbol(void *binary, struct symbol model)
{
    struct program *program = binary;
    struct symbol *symbol = program && model.address ? copy_symbol(&model) : NULL;
    if (!symbol)
        return;
    pthread_mutex_lock(&lock);
    if (make_room()) {
        symbol->program = program;
        symbol->next_in_program = program->symbols;
        program->symbols = symbol;
        struct table_slot *slot = probe(table, model.address);
        struct symbol *first = slot->symbol;
        if (first) {
            symbol->next_at_address = first->next_at_address;
            first->next_at_address = symbol;
        } else {
            if (!slot->address)
                table->used++;
            slot->symbol = symbol;
            slot->address = model.address;
        }
    } else {
        free(symbol);
    }
    pthread_mutex_unlock(&lock);
}

static void remove_symbol(const struct symbol *symbol)
{
    struct table_slot *slot = probe(table, symbol->address);
    struct symbol *before = slot->symbol;
    if (before == symbol) {
        slot->symbol = symbol->next_at_address;
        return;
    }
    while (before->next_at_address != symbol)
        before = before->next_at_address;
    before->next_at_address = symbol->next_at_address;
}

/* The program is in no list, and its image is chosen already, so the chip never hears of it. */
hipError_t register_own_kernels(const void *bytes, const char *const *names, size_t count)
{
    struct bundle *bundle;
    TRY(code_object_parse(bytes, BUNDLE_SIZE_UNKNOWN, "a library's device code", &bundle));
    struct program *program = calloc(1, sizeof *program);
    if (!program) {
        bundle_free(bundle);
        return hipErrorOutOfMemory;
    }
    *program = (struct program){.bytes = bytes, .bundle = bundle, .image = &bundle->images[0]};
    for (const char *const *name = names; name < names + count; name++)
        add_symbol(program, (struct symbol){.address = *name, .name = *name, .is_kernel = true});
    return hipSuccess;
}

/* ---- Looking up ---- */

/* With the lock held. A bundle that cannot be read is reported when a device needs it. */
static const struct bundle_image *first_image(struct program *program)
{
    if (program && program->bytes && !program->bundle &&
        bundle_parse(program->bytes, BUNDLE_SIZE_UNKNOWN, &program->bundle) != BUNDLE_OK)
        program->bundle = NULL;
    bool has_image = program && program->bundle && program->bundle->image_count;
    return has_image ? &program->bundle->images[0] : NULL;
}

const char *first_registered_arch(bool *out_in_executable)
{
    const char *arch = NULL;
    pthread_mutex_lock(&lock);
    struct program *program = first_program;
    while (program && !program->in_executable)
        program = program->next;
    *out_in_executable = program != NULL;
    if (!program)
        program = first_program;
    if (first_image(program))
        arch = first_image(program)->arch;
    pthread_mutex_unlock(&lock);
    return arch;
}

void program_copy_managed(void *binary, const char *name, void *zeros, size_t size)
{
    pthread_mutex_lock(&lock);
    if (first_image(binary))
        image_copy_managed(first_image(binary), name, zeros, size);
    pthread_mutex_unlock(&lock);
}

/* With the lock held. */
static hipError_t find_image(struct program *program, const char *origin)
{
    if (program->failure || program->image)
        return program->failure;
    hipError_t result = program->bytes ? hipSuccess : hipErrorInvalidImage;
    if (result == hipSuccess && !program->bundle)
        result = code_object_parse(program->bytes, BUNDLE_SIZE_UNKNOWN, origin, &program->bundle);
    if (result == hipSuccess)
        result = chip_choose_image(program->bundle, origin, &program->image);
    if (result != hipErrorOutOfMemory)
        program->failure = result;
    return result;
}

static hipError_t refresh(const struct program *program, struct module *module)
{
    hipError_t result = hipSuccess;
    pthread_mutex_lock(&lock);
    if (module->was_reset)
        result = module_refresh(module, program->managed.items, program->managed.count);
    module->was_reset = result != hipSuccess;
    pthread_mutex_unlock(&lock);
    return result;
}

void programs_reset_device(const struct device *device)
{
    pthread_mutex_lock(&lock);
    for (struct program *program = first_program; program; program = program->next) {
        struct module *module = program->modules[device->ordinal];
        if (!module || !module->is_cuda)
            continue;
        module->was_reset = true;
        for (struct symbol *symbol = program->symbols; symbol; symbol = symbol->next_in_program)
            symbol->latest_function = NULL;
    }
    pthread_mutex_unlock(&lock);
}

static hipError_t module_of(struct program *program, struct device *device,
                            struct module **out_module)
{
    _Atomic(struct module *) *slot = &program->modules[device->ordinal];
    *out_module = *slot;
    if (*out_module)
        return (*out_module)->was_reset ? refresh(program, *out_module) : hipSuccess;

    Dl_info library;
    bool is_library = !program->in_executable && dladdr(program->bytes, &library);
    pthread_mutex_lock(&lock);
    hipError_t failure =
        find_image(program, is_library ? library.dli_fname : "the program's device code");
    pthread_mutex_unlock(&lock);
    TRY(failure);

    struct module *fresh;
    TRY(module_open(device, program->image, program->managed.items, program->managed.count,
                    &fresh));
    *out_module = module_publish(slot, fresh);
    return hipSuccess;
}

static __attribute__((noinline)) hipError_t resolve_kernel(struct symbol *symbol,
                                                           struct device *device,
                                                           struct function **out_function)
{
    if (!symbol || !symbol->is_kernel)
        return hipErrorInvalidDeviceFunction;
    struct module *module;
    TRY(module_of(symbol->program, device, &module));
    const struct function *known = symbol->latest_function;
    struct function *function = known && known->module->image == module->image
                                    ? &module->functions[known - known->module->functions]
                                    : module_find_function(module, symbol->name);
    if (!function)
        return hipErrorInvalidDeviceFunction;
    function->host_address = symbol->address;
    symbol->latest_function = *out_function = function;
    return hipSuccess;
}

/* The same kernel on `device`. That of a module which the program loaded has only its own. */
static __attribute__((noinline)) hipError_t resolve_handle(const void *handle,
                                                           struct device *device,
                                                           struct function **out_function)
{
    struct function *function = function_find((hipFunction_t)handle);
    if (!function)
        return hipErrorInvalidDeviceFunction;
    struct module *own = function->module, *module = own;
    if (function->host_address)
        return resolve_kernel(find_symbol(function->host_address), device, out_function);
    if (own->device != device)
        TRY(own->library ? library_module(own->library, device, &module) : hipErrorInvalidDevice);
    *out_function = &module->functions[function - own->functions];
    return hipSuccess;
}

hipError_t function_of_stub(const void *address, struct device *device,
                            struct function **out_function)
{
    struct symbol *symbol = find_symbol(address);
    struct function *function =
        symbol ? atomic_load_explicit(&symbol->latest_function, memory_order_acquire) : NULL;
    if (unlikely(!function || function->module->device != device))
        return symbol ? resolve_kernel(symbol, device, out_function)
                      : resolve_handle(address, device, out_function);
    *out_function = function;
    return hipSuccess;
}

const char *name_of_stub(const void *address)
{
    const struct symbol *symbol = find_symbol(address);
    return symbol && symbol->is_kernel ? symbol->name : NULL;
}

hipError_t variable_of_symbol(const void *symbol, struct device *device,
                              struct variable *out_variable)
{
    const struct symbol *found = find_symbol(symbol);
    if (!found || found->is_kernel)
        return hipErrorInvalidSymbol;
    if (found->managed.address) {
        *out_variable = found->managed;
        return hipSuccess;
    }
    struct module *module;
    TRY(module_of(found->program, device, &module));
    hipError_t result = module_find_variable(module, found->name, out_variable);
    return result == hipErrorNotFound ? hipErrorInvalidSymbol : result;
}

/* ---- What Clang's constructors call ---- */

// NOLINTBEGIN(bugprone-reserved-identifier, readability-non-const-parameter)

#define UNUSED __attribute__((unused))

/* Looks only at the first object, which is the executable. */
static int holds_address(struct dl_phdr_info *object, UNUSED size_t size, void *address)
{
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            (uintptr_t)address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
            return 1;
    }
    return -1;
}

void **__hipRegisterFatBinary(const void *wrapper)
{
    enum { HIP_MAGIC = 0x48495046, CUDA_MAGIC = 0x466243b1 };
    const struct {
        uint32_t magic, version;
        const void *bytes;
    } *fields = wrapper;
    struct program *program = calloc(1, sizeof *program);
    if (!program)
        return NULL;
    if (fields && (fields->magic == HIP_MAGIC || fields->magic == CUDA_MAGIC))
        program->bytes = fields->bytes;
    program->in_executable = dl_iterate_phdr(holds_address, (void *)program->bytes) > 0;
    pthread_mutex_lock(&lock);
    program->previous = last_program;
    if (last_program)
        last_program->next = program;
    else
        first_program = program;
    last_program = program;
    pthread_mutex_unlock(&lock);
    return (void **)program;
}

void __hipRegisterFunction(void **binary, const void *kernel, UNUSED char *deviceFunction,
                           const char *name, UNUSED unsigned int threadLimit, UNUSED void *threadId,
                           UNUSED void *blockId, UNUSED dim3 *block, UNUSED dim3 *grid,
                           UNUSED int *waveSize)
{
    add_symbol((void *)binary, (struct symbol){.address = kernel, .name = name, .is_kernel = true});
}

void __hipRegisterVar(void **binary, void *symbol, UNUSED char *hostName, char *name,
                      UNUSED int external, UNUSED size_t size, UNUSED int constant,
                      UNUSED int global)
{
    add_symbol((void *)binary, (struct symbol){.address = symbol, .name = name});
}

void __hipRegisterTexture(void **binary, void *symbol, UNUSED char *hostName, char *name,
                          UNUSED int type, UNUSED int normalized, UNUSED int external)
{
    add_symbol((void *)binary, (struct symbol){.address = symbol, .name = name});
}

void __hipRegisterSurface(void **binary, void *symbol, UNUSED char *hostName, char *name,
                          UNUSED int type, UNUSED int external)
{
    add_symbol((void *)binary, (struct symbol){.address = symbol, .name = name});
}

/* Leaves the pages of a large, zero-filled variable untouched, so that they take no memory. */
static void copy_into_zeros(char *to, const char *from, size_t size)
{
    static const char zeros[4096];
    for (size_t done = 0, step; done < size; done += step) {
        step = size - done < sizeof zeros ? size - done : sizeof zeros;
        if (memcmp(from + done, zeros, step) != 0)
            memcpy(to + done, from + done, step);
    }
}

/* Host code reads through `pointer` with no call of ours before it, so the memory is made now. */
void __hipRegisterManagedVar(void *binary, void **pointer, void *initial, const char *name,
                             size_t size, unsigned int alignment)
{
    struct program *program = binary;
    void *address;
    if (!program || runtime_start() != hipSuccess ||
        memory_allocate_internal(current_device(), size ? size : 1, alignment, true, &address) !=
            hipSuccess) {
        *pointer = initial; /* the host's own use of the variable still works */
        return;
    }
    copy_into_zeros(address, initial, size);
    *pointer = address;
    if (!array_push(&program->managed, (struct managed_variable){name, address}))
        program->failure = hipErrorOutOfMemory;
    add_symbol(program,
               (struct symbol){.address = address, .name = name, .managed = {address, size}});
}

void visit_program_modules(struct device *device, bool (*visit)(struct module *module, void *data),
                           void *data)
{
    struct program *program = NULL;
    struct module *module;
    do {
        pthread_mutex_lock(&lock);
        do
            program = program ? program->next : first_program;
        while (program && !program->in_executable);
        pthread_mutex_unlock(&lock);
    } while (program && module_of(program, device, &module) == hipSuccess && visit(module, data));
}

static bool wait_for_kernels(const struct program *program)
{
    for (int i = 0; i < MAX_DEVICES; i++)
        if (program->modules[i] &&
            (runtime_start() != hipSuccess || device_synchronize(&devices[i]) != hipSuccess))
            return false;
    return true;
}

void __hipUnregisterFatBinary(void **binary)
{
    struct program *program = (struct program *)binary;
    if (!program)
        return;
    bool is_idle = wait_for_kernels(program);
    /* The executable is never unmapped, and its later destructors may still launch kernels. */
    if (program->in_executable)
        return;

    pthread_mutex_lock(&lock);
    if (program->previous)
        program->previous->next = program->next;
    else
        first_program = program->next;
    if (program->next)
        program->next->previous = program->previous;
    else
        last_program = program->previous;
    for (struct symbol *symbol = program->symbols, *next; symbol; symbol = next) {
        next = symbol->next_in_program;
        remove_symbol(symbol);
        free(symbol);
    }
    pthread_mutex_unlock(&lock);
    if (!is_idle)
        return; /* its kernels may still be running */

    for (int i = 0; i < MAX_DEVICES; i++)
        if (program->modules[i])
            module_close(program->modules[i]);
    for (size_t i = 0; i < program->managed.count; i++)
        memory_free_internal(program->managed.items[i].address);
    array_free(&program->managed);
    if (program->bundle)
        bundle_free(program->bundle);
    free(program);
}

// NOLINTEND(bugprone-reserved-identifier, readability-non-const-parameter)
