#include "libraries/fft/callback.h"

#include <rosehip/fft_callbacks.h>

#include <pthread.h>
#include <stdlib.h>

_Static_assert((int)__ROSEHIP_FFT_AXES == (int)AXES, "a sweep describes a problem's side");

/* The numbers of a module's functions lie within this of each other, and those of two modules are
 * as good as never so near. */
enum { MODULE_NUMBERS = 1 << 20, MOST_BLOCKS = 1 << 20 };

struct offer {
    const void *kernel, *sample;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(struct offer) offers;

/* The newest offer comes last, as it is the likeliest. */
void rosehip_fft_offer_kernel(const void *kernel, const void *sample)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < offers.count; i++)
        if (offers.items[i].kernel == kernel)
            array_swap_remove(&offers, i);
    if (!array_push(&offers, (struct offer){kernel, sample}))
        library_report("no memory to note an FFT callback's kernel");
    pthread_mutex_unlock(&lock);
}

/* The copy fails for a module that has since been unloaded. */
static bool can_call(struct offer offer, const void *function, hipStream_t stream)
{
    int64_t number = 0;
    return hipMemcpyFromSymbolAsync(&number, offer.sample, sizeof number, 0, hipMemcpyDeviceToHost,
                                    stream) == hipSuccess &&
           hipStreamSynchronize(stream) == hipSuccess &&
           (uintptr_t)function - (uint64_t)(number - MODULE_NUMBERS) < UINT64_C(2) * MODULE_NUMBERS;
}

/* This neither waits for the program's streams nor ends their capture. */
static const void *find_kernel(const void *function)
{
    hipStream_t stream;
    if (hipStreamCreateWithFlags(&stream, hipStreamNonBlocking) != hipSuccess)
        return NULL;
    const void *kernel = NULL;
    hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;
    (void)hipThreadExchangeStreamCaptureMode(&mode);
    pthread_mutex_lock(&lock);
    for (size_t i = offers.count; i-- > 0 && !kernel;)
        if (can_call(offers.items[i], function, stream))
            kernel = offers.items[i].kernel;
    pthread_mutex_unlock(&lock);
    (void)hipThreadExchangeStreamCaptureMode(&mode);
    (void)hipStreamDestroy(stream);
    return kernel;
}

bool callback_set(struct callback *callback, const char *name, void *const *functions,
                  void *const *data)
{
    struct callback given = {functions ? functions[0] : NULL, data ? data[0] : NULL, NULL};
    if (given.function && !(given.kernel = find_kernel(given.function))) {
        library_report("%s: the callback is no device function of a source that sets one. Set "
                       "it in the file that defines it, or link the two as relocatable device code",
                       name);
        return false;
    }
    *callback = given;
    return true;
}

hipError_t callback_apply(struct order order, const struct callback *callback,
                          const struct problem *problem, enum side side, void *array, void *copy,
                          const int64_t copy_strides[AXES])
{
    struct __rosehip_fft_sweep sweep = {callback->function,
                                        callback->data,
                                        array,
                                        copy,
                                        .count = 1,
                                        .scale = problem->scale,
                                        .is_store = side == OUTPUT,
                                        .is_complex = problem_parts(problem, side) == PARTS,
                                        .is_double = problem->precision == DOUBLE};
    for (int axis = 0; axis < AXES; axis++) {
        sweep.lengths[axis] = (size_t)problem_length(problem, side, axis);
        sweep.array_strides[axis] = (size_t)problem->layouts[side].strides[axis];
        sweep.copy_strides[axis] = (size_t)copy_strides[axis];
        sweep.count *= sweep.lengths[axis];
    }
    int64_t blocks = least_of(divide_up((int64_t)sweep.count, __ROSEHIP_FFT_BLOCK), MOST_BLOCKS);
    sweep.threads = (size_t)blocks * __ROSEHIP_FFT_BLOCK;
    return hipLaunchKernel(callback->kernel, (dim3){(uint32_t)blocks, 1, 1},
                           (dim3){__ROSEHIP_FFT_BLOCK, 1, 1}, (void *[]){&sweep}, 0, order.stream);
}
