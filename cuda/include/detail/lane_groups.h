/* The cooperative groups that lie within one warp. Masks that their members return have a bit for
 * each rank, not for each lane. */
#ifndef ROSEHIP_CUDA_DETAIL_LANE_GROUPS_H
#define ROSEHIP_CUDA_DETAIL_LANE_GROUPS_H

#include "thread_groups.h"

namespace __rosehip
{

constexpr unsigned whole_warp = 0xffffffff;

/* The shuffles, for a value of any type. */
#define __ROSEHIP_SHUFFLE_BYTES(name)                                                              \
    template <class T>                                                                             \
    __ROSEHIP_DEVICE T name##_bytes(unsigned lanes, __attribute__((maybe_undef)) T value,          \
                                    unsigned selector, int width)                                  \
    {                                                                                              \
        static_assert(__is_trivially_copyable(T), "a group's values must be trivially copyable");  \
        int words[(sizeof(T) + sizeof(int) - 1) / sizeof(int)] = {};                               \
        __builtin_memcpy(words, &value, sizeof value);                                             \
        _Pragma("unroll") for (unsigned i = 0; i < sizeof words / sizeof *words; i++) words[i] =   \
            __##name##_sync(lanes, words[i], selector, width);                                     \
        __builtin_memcpy(static_cast<void *>(&value), words, sizeof value);                        \
        return value;                                                                              \
    }                                                                                              \
    __ROSEHIP_SHUFFLE_NUMBER(name, int)                                                            \
    __ROSEHIP_SHUFFLE_NUMBER(name, unsigned)                                                       \
    __ROSEHIP_SHUFFLE_NUMBER(name, float)                                                          \
    __ROSEHIP_SHUFFLE_NUMBER(name, double)
#define __ROSEHIP_SHUFFLE_NUMBER(name, T)                                                          \
    __ROSEHIP_DEVICE T name##_bytes(unsigned lanes, __attribute__((maybe_undef)) T value,          \
                                    unsigned selector, int width)                                  \
    {                                                                                              \
        return __##name##_sync(lanes, value, selector, width);                                     \
    }
__ROSEHIP_SHUFFLE_BYTES(shfl)
__ROSEHIP_SHUFFLE_BYTES(shfl_up)
__ROSEHIP_SHUFFLE_BYTES(shfl_down)
__ROSEHIP_SHUFFLE_BYTES(shfl_xor)
#undef __ROSEHIP_SHUFFLE_NUMBER
#undef __ROSEHIP_SHUFFLE_BYTES

/* The members that every group within a warp has. `Group` has lanes() and ranks(). */
template <class Group> class lane_group : public cooperative_groups::thread_group
{
  public:
    static constexpr block_scope thread_scope = {};

    __ROSEHIP_DEVICE unsigned meta_group_rank() const { return meta_rank_; }
    __ROSEHIP_DEVICE unsigned meta_group_size() const { return meta_size_; }

    __ROSEHIP_DEVICE int any(int predicate) const { return __any_sync(self().lanes(), predicate); }
    __ROSEHIP_DEVICE int all(int predicate) const { return __all_sync(self().lanes(), predicate); }
    __ROSEHIP_DEVICE unsigned ballot(int predicate) const
    {
        return self().ranks(__ballot_sync(self().lanes(), predicate));
    }
    template <class T> __ROSEHIP_DEVICE unsigned match_any(T value) const
    {
        return self().ranks(__match_any_sync(self().lanes(), value));
    }
    template <class T> __ROSEHIP_DEVICE unsigned match_all(T value, int &all_same) const
    {
        return self().ranks(__match_all_sync(self().lanes(), value, &all_same));
    }

  protected:
    __ROSEHIP_DEVICE lane_group(unsigned lanes, unsigned meta_rank, unsigned meta_size)
        : thread_group(cooperative_groups::details::coalesced_group_id, lanes, meta_rank, meta_size)
    {
    }

  private:
    __ROSEHIP_DEVICE const Group &self() const { return static_cast<const Group &>(*this); }
};

