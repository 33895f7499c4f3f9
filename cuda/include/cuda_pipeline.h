/* The class over cuda_pipeline_primitives.h that came before libcu++'s cuda::pipeline. */
#ifndef ROSEHIP_CUDA_PIPELINE_H
#define ROSEHIP_CUDA_PIPELINE_H

#include "cuda_awbarrier.h"
#include "cuda_pipeline_primitives.h"

#if defined(__clang__) && defined(__CUDA__)

namespace nvcuda
{
namespace experimental
{

class pipeline
{
  public:
    __ROSEHIP_DEVICE pipeline() : batches_(0) {}
    pipeline(const pipeline &) = delete;
    pipeline &operator=(const pipeline &) = delete;

    /* Gives the number of the batch that it closes. */
    __ROSEHIP_DEVICE size_t commit()
    {
        __pipeline_commit();
        return batches_++;
    }
    __ROSEHIP_DEVICE void commit_and_wait() { wait(commit()); }
    __ROSEHIP_DEVICE void wait(size_t batch)
    {
        __pipeline_wait_prior(batch < batches_ ? batches_ - batch - 1 : 0);
    }
    template <unsigned Pending> __ROSEHIP_DEVICE void wait_prior()
    {
        __pipeline_wait_prior(Pending);
    }
    __ROSEHIP_DEVICE void arrive_on(awbarrier &barrier) { __pipeline_arrive_on(&barrier.word_); }

  private:
    size_t batches_;
};

template <size_t Count, class T> __ROSEHIP_DEVICE auto segment(T *first) -> T (*)[Count]
{
    return reinterpret_cast<T(*)[Count]>(first);
}

template <class T> __ROSEHIP_DEVICE void memcpy_async(T &to, const T &from, pipeline &)
{
    constexpr size_t piece = alignof(T) < 16 ? alignof(T) : 16;
    if (!__is_trivially_copyable(T)) {
        to = from;
        return;
    }
#pragma unroll
    for (size_t done = 0; done < sizeof(T); done += piece)
        __rosehip::copy_piece<piece>(reinterpret_cast<char *>(&to) + done,
                                     reinterpret_cast<const char *>(&from) + done);
}

/* What the source lacks becomes zeros. */
template <class T, size_t Room, size_t Count>
__ROSEHIP_DEVICE void memcpy_async(T (*to)[Room], const T (*from)[Count], pipeline &)
{
    static_assert(sizeof *to == 4 || sizeof *to == 8 || sizeof *to == 16,
                  "a segment has 4, 8 or 16 bytes");
    static_assert(Count <= Room, "the source is larger than its target");
    if (__is_trivially_copyable(T) && __isShared(to) && __isGlobal(from))
        __pipeline_memcpy_async(to, from, sizeof *to, sizeof *to - sizeof *from);
    else
        for (size_t i = 0; i < Room; i++)
            (*to)[i] = i < Count ? (*from)[i] : T();
}

} // namespace experimental
} // namespace nvcuda

#endif

#endif
