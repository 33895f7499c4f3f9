/* cooperative_groups::reduce, over a tile or a coalesced group. Empty outside a CUDA compilation.
 */
#ifndef ROSEHIP_CUDA_COOPERATIVE_GROUPS_REDUCE_H
#define ROSEHIP_CUDA_COOPERATIVE_GROUPS_REDUCE_H

#if defined(__clang__) && defined(__CUDA__)

#include "../detail/group_folds.h"

namespace cooperative_groups
{

template <class Group, class T, class Operator>
__ROSEHIP_DEVICE T reduce(const Group &group, T value, Operator &&op)
{
    return __rosehip::folds::reduce(group, value, op);
}

template <class Group, class Atomic, class T, class Operator>
__ROSEHIP_DEVICE void reduce_update_async(const Group &group, Atomic &&atomic, T value,
                                          Operator &&op)
{
    value = __rosehip::folds::reduce(group, value, op);
    if (group.thread_rank() == 0)
        __rosehip::folds::update(atomic, value, op);
}

template <class Group, class Atomic, class T, class Operator>
__ROSEHIP_DEVICE auto reduce_store_async(const Group &group, Atomic &&atomic, T value,
                                         Operator &&op) -> decltype(atomic.store(value))
{
    value = __rosehip::folds::reduce(group, value, op);
    if (group.thread_rank() == 0)
        atomic.store(value, {});
}

template <class Group, class T, class Operator>
__ROSEHIP_DEVICE void reduce_store_async(const Group &group, T *result, __rosehip::exactly<T> value,
                                         Operator &&op)
{
    value = __rosehip::folds::reduce(group, value, op);
    if (group.thread_rank() == 0)
        *result = value;
}

} // namespace cooperative_groups

#endif

#endif
