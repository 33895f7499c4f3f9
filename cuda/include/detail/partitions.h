/* thread_block_tile, and how groups are cut from a parent. */
#ifndef ROSEHIP_CUDA_DETAIL_PARTITIONS_H
#define ROSEHIP_CUDA_DETAIL_PARTITIONS_H

#include "wide_tiles.h"

namespace __rosehip
{

template <unsigned Size, bool = (Size > warpSize)> struct tile_of {
    typedef narrow_tile<Size> type;
};
template <unsigned Size> struct tile_of<Size, true> {
    typedef wide_tile<Size> type;
};

} // namespace __rosehip

namespace cooperative_groups
{

/* `Size` consecutive threads of a block. A tile of any parent converts to the tile of none. */
template <unsigned Size, class Parent = void>
class thread_block_tile : public thread_block_tile<Size, void>
{
  public:
    static __ROSEHIP_DEVICE unsigned meta_group_rank() { return Parent::thread_rank() / Size; }
    static __ROSEHIP_DEVICE unsigned meta_group_size()
    {
        return (Parent::size() + Size - 1) / Size;
    }

  private:
    friend __rosehip::partitions;

    __ROSEHIP_DEVICE thread_block_tile()
        : thread_block_tile<Size, void>(meta_group_rank(), meta_group_size())
    {
    }
};

template <unsigned Size> class thread_block_tile<Size, void> : public __rosehip::tile_of<Size>::type
{
    static_assert(Size != 0 && (Size & (Size - 1)) == 0 && Size <= __rosehip::largest_block,
                  "a tile's size must be a power of two, and at most 1024");

  protected:
    friend __rosehip::partitions;

    __ROSEHIP_DEVICE thread_block_tile(unsigned meta_rank, unsigned meta_size)
        : __rosehip::tile_of<Size>::type(meta_rank, meta_size)
    {
    }
};

} // namespace cooperative_groups

struct __rosehip::partitions {
    typedef cooperative_groups::coalesced_group coalesced;
    typedef cooperative_groups::thread_block block;

    template <class Group> static __ROSEHIP_DEVICE unsigned lanes_of(const Group &within_warp)
    {
        return within_warp.lanes();
    }

    static __ROSEHIP_DEVICE coalesced of_lanes(unsigned lanes) { return coalesced(lanes, 0, 1); }

    static __ROSEHIP_DEVICE cooperative_groups::thread_block_tile<1> alone() { return {0, 1}; }

    template <unsigned Size, class Parent>
    static __ROSEHIP_DEVICE cooperative_groups::thread_block_tile<Size, Parent>
    tile(const Parent &parent)
    {
        cooperative_groups::thread_block_tile<Size, Parent> made;
        start(made, parent);
        return made;
    }

    /* This thread's part, when `parent` is cut into runs of `size` ranks. The last may be short.
     * A parent larger than a block is cut block by block. */
    static __ROSEHIP_DEVICE coalesced tile(const cooperative_groups::thread_group &parent,
                                           unsigned size)
    {
        if (size == 0 || (size & (size - 1)) != 0 || size > warpSize)
            __assert_fail("a tile's size is a power of two, and no larger than a warp", __FILE__,
                          __LINE__, __func__);
        const bool in_warp = parent.type_ == cooperative_groups::details::coalesced_group_id;
        const unsigned total = in_warp ? parent.lane_count() : block::size();
        const unsigned rank = in_warp ? parent.lane_rank() : block::thread_rank();
        const unsigned first = rank & -size, count = total - first < size ? total - first : size;
        unsigned lanes = whole_warp >> (warpSize - count) << first % warpSize;
        if (in_warp) {
            const coalesced all = of_lanes(parent.lanes_);
            lanes = parent.lanes_ & whole_warp << all.lane_of(first) &
                    whole_warp >> (warpSize - 1 - all.lane_of(first + count - 1));
        }
        return coalesced(lanes, rank / size, (total + size - 1) / size);
    }

    /* Those of `lanes` that have this thread's label. */
    static __ROSEHIP_DEVICE coalesced labeled(unsigned lanes, bool label)
    {
        const unsigned ayes = __ballot_sync(lanes, label) & lanes;
        const unsigned same = label ? ayes : lanes & ~ayes;
        return coalesced(same, label && same != lanes, same != lanes ? 2 : 1);
    }
    template <class T> static __ROSEHIP_DEVICE coalesced labeled(unsigned lanes, T *label)
    {
        return labeled(lanes, reinterpret_cast<unsigned long long>(label));
    }
    template <class T> static __ROSEHIP_DEVICE coalesced labeled(unsigned lanes, T label)
    {
        const unsigned same = __match_any_sync(lanes, label);
        const unsigned leaders = __ballot_sync(lanes, (same & lower_lanes()) == 0) & lanes;
        return coalesced(same, __popc(leaders & ((same & -same) - 1)), __popc(leaders));
    }

  private:
    template <unsigned Size, class Parent>
    static __ROSEHIP_DEVICE void start(const narrow_tile<Size> &, const Parent &)
    {
    }
    template <unsigned Size, class Parent>
    static __ROSEHIP_DEVICE void start(const wide_tile<Size> &, const Parent &parent)
    {
        wide_tile<Size>::start(parent);
    }
};

#endif
