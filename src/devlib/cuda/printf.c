/* What src/compiler/import/printf.c makes of a call of printf. */
#include "devlib/cuda/cuda.h"

uint64_t __ockl_printf_append_args(uint64_t message, uint32_t count, uint64_t a, uint64_t b,
                                   uint64_t c, uint64_t d, uint64_t e, uint64_t f, uint64_t g,
                                   uint32_t is_last);

static uint64_t add_text(uint64_t message, const char *text)
{
    uint64_t size = 0;
    while (text && text[size++])
        continue;
    return __ockl_printf_append_string_n(message, text, size, false);
}

/* Whether it stands between a % and the letter that ends the conversion. */
static bool is_modifier(char c)
{
    bool is_letter = (c | ' ') >= 'a' && (c | ' ') <= 'z';
    return is_letter ? c == 'h' || c == 'l' || c == 'L' || c == 'j' || c == 'z' || c == 't'
                     : c != '%';
}

static bool takes_text(const char *format, uint32_t index)
{
    bool is_open = false;
    for (; *format; format++) {
        if (*format == '%') {
            is_open = !is_open;
        } else if (is_open && (*format == '*' || !is_modifier(*format))) {
            if (index-- == 0)
                return *format == 's';
            is_open = *format == '*';
        }
    }
    return false;
}

uint64_t __cuda_printf_begin(const char *format)
{
    return add_text(__ockl_printf_begin(0), format);
}

uint64_t __cuda_printf_number(uint64_t message, uint64_t bits)
{
    return __ockl_printf_append_args(message, 1, bits, 0, 0, 0, 0, 0, 0, false);
}

uint64_t __cuda_printf_pointer(uint64_t message, const char *pointer, const char *format,
                               uint32_t index)
{
    return takes_text(format, index) ? add_text(message, pointer)
                                     : __cuda_printf_number(message, (uintptr_t)pointer);
}

void __cuda_printf_end(uint64_t message)
{
    __ockl_printf_append_args(message, 0, 0, 0, 0, 0, 0, 0, 0, true);
}
