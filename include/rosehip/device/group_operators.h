/* The operators of cooperative groups. Unlike std's, `less` and `greater` give the lesser and the
 * greater value. Each language defines `less`, since they break its ties differently. */
#ifndef ROSEHIP_DEVICE_GROUP_OPERATORS_H
#define ROSEHIP_DEVICE_GROUP_OPERATORS_H

#include <rosehip/device/inline.h>

namespace cooperative_groups
{

#define __ROSEHIP_GROUP_OPERATOR(name, expression)                                                 \
    template <class T> struct name {                                                               \
        __ROSEHIP_DEVICE T operator()(T a, T b) const { return expression; }                       \
    };
__ROSEHIP_GROUP_OPERATOR(plus, a + b)
__ROSEHIP_GROUP_OPERATOR(greater, a < b ? b : a)
__ROSEHIP_GROUP_OPERATOR(bit_and, a &b)
__ROSEHIP_GROUP_OPERATOR(bit_or, a | b)
__ROSEHIP_GROUP_OPERATOR(bit_xor, a ^ b)

} // namespace cooperative_groups

#endif
