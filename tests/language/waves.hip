/* Votes, shuffles, matches and groups within a wave, under divergence. */
#include <hip/hip_cooperative_groups.h>

#include <vector>

#include "compare.h"

namespace cg = cooperative_groups;

namespace
{

constexpr unsigned wave = warpSize;

/* The threads of i's wave that satisfy `chosen`, in order. */
template <class F> std::vector<unsigned> peers(unsigned i, F chosen, unsigned count = default_count)
{
    std::vector<unsigned> found;
    for (unsigned j = i / wave * wave; j < (i / wave + 1) * wave && j < count; j++)
        if (chosen(j))
            found.push_back(j);
    return found;
}

template <class F> u64 lanes(unsigned i, F chosen)
{
    u64 mask = 0;
    for (const unsigned j : peers(i, chosen))
        mask |= 1ULL << j % wave;
    return mask;
}

BOTH unsigned arm(unsigned i)
{
    return noise(i) % 3;
}

BOTH bool aye(unsigned i)
{
    return i / 64 % 3 == 0 ? noise(i, 1) % 2 != 0 : i / 64 % 3 == 1;
}

/* The same calls stand in both arms, where a compiler would like to merge them. */
void test_votes()
{
    compare(
        "votes in branches",
        [] __device__(unsigned i) -> u64 {
            if (arm(i) == 0)
                return all_of(__ballot(aye(i)), __any(aye(i)), __all(aye(i)), __lanemask_lt());
            if (arm(i) == 1)
                return all_of(__ballot(aye(i)), __any(aye(i)), __all(aye(i)), __lanemask_lt());
            return __activemask();
        },
        [] __host__(unsigned i) {
            const u64 active = lanes(i, [=](unsigned j) { return arm(j) == arm(i); });
            const u64 ayes = active & lanes(i, aye);
            if (arm(i) == 2)
                return active;
            return all_of(ayes, ayes != 0, ayes == active, active % (1ULL << i % wave));
        });
    compare(
        "votes in and after a loop",
        [] __device__(unsigned i) {
            u64 hash = 0;
            for (unsigned round = 0; round < noise(i) % 6; round++)
                hash = mix(hash, __activemask());
            return mix(hash, __activemask());
        },
        [] __host__(unsigned i) {
            u64 hash = 0;
            for (unsigned round = 0; round < noise(i) % 6; round++)
                hash = mix(hash, lanes(i, [=](unsigned j) { return round < noise(j) % 6; }));
            return mix(hash, lanes(i, [](unsigned) { return true; }));
        });
}

template <class T> __device__ u64 shuffles(unsigned i, unsigned delta, int width)
{
    const T mine = T(noise(i) >> 12);
    return all_of(__shfl(mine, int(noise(i, 1) % 200), width), __shfl_up(mine, delta, width),
                  __shfl_down_sync(~0ULL, mine, delta, width), __shfl_xor(mine, int(delta), width));
}

template <class T> u64 shuffled(unsigned i, unsigned delta, unsigned width)
{
    const auto of = [](unsigned j) { return T(noise(j) >> 12); };
    const unsigned place = i % width, first = i - place;
    return all_of(of(first + noise(i, 1) % 200 % width), of(place >= delta ? i - delta : i),
                  of(place + delta < width ? i + delta : i),
                  of((i ^ delta) < first + width ? i ^ delta : i));
}

void test_shuffles()
{
    for (const unsigned width : {1U, 8U, wave})
        for (const unsigned delta : {0U, 5U, 16U, wave - 1})
            compare(
                "shuffles",
                [=] __device__(unsigned i) {
                    return all_of(shuffles<int>(i, delta, int(width)),
                                  shuffles<double>(i, delta, int(width)), shuffles<u64>(i, 3, 16));
                },
                [=] __host__(unsigned i) {
                    return all_of(shuffled<int>(i, delta, width), shuffled<double>(i, delta, width),
                                  shuffled<u64>(i, 3, 16));
                },
                256, dim3(16, 4, 2));
    compare(
        "an inactive lane gives 0",
        [] __device__(unsigned i) { return arm(i) != 0 ? __shfl_xor(i + 1, 1) : 0; },
        [](unsigned i) { return arm(i) != 0 && arm(i ^ 1) != 0 ? (i ^ 1) + 1 : 0; });
}

BOTH u64 key(unsigned i)
{
    return i / 64 % 2 == 0 ? noise(i, 2) % 4 << 31 : 7;
}

/* Three sets of lanes pass three masks to the same call. */
void test_masks()
{
    compare(
        "match and reduce",
        [] __device__(unsigned i) {
            const u64 mask = __match_any(arm(i));
            int same = 0;
            const u64 all_lanes = __match_all_sync(mask, key(i), &same);
            const int value = int(noise(i) % 1000) - 500;
            return all_of(mask, __match_any_sync(mask, key(i)), all_lanes, same,
                          __ballot_sync(mask, aye(i)), __all_sync(mask, aye(i)),
                          __reduce_add_sync(mask, value), __reduce_min_sync(mask, value),
                          __reduce_xor_sync(__activemask(), i));
        },
        [] __host__(unsigned i) {
            const auto in_arm = [=](unsigned j) { return arm(j) == arm(i); };
            const u64 mask = lanes(i, in_arm), ayes = mask & lanes(i, aye);
            const u64 alike = mask & lanes(i, [=](unsigned j) { return key(j) == key(i); });
            int sum = 0, least = 500;
            unsigned parity = 0;
            for (const unsigned j : peers(i, in_arm)) {
                sum += int(noise(j) % 1000) - 500;
                least = std::min(least, int(noise(j) % 1000) - 500);
            }
            for (const unsigned j : peers(i, [](unsigned) { return true; }))
                parity ^= j;
            return all_of(mask, alike, alike == mask ? mask : 0, alike == mask, ayes, ayes == mask,
                          sum, least, parity);
        });
}

/* No barrier: each step counts on all of the wave's loads coming before its stores. */
void test_lockstep()
{
    compare(
        "lockstep scan",
        [] __device__(unsigned i) {
            __shared__ volatile unsigned cells[default_block];
            const unsigned t = threadIdx.x;
            cells[t] = i;
            for (unsigned step = 1; step < wave; step *= 2)
                if (t % wave >= step)
                    cells[t] = cells[t] + cells[t - step];
            __syncwarp();
            return cells[t - t % 2];
        },
        [](unsigned i) {
            const unsigned last = i - i % 2, first = i / wave * wave;
            return (first + last) * (last - first + 1) / 2;
        });
}

template <class Group> __device__ u64 describe(const Group &group, unsigned i)
{
    const cg::thread_group plain = group;
    int same = 0;
    const u64 all_ranks = group.match_all(key(i), same);
    group.sync();
    return all_of(group.size(), group.thread_rank(), plain.size(), plain.thread_rank(),
                  group.shfl(make_int3(0, 0, i), 1).z, group.shfl_up(i, 2), group.shfl_down(i, 1),
                  group.ballot(aye(i)), group.any(aye(i)), group.match_any(key(i)), all_ranks,
                  same);
}

u64 described(const std::vector<unsigned> &members, unsigned i)
{
    const size_t size = members.size();
    size_t rank = 0;
    u64 ayes = 0, alike = 0;
    for (size_t r = 0; r < size; r++) {
        rank = members[r] == i ? r : rank;
        ayes |= u64(aye(members[r])) << r;
        alike |= u64(key(members[r]) == key(i)) << r;
    }
    const bool same = size_t(__builtin_popcountll(alike)) == size;
    return all_of(size, rank, size, rank, members[1 % size], rank >= 2 ? members[rank - 2] : i,
                  members[std::min(rank + 1, size - 1)], ayes, ayes != 0, alike, same ? alike : 0,
                  same);
}

void test_groups()
{
    compare(
        "tiles",
        [] __device__(unsigned i) {
            const cg::thread_block block = cg::this_thread_block();
            const cg::thread_block_tile<16> large = cg::tiled_partition<16>(block);
            const auto small = cg::tiled_partition<4>(large);
            const cg::thread_group late = cg::tiled_partition(block, 8);
            return all_of(describe(small, i), large.meta_group_rank(), large.meta_group_size(),
                          small.meta_group_rank(), large.shfl_xor(i, 9), late.thread_rank(),
                          describe(cg::binary_partition(large, aye(i)), i));
        },
        [] __host__(unsigned i) {
            const auto in_small = [=](unsigned j) { return j / 4 == i / 4; };
            const auto agrees = [=](unsigned j) { return j / 16 == i / 16 && aye(j) == aye(i); };
            return all_of(described(peers(i, in_small), i), i % 192 / 16, 12, i % 16 / 4, i ^ 9,
                          i % 8, described(peers(i, agrees), i));
        },
        384, dim3(12, 16));
    compare(
        "coalesced groups",
        [] __device__(unsigned i) -> u64 {
            if (arm(i) == 0)
                return cg::this_thread().size();
            const cg::coalesced_group group = cg::coalesced_threads();
            const cg::coalesced_group part = cg::tiled_partition(group, 4);
            return all_of(describe(group, i), describe(part, i), part.meta_group_size());
        },
        [] __host__(unsigned i) -> u64 {
            if (arm(i) == 0)
                return 1;
            const auto group = peers(i, [](unsigned j) { return arm(j) != 0; });
            const auto first =
                group.begin() + (std::find(group.begin(), group.end(), i) - group.begin()) / 4 * 4;
            const std::vector<unsigned> part(first, first + std::min<long>(4, group.end() - first));
            return all_of(described(group, i), described(part, i), (group.size() + 3) / 4);
        });
}

} // namespace

int main()
{
    test_votes();
    test_shuffles();
    test_masks();
    test_lockstep();
    test_groups();
    return check_status();
}
