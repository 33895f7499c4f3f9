/* Quotients of 64-bit numbers, next to whole multiples, where a rounded estimate goes wrong. */
// flags: -Wno-bit-int-extension
#include "compare.h"

namespace
{

/* All lanes of a block have dividends of one length, since a long one changes how they divide. */
constexpr unsigned count = 64 * 64 * default_block;

BOTH u64 with_length(u64 bits, unsigned length)
{
    return (bits | 1ULL << 63) >> (64 - length);
}

BOTH u64 divisor_for(unsigned block, u64 bits)
{
    const unsigned length = block / 64 + 1;
    return with_length(bits % 4 == 0 ? 0 : bits % 4 == 1 ? ~0ULL : bits, length);
}

BOTH u64 dividend_for(unsigned i, u64 divisor)
{
    const u64 any = with_length(i % 5 == 0 ? ~0ULL : noise(i), i / default_block % 64 + 1);
    const u64 multiple = any - any % divisor;
    return i % 4 == 0 || multiple == 0 ? any : multiple - 2 + i % 4;
}

template <class T> BOTH u64 both_results(T a, T b)
{
    return b == 0 || (T(-1) < 0 && b == T(-1)) ? 0 : all_of(a / b, a % b);
}

BOTH u64 divide(unsigned i, u64 b)
{
    const u64 a = dividend_for(i, b);
    return all_of(both_results(a, b), both_results<int64_t>(a, b), both_results<int64_t>(-a, b),
                  both_results<int64_t>(a, -b), both_results<_BitInt(40)>(a, b),
                  both_results<unsigned _BitInt(40)>(a, b), both_results<uint32_t>(a, b),
                  both_results<int32_t>(a, b), a / 1000003, int64_t(a) % -49);
}

} // namespace

int main()
{
    const auto own = [](unsigned i) {
        return divide(i, divisor_for(i / default_block, noise(i, 1)));
    };
    compare("a divisor for each lane", own, own, count);

    const auto shared = [](unsigned i, unsigned block) {
        return divide(i, divisor_for(block, noise(block, 2)));
    };
    compare(
        "one divisor for a block", [=] __device__(unsigned i) { return shared(i, blockIdx.x); },
        [=](unsigned i) { return shared(i, i / default_block); }, count);
    return check_status();
}
