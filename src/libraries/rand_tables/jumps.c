/* Prints rosehip/random/jumps.h, the tables by which XORWOW and MRG32k3a skip ahead. `make` runs
 * it.
 *
 * Both are linear recurrences: term `order` is a fixed sum of multiples of the terms before it. So
 * is term n, and its factors are the coefficients of x^n modulo the characteristic polynomial. A
 * table has such a polynomial for each value of each digit of a 64-bit distance. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum {
    XORWOW_WORDS = 5,
    WORD_BITS = 32,
    MOST_ORDER = XORWOW_WORDS * WORD_BITS,
    DISTANCE_BITS = 64
};

struct polynomial {
    uint32_t coefficients[MOST_ORDER];
};

struct recurrence {
    int order;
    uint32_t modulus;
    struct polynomial next; /* x^order */
};

static struct polynomial multiply(const struct recurrence *in, const struct polynomial *a,
                                  const struct polynomial *b)
{
    unsigned __int128 sums[2 * MOST_ORDER] = {0};
    for (int i = 0; i < in->order; i++)
        for (int j = 0; a->coefficients[i] && j < in->order; j++)
            sums[i + j] += (uint64_t)a->coefficients[i] * b->coefficients[j];
    for (int i = in->order - 1; i >= 0; i--) {
        uint64_t excess = sums[i + in->order] % in->modulus;
        for (int j = 0; excess && j < in->order; j++)
            sums[i + j] += excess * in->next.coefficients[j];
    }
    struct polynomial product = {0};
    for (int i = 0; i < in->order; i++)
        product.coefficients[i] = sums[i] % in->modulus;
    return product;
}

/* The lowest bit of each of the first words of Marsaglia's xorshift, from any state but zero. */
static void sample_xorshift(bool *bits, int count)
{
    uint32_t x[XORWOW_WORDS] = {1};
    for (int i = 0; i < count; i++) {
        uint32_t t = x[0] ^ x[0] >> 2;
        memmove(x, x + 1, sizeof x - sizeof *x);
        x[4] ^= x[4] << 4 ^ t ^ t << 1;
        bits[i] = x[4] & 1;
    }
}

/* Berlekamp and Massey's algorithm. The period is 2^160 - 1, so the shortest recurrence of one bit
 * is that of the whole state. */
static struct recurrence find_xorwow(void)
{
    enum { SAMPLES = 2 * MOST_ORDER };
    bool bits[SAMPLES];
    sample_xorshift(bits, SAMPLES);
    struct {
        bool at[SAMPLES + 1];
    } taps = {{1}}, shorter = taps;
    int order = 0;
    for (int n = 0, gap = 1; n < SAMPLES; n++, gap++) {
        bool is_wrong = false;
        for (int i = 0; i <= order; i++)
            is_wrong ^= taps.at[i] & bits[n - i];
        if (!is_wrong)
            continue;
        __auto_type before = taps;
        for (int i = gap; i <= SAMPLES; i++)
            taps.at[i] ^= shorter.at[i - gap];
        if (2 * order <= n) {
            order = n + 1 - order;
            shorter = before;
            gap = 0;
        }
    }
    struct recurrence found = {.order = order, .modulus = 2};
    for (int i = 0; i < order; i++)
        found.next.coefficients[i] = taps.at[order - i];
    return found;
}

/* Coefficients that are bits go 32 to a word. */
static void print_polynomial(const struct recurrence *in, const struct polynomial *polynomial)
{
    int per_word = in->modulus == 2 ? WORD_BITS : 1;
    for (int first = 0; first < in->order; first += per_word) {
        uint32_t word = 0;
        for (int i = 0; i < per_word; i++)
            word |= polynomial->coefficients[first + i] << i;
        printf("%#x,", word);
    }
    putchar('\n');
}

/* A distance of 1 is 2^`unit_log2` steps. */
static void print_table(const char *name, const struct recurrence *in, int unit_log2,
                        int digit_bits)
{
    printf("\n__ROSEHIP_RAND const unsigned int *__rosehip_%s(void)\n{\n", name);
    printf("static const unsigned int table[] = {\n");
    struct polynomial unit = {{0, 1}};
    for (int i = 0; i < unit_log2; i++)
        unit = multiply(in, &unit, &unit);
    for (int shift = 0; shift < DISTANCE_BITS; shift += digit_bits) {
        int bits = DISTANCE_BITS - shift < digit_bits ? DISTANCE_BITS - shift : digit_bits;
        struct polynomial power = {{1}};
        for (int digit = 0; digit < 1 << bits; digit++) {
            print_polynomial(in, &power);
            power = multiply(in, &power, &unit);
        }
        unit = power;
    }
    printf("};\nreturn table;\n}\n");
}

int main(void)
{
    /* A jump costs XORWOW as much as 400 steps, and most threads start with one for each digit of
     * their subsequence. So those digits are long. */
    enum { SHORT_DIGIT = 4, LONG_DIGIT = 7 };
    const uint32_t m1 = 4294967087, m2 = 4294944443;
    const struct recurrence xorwow = find_xorwow();
    const struct recurrence mrg1 = {3, m1, {{m1 - 810728, 1403580, 0}}};
    const struct recurrence mrg2 = {3, m2, {{m2 - 1370589, 0, 527612}}};

    printf("/* Computed by Rosehip's build. Only engines.h includes it. */\n");
    printf("enum { __ROSEHIP_SHORT_DIGIT = %d, __ROSEHIP_LONG_DIGIT = %d };\n", SHORT_DIGIT,
           LONG_DIGIT);
    print_table("xorwow_steps", &xorwow, 0, SHORT_DIGIT);
    print_table("xorwow_subsequences", &xorwow, 67, LONG_DIGIT);
    print_table("mrg1_steps", &mrg1, 0, SHORT_DIGIT);
    print_table("mrg2_steps", &mrg2, 0, SHORT_DIGIT);
    print_table("mrg1_subsequences", &mrg1, 76, SHORT_DIGIT);
    print_table("mrg2_subsequences", &mrg2, 76, SHORT_DIGIT);
    print_table("mrg1_sequences", &mrg1, 127, SHORT_DIGIT);
    print_table("mrg2_sequences", &mrg2, 127, SHORT_DIGIT);
    return fflush(stdout) != 0;
}
