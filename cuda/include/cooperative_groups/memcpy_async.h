/* A copy that a group shares out, and waits for later. Empty outside a CUDA compilation. */
#ifndef ROSEHIP_CUDA_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H
#define ROSEHIP_CUDA_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H

#if defined(__clang__) && defined(__CUDA__)

#include "../cooperative_groups.h"
#include "../cuda_pipeline.h"

namespace __rosehip
{

template <size_t Piece, class Group>
__ROSEHIP_DEVICE void copy_pieces(const Group &group, void *to, const void *from, size_t bytes)
{
    for (size_t at = group.thread_rank() * Piece; at + Piece <= bytes; at += group.size() * Piece)
        copy_piece<Piece>(static_cast<char *>(to) + at, static_cast<const char *>(from) + at);
}

/* The addresses are multiples of `Alignment`, and perhaps of more. */
template <size_t Alignment, class Group>
__ROSEHIP_DEVICE void copy_together(const Group &group, void *to, const void *from, size_t bytes)
{
    const size_t low_bits = size_t(to) | size_t(from);
    size_t done = 0;
    if (Alignment >= 16 || low_bits % 16 == 0) {
        copy_pieces<16>(group, to, from, bytes);
        done = bytes & -size_t(16);
    } else if (Alignment >= 4 || low_bits % 4 == 0) {
        copy_pieces<4>(group, to, from, bytes);
        done = bytes & -size_t(4);
    }
    copy_pieces<1>(group, static_cast<char *>(to) + done, static_cast<const char *>(from) + done,
                   bytes - done);
}

/* What the type of a size, such as cuda::aligned_size_t, or else that of the elements promises. */
template <class T, class Size> struct promised_alignment {
    static constexpr size_t value = alignof(T);
};
template <class Size> struct promised_alignment<void, Size> {
    static constexpr size_t value = 1;
};
template <class T, template <size_t> class Size, size_t Alignment>
struct promised_alignment<T, Size<Alignment>> {
    static constexpr size_t value = Alignment;
};
template <template <size_t> class Size, size_t Alignment>
struct promised_alignment<void, Size<Alignment>> {
    static constexpr size_t value = Alignment;
};

} // namespace __rosehip

namespace cooperative_groups
{

template <class Group, class T, class Size>
__ROSEHIP_DEVICE void memcpy_async(const Group &group, T *to, const T *from, const Size &bytes)
{
    __rosehip::copy_together<__rosehip::promised_alignment<T, Size>::value>(group, to, from,
                                                                            size_t(bytes));
    __pipeline_commit();
}

/* Copies as many elements as both sides have. */
template <class Group, class T, class Room, class Count>
__ROSEHIP_DEVICE void memcpy_async(const Group &group, T *to, const Room &room, const T *from,
                                   const Count &count)
{
    const size_t elements = size_t(room) < size_t(count) ? size_t(room) : size_t(count);
    __rosehip::copy_together<__rosehip::promised_alignment<T, Room>::value>(group, to, from,
                                                                            elements * sizeof(T));
    __pipeline_commit();
}

/* Waits for all of the group's copies but the last `Pending`. */
template <unsigned Pending, class Group> __ROSEHIP_DEVICE void wait_prior(const Group &group)
{
    __pipeline_wait_prior(Pending);
    group.sync();
}

template <class Group> __ROSEHIP_DEVICE void wait(const Group &group)
{
    cooperative_groups::wait_prior<0>(group);
}

/* The forms from before CUDA 11.1, which name a pipeline. */
template <class Group, class T>
__ROSEHIP_DEVICE void memcpy_async(const Group &group, T *to, size_t room, const T *from,
                                   size_t count, nvcuda::experimental::pipeline &pipe)
{
    __rosehip::copy_together<alignof(T)>(group, to, from,
                                         (room < count ? room : count) * sizeof(T));
    pipe.commit();
}

template <unsigned Pending, class Group>
__ROSEHIP_DEVICE void wait_prior(const Group &group, nvcuda::experimental::pipeline &)
{
    cooperative_groups::wait_prior<Pending>(group);
}

template <class Group>
__ROSEHIP_DEVICE void wait(const Group &group, nvcuda::experimental::pipeline &pipe, size_t batch)
{
    pipe.wait(batch);
    group.sync();
}

} // namespace cooperative_groups

#endif

#endif
