// Unwritten values that are masked, chosen away or used, and local variables that start so.
#include "scenario.h"

#include <algorithm>

// A word of which only the low two bytes are written.
static unsigned *half_written()
{
    unsigned *word = unwritten<unsigned>(1);
    OK(hipMemset(word, 5, 2));
    return word;
}

// Each of these looks at the lowest `bits` bits.
__global__ void look_at_bits(unsigned *out, const unsigned *in, int way, unsigned bits)
{
    const unsigned word = *in, mask = (1U << bits) - 1;
    unsigned kept;
    switch (way) {
    case 0: kept = word & mask; break;
    case 1: kept = word | ~mask; break;
    case 2: kept = word << (32 - bits); break;
    case 3: kept = word >> 3 & mask >> 3; break;
    case 4: kept = __builtin_amdgcn_ubfe(word, 1, bits - 1); break;
    case 5: kept = __byte_perm(word, 0, 0x4440 + (bits - 1) / 8); break;
    case 6: kept = (word + 77) & mask; break;
    case 7: kept = __brev(word) >> (32 - bits); break;
    default: kept = unsigned((static_cast<unsigned long>(word ^ 9) << 20) >> 20 & mask);
    }
    out[way] = 3 * kept; // unmasked_bit
}

static void look_in_all_ways(unsigned bits)
{
    for (int way = 0; way < 9; way++)
        look_at_bits<<<1, 1>>>(unwritten<unsigned>(9), half_written(), way, bits);
}

SCENARIO(masked_bits, "nothing")
{
    look_in_all_ways(16);
}

SCENARIO(unmasked_bit, "uninitialized")
{
    look_in_all_ways(17);
}

// Lanes from `count` on compute with what was never written, and those below `kept` store.
__global__ void choose(float *out, const float *in, int count, int kept)
{
    const int t = int(threadIdx.x);
    const float value = in[t], one = 1;
    float best[2] = {}, sign = 0;
    if (value > best[t % 2])
        best[t % 2] = value;
    if (value < -1 || value > 1)
        sign = value < 0 ? -1 : sqrtf(value);
    const bool is_large = value > 2 && t < count;
    if (value < 1 && t >= 0 && t < count)
        out[t] = 1;
    out[64 + t] = float(is_large) + float(__popcll(__ballot(value > 0) & ((1ULL << count) - 1)));
    if (t < kept)
        out[t] = std::max(value, one) + best[0] + sign + float(max(int(value), 3)); // choice_kept
}

static void choose_among_20(int kept)
{
    float *in = unwritten<float>(32);
    OK(hipMemset(in, 0, 20 * sizeof(float)));
    choose<<<1, 32>>>(unwritten<float>(128), in, 20, kept);
}

SCENARIO(choice_dropped, "nothing")
{
    choose_among_20(20);
}

SCENARIO(choice_kept, "uninitialized")
{
    choose_among_20(21);
}

__global__ void flag_positive(int *out, const int *in, bool by_store)
{
    int flag = 0;
    if (!by_store && in[threadIdx.x] > 0)
        flag = 1;
    if (by_store && in[threadIdx.x] > 0) // branch_with_effect
        out[64] = 1;
    out[threadIdx.x] = flag; // constant_chosen
}

SCENARIO(constant_chosen, "uninitialized")
{
    flag_positive<<<1, 64>>>(zeroed<int>(65), unwritten<int>(64), false);
}

SCENARIO(branch_with_effect, "uninitialized")
{
    flag_positive<<<1, 64>>>(zeroed<int>(65), unwritten<int>(64), true);
}

__global__ void least_of_12(int *out, int storing)
{
    int value = int(threadIdx.x);
    if (threadIdx.x >= 12)
        return;
    for (int step = 1; step < 8; step *= 2)
        value = min(value, __shfl_down(value, step));
    if (int(threadIdx.x) == storing)
        *out = value; // least_of_inactive
}

SCENARIO(least_of_active, "nothing")
{
    least_of_12<<<1, 32>>>(zeroed<int>(1), 4);
}

SCENARIO(least_of_inactive, "inactive-lane")
{
    least_of_12<<<1, 32>>>(zeroed<int>(1), 5);
}

