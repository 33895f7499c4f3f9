/* CUDA's own part of <rosehip/device/float16_functions.h>, which includes this for each type. The
 * type's header also defines __ROSEHIP_NATIVE, the compiler's type of the same format. */

#define __ROSEHIP_TO_INTEGERS(mode, whole, name, T)                                                \
    __ROSEHIP_DEFINE(T, __ROSEHIP_NAME(__, 2##name##_##mode), (H a),                               \
                     __rosehip::to_cuda_integer<T>(__builtin_##whole##f(__ROSEHIP_WIDEN(a))))
#define __ROSEHIP_INTEGER_CASTS(mode, whole, name, T)                                              \
    __ROSEHIP_TO_INTEGERS(mode, whole, name, T)                                                    \
    __ROSEHIP_DEFINE(H, __ROSEHIP_NAME(__##name##2, _##mode), (T a),                               \
                     __ROSEHIP_NAME(__float2, _##mode)(__rosehip::round_to_odd(a)))
__ROSEHIP_TO_INTEGERS(rz, trunc, char, signed char)
__ROSEHIP_TO_INTEGERS(rz, trunc, uchar, unsigned char)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_INTEGER_CASTS, short, short)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_INTEGER_CASTS, ushort, unsigned short)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_INTEGER_CASTS, int, int)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_INTEGER_CASTS, uint, unsigned)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_INTEGER_CASTS, ll, long long)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_INTEGER_CASTS, ull, unsigned long long)
#undef __ROSEHIP_INTEGER_CASTS
#undef __ROSEHIP_TO_INTEGERS

/* All the bits of each half for which the comparison holds. */
#define __ROSEHIP_MASK(name)                                                                       \
    __ROSEHIP_OFFER(unsigned, __h##name##2_mask, (H2 a, H2 b),                                     \
                    (__h##name(a.x, b.x) ? 0xffffU : 0) | (__h##name(a.y, b.y) ? 0xffff0000 : 0))
#define __ROSEHIP_MASKS(name) __ROSEHIP_MASK(name) __ROSEHIP_MASK(name##u)
__ROSEHIP_MASKS(eq)
__ROSEHIP_MASKS(ne)
__ROSEHIP_MASKS(lt)
__ROSEHIP_MASKS(le)
__ROSEHIP_MASKS(gt)
__ROSEHIP_MASKS(ge)
#undef __ROSEHIP_MASKS
#undef __ROSEHIP_MASK

/* clang-format off */
__ROSEHIP_DEFINE(int, __hisinf, (H a), (__ROSEHIP_BITS(a) == __ROSEHIP_INFINITY_BITS) - (__ROSEHIP_BITS(__hneg(a)) == __ROSEHIP_INFINITY_BITS))
__ROSEHIP_OFFER(H2, __hmin2_nan, (H2 a, H2 b), H2(__hmin_nan(a.x, b.x), __hmin_nan(a.y, b.y)))
__ROSEHIP_OFFER(H2, __hmax2_nan, (H2 a, H2 b), H2(__hmax_nan(a.x, b.x), __hmax_nan(a.y, b.y)))
/* clang-format on */

#ifdef __CUDA__

/* A negative result becomes 0, and a NaN stays. */
__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE H __hfma_relu(H a, H b, H c)
{
    const H sum = __hfma(a, b, c), zero = __ROSEHIP_FROM_BITS(0);
    return __hle(sum, zero) ? zero : sum;
}

__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE H2 __hfma2_relu(H2 a, H2 b, H2 c)
{
    return H2(__hfma_relu(a.x, b.x, c.x), __hfma_relu(a.y, b.y, c.y));
}

/* a * b + c for complex numbers. */
__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE H2 __hcmadd(H2 a, H2 b, H2 c)
{
    return __hfma2(H2(__hneg(a.y), a.y), H2(b.y, b.x), __hfma2(H2(a.x, a.x), b, c));
}

/* Programs define these for themselves, since they came with CUDA 12.8. */
__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE H htanh(H a)
{
    return __ROSEHIP_NARROW(tanhf(__ROSEHIP_WIDEN(a)));
}

__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE H2 h2tanh(H2 a)
{
    return H2(htanh(a.x), htanh(a.y));
}

__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE H atomicAdd(H *address, H value)
{
    return __rosehip::bit_cast<H>(
        __atomic_fetch_add(__ROSEHIP_IN_SCOPE(device, __ROSEHIP_NATIVE, address),
                           __rosehip::bit_cast<__ROSEHIP_NATIVE>(value), __ATOMIC_RELAXED));
}

/* src/devlib/cuda/atomics.c defines this. */
extern "C" __device__ unsigned __ROSEHIP_NAME(__nv_atomic_add_, 2)(void *address, unsigned value);

__ROSEHIP_OPTIONAL __ROSEHIP_DEVICE H2 atomicAdd(H2 *address, H2 value)
{
    return __rosehip::bit_cast<H2>(
        __ROSEHIP_NAME(__nv_atomic_add_, 2)(address, __rosehip::bit_cast<unsigned>(value)));
}

#define __ROSEHIP_SHUFFLE_SHORT(T, name, Selector)                                                 \
    __ROSEHIP_SHUFFLE(T, name, Selector,                                                           \
                      __ROSEHIP_FROM_BITS((unsigned short)name##_sync(                             \
                          mask, int(__ROSEHIP_BITS(value)), selector, width)))
__ROSEHIP_EACH_SHUFFLE(__ROSEHIP_SHUFFLE_SHORT, H)
__ROSEHIP_EACH_SHUFFLE(__ROSEHIP_SHUFFLE_WORD, H2)
#undef __ROSEHIP_SHUFFLE_SHORT

__ROSEHIP_HINTED_ACCESSES(H)
__ROSEHIP_HINTED_ACCESSES(H2)

#endif

#undef __ROSEHIP_NATIVE
