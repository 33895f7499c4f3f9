// Sixteen aligned bytes move at once, so a block can wait for a flag and get the data beside it.
#include "check.h"

#include <hip/hip_runtime.h>
#include <type_traits>

using Wide = unsigned __int128;
typedef unsigned Words __attribute__((ext_vector_type(4)));
#define SHARED __attribute__((address_space(3)))

struct alignas(16) Record {
    volatile unsigned flag;
    unsigned data[3];
};

struct InAssembly {
    static __device__ Words load(Words *from)
    {
        Wide value = 0;
#ifdef __HIP_DEVICE_COMPILE__
        if (__builtin_amdgcn_is_shared(from))
            asm volatile("ds_read_b128 %0, %1"
                         : "=v"(value)
                         : "v"((SHARED Words *)from)
                         : "memory");
        else if (!__builtin_amdgcn_is_private(from))
            asm volatile("global_load_dwordx4 %0, %1, off glc"
                         : "=v"(value)
                         : "v"(from)
                         : "memory");
#endif
        return (void)from, __builtin_bit_cast(Words, value);
    }

    static __device__ void store(Words *to, Words value)
    {
#ifdef __HIP_DEVICE_COMPILE__
        if (__builtin_amdgcn_is_shared(to))
            asm volatile("ds_write_b128 %0, %1" ::"v"((SHARED Words *)to), "v"(value) : "memory");
        else
            asm volatile("flat_store_dwordx4 %0, %1" ::"v"(to), "v"(value) : "memory");
#endif
        (void)to, (void)value;
    }
};

template <class T> struct As {
    static __device__ Words load(Words *from)
    {
        std::remove_cv_t<T> value;
        value = *reinterpret_cast<T *>(from);
        Words words;
        memcpy(&words, (void *)&value, sizeof words);
        return words;
    }

    static __device__ void store(Words *to, Words words)
    {
        std::remove_cv_t<T> value;
        memcpy((void *)&value, &words, sizeof words);
        *reinterpret_cast<T *>(to) = value;
    }
};

constexpr unsigned kRounds = 300000;

// The first block counts up in all four words, and the second watches until it is done.
template <class Access> __global__ void count_and_watch(Words *slot, unsigned *torn)
{
    for (unsigned round = 1; blockIdx.x == 0 && round <= kRounds; round++)
        Access::store(slot, Words(round));
    for (Words seen = 0; blockIdx.x == 1 && seen.x != kRounds;) {
        seen = Access::load(slot);
        *torn += seen.x != seen.y || seen.x != seen.z || seen.x != seen.w;
    }
}

// A wait may be written as a call of itself.
__device__ unsigned await(Words *slot)
{
    Words seen = InAssembly::load(slot);
    return seen.x ? seen.w : await(slot);
}

// The first wave gets a value from the last one.
__global__ void relay(Words *slot, volatile unsigned *out)
{
    __shared__ Words passed;
    if (threadIdx.x == 0)
        InAssembly::store(&passed, Words(0));
    __syncthreads();
    if (threadIdx.x == 0)
        *out = await(&passed);
    else if (threadIdx.x == blockDim.x - 1)
        InAssembly::store(&passed, Words{1, 0, 0, InAssembly::load(slot).y + 1});
}

int main()
{
    Words *slot;
    unsigned *result;
    CHECK_HIP(hipMalloc(&slot, sizeof *slot));
    CHECK_HIP(hipHostMalloc(&result, sizeof *result));
    for (auto kernel : {count_and_watch<InAssembly>, count_and_watch<As<volatile Wide>>,
                        count_and_watch<As<volatile Words>>, count_and_watch<As<Record>>}) {
        *result = 0;
        CHECK_HIP(hipMemset(slot, 0, sizeof *slot));
        kernel<<<2, 1>>>(slot, result);
        CHECK_HIP(hipDeviceSynchronize());
        CHECK_EQ(*result, 0);
        if (on_nvidia()) // PTX promises it only of atomic accesses
            break;
    }
    relay<<<1, 128>>>(slot, result);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(*result, kRounds + 1);
    return check_status();
}
