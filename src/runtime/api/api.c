#include "runtime/api/api.h"

void (*api_observer)(const struct api_call *call);
atomic_bool api_unobserved;

static atomic_bool is_open;

void api_open(void)
{
    is_open = true;
    api_unobserved = !api_observer;
}

void api_close(void)
{
    api_unobserved = false;
}

hipError_t api_enter_slowly(uint64_t *out_start_ns)
{
    *out_start_ns = is_open ? now_ns() : 0;
    return runtime_start();
}
