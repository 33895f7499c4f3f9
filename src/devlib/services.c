/* printf and malloc, which the runtime carries out. */
#include "devlib/device.h"

static uint64_t finish_if(uint64_t message, uint32_t is_last)
{
    return is_last ? __rosehip_service(SERVICE_PRINTF_END, message, 0, 0) : message;
}

uint64_t __ockl_printf_begin(uint64_t version)
{
    (void)version;
    return __rosehip_service(SERVICE_PRINTF_BEGIN, 0, 0, 0);
}

uint64_t __ockl_printf_append_string_n(uint64_t message, const char *text, uint64_t size,
                                       uint32_t is_last)
{
    return finish_if(__rosehip_service(SERVICE_PRINTF_STRING, message, (uintptr_t)text, size),
                     is_last);
}

uint64_t __ockl_printf_append_args(uint64_t message, uint32_t count, uint64_t a, uint64_t b,
                                   uint64_t c, uint64_t d, uint64_t e, uint64_t f, uint64_t g,
                                   uint32_t is_last)
{
    const uint64_t values[] = {a, b, c, d, e, f, g};
    UNROLLED
    for (uint32_t i = 0; i < 7; i++) {
        if (i < count)
            message = __rosehip_service(SERVICE_PRINTF_VALUE, message, values[i], 0);
    }
    return finish_if(message, is_last);
}

uint64_t __ockl_dm_alloc(uint64_t size) { return __rosehip_service(SERVICE_MALLOC, size, 0, 0); }

void __ockl_dm_dealloc(uint64_t address) { __rosehip_service(SERVICE_FREE, address, 0, 0); }
