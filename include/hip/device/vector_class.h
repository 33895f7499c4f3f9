/* HIP_vector_type, the class behind int2, float4 and the rest in C++. Its operators are all free
 * templates, so a program that defines its own, as CUDA programs must, gets its own. */
#ifndef ROSEHIP_DEVICE_VECTOR_CLASS_H
#define ROSEHIP_DEVICE_VECTOR_CLASS_H

/* Some programs include the HIP headers inside extern "C". */
extern "C++" {

#include <hip/amd_detail/host_defines.h>
#include <rosehip/device/traits.h>

/* `data` is the components as the compiler's own vector, which AMD's builtins take. */
#ifdef __clang__
#define __ROSEHIP_NATIVE_VECTOR(T, n) typedef T Native_vec_ __attribute__((ext_vector_type(n)))
#else
#define __ROSEHIP_NATIVE_VECTOR(T, n) typedef T Native_vec_[n]
#endif

#define __ROSEHIP_VECTOR_MEMBERS(Class, T, ...)                                                    \
    typedef T value_type;                                                                          \
    __extension__ union {                                                                          \
        __extension__ struct {                                                                     \
            T __VA_ARGS__;                                                                         \
        };                                                                                         \
        Native_vec_ data;                                                                          \
    };                                                                                             \
    Class() = default;                                                                             \
    template <class U, __rosehip::if_convertible<U, T> = 0>                                        \
    __ROSEHIP_HOST_DEVICE constexpr explicit Class(U all) noexcept

/* Specialises `Class` for one to four of T. The compiler's vector of three is padded to four. */
/* clang-format off */
#define __ROSEHIP_VECTOR_CLASSES(parameters, Class, T)                                             \
    template <parameters> struct Class<T, 1> {                                                     \
        __ROSEHIP_NATIVE_VECTOR(T, 1);                                                             \
        __ROSEHIP_VECTOR_MEMBERS(Class, T, x) : x(value_type(all)) {}                              \
    };                                                                                             \
    template <parameters> struct alignas(2 * sizeof(T)) Class<T, 2> {                              \
        __ROSEHIP_NATIVE_VECTOR(T, 2);                                                             \
        __ROSEHIP_VECTOR_MEMBERS(Class, T, x, y) : x(value_type(all)), y(value_type(all)) {}       \
        template <class First, class Second>                                                       \
        __ROSEHIP_HOST_DEVICE constexpr Class(First a, Second b) noexcept                          \
            : x(value_type(a)), y(value_type(b)) {}                                                \
    };                                                                                             \
    template <parameters> struct Class<T, 3> {                                                     \
        typedef T Native_vec_[3];                                                                  \
        __ROSEHIP_VECTOR_MEMBERS(Class, T, x, y, z)                                                \
            : x(value_type(all)), y(value_type(all)), z(value_type(all)) {}                        \
        template <class First, class Second, class Third>                                          \
        __ROSEHIP_HOST_DEVICE constexpr Class(First a, Second b, Third c) noexcept                 \
            : x(value_type(a)), y(value_type(b)), z(value_type(c)) {}                              \
    };                                                                                             \
    template <parameters> struct alignas(4 * sizeof(T)) Class<T, 4> {                              \
        __ROSEHIP_NATIVE_VECTOR(T, 4);                                                             \
        __ROSEHIP_VECTOR_MEMBERS(Class, T, x, y, z, w)                                             \
            : x(value_type(all)), y(value_type(all)), z(value_type(all)), w(value_type(all)) {}    \
        template <class First, class Second, class Third, class Fourth>                            \
        __ROSEHIP_HOST_DEVICE constexpr Class(First a, Second b, Third c, Fourth d) noexcept       \
            : x(value_type(a)), y(value_type(b)), z(value_type(c)), w(value_type(d)) {}            \
    };
/* clang-format on */

/* Libraries such as rocWMMA add lengths and types of their own by specialising this. */
template <class T, unsigned Rank> struct HIP_vector_base;
__ROSEHIP_VECTOR_CLASSES(class T, HIP_vector_base, T)

/* hip_vector_types.h specialises it for the types that have names. Those hold their components with
 * no base between, which is how stored device code passes them. */
template <class T, unsigned Rank> struct HIP_vector_type : HIP_vector_base<T, Rank> {
    HIP_vector_type() = default;
    template <class U, __rosehip::if_convertible<U, T> = 0>
    __ROSEHIP_HOST_DEVICE constexpr explicit HIP_vector_type(U all) noexcept
        : HIP_vector_base<T, Rank>{static_cast<T>(all)}
    {
    }
    template <
        class First, class... Rest,
        typename __rosehip::enable_if<(Rank > 1 && 1 + sizeof...(Rest) == Rank), int>::type = 0>
    __ROSEHIP_HOST_DEVICE constexpr HIP_vector_type(First first, Rest... rest) noexcept
        : HIP_vector_base<T, Rank>{static_cast<T>(first), static_cast<T>(rest)...}
    {
    }
    /* Members, since such libraries specialise them too, and with ROCm's attributes. */
#ifdef __HIPCC_RTC__
#define __ROSEHIP_STEPPING __device__
#else
#define __ROSEHIP_STEPPING __host__ __device__
#endif
    __ROSEHIP_STEPPING HIP_vector_type &operator++() noexcept { return *this += T(1); }
    __ROSEHIP_STEPPING HIP_vector_type &operator--() noexcept { return *this -= T(1); }
#undef __ROSEHIP_STEPPING
};

namespace __rosehip
{

template <class T, unsigned Rank> using vector = HIP_vector_type<T, Rank>;

/* Applies Op to each pair of components. */
template <class Op, class T, unsigned Rank>
__ROSEHIP_HOST_DEVICE vector<T, Rank> zip(const vector<T, Rank> &a, const vector<T, Rank> &b)
{
    vector<T, Rank> result = a;
    Op::update(result.data, b.data);
    return result;
}
template <class Op, class T>
__ROSEHIP_HOST_DEVICE constexpr vector<T, 1> zip(const vector<T, 1> &a, const vector<T, 1> &b)
{
    return vector<T, 1>(Op::apply(a.x, b.x));
}
template <class Op, class T>
__ROSEHIP_HOST_DEVICE constexpr vector<T, 2> zip(const vector<T, 2> &a, const vector<T, 2> &b)
{
    return {Op::apply(a.x, b.x), Op::apply(a.y, b.y)};
}
template <class Op, class T>
__ROSEHIP_HOST_DEVICE constexpr vector<T, 3> zip(const vector<T, 3> &a, const vector<T, 3> &b)
{
    return {Op::apply(a.x, b.x), Op::apply(a.y, b.y), Op::apply(a.z, b.z)};
}
template <class Op, class T>
__ROSEHIP_HOST_DEVICE constexpr vector<T, 4> zip(const vector<T, 4> &a, const vector<T, 4> &b)
{
    return {Op::apply(a.x, b.x), Op::apply(a.y, b.y), Op::apply(a.z, b.z), Op::apply(a.w, b.w)};
}

template <class T, unsigned Rank>
__ROSEHIP_HOST_DEVICE bool same(const vector<T, Rank> &a, const vector<T, Rank> &b)
{
    bool all = true;
    for (unsigned i = 0; i < Rank; i++)
        all &= a.data[i] == b.data[i];
    return all;
}
template <class T>
__ROSEHIP_HOST_DEVICE constexpr bool same(const vector<T, 1> &a, const vector<T, 1> &b)
{
    return a.x == b.x;
}
template <class T>
__ROSEHIP_HOST_DEVICE constexpr bool same(const vector<T, 2> &a, const vector<T, 2> &b)
{
    return a.x == b.x && a.y == b.y;
}
template <class T>
__ROSEHIP_HOST_DEVICE constexpr bool same(const vector<T, 3> &a, const vector<T, 3> &b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}
template <class T>
__ROSEHIP_HOST_DEVICE constexpr bool same(const vector<T, 4> &a, const vector<T, 4> &b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

template <class T> using if_number = int;

} // namespace __rosehip

#define __ROSEHIP_V HIP_vector_type<T, Rank>

#define __ROSEHIP_COMPONENT_OPERATION(name, expression, assignment)                                \
    namespace __rosehip                                                                            \
    {                                                                                              \
    struct name {                                                                                  \
        template <class T> static __ROSEHIP_HOST_DEVICE constexpr T apply(T a, T b)                \
        {                                                                                          \
            return (void)b, T(expression);                                                         \
        }                                                                                          \
        template <class Data> static __ROSEHIP_HOST_DEVICE void update(Data &a, const Data &b)     \
        {                                                                                          \
            assignment;                                                                            \
        }                                                                                          \
    };                                                                                             \
    }

/* Defines `op` between two vectors and, with a scalar on either side, between that vector and one
 * filled with the scalar. `result` is an expression in the vectors a and b. Without a space
 * after `op`, -E would write <<<T. */
/* clang-format off */
#define __ROSEHIP_VECTOR_BINARY(op, condition, Result, result)                                     \
    template <class T, unsigned Rank, __rosehip::condition<T> = 0>                                 \
    __ROSEHIP_HOST_DEVICE constexpr Result operator op(const __ROSEHIP_V &a,                       \
                                                       const __ROSEHIP_V &b) noexcept              \
    {                                                                                              \
        return result;                                                                             \
    }                                                                                              \
    template <class T, unsigned Rank, class U, __rosehip::condition<T> = 0,                        \
              __rosehip::if_convertible<U, T> = 0>                                                 \
    __ROSEHIP_HOST_DEVICE constexpr Result operator op(const __ROSEHIP_V &a, U b) noexcept         \
    {                                                                                              \
        return operator op <T, Rank>(a, __ROSEHIP_V(b));                                           \
    }                                                                                              \
    template <class T, unsigned Rank, class U, __rosehip::condition<T> = 0,                        \
              __rosehip::if_convertible<U, T> = 0>                                                 \
    __ROSEHIP_HOST_DEVICE constexpr Result operator op(U a, const __ROSEHIP_V &b) noexcept         \
    {                                                                                              \
        return operator op <T, Rank>(__ROSEHIP_V(a), b);                                           \
    }
/* clang-format on */

#define __ROSEHIP_VECTOR_ARITHMETIC(op, name, condition)                                           \
    __ROSEHIP_COMPONENT_OPERATION(name, a op b, a op## = b)                                        \
    __ROSEHIP_VECTOR_BINARY(op, condition, __ROSEHIP_V, __rosehip::zip<__rosehip::name>(a, b))     \
    template <class T, unsigned Rank, __rosehip::condition<T> = 0>                                 \
    __ROSEHIP_HOST_DEVICE __ROSEHIP_V &operator op## =                                             \
        (__ROSEHIP_V & a, const __ROSEHIP_V &b) noexcept                                           \
    {                                                                                              \
        return a = __rosehip::zip<__rosehip::name>(a, b);                                          \
    }

/* As on ROCm, only the four basic operators have an assigning form that takes a scalar. */
#define __ROSEHIP_VECTOR_BASIC(op, name)                                                           \
    __ROSEHIP_VECTOR_ARITHMETIC(op, name, if_number)                                               \
    template <class T, unsigned Rank, class U, __rosehip::if_convertible<U, T> = 0>                \
    __ROSEHIP_HOST_DEVICE __ROSEHIP_V &operator op## = (__ROSEHIP_V & a, U b) noexcept             \
    {                                                                                              \
        return a = __rosehip::zip<__rosehip::name>(a, __ROSEHIP_V(b));                             \
    }

#define __ROSEHIP_VECTOR_UNARY(op, name, condition)                                                \
    __ROSEHIP_COMPONENT_OPERATION(name, op a, a = op b)                                            \
    template <class T, unsigned Rank, __rosehip::condition<T> = 0>                                 \
    __ROSEHIP_HOST_DEVICE constexpr __ROSEHIP_V operator op(const __ROSEHIP_V &a) noexcept         \
    {                                                                                              \
        return __rosehip::zip<__rosehip::name>(a, a);                                              \
    }

#define __ROSEHIP_VECTOR_STEP(op, step)                                                            \
    template <class T, unsigned Rank>                                                              \
    __ROSEHIP_HOST_DEVICE __ROSEHIP_V &operator op(__ROSEHIP_V &a) noexcept                        \
    {                                                                                              \
        return a step 1;                                                                           \
    }                                                                                              \
    template <class T, unsigned Rank>                                                              \
    __ROSEHIP_HOST_DEVICE __ROSEHIP_V operator op(__ROSEHIP_V &a, int) noexcept                    \
    {                                                                                              \
        __ROSEHIP_V before = a;                                                                    \
        op a;                                                                                      \
        return before;                                                                             \
    }

__ROSEHIP_VECTOR_BASIC(+, op_add)
__ROSEHIP_VECTOR_BASIC(-, op_subtract)
__ROSEHIP_VECTOR_BASIC(*, op_multiply)
__ROSEHIP_VECTOR_BASIC(/, op_divide)
__ROSEHIP_VECTOR_ARITHMETIC(%, op_remainder, if_integer)
__ROSEHIP_VECTOR_ARITHMETIC(&, op_and, if_integer)
__ROSEHIP_VECTOR_ARITHMETIC(|, op_or, if_integer)
__ROSEHIP_VECTOR_ARITHMETIC(^, op_xor, if_integer)
__ROSEHIP_VECTOR_ARITHMETIC(<<, op_shift_left, if_integer)
__ROSEHIP_VECTOR_ARITHMETIC(>>, op_shift_right, if_integer)
__ROSEHIP_VECTOR_BINARY(==, if_number, bool, __rosehip::same(a, b))
__ROSEHIP_VECTOR_BINARY(!=, if_number, bool, !__rosehip::same(a, b))
__ROSEHIP_VECTOR_UNARY(-, op_negate, if_signed)
__ROSEHIP_VECTOR_UNARY(~, op_complement, if_integer)
__ROSEHIP_VECTOR_STEP(++, +=)
__ROSEHIP_VECTOR_STEP(--, -=)

#undef __ROSEHIP_VECTOR_STEP
#undef __ROSEHIP_VECTOR_UNARY
#undef __ROSEHIP_VECTOR_BASIC
#undef __ROSEHIP_VECTOR_ARITHMETIC
#undef __ROSEHIP_VECTOR_BINARY
#undef __ROSEHIP_COMPONENT_OPERATION
#undef __ROSEHIP_V
}

#endif
