/* Tests of copies and fills that read as pictures. Each of pinned memory, device memory and an
 * array has a source that holds "abcd efgh ijkl mnop", and a canvas that starts as ".... .... ....
 * ....". A word is a row. In three dimensions, a slice is two rows. */
#ifndef ROSEHIP_TESTS_CANVAS_H
#define ROSEHIP_TESTS_CANVAS_H

#include "check.h"

#include <hip/hip_runtime_api.h>
#include <sched.h>

enum { SIDE = 4, AREA = SIDE * SIDE };

#define BLANK ".... .... .... ...."

static char *host_letters, *device_letters, *host_canvas, *device_canvas;
static hipArray_t array_letters, array_canvas;

static inline void paint(char *host, char *device, hipArray_t array, const char *bytes)
{
    memcpy(host, bytes, AREA);
    CHECK_HIP(hipMemcpy(device, bytes, AREA, hipMemcpyHostToDevice));
    CHECK_HIP(hipMemcpy2DToArray(array, 0, 0, bytes, SIDE, SIDE, SIDE, hipMemcpyHostToDevice));
    CHECK_HIP(hipStreamSynchronize(NULL));
}

static inline void wipe_canvases(void)
{
    paint(host_canvas, device_canvas, array_canvas, "................");
}

static inline void make_canvases(void)
{
    const hipChannelFormatDesc bytes = {8, 0, 0, 0, hipChannelFormatKindUnsigned};
    CHECK_HIP(hipHostMalloc((void **)&host_letters, AREA, 0));
    CHECK_HIP(hipHostMalloc((void **)&host_canvas, AREA, 0));
    CHECK_HIP(hipMalloc((void **)&device_letters, AREA));
    CHECK_HIP(hipMalloc((void **)&device_canvas, AREA));
    CHECK_HIP(hipMallocArray(&array_letters, &bytes, SIDE, SIDE, 0));
    CHECK_HIP(hipMallocArray(&array_canvas, &bytes, SIDE, SIDE, 0));
    paint(host_letters, device_letters, array_letters, "abcdefghijklmnop");
    wipe_canvases();
}

static inline hipPitchedPtr slices_of(char *memory)
{
    const hipPitchedPtr slices = {memory, SIDE, SIDE, 2};
    return slices;
}

/* The text lasts until the next call. */
static inline const char *picture_of(const void *canvas)
{
    static char picture[] = BLANK;
    char bytes[AREA];
    if (canvas == host_canvas)
        memcpy(bytes, canvas, AREA);
    else if (canvas == array_canvas)
        CHECK_HIP(hipMemcpy2DFromArray(bytes, SIDE, array_canvas, 0, 0, SIDE, SIDE,
                                       hipMemcpyDeviceToHost));
    else
        CHECK_HIP(hipMemcpy(bytes, canvas, AREA, hipMemcpyDeviceToHost));
    for (int i = 0; i < AREA; i++)
        picture[i + i / SIDE] = bytes[i];
    return picture;
}

/* The call succeeds, and turns the blank canvas into the picture. */
#define CHECK_DRAWS(canvas, picture, ...)                                                          \
    (wipe_canvases(), CHECK_HIP(__VA_ARGS__), CHECK_STR(picture_of(canvas), picture))

/* The call fails, and leaves the canvas blank. */
#define CHECK_REFUSES(canvas, error, ...)                                                          \
    (wipe_canvases(), CHECK_ERROR((__VA_ARGS__), error), CHECK_STR(picture_of(canvas), BLANK))

static inline void wait_while_set(void *flag)
{
    while (__atomic_load_n((int *)flag, __ATOMIC_ACQUIRE))
        sched_yield();
}

/* As CHECK_DRAWS, but only after the earlier work of `stream`, which is a non-blocking one.
 * NVIDIA's driver may wait for a held stream in any call, so there only the picture is checked. */
#define CHECK_QUEUES(stream, canvas, picture, ...)                                                 \
    do {                                                                                           \
        int held = !on_nvidia();                                                                   \
        wipe_canvases();                                                                           \
        CHECK_HIP(hipLaunchHostFunc(stream, wait_while_set, &held));                               \
        CHECK_HIP(__VA_ARGS__);                                                                    \
        CHECK(on_nvidia() || strcmp(picture_of(canvas), BLANK) == 0);                              \
        __atomic_store_n(&held, 0, __ATOMIC_RELEASE);                                              \
        CHECK_HIP(hipStreamSynchronize(stream));                                                   \
        CHECK_STR(picture_of(canvas), picture);                                                    \
    } while (0)

#endif
