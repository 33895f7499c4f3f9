/* NVTX: marks, ranges and threads' names for `rosehip trace`. It needs no library, and does nothing
 * in a program that has not linked the runtime. Domains, colours, categories and payloads are not
 * shown. */
#ifndef ROSEHIP_CUDA_NVTOOLSEXT_H
#define ROSEHIP_CUDA_NVTOOLSEXT_H

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_API
#define NVTX_DECLSPEC static inline
#define NVTX_INLINE_STATIC static inline
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_RESOURCE_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxResourceAttributes_t))
#define NVTX_RESOURCE_MAKE_TYPE(resource_class, index)                                             \
    ((uint32_t)(NVTX_RESOURCE_CLASS_##resource_class) << 16 | (uint32_t)(index))
#define NVTX_RESOURCE_CLASS_GENERIC 1

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st nvtxDomainRegistration, *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st nvtxStringRegistration, *nvtxStringHandle_t;
typedef struct nvtxResourceHandle *nvtxResourceHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE,
    NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
    NVTX_PAYLOAD_UNKNOWN,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
    NVTX_PAYLOAD_TYPE_INT64,
    NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
    NVTX_PAYLOAD_TYPE_INT32,
    NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef enum nvtxResourceGenericType_t {
    NVTX_RESOURCE_TYPE_UNKNOWN,
    NVTX_RESOURCE_TYPE_GENERIC_POINTER = NVTX_RESOURCE_MAKE_TYPE(GENERIC, 1),
    NVTX_RESOURCE_TYPE_GENERIC_HANDLE,
    NVTX_RESOURCE_TYPE_GENERIC_THREAD_NATIVE,
    NVTX_RESOURCE_TYPE_GENERIC_THREAD_POSIX
} nvtxResourceGenericType_t;

typedef union nvtxMessageValue_t {
    const char *ascii;
    const wchar_t *unicode;
    nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union payload_t {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxEventAttributes_v2, nvtxEventAttributes_t;

typedef struct nvtxResourceAttributes_v0 {
    uint16_t version, size;
    int32_t identifierType;
    union identifier_t {
        const void *pValue;
        uint64_t ullValue;
    } identifier;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxResourceAttributes_v0, nvtxResourceAttributes_t;

/* ---- The runtime's side ---- */

#ifdef __cplusplus
extern "C" {
#endif

#ifndef __NVTX_ENTRY
#define __NVTX_ENTRY __attribute__((weak, visibility("default")))
#endif

/* It keeps a copy of each different text for good. A wide one becomes UTF-8. */
__NVTX_ENTRY const char *__rosehip_nvtx_keep(const char *text);
__NVTX_ENTRY const char *__rosehip_nvtx_keep_wide(const wchar_t *text);
__NVTX_ENTRY void __rosehip_nvtx_mark(const char *text);
__NVTX_ENTRY int __rosehip_nvtx_push(const char *text);
__NVTX_ENTRY int __rosehip_nvtx_pop(void);
__NVTX_ENTRY uint64_t __rosehip_nvtx_start(const char *text);
__NVTX_ENTRY void __rosehip_nvtx_end(uint64_t range);
__NVTX_ENTRY void __rosehip_nvtx_name_thread(uint32_t thread, const char *name);

#ifdef NVTX_DISABLE
#define __NVTX_CALL(name, arguments, otherwise) (0 ? __rosehip_nvtx_##name arguments : (otherwise))
#else
#define __NVTX_CALL(name, arguments, otherwise)                                                    \
    (__rosehip_nvtx_##name ? __rosehip_nvtx_##name arguments : (otherwise))
#endif

static inline const char *__nvtx_narrow(const wchar_t *text)
{
    return __NVTX_CALL(keep_wide, (text), "");
}

static inline const char *__nvtx_text(const nvtxEventAttributes_t *event)
{
    switch (event ? event->messageType : (int32_t)NVTX_MESSAGE_UNKNOWN) {
    case NVTX_MESSAGE_TYPE_ASCII: return event->message.ascii;
    case NVTX_MESSAGE_TYPE_UNICODE: return __nvtx_narrow(event->message.unicode);
    case NVTX_MESSAGE_TYPE_REGISTERED: return (const char *)event->message.registered;
    default: return "";
    }
}

/* ---- Marks and ranges ---- */

#define __NVTX_EVENT(Result, Name, name, otherwise)                                                \
    static inline Result nvtx##Name##A(const char *message)                                        \
    {                                                                                              \
        return __NVTX_CALL(name, (message), otherwise);                                            \
    }                                                                                              \
    static inline Result nvtx##Name##W(const wchar_t *message)                                     \
    {                                                                                              \
        return __NVTX_CALL(name, (__nvtx_narrow(message)), otherwise);                             \
    }                                                                                              \
    static inline Result nvtx##Name##Ex(const nvtxEventAttributes_t *event)                        \
    {                                                                                              \
        return __NVTX_CALL(name, (__nvtx_text(event)), otherwise);                                 \
    }                                                                                              \
    static inline Result nvtxDomain##Name##Ex(nvtxDomainHandle_t domain,                           \
                                              const nvtxEventAttributes_t *event)                  \
    {                                                                                              \
        (void)domain;                                                                              \
        return __NVTX_CALL(name, (__nvtx_text(event)), otherwise);                                 \
    }

/* C lets no function of type void return an expression, but its compilers do. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
__NVTX_EVENT(void, Mark, mark, (void)0)
#pragma GCC diagnostic pop
__NVTX_EVENT(int, RangePush, push, NVTX_NO_PUSH_POP_TRACKING)
__NVTX_EVENT(nvtxRangeId_t, RangeStart, start, 0)

static inline int nvtxRangePop(void)
{
    return __NVTX_CALL(pop, (), NVTX_NO_PUSH_POP_TRACKING);
}

static inline int nvtxDomainRangePop(nvtxDomainHandle_t domain)
{
    (void)domain;
    return nvtxRangePop();
}

static inline void nvtxRangeEnd(nvtxRangeId_t range)
{
    __NVTX_CALL(end, (range), (void)0);
}

static inline void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t range)
{
    (void)domain;
    nvtxRangeEnd(range);
}

/* ---- Names ---- */

#define __NVTX_IN_BOTH_WIDTHS(suffix, Char, kept, narrow)                                          \
    static inline nvtxDomainHandle_t nvtxDomainCreate##suffix(const Char *name)                    \
    {                                                                                              \
        return (nvtxDomainHandle_t)(uintptr_t)(kept);                                              \
    }                                                                                              \
    static inline nvtxStringHandle_t nvtxDomainRegisterString##suffix(nvtxDomainHandle_t domain,   \
                                                                      const Char *name)            \
    {                                                                                              \
        (void)domain;                                                                              \
        return (nvtxStringHandle_t)(uintptr_t)(kept);                                              \
    }                                                                                              \
    static inline void nvtxNameOsThread##suffix(uint32_t thread, const Char *name)                 \
    {                                                                                              \
        __NVTX_CALL(name_thread, (thread, narrow), (void)0);                                       \
    }                                                                                              \
    static inline void nvtxDomainNameCategory##suffix(nvtxDomainHandle_t domain,                   \
                                                      uint32_t category, const Char *name)         \
    {                                                                                              \
        (void)domain, (void)category, (void)name;                                                  \
    }
__NVTX_IN_BOTH_WIDTHS(A, char, __NVTX_CALL(keep, (name), ""), name)
__NVTX_IN_BOTH_WIDTHS(W, wchar_t, __nvtx_narrow(name), __nvtx_narrow(name))

/* For what the timeline shows under names of its own. */
#define __NVTX_UNSHOWN_NAME(Name, Type)                                                            \
    static inline void nvtxName##Name##A(Type named, const char *name)                             \
    {                                                                                              \
        (void)named, (void)name;                                                                   \
    }                                                                                              \
    static inline void nvtxName##Name##W(Type named, const wchar_t *name)                          \
    {                                                                                              \
        (void)named, (void)name;                                                                   \
    }
__NVTX_UNSHOWN_NAME(Category, uint32_t)

static inline nvtxResourceHandle_t nvtxDomainResourceCreate(nvtxDomainHandle_t domain,
                                                            nvtxResourceAttributes_t *resource)
{
    (void)domain, (void)resource;
    return NULL;
}

static inline void nvtxDomainResourceDestroy(nvtxResourceHandle_t resource)
{
    (void)resource;
}

static inline void nvtxDomainDestroy(nvtxDomainHandle_t domain)
{
    (void)domain;
}

static inline void nvtxInitialize(const void *reserved)
{
    (void)reserved;
}

#ifdef __cplusplus
}
#endif

#ifdef UNICODE
#define __NVTX_WIDTH(name) name##W
#else
#define __NVTX_WIDTH(name) name##A
#endif
#define nvtxMark __NVTX_WIDTH(nvtxMark)
#define nvtxRangeStart __NVTX_WIDTH(nvtxRangeStart)
#define nvtxRangePush __NVTX_WIDTH(nvtxRangePush)
#define nvtxNameCategory __NVTX_WIDTH(nvtxNameCategory)
#define nvtxNameOsThread __NVTX_WIDTH(nvtxNameOsThread)
#define nvtxDomainCreate __NVTX_WIDTH(nvtxDomainCreate)
#define nvtxDomainRegisterString __NVTX_WIDTH(nvtxDomainRegisterString)
#define nvtxDomainNameCategory __NVTX_WIDTH(nvtxDomainNameCategory)

#endif
