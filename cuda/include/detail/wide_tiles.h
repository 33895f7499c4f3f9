/* Tiles of several warps. They meet in shared memory of their own, so they leave the block's
 * numbered barriers to the program. */
#ifndef ROSEHIP_CUDA_DETAIL_WIDE_TILES_H
#define ROSEHIP_CUDA_DETAIL_WIDE_TILES_H

#include "lane_groups.h"

namespace __rosehip
{

constexpr unsigned largest_block = 1024;
typedef narrow_tile<warpSize> warp_tile;

template <unsigned Size> class wide_tile
{
    typedef cooperative_groups::thread_block block;

  public:
    static constexpr block_scope thread_scope = {};

    static __ROSEHIP_DEVICE constexpr unsigned size() { return Size; }
    static __ROSEHIP_DEVICE constexpr unsigned num_threads() { return Size; }
    static __ROSEHIP_DEVICE unsigned thread_rank() { return block::thread_rank() % Size; }
    __ROSEHIP_DEVICE unsigned meta_group_rank() const { return meta_rank_; }
    __ROSEHIP_DEVICE unsigned meta_group_size() const { return meta_size_; }

    static __ROSEHIP_DEVICE void sync() { end_round(block_barrier::round(word())); }

    template <class T>
    __ROSEHIP_DEVICE T shfl(__attribute__((maybe_undef)) T value, unsigned rank) const
    {
        return exchange(value, thread_rank() == rank % Size, rank % Size / warpSize);
    }
    __ROSEHIP_DEVICE int any(int predicate) const
    {
        return __any_sync(whole_warp, of_each_warp(__any_sync(whole_warp, predicate)));
    }
    __ROSEHIP_DEVICE int all(int predicate) const { return !any(!predicate); }

    /* What the folds need. Lane n gets the value of the last lane of the tile's warp n % warps. */
    static constexpr unsigned warps = Size / warpSize;
    template <class T> static __ROSEHIP_DEVICE T of_each_warp(T value)
    {
        return exchange(value, warp_tile::thread_rank() == warpSize - 1, thread_rank() % warps);
    }

    __ROSEHIP_DEVICE wide_tile(unsigned meta_rank, unsigned meta_size)
        : meta_rank_(meta_rank), meta_size_(meta_size)
    {
    }

  private:
    friend partitions;

    static __ROSEHIP_DEVICE unsigned *word()
    {
        __shared__ unsigned words[largest_block / Size];
        return &words[block::thread_rank() / Size];
    }

    static __ROSEHIP_DEVICE void end_round(unsigned round)
    {
        __syncwarp();
        if (warp_tile::thread_rank() == 0)
            block_barrier::arrive(word(), warps, thread_rank() == 0);
        block_barrier::wait(word(), round * round_bit);
    }

    /* A warp may still be on its way out of an earlier tile of this size. */
    template <class Parent> static __ROSEHIP_DEVICE void start(const Parent &parent)
    {
        parent.sync();
        if (thread_rank() == 0)
            *word() = 0;
        parent.sync();
    }

    /* Where a warp leaves a value for the others. Rounds of the barrier take turns with two sets,
     * so a set is written again only after all have come to the next round. */
    template <unsigned Words> static __ROSEHIP_DEVICE void *slot(unsigned set, unsigned warp)
    {
        __shared__ unsigned slots[2][largest_block / warpSize][Words];
        return slots[set][warp];
    }

    template <class T>
    static __ROSEHIP_DEVICE T exchange(__attribute__((maybe_undef)) T value, bool gives,
                                       unsigned from_warp)
    {
        static_assert(__is_trivially_copyable(T), "a group's values must be trivially copyable");
        constexpr unsigned words = (sizeof(T) - 1) / sizeof(unsigned) + 1;
        const unsigned warp = block::thread_rank() / warpSize, set = block_barrier::round(word());
        if (gives)
            __builtin_memcpy(slot<words>(set, warp), &value, sizeof value);
        end_round(set);
        __builtin_memcpy(static_cast<void *>(&value), slot<words>(set, (warp & -warps) + from_warp),
                         sizeof value);
        return value;
    }

    unsigned meta_rank_, meta_size_;
};

} // namespace __rosehip

#endif