struct record {
    char tag;
    double weight;
    unsigned low : 3, high : 9;
    union {
        short narrow;
        long wide;
    };
    bool is_last;
};

__device__ record make_record(int t, bool whole)
{
    record made;
    made.tag = 1;
    made.low = t;
    made.narrow = 2;
    if (whole)
        made.weight = t;
    return made;
}

// A call that stays.
__device__ double halve(double value, int times)
{
    return times ? 0.5 * halve(value, times - 1) + 1 : value;
}

// Each variable is set in the threads below `set`, and used in those below `used`.
__global__ void use_locals(double *out, record *copies, int which, int set, int used)
{
    const int t = int(threadIdx.x);
    double scalar;      // unset_scalar unset_through_call
    double elements[8]; // unset_element
    record records[2];
    if (t < set)
        scalar = t;
    for (int i = 0; i < 8; i++)
        if (i != 3 || t < set)
            elements[i] = i;
    const record one = make_record(t, t < set);
    records[t % 2].tag = 1;
    if (t < set)
        records[t % 2].weight = 2;
    copies[t] = one;
    copies[t].is_last = one.is_last;
    const double values[] = {__shfl(scalar, t), halve(scalar, t % 3), elements[(t + 3) % 8],
                             one.weight, records[t % 2].weight};
    out[t] = one.tag + one.low + one.narrow + records[t % 2].tag;
    if (t < used)
        out[t] += values[which]; // unset_scalar unset_element unset_member unset_through_call
}

static void use_local(int which, int used)
{
    use_locals<<<1, 64>>>(unwritten<double>(64), unwritten<record>(64), which, 40, used);
}

SCENARIO(locals_set_where_used, "nothing")
{
    for (int which = 0; which < 5; which++)
        use_local(which, 40);
}

SCENARIO(unset_scalar, "uninitialized")
{
    use_local(0, 41);
}

SCENARIO(unset_through_call, "uninitialized")
{
    use_local(1, 41);
}

SCENARIO(unset_element, "uninitialized")
{
    use_local(2, 41);
}

SCENARIO(unset_member, "uninitialized")
{
    use_local(3, 41);
}

SCENARIO(unset_member_of_element, "uninitialized")
{
    use_local(4, 41);
}

__global__ void sum_rounds(int *out, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        int step; // unset_in_later_round
        if (round == 0)
            step = 2;
        out[threadIdx.x] += step;
    }
}

SCENARIO(unset_in_later_round, "uninitialized")
{
    sum_rounds<<<1, 64>>>(zeroed<int>(64), 2);
}

__global__ void gather_flags(int *out, int set)
{
    int flags[6]; // unset_along_pointer
    for (int *flag = flags; flag < flags + set; flag++)
        *flag = 1;
    int all = 0;
    for (const int flag : flags)
        all |= flag;
    *out = all;
}

SCENARIO(set_along_pointer, "nothing")
{
    gather_flags<<<1, 1>>>(zeroed<int>(1), 6);
}

SCENARIO(unset_along_pointer, "uninitialized")
{
    gather_flags<<<1, 1>>>(zeroed<int>(1), 5);
}

__global__ void set_either(int *out, bool sets_local)
{
    int pair[2]; // other_side_is_set
    int *target = sets_local ? &pair[threadIdx.x] : &out[1];
    *target = 3;
    *out = pair[0] + 1;
}

SCENARIO(local_side_is_set, "nothing")
{
    set_either<<<1, 1>>>(zeroed<int>(2), true);
}

SCENARIO(other_side_is_set, "uninitialized")
{
    set_either<<<1, 1>>>(zeroed<int>(2), false);
}

__global__ void publish_padded(unsigned long long *slots)
{
    struct {
        char flag;
        int value;
    } state;
    state.flag = 1;
    state.value = 2;
    unsigned long long word;
    memcpy(&word, &state, sizeof word);
    atomicExch(slots, word);
    __atomic_store_n(slots + 1, word, __ATOMIC_RELAXED);
    slots[2] = atomicAdd(slots + 1, 0) >> 32;
}

SCENARIO(padding_in_atomics, "nothing")
{
    publish_padded<<<1, 1>>>(zeroed<unsigned long long>(3));
}
