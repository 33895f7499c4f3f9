/* How the FFT libraries call a program's load and store callbacks. Only kernels of its own module
 * can call a device function through a pointer. So a source that sets a callback gets one more
 * kernel, which applies it to each element, and offers that to the library. All of it is templates:
 * a source that sets no callback compiles none.
 *
 * Built programs contain the struct and the call, so both are frozen. */
#ifndef ROSEHIP_FFT_CALLBACKS_H
#define ROSEHIP_FFT_CALLBACKS_H

#include <stddef.h>

enum { __ROSEHIP_FFT_AXES = 4, __ROSEHIP_FFT_BLOCK = 256 };

/* Between the program's array and the library's copy of it. Strides count elements. */
struct __rosehip_fft_sweep {
    void *function, *data, *array, *copy;
    size_t count, threads;
    size_t lengths[__ROSEHIP_FFT_AXES];
    size_t array_strides[__ROSEHIP_FFT_AXES], copy_strides[__ROSEHIP_FFT_AXES];
    double scale; /* of what is stored */
    int is_store, is_complex, is_double;
};

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif
/* `sample` is a device variable of the kernel's module that points to one of its functions. The
 * second is cuFFT's. */
void rosehip_fft_offer_kernel(const void *kernel, const void *sample);
void __rosehip_cufft_offer_kernel(const void *kernel, const void *sample);
#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#if defined(__HIP__)
#include <hip/hip_runtime_api.h>
#include <hip/hip_vector_types.h>
#define __ROSEHIP_FFT_OFFER rosehip_fft_offer_kernel
#define __ROSEHIP_FFT_BLOCK_ID __builtin_amdgcn_workgroup_id_x()
#define __ROSEHIP_FFT_THREAD_ID __builtin_amdgcn_workitem_id_x()
#elif defined(__CUDA__)
#define __ROSEHIP_FFT_OFFER __rosehip_cufft_offer_kernel
#define __ROSEHIP_FFT_BLOCK_ID blockIdx.x
#define __ROSEHIP_FFT_THREAD_ID threadIdx.x
#endif

#ifdef __ROSEHIP_FFT_OFFER
extern "C++" {

template <class Element, class Real>
static __attribute__((device)) void __rosehip_fft_apply(const __rosehip_fft_sweep &sweep,
                                                        size_t in_array, size_t in_copy)
{
    typedef Element Load(void *, size_t, void *, void *);
    typedef void Store(void *, size_t, Element, void *, void *);
    Element &element = static_cast<Element *>(sweep.copy)[in_copy];
    if (!sweep.is_store) {
        element =
            reinterpret_cast<Load *>(sweep.function)(sweep.array, in_array, sweep.data, nullptr);
        return;
    }
#ifdef __HIP__
    Element scaled = element * static_cast<Real>(sweep.scale);
#else
    Element scaled = element; /* cuFFT has no scale */
#endif
    reinterpret_cast<Store *>(sweep.function)(sweep.array, in_array, scaled, sweep.data, nullptr);
}

template <class Unused>
static __attribute__((global)) void __rosehip_fft_callback(__rosehip_fft_sweep sweep)
{
    size_t first =
        static_cast<size_t>(__ROSEHIP_FFT_BLOCK_ID) * __ROSEHIP_FFT_BLOCK + __ROSEHIP_FFT_THREAD_ID;
    for (size_t i = first; i < sweep.count; i += sweep.threads) {
        size_t rest = i, in_array = 0, in_copy = 0;
        for (int axis = 0; axis < __ROSEHIP_FFT_AXES && rest; axis++) {
            size_t length = sweep.lengths[axis], next = rest < length ? 0 : rest / length;
            in_array += (rest - next * length) * sweep.array_strides[axis];
            in_copy += (rest - next * length) * sweep.copy_strides[axis];
            rest = next;
        }
        if (sweep.is_complex && sweep.is_double)
            __rosehip_fft_apply<double2, double>(sweep, in_array, in_copy);
        else if (sweep.is_complex)
            __rosehip_fft_apply<float2, float>(sweep, in_array, in_copy);
        else if (sweep.is_double)
            __rosehip_fft_apply<double, double>(sweep, in_array, in_copy);
        else
            __rosehip_fft_apply<float, float>(sweep, in_array, in_copy);
    }
}

template <class Unused> static __attribute__((device)) void __rosehip_fft_nothing() {}

template <class Unused>
static __attribute__((device)) void (*__rosehip_fft_sample)() = __rosehip_fft_nothing<Unused>;

/* Wraps the first argument of a call that sets a callback. */
template <class Handle> static Handle __rosehip_fft_offering(Handle handle)
{
    __ROSEHIP_FFT_OFFER(reinterpret_cast<const void *>(__rosehip_fft_callback<Handle>),
                        static_cast<const void *>(&__rosehip_fft_sample<Handle>));
    return handle;
}
}
#endif

#endif
