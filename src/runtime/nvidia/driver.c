#include "runtime/nvidia/driver.h"

#include <dlfcn.h>
#include <string.h>

struct driver driver;

static const struct symbol {
    const char *name;
    size_t offset;
    bool is_needed;
} symbols[] = {
#define NEEDED(name, version, ...) {#name #version, offsetof(struct driver, name), true},
#define OPTIONAL(name, version, ...) {#name #version, offsetof(struct driver, name), false},
    DRIVER_FUNCTIONS(NEEDED) DRIVER_LATER_FUNCTIONS(OPTIONAL)
#undef NEEDED
#undef OPTIONAL
};

static const struct translation {
    int result;
    hipError_t error;
} translations[] = {
#define TRANSLATION(name, value, error) {name, error},
    DRIVER_RESULTS(TRANSLATION)
#undef TRANSLATION
};

const char *driver_error_text(int result)
{
    const char *text = NULL;
    return driver.cuGetErrorString(result, &text) == CUDA_SUCCESS && text ? text : "unknown error";
}

/* HIP's codes do not tell these from other faults. The driver repeats a fault in every later call.
 */
static void report_fault(int result)
{
    static atomic_bool reported;
    if (result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_INVALID_PC &&
        !atomic_exchange(&reported, true))
        report("a kernel faulted on the NVIDIA GPU: %s", driver_error_text(result));
}

hipError_t driver_error(int result)
{
    report_fault(result);
    for (size_t i = 0; i < COUNT_OF(translations); i++)
        if (translations[i].result == result)
            return translations[i].error;
    return hipErrorUnknown;
}

/* Returns the name of a symbol that is missing, or NULL. */
static const char *find_symbols(void *library)
{
    const char *missing = NULL;
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        void *address = dlsym(library, symbols[i].name);
        memcpy((char *)&driver + symbols[i].offset, (const void *)&address, sizeof address);
        if (!address && symbols[i].is_needed && !missing)
            missing = symbols[i].name;
    }
    return missing;
}

/* The library stays loaded whatever happens: it may have started threads. */
hipError_t driver_open(struct text *reason)
{
    enum { MAJOR = 1000, MINOR = 10 };
    void *library = dlopen(DRIVER_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        text_printf(reason, "the NVIDIA driver cannot be loaded (%s)", dlerror());
        return hipErrorNoDevice;
    }
    const char *missing = find_symbols(library);
    int version = 0;
    if (driver.cuDriverGetVersion && driver.cuDriverGetVersion(&version) == CUDA_SUCCESS &&
        version < OLDEST_DRIVER) {
        text_printf(reason,
                    "the NVIDIA driver (" DRIVER_LIBRARY ") is for CUDA %d.%d, and %d.%d or later "
                    "is needed",
                    version / MAJOR, version % MAJOR / MINOR, OLDEST_DRIVER / MAJOR,
                    OLDEST_DRIVER % MAJOR / MINOR);
        return hipErrorInsufficientDriver;
    }
    if (missing) {
        text_printf(reason, "the NVIDIA driver (" DRIVER_LIBRARY ") lacks %s", missing);
        return hipErrorInsufficientDriver;
    }
    int result = driver.cuInit(0);
    if (result == CUDA_SUCCESS)
        return hipSuccess;
    text_printf(reason, "the NVIDIA driver (" DRIVER_LIBRARY ") does not start: %s (%d)",
                driver_error_text(result), result);
    return driver_error(result) == hipErrorInsufficientDriver ? hipErrorInsufficientDriver
                                                              : hipErrorNoDevice;
}
