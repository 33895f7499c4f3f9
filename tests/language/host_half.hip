/* The headers' own half conversions on the host, against the compiler's. */
// waves: 32
#include <hip/hip_fp16.h>

#include "check.h"
#include "random.h"

namespace
{

template <class Half> unsigned short bits(Half value)
{
    return __builtin_bit_cast(unsigned short, value);
}

_Float16 with_bits(unsigned value)
{
    return __builtin_bit_cast(_Float16, static_cast<unsigned short>(value));
}

void check_narrowing(unsigned float_bits)
{
    const float x = __builtin_bit_cast(float, float_bits);
    CHECK_MSG(bits(__half(x)) == bits(_Float16(x)) && bits(__float2half(x)) == bits(_Float16(x)),
              "%a becomes %#x", x, bits(__half(x)));
}

/* Which operand's payload a NaN has is not fixed. */
void check_result(__half got, _Float16 wanted)
{
    CHECK(bits(got) == bits(wanted) || (__hisnan(got) && __builtin_isnan(wanted)));
}

} // namespace

static_assert(float(__half(0.1F)) == 0x1.998p-4F && int(__half(2049)) == 2048, "constants fold");

int main()
{
    for (unsigned i = 0; i <= 0xffff; i++) {
        const _Float16 native = with_bits(i);
        const __half half = native;
        CHECK_EQ(bits(static_cast<_Float16>(half)), i);
        CHECK_EQ(__builtin_bit_cast(unsigned, float(half)),
                 __builtin_bit_cast(unsigned, float(native)));
    }

    /* Every tie has at least twelve zeros at its end. */
    for (unsigned high = 0; high < 1U << 20; high++)
        for (const unsigned low : {0U, 1U, 0xfffU})
            check_narrowing(high << 12 | low);

    uint64_t seed = 1;
    for (unsigned i = 0; i < 100000; i++) {
        const _Float16 x = with_bits(random_next(&seed)), y = with_bits(random_next(&seed));
        const __half a = x, b = y;
        check_result(a + b, x + y);
        check_result(a - b, x - y);
        check_result(a * b, x * y);
        check_result(a / b, x / y);
        CHECK((a < b) == (x < y) && (a == b) == (x == y));
    }
    return check_status();
}
