/* Loading code may wait for running kernels, and they may be waiting for the kernel being loaded.
 * That is why modules are loaded whole. But a large one takes many seconds to compile, mostly for
 * kernels that never run. So it is compiled kernel by kernel, until the process first loads code
 * that may wait; those that have been started are completed then, before that code can run. */
#include "runtime/nvidia/gpu.h"

#include <string.h>

/* Taken before a module's lock. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(struct module *) modules;
static atomic_bool any_code_waits;

bool piecemeal_add(struct module *module)
{
    pthread_mutex_lock(&lock);
    bool added = array_push(&modules, module);
    pthread_mutex_unlock(&lock);
    return added;
}

void piecemeal_remove(struct module *module)
{
    pthread_mutex_lock(&lock);
    for (size_t i = modules.count; i-- > 0;)
        if (modules.items[i] == module)
            array_swap_remove(&modules, i);
    if (modules.count == 0)
        array_free(&modules);
    pthread_mutex_unlock(&lock);
}

void piecemeal_note_code(const char *ptx)
{
    if (strstr(ptx, NVIDIA_WAIT_MARK))
        any_code_waits = true;
}

bool piecemeal_has_ended(void)
{
    return any_code_waits;
}

void piecemeal_complete(void (*complete)(struct module *module))
{
    if (!any_code_waits)
        return;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < modules.count; i++)
        complete(modules.items[i]);
    array_free(&modules);
    pthread_mutex_unlock(&lock);
}
