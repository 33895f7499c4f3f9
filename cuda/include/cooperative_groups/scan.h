/* The scans of a tile or a coalesced group. Empty outside a CUDA compilation. */
#ifndef ROSEHIP_CUDA_COOPERATIVE_GROUPS_SCAN_H
#define ROSEHIP_CUDA_COOPERATIVE_GROUPS_SCAN_H

#if defined(__clang__) && defined(__CUDA__)

#include "../detail/group_folds.h"

namespace cooperative_groups
{

template <class Group, class T, class Operator = plus<T>>
__ROSEHIP_DEVICE T inclusive_scan(const Group &group, T value, Operator &&op = Operator())
{
    return __rosehip::folds::scan<false>(group, value, op).inclusive;
}

/* The first member gets T(), whatever the operator. */
template <class Group, class T, class Operator = plus<T>>
__ROSEHIP_DEVICE T exclusive_scan(const Group &group, T value, Operator &&op = Operator())
{
    return __rosehip::folds::scan<true>(group, value, op).exclusive;
}

/* These go on from what `atomic` holds, and combine the group's total into it. */
template <class Group, class Atomic, class T, class Operator = plus<T>>
__ROSEHIP_DEVICE T inclusive_scan_update(const Group &group, Atomic &&atomic, T value,
                                         Operator &&op = Operator())
{
    value = __rosehip::folds::scan<false>(group, value, op).inclusive;
    T old = __rosehip::folds::update_once(group, atomic, value, op);
    return op(old, value);
}

template <class Group, class Atomic, class T, class Operator = plus<T>>
__ROSEHIP_DEVICE T exclusive_scan_update(const Group &group, Atomic &&atomic, T value,
                                         Operator &&op = Operator())
{
    __rosehip::folds::scanned<T> own = __rosehip::folds::scan<true>(group, value, op);
    T old = __rosehip::folds::update_once(group, atomic, own.inclusive, op);
    return group.thread_rank() == 0 ? old : T(op(old, own.exclusive));
}

} // namespace cooperative_groups

#endif

#endif
