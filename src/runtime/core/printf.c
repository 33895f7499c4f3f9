#include "runtime/core/printf.h"

#include "abi/primitives.h"
#include "base/array.h"
#include "base/text.h"
#include "runtime/core/chip.h"

#include <stdio.h>
#include <string.h>

struct argument {
    uint64_t bits;
    char *string; /* a copy, for an argument that came as one */
};

struct message {
    ARRAY(struct argument) arguments;
    size_t used;
    bool failed;
};

struct message *message_begin(void)
{
    return calloc(1, sizeof(struct message));
}

void message_add_value(struct message *message, uint64_t bits)
{
    if (message && !array_push(&message->arguments, (struct argument){bits, NULL}))
        message->failed = true;
}

void message_add_string(struct message *message, const char *string, size_t size)
{
    message_add_value(message, (uintptr_t)string);
    if (!message || message->failed || !string)
        return;
    char *copy = strndup(string, size);
    message->arguments.items[message->arguments.count - 1].string = copy;
    message->failed = !copy;
}

/* A missing argument reads as zero. */
static struct argument next_argument(struct message *message)
{
    return message->used < message->arguments.count ? message->arguments.items[message->used++]
                                                    : (struct argument){0};
}

/* Copies a width or a precision to `spec`, and returns what follows it. */
static const char *copy_number(struct message *message, const char *at, struct text *spec)
{
    bool is_precision = *at == '.';
    at += is_precision;
    if (*at == '*') {
        int value = (int)next_argument(message).bits;
        if (is_precision ? value >= 0 : value != 0)
            text_printf(spec, is_precision ? ".%d" : "%d", value);
        return at + 1;
    }
    size_t digits = strspn(at, "0123456789");
    text_append(spec, at - is_precision, digits + is_precision);
    return at + digits;
}

static void print_integer(struct text *out, struct text *spec, const char *length, char conversion,
                          uint64_t bits)
{
    unsigned width = *length == conversion ? 32 : *length != 'h' ? 64 : length[1] == 'h' ? 8 : 16;
    uint64_t sign = UINT64_C(1) << (width - 1);
    bits &= sign | (sign - 1);
    if (conversion == 'd' || conversion == 'i')
        bits = (bits ^ sign) - sign;
    text_printf(spec, "ll%c", conversion);
    text_printf(out, text_string(spec), (unsigned long long)bits);
}

/* `start` is at a '%'. Returns what follows the conversion. */
static const char *convert(struct message *message, const char *start, struct text *out)
{
    struct text spec = {0};
    const char *at = start + 1 + strspn(start + 1, "-+ #0");
    text_append(&spec, start, (size_t)(at - start));
    if (*at != '.')
        at = copy_number(message, at, &spec);
    if (*at == '.')
        at = copy_number(message, at, &spec);
    const char *length = at;
    at += strspn(at, "hljztL");

    char conversion = *at;
    const char *end = conversion ? at + 1 : at;
    if (conversion == '%') {
        text_add(out, "%");
    } else if (!conversion || !strchr("diouxXaAeEfFgGcspn", conversion)) {
        text_append(out, start, (size_t)(end - start));
    } else if (strchr("diouxX", conversion)) {
        print_integer(out, &spec, length, conversion, next_argument(message).bits);
    } else {
        struct argument argument = next_argument(message);
        union {
            uint64_t bits;
            double real;
            void *pointer;
        } value = {argument.bits};
        text_append(&spec, at, 1);
        const char *format = text_string(&spec);
        switch (conversion) {
        case 'n': break; /* a kernel's printf stores nothing */
        case 'c': text_printf(out, format, (int)value.bits); break;
        case 's': text_printf(out, format, argument.string ? argument.string : ""); break;
        case 'p': text_printf(out, format, value.pointer); break;
        default: text_printf(out, format, value.real); break;
        }
    }
    message->failed |= spec.failed;
    text_free(&spec);
    return end;
}

int message_end(struct message *message)
{
    if (!message)
        return -1;
    struct text out = {0};
    const char *format = next_argument(message).string;
    for (const char *at = format; at && *at && !message->failed;) {
        size_t plain = strcspn(at, "%");
        text_append(&out, at, plain);
        at = at[plain] ? convert(message, at + plain, &out) : at + plain;
    }
    bool written = format && !message->failed && !out.failed &&
                   fwrite(text_string(&out), 1, out.size, stdout) == out.size;
    int result = written ? (int)out.size : -1;

    for (size_t i = 0; i < message->arguments.count; i++)
        free(message->arguments.items[i].string);
    array_free(&message->arguments);
    free(message);
    text_free(&out);
    return result;
}

void report_assertion(const struct device_assertion *failed)
{
    const uint32_t *block = failed->block, *thread = failed->thread;
    fflush(stdout);
    if (chip_current()->is_cuda) {
        fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
                failed->file ?: "", failed->line, failed->function ?: "", block[0], block[1],
                block[2], thread[0], thread[1], thread[2], failed->expression ?: "");
        return;
    }
    fprintf(stderr, "%s:%u: %s: Device-side assertion `%s' failed in thread (%u, %u, %u).\n",
            failed->file, failed->line, failed->function, failed->expression, thread[0], thread[1],
            thread[2]);
}

const char *wild_call_cause(uint64_t pointer, bool is_own)
{
    if (!pointer)
        return "called a null function pointer";
    if (is_own)
        return "called a function through a pointer of another type";
    return "called a function pointer or virtual function that is garbage, or is from another "
           "module (files share device functions only if linked with -fgpu-rdc)";
}
