/* The one way in which an entry point of the C API runs and returns:
 *
 *     hipError_t hipStreamQuery(hipStream_t stream)
 *     {
 *         return API(query(stream), stream);
 *     }
 *
 * API starts the runtime if need be, evaluates its first argument, keeps a failure as the thread's
 * last error and shows the call to the observer. The other arguments are the entry point's own
 * parameters. Inside the runtime, only CUDA's face calls these entry points. */
#ifndef ROSEHIP_RUNTIME_API_API_H
#define ROSEHIP_RUNTIME_API_API_H

#include "runtime/core/runtime.h"

#include <string.h>

enum api_value_kind {
    API_SIGNED,
    API_UNSIGNED,
    API_REAL,
    API_POINTER,
    API_TEXT,
    API_DIM3,
    API_BYTES
};

struct api_value {
    enum api_value_kind kind;
    uint32_t size;
    const void *bytes;
};

struct api_call {
    const char *name;
    const char *parameters; /* their names, as "a, b, c" */
    const struct api_value *values;
    uint32_t value_count;
    hipError_t result;
    uint64_t start_ns; /* on the clock of now_ns; 0 for the call that started the runtime */
};

/* Its name without "hip", "cuda" or "cu". */
static inline const char *call_bare_name(const struct api_call *call)
{
    return call->name + strspn(call->name, "hipcuda");
}

/* If set while the runtime starts, it is called after every entry point, on the caller's thread. */
extern void (*api_observer)(const struct api_call *call);

/* True once the runtime has started, unless there is an observer. */
extern atomic_bool api_unobserved;

/* The runtime has started, so entry points need no longer ask runtime_start. */
void api_open(void);
/* They ask it again: it has a failure for them. */
void api_close(void);

hipError_t api_enter_slowly(uint64_t *out_start_ns);

/* hipErrorNotReady is an answer, not an error. */
static inline hipError_t api_keep(hipError_t result)
{
    this_thread.latest_result = result;
    if (unlikely(result != hipSuccess) && result != hipErrorNotReady)
        this_thread.last_error = result;
    return result;
}

static inline void api_leave(void)
{
    void (*at_return)(void) = this_thread.at_return;
    if (unlikely(at_return)) {
        this_thread.at_return = NULL;
        at_return();
    }
}

#define API(...) api_keep(API_UNKEPT(__VA_ARGS__))

/* As API, but leaves the thread's last error alone. */
#define API_UNKEPT(...) API_NAMED(__func__, __VA_ARGS__)

/* As API_UNKEPT, for a call that the program knows by another name. */
#define API_NAMED(name, body, ...)                                                                 \
    __extension__({                                                                                \
        uint64_t api_start;                                                                        \
        bool api_slow = unlikely(!atomic_load_explicit(&api_unobserved, memory_order_acquire));    \
        hipError_t api_result = api_slow ? api_enter_slowly(&api_start) : hipSuccess;              \
        if (api_result == hipSuccess)                                                              \
            api_result = (body);                                                                   \
        api_leave();                                                                               \
        if (api_slow && api_observer && !this_thread.in_cuda_call) {                               \
            const struct api_value api_values[] = {{0} __VA_OPT__(API_EACH(__VA_ARGS__))};         \
            api_observer(&(struct api_call){name, #__VA_ARGS__, api_values + 1,                    \
                                            COUNT_OF(api_values) - 1, api_result, api_start});     \
        }                                                                                          \
        api_result;                                                                                \
    })

// clang-format off
#define API_KIND(x)                                                                                \
    _Generic((x), char: API_SIGNED, short: API_SIGNED, int: API_SIGNED, long: API_SIGNED,          \
             float: API_REAL, double: API_REAL, const char *: API_TEXT, dim3: API_DIM3,            \
             default: __builtin_classify_type(x) == __builtin_classify_type(NULL) ? API_POINTER    \
                    : __builtin_classify_type(x) <= __builtin_classify_type(NULL) ? API_UNSIGNED   \
                                                                                  : API_BYTES)
/* A copy, so that the parameter itself can stay in a register. */
#define API_VALUE(x) , {API_KIND(x), sizeof(__typeof__(x)), (const void *)(__typeof__(x)[]){x}}
#define API_EACH(x, ...) API_VALUE(x) __VA_OPT__(API_EACH2(__VA_ARGS__))
#define API_EACH2(x, ...) API_VALUE(x) __VA_OPT__(API_EACH3(__VA_ARGS__))
#define API_EACH3(x, ...) API_VALUE(x) __VA_OPT__(API_EACH4(__VA_ARGS__))
#define API_EACH4(x, ...) API_VALUE(x) __VA_OPT__(API_EACH5(__VA_ARGS__))
#define API_EACH5(x, ...) API_VALUE(x) __VA_OPT__(API_EACH6(__VA_ARGS__))
#define API_EACH6(x, ...) API_VALUE(x) __VA_OPT__(API_EACH7(__VA_ARGS__))
#define API_EACH7(x, ...) API_VALUE(x) __VA_OPT__(API_EACH8(__VA_ARGS__))
#define API_EACH8(x, ...) API_VALUE(x) __VA_OPT__(API_EACH9(__VA_ARGS__))
#define API_EACH9(x, ...) API_VALUE(x) __VA_OPT__(API_EACH10(__VA_ARGS__))
#define API_EACH10(x, ...) API_VALUE(x) __VA_OPT__(API_EACH11(__VA_ARGS__))
#define API_EACH11(x, ...) API_VALUE(x) __VA_OPT__(API_EACH12(__VA_ARGS__))
#define API_EACH12(x, ...) API_VALUE(x) __VA_OPT__(API_EACH13(__VA_ARGS__))
#define API_EACH13(x, ...) API_VALUE(x) __VA_OPT__(API_EACH14(__VA_ARGS__))
#define API_EACH14(x) API_VALUE(x)
// clang-format on

/* The address of a symbol of ours, or of the C library's, or NULL. */
void *api_find_export(const char *name);

/* Gives `value` to the caller through its pointer, which may be null. */
#define API_STORE(out, value) ((out) ? (*(out) = (value), hipSuccess) : hipErrorInvalidValue)

/* The stream that an entry point with the suffix _spt means by `stream`. */
static inline hipStream_t per_thread_default(hipStream_t stream)
{
    return stream ? stream : hipStreamPerThread;
}

#endif
