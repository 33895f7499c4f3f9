#include "runtime/observe/observe.h"

#include "base/thread.h"
#include "runtime/core/module/module.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool logging, tracing;
static uint64_t started_ns;

union scalar {
    uint64_t bits;
    float single;
    double real;
    const void *pointer;
    dim3 extent;
};

static const char *kernel_name(const void *handle_or_stub)
{
    const struct function *function = function_find((hipFunction_t)handle_or_stub);
    return function ? function->kernel->name : name_of_stub(handle_or_stub);
}

static void add_pointer(struct text *out, const void *pointer, bool is_kernel)
{
    const char *name = is_kernel ? kernel_name(pointer) : NULL;
    if (name)
        text_add_demangled(out, name);
    else if (pointer)
        text_printf(out, "%p", pointer);
    else
        text_add(out, "0");
}

static void add_value(struct text *out, const struct api_value *value, const char *name)
{
    union scalar scalar = {0};
    memcpy(&scalar, value->bytes, value->size < sizeof scalar ? value->size : sizeof scalar);
    unsigned spare_bits = value->size < sizeof scalar.bits ? 64 - 8 * value->size : 0;
    switch (value->kind) {
    case API_SIGNED:
        text_printf(out, "%" PRId64, (int64_t)(scalar.bits << spare_bits) >> spare_bits);
        break;
    case API_UNSIGNED: text_printf(out, "%" PRIu64, scalar.bits); break;
    case API_REAL:
        text_printf(out, "%g", value->size == sizeof(float) ? scalar.single : scalar.real);
        break;
    case API_POINTER:
        add_pointer(out, scalar.pointer,
                    string_after(name, "kernel") || string_after(name, "function"));
        break;
    case API_TEXT:
        if (scalar.pointer)
            text_add_json(out, scalar.pointer);
        else
            text_add(out, "0");
        break;
    case API_DIM3:
        text_printf(out, "(%u, %u, %u)", scalar.extent.x, scalar.extent.y, scalar.extent.z);
        break;
    case API_BYTES: text_printf(out, "{%u bytes}", value->size); break;
    }
}

/* Whether the call has stored a new address or handle through its first argument. */
static bool creates(const struct api_call *call)
{
    static const char *const makers[] = {"Malloc",       "HostMalloc",  "HostAlloc",
                                         "StreamCreate", "EventCreate", "ModuleLoad"};
    for (size_t i = 0; i < COUNT_OF(makers); i++)
        if (string_after(call_bare_name(call), makers[i]))
            return call->result == hipSuccess && *(void *const *)call->values[0].bytes;
    return false;
}

void add_call_arguments(struct text *out, const struct api_call *call)
{
    const char *name = call->parameters;
    for (uint32_t i = 0; i < call->value_count; i++) {
        int length = (int)strcspn(name, ",");
        text_printf(out, "%s%.*s=", i ? ", " : "", length, name);
        add_value(out, &call->values[i], name);
        if (i == 0 && creates(call))
            text_printf(out, " -> %p", **(void **const *)call->values[0].bytes);
        name += length;
        name += strspn(name, ", ");
    }
}

static void observe(const struct api_call *call)
{
    uint64_t end_ns = now_ns(), start_ns = call->start_ns ? call->start_ns : started_ns;
    if (tracing)
        trace_call(call, start_ns, end_ns);
    if (!logging)
        return;
    struct text arguments = {0};
    add_call_arguments(&arguments, call);
    report("[%d] %s(%s) = %s, %.1f us", thread_number(), call->name, text_string(&arguments),
           call_result_name(call), (double)(end_ns - start_ns) / 1e3);
    text_free(&arguments);
}

hipError_t observe_start(void)
{
    const char *log = getenv("ROSEHIP_LOG");
    if (log && *log && strcmp(log, "api") != 0) {
        report("ROSEHIP_LOG is '%s', but must be api", log);
        return hipErrorNotInitialized;
    }
    if (timeline_open() == TIMELINE_FAILED)
        return hipErrorNotInitialized;
    logging = log && *log;
    tracing = timeline_open() == TIMELINE_OPEN;
    if (tracing)
        trace_start();
    if (logging || tracing) {
        started_ns = now_ns();
        api_observer = observe;
    }
    return hipSuccess;
}
