/* The class over cuda_awbarrier_primitives.h that came before libcu++'s cuda::barrier. */
#ifndef ROSEHIP_CUDA_AWBARRIER_H
#define ROSEHIP_CUDA_AWBARRIER_H

#include "cuda_awbarrier_primitives.h"

#if defined(__clang__) && defined(__CUDA__)

namespace nvcuda
{
namespace experimental
{

class awbarrier
{
  public:
    struct arrival_token {
        __mbarrier_token_t state;
        __ROSEHIP_DEVICE uint32_t pending_count() const
        {
            return __mbarrier_token_pending_count(state);
        }
    };

    awbarrier() = default;
    awbarrier(const awbarrier &) = delete;
    awbarrier &operator=(const awbarrier &) = delete;

    static __ROSEHIP_HOST_DEVICE constexpr uint32_t max() { return __mbarrier_maximum_count(); }

    __ROSEHIP_DEVICE arrival_token arrive() { return {__mbarrier_arrive(&word_)}; }
    __ROSEHIP_DEVICE arrival_token arrive_and_drop()
    {
        return {__mbarrier_arrive_and_drop(&word_)};
    }
    __ROSEHIP_DEVICE void arrive_and_wait() { wait(arrive()); }
    __ROSEHIP_DEVICE void wait(arrival_token token)
    {
        while (!try_wait(token, 0)) {
        }
    }

    __ROSEHIP_DEVICE bool try_wait(arrival_token token, uint32_t nanoseconds)
    {
        return __mbarrier_try_wait(&word_, token.state, nanoseconds);
    }
    __ROSEHIP_DEVICE bool try_wait_parity(bool phase, uint32_t nanoseconds)
    {
        return __mbarrier_try_wait_parity(&word_, phase, nanoseconds);
    }
    __ROSEHIP_DEVICE bool timed_wait(arrival_token token, uint32_t cycles)
    {
        return holds_within(cycles, [&] { return try_wait(token, 0); });
    }
    __ROSEHIP_DEVICE bool timed_wait_parity(bool phase, uint32_t cycles)
    {
        return holds_within(cycles, [&] { return try_wait_parity(phase, 0); });
    }

  private:
    friend class pipeline;
    friend __device__ void init(awbarrier *barrier, uint32_t arrivals);
    friend __device__ void inval(awbarrier *barrier);

    template <class Test> static __ROSEHIP_DEVICE bool holds_within(uint32_t cycles, Test test)
    {
        for (const long long start = clock64(); !test();)
            if (clock64() - start >= cycles)
                return false;
        return true;
    }

    __mbarrier_t word_;
};

__ROSEHIP_DEVICE void init(awbarrier *barrier, uint32_t arrivals)
{
    __mbarrier_init(&barrier->word_, arrivals);
}

__ROSEHIP_DEVICE void inval(awbarrier *barrier)
{
    __mbarrier_inval(&barrier->word_);
}

} // namespace experimental
} // namespace nvcuda

#endif

#endif
