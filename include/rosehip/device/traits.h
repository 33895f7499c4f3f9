/* The few type traits that the headers need. hiprtc has no standard library to take them from. */
#ifndef ROSEHIP_DEVICE_TRAITS_H
#define ROSEHIP_DEVICE_TRAITS_H

#include <rosehip/device/inline.h>

/* Marks an overload that some toolkits or chips lack, and that programs therefore define for
 * themselves: a template gives way to their definition where a plain function would clash. */
#define __ROSEHIP_OPTIONAL template <int = 0>

namespace __rosehip
{

template <bool Condition, class T = void> struct enable_if {
};
template <class T> struct enable_if<true, T> {
    typedef T type;
};

/* Keeps a parameter out of template argument deduction. */
template <class T> using exactly = typename enable_if<sizeof(T *) != 0, T>::type;

template <class T> __ROSEHIP_ANYWHERE T &&some_value();

/* `Result`, if a `From` converts to a `To` without a cast. */
template <class To> __ROSEHIP_ANYWHERE char accept(To);
template <class From, class To, class Result = int>
using if_convertible =
    typename enable_if<sizeof(accept<To>(some_value<From>())) == 1, Result>::type;

/* `Result`, if the built-in type `T` is an integer, or has negative values. */
template <class T, class Result = int>
using if_integer = typename enable_if<T(1) / T(2) == T(0), Result>::type;
template <class T, class Result = int>
using if_signed = typename enable_if<(T(-1) < T(1)), Result>::type;

/* Has `type` if `T` is an arithmetic type. */
template <class T> struct arithmetic {
};
#define __ROSEHIP_ARITHMETIC(T)                                                                    \
    template <> struct arithmetic<T> {                                                             \
        typedef int type;                                                                          \
    };
#define __ROSEHIP_EACH_INTEGER(define)                                                             \
    define(char) define(signed char) define(unsigned char) define(short) define(unsigned short)    \
        define(int) define(unsigned) define(long) define(unsigned long) define(long long)          \
            define(unsigned long long)
__ROSEHIP_EACH_INTEGER(__ROSEHIP_ARITHMETIC)
__ROSEHIP_ARITHMETIC(bool)
__ROSEHIP_ARITHMETIC(float)
__ROSEHIP_ARITHMETIC(double)
__ROSEHIP_ARITHMETIC(long double)
template <class T> using if_arithmetic = typename arithmetic<T>::type;

template <class From, class To, class = int> struct converts {
    static constexpr bool value = false;
};
template <class From, class To> struct converts<From, To, if_convertible<From, To>> {
    static constexpr bool value = true;
};

template <class To, class From> __ROSEHIP_HOST_DEVICE constexpr To bit_cast(const From &from)
{
    return __builtin_bit_cast(To, from);
}

} // namespace __rosehip

#endif