/* `Size` neighbouring lanes, of which the first is a multiple of `Size`. */
template <unsigned Size> class narrow_tile : public lane_group<narrow_tile<Size>>
{
  public:
    static __ROSEHIP_DEVICE constexpr unsigned size() { return Size; }
    static __ROSEHIP_DEVICE constexpr unsigned num_threads() { return Size; }
    static __ROSEHIP_DEVICE unsigned thread_rank()
    {
        return cooperative_groups::thread_block::thread_rank() % Size;
    }
    static __ROSEHIP_DEVICE void sync() { __syncwarp(lanes()); }

#define __ROSEHIP_TILE_SHUFFLE(name, Selector)                                                     \
    template <class T>                                                                             \
    __ROSEHIP_DEVICE T name(__attribute__((maybe_undef)) T value, Selector selector) const         \
    {                                                                                              \
        return __rosehip::name##_bytes(lanes(), value, selector, Size);                            \
    }
    __ROSEHIP_TILE_SHUFFLE(shfl, int)
    __ROSEHIP_TILE_SHUFFLE(shfl_up, unsigned)
    __ROSEHIP_TILE_SHUFFLE(shfl_down, unsigned)
    __ROSEHIP_TILE_SHUFFLE(shfl_xor, unsigned)
#undef __ROSEHIP_TILE_SHUFFLE

    __ROSEHIP_DEVICE explicit narrow_tile(unsigned meta_rank = 0, unsigned meta_size = 1)
        : lane_group<narrow_tile>(lanes(), meta_rank, meta_size)
    {
    }

  private:
    friend lane_group<narrow_tile>;
    friend partitions;

    static __ROSEHIP_DEVICE unsigned first() { return Size < warpSize ? lane_number() & -Size : 0; }
    static __ROSEHIP_DEVICE unsigned lanes() { return whole_warp >> (warpSize - Size) << first(); }
    static __ROSEHIP_DEVICE unsigned ranks(unsigned some) { return (some & lanes()) >> first(); }
};

} // namespace __rosehip

namespace cooperative_groups
{

/* Any set of a warp's lanes. */
class coalesced_group : public __rosehip::lane_group<coalesced_group>
{
  public:
    __ROSEHIP_DEVICE unsigned size() const { return lane_count(); }
    __ROSEHIP_DEVICE unsigned num_threads() const { return lane_count(); }
    __ROSEHIP_DEVICE unsigned thread_rank() const { return lane_rank(); }
    __ROSEHIP_DEVICE void sync() const { __syncwarp(lanes_); }

    template <class T> __ROSEHIP_DEVICE T shfl(__attribute__((maybe_undef)) T value, int rank) const
    {
        return __rosehip::shfl_bytes(lanes_, value, lane_of(rank), warpSize);
    }
    template <class T>
    __ROSEHIP_DEVICE T shfl_up(__attribute__((maybe_undef)) T value, unsigned delta) const
    {
        return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
    }
    template <class T>
    __ROSEHIP_DEVICE T shfl_down(__attribute__((maybe_undef)) T value, unsigned delta) const
    {
        return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0));
    }

  private:
    friend __rosehip::lane_group<coalesced_group>;
    friend __rosehip::partitions;

    __ROSEHIP_DEVICE coalesced_group(unsigned lanes, unsigned meta_rank, unsigned meta_size)
        : lane_group(lanes, meta_rank, meta_size)
    {
    }

    __ROSEHIP_DEVICE unsigned lanes() const { return lanes_; }
    __ROSEHIP_DEVICE unsigned first() const { return __builtin_ctz(lanes_); }
    __ROSEHIP_DEVICE bool has_gaps() const { return ((lanes_ + (lanes_ & -lanes_)) & lanes_) != 0; }

    __ROSEHIP_DEVICE unsigned lane_of(unsigned rank) const
    {
        return rank != 0 && has_gaps() ? __rosehip::nth_set_bit(lanes_, rank) : first() + rank;
    }

    __ROSEHIP_DEVICE unsigned ranks(unsigned some) const
    {
        if (!has_gaps())
            return (some & lanes_) >> first();
        unsigned found = 0;
        for (unsigned left = some & lanes_; left != 0; left &= left - 1)
            found |= 1U << __popc(lanes_ & ((left & -left) - 1));
        return found;
    }
};

} // namespace cooperative_groups

#endif
