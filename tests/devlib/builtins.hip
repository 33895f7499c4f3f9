// AMD's builtins and the supported inline assembly give what the instruction set manuals say.
#include <check.h>
#include <hip/hip_runtime.h>

constexpr int threads = 128, most_checks = 128;
typedef _Float16 half_pair __attribute__((ext_vector_type(2)));

struct Log {
    struct Entry {
        int line;
        unsigned long long got, wanted;
    } entries[threads][most_checks];
    int counts[threads];
};

// Out of line, so that the kernels stay small.
__device__ __attribute__((noinline)) void note(Log *log, int line, unsigned long long got,
                                               unsigned long long wanted)
{
    log->entries[threadIdx.x][log->counts[threadIdx.x]++] = {line, got, wanted};
}

#define EXPECT(got, wanted) note(log, __LINE__, (got), (wanted))

__managed__ bool is_nvidia;

// Each thread holds 1000 plus its lane.
__global__ void lane_moves(Log *log, const unsigned *)
{
    const int lane = threadIdx.x % warpSize, value = 1000 + lane, column = lane % 16;
    EXPECT(__builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0)), lane);
    EXPECT(__builtin_amdgcn_mbcnt_hi(0x55555555, __builtin_amdgcn_mbcnt_lo(0x55555555, 7)),
           7 + (lane + 1) / 2);

    EXPECT(__builtin_amdgcn_mov_dpp(value, 0xb1, 15, 15, true), 1000 + (lane ^ 1));
    EXPECT(__builtin_amdgcn_mov_dpp(value, 0x4e, 15, 15, true), 1000 + (lane ^ 2));
    EXPECT(__builtin_amdgcn_update_dpp(-1, value, 0x101, 15, 15, false),
           column < 15 ? value + 1 : -1);
    EXPECT(__builtin_amdgcn_update_dpp(-1, value, 0x114, 15, 15, false),
           column >= 4 ? value - 4 : -1);
    EXPECT(__builtin_amdgcn_update_dpp(-1, value, 0x118, 15, 15, true),
           column >= 8 ? value - 8 : 0);
    EXPECT(__builtin_amdgcn_update_dpp(-1, value, 0x123, 15, 15, false),
           column >= 3 ? value - 3 : value + 13);
    EXPECT(__builtin_amdgcn_update_dpp(-1, value, 0x140, 2, 5, false),
           lane / 16 == 1 && column % 8 < 4 ? value + 15 - 2 * column : -1);
    EXPECT(__builtin_amdgcn_update_dpp(0.0, value * 0x1.00001p40, 0x141, 15, 15, false) /
               0x1.00001p40,
           1000 + (lane ^ 7));
#if __AMDGCN_WAVEFRONT_SIZE == 64
    EXPECT(__builtin_amdgcn_update_dpp(-1, value, 0x134, 15, 15, false), 1000 + (lane + 1) % 64);
    EXPECT(__builtin_amdgcn_update_dpp(-1, value, 0x138, 15, 15, false), lane ? value - 1 : -1);
    EXPECT(__builtin_amdgcn_update_dpp(-1, value, 0x142, 10, 15, false),
           lane & 16 ? value - column - 1 : -1);
    EXPECT(__builtin_amdgcn_update_dpp(-1, value, 0x143, 12, 15, false), lane >= 32 ? 1031 : -1);
#elif __HIP_DEVICE_COMPILE__
    EXPECT(__builtin_amdgcn_update_dpp(-1, value, 0x153, 15, 15, false), value - column + 3);
    EXPECT(__builtin_amdgcn_update_dpp(-1, value, 0x165, 15, 15, false), 1000 + (lane ^ 5));
    EXPECT(__builtin_amdgcn_mov_dpp8(value, 001234567), 1000 + (lane ^ 7));
    EXPECT(__builtin_amdgcn_permlane16(0, value, 0x89abcdef, 0x01234567, false, false),
           1000 + (lane ^ 15));
    EXPECT(__builtin_amdgcn_permlanex16(0, value, 0x76543210, 0xfedcba98, false, false),
           1000 + (lane ^ 16));
    if (lane % 4 == 3 && !is_nvidia) { // only on request does an inactive lane give its register
        EXPECT(__builtin_amdgcn_permlane16(7, value, 0x89abcdef, 0x01234567, false, false), 7);
        EXPECT(__builtin_amdgcn_permlane16(7, value, 0x89abcdef, 0x01234567, true, false),
               1000 + (lane ^ 15));
    }
#endif
    if (lane > 20 && !is_nvidia)
        EXPECT(__builtin_amdgcn_readlane(value, 4), 1004);
    if (lane % 4 != 1) // an inactive source leaves the old value
        EXPECT(__builtin_amdgcn_update_dpp(-1, value, 0xb1, 15, 15, false),
               lane % 4 ? 1000 + (lane ^ 1) : -1);

    EXPECT(__builtin_amdgcn_ds_swizzle(value, 0x401f), 1000 + (lane ^ 16));
    EXPECT(__builtin_amdgcn_ds_swizzle(value, 0x1e0), 1015 + (lane & 32));
    EXPECT(__builtin_amdgcn_ds_swizzle(value, 0x801b), 1000 + (lane ^ 3));
    EXPECT(__builtin_amdgcn_uicmp(lane, 5, 36), 31);
    EXPECT(__builtin_amdgcn_fcmpf(lane, 2.0F, 1), 4);
    EXPECT(__builtin_amdgcn_wave_reduce_max_i32(lane - 40, 0), warpSize - 41);
    if (lane % 8 == 0)
        EXPECT(__builtin_amdgcn_wave_reduce_add_u32(lane, 0), warpSize == 32 ? 48 : 224);
}

// The inputs are 0x80ff7f01, 0x04fd0302 and 8, out of the optimiser's sight.
__global__ void packed_bits(Log *log, const unsigned *in)
{
    const unsigned a = in[0], b = in[1], eight = in[2];
    EXPECT(__builtin_amdgcn_perm(a, b, 0x07040300), 0x80010402);
    EXPECT(__builtin_amdgcn_perm(a, b, 0x0d0c0b00 + eight), 0xff00ff00);
    EXPECT(__builtin_amdgcn_alignbit(a, b, eight + 32), 0x0104fd03);
    EXPECT(__builtin_amdgcn_alignbyte(a, b, 3), 0xff7f0104);
    EXPECT(__builtin_amdgcn_ubfe(a, eight, 12), 0xf7f);
    EXPECT(__builtin_amdgcn_sbfe(a, eight, 12), 0xffffff7f);
    EXPECT(__builtin_amdgcn_sad_u8(a, b, 10), 10 + 1 + 124 + 2 + 124);
    EXPECT(__builtin_amdgcn_lerp(a, b, 1), 0x42fe4102);
    EXPECT(__builtin_amdgcn_sdot4(a, b, 1000, false), 1000 + 2 + 381 + 3 - 512);
    EXPECT(__builtin_amdgcn_sdot4(a, b, INT_MIN, true), INT_MIN);
    EXPECT(__builtin_amdgcn_udot4(a, b, 0, false), 2 + 381 + 255 * 253 + 512);
    EXPECT(__builtin_amdgcn_udot4(a, b, ~0U, true), ~0U);
    EXPECT(__builtin_amdgcn_sdot8(a, b, 0, false), 2 - 3 + 3 + 1);
    EXPECT(amd_mixed_dot(make_short2(eight, -3), make_short2(5, 7), 1, false), 20);
    EXPECT(amd_mixed_dot(make_uchar4(eight, 200, 1, 0), make_uchar4(2, 2, 3, 4), 1U, false), 420);
    EXPECT(__builtin_amdgcn_fdot2(half_pair{_Float16(eight), 0.5}, half_pair{3, 4}, 100, false),
           126);
    EXPECT(__builtin_amdgcn_fmed3f(20, eight, 1), 8);
    EXPECT(__builtin_amdgcn_fractf(eight / -32.0F) * 100, 75);
    EXPECT(__builtin_amdgcn_frexp_exp(eight), 4);
    EXPECT(__builtin_amdgcn_classf(eight, eight << 5), true);
    EXPECT(__builtin_amdgcn_exp2f(eight), 256);
    EXPECT(__builtin_amdgcn_logf(eight), 3);
    EXPECT(__builtin_amdgcn_cosf(eight), 1);

    EXPECT(__builtin_amdgcn_workgroup_size_x(), threads);
    EXPECT(__builtin_amdgcn_workgroup_size_z(), 1);
    EXPECT(__builtin_amdgcn_grid_size_x(), threads);
    __builtin_amdgcn_s_waitcnt(0);
    __builtin_amdgcn_sched_barrier(0);
}

// LLVM's own math intrinsics, and the functions with two results.
// The chip's estimates flush float denormals. Its other instructions see those of halves too.
__global__ void denormals(Log *log, const unsigned *in)
{
    const float tiny = __uint_as_float(in[2]), huge = 0x1p124F * in[2];
    EXPECT(__float_as_uint(__builtin_amdgcn_rcpf(huge)), 0);
    EXPECT(__builtin_amdgcn_rcpf(tiny * 0x1p19F) == INFINITY, true);
    EXPECT(__builtin_amdgcn_rsqf(-tiny) == -INFINITY, true);
    EXPECT(__float_as_uint(__builtin_amdgcn_sqrtf(tiny)), 0);
    EXPECT(__builtin_amdgcn_logf(tiny) == -INFINITY, true);
    EXPECT(__float_as_uint(__builtin_amdgcn_exp2f(-118.5F - in[2])), 0);
    EXPECT(rsqrtf(tiny) == 0x1p73F, true);
    EXPECT(log2f(tiny) == -146, true);

    enum { signalling = 1, negative_subnormal = 16, positive_subnormal = 128 };
    const _Float16 small = __builtin_bit_cast(_Float16, uint16_t(in[2]));
    EXPECT(__builtin_amdgcn_classh(small, positive_subnormal), true);
    EXPECT(__builtin_amdgcn_classh(-small, ~negative_subnormal), false);
    EXPECT(
        __builtin_amdgcn_classh(__builtin_bit_cast(_Float16, uint16_t(0x7c00 + in[2])), signalling),
        true);
    EXPECT(__builtin_bit_cast(uint16_t, __builtin_amdgcn_fracth(-small)), 0x3bff);
    EXPECT(__builtin_bit_cast(uint16_t, __builtin_amdgcn_fracth(small)), 8);
    EXPECT(__builtin_amdgcn_frexp_exph(small), -20);
}

__global__ void intrinsics(Log *log, const unsigned *in)
{
    typedef float float_pair __attribute__((ext_vector_type(2)));
    const float eight = in[2];
    int whole;
    float part, sine, cosine;
    EXPECT(__builtin_elementwise_exp2(float_pair{1, eight}).y, 256);
    EXPECT(__builtin_elementwise_log2(half_pair{_Float16(eight), 1}).x, 3);
    EXPECT(__builtin_fmodf(100, eight), 4);
    EXPECT(__builtin_powi(eight, in[2] - 5), 512);
    EXPECT(powif(eight, -2) * 128, 2);
    EXPECT(powf(10, eight - 5), 1000);
    EXPECT(pow(-3.0, eight - 3.0) == -243, true);
    EXPECT(__builtin_lround(eight + 0.5), 9);
    EXPECT(std::isnan(__builtin_elementwise_maximum(eight, NAN)), true);
    EXPECT(frexpf(eight * 3, &whole) * 100, 75);
    EXPECT(whole, 5);
    EXPECT(modff(eight + 0.25F, &part) * 100, 25);
    EXPECT(part, 8);
    EXPECT(remquof(61, -eight, &whole) == -3, true);
    EXPECT(whole, -8);
    sincospif(eight + 0.5F, &sine, &cosine);
    EXPECT(sine == 1 && cosine == 0, true);
    sincosf(eight, &sine, &cosine);
    EXPECT(sine == sinf(eight) && cosine == cosf(eight), true);
    EXPECT(ilogb(eight * 0x1p-1070), -1067);
    EXPECT(__float_as_uint(nextafterf(eight, 0)), 0x40ffffff);
    EXPECT(fdimf(eight, 3), 5);
    EXPECT(erfcf(eight - 8) == 1 && normcdf(eight - 8.0) == 0.5 && tgamma(eight * 1.0) == 5040,
           true);
}

__global__ void assembly(Log *log, const unsigned *in)
{
#if __HIP_DEVICE_COMPILE__
    const unsigned a = in[0], b = in[1];
    float moved, sum = 100;
    asm("v_mov_b32_e32 %0, %1" : "=v"(moved) : "v"(float(threadIdx.x)));
    EXPECT(moved, threadIdx.x);
    asm volatile("v_dot2_f32_f16 %0, %1, %2, %0"
                 : "+v"(sum)
                 : "v"(half_pair{2, 0.5}), "v"(half_pair{3, 4}));
    EXPECT(sum, 108);
    asm("v_sub_f32 %0, %0, 8.0\n v_min_f32 %0, %0, %1\n v_max_f32 %0, 4.0, %0"
        : "+v"(sum)
        : "v"(moved));
    EXPECT(sum, min(max(threadIdx.x, 4U), 100U));

    int total = 1000, first, second;
    asm volatile("\n v_mul_i32_i24 %1, sext(%3), sext(%4) dst_sel:DWORD dst_unused:UNUSED_PAD "
                 "src0_sel:BYTE_3 src1_sel:BYTE_3\n"
                 "v_mul_i32_i24 %2, %3, %4 src0_sel:BYTE_2 src1_sel:BYTE_0 ; unsigned\n"
                 "v_add3_u32 %0, %1, %2, %0\n"
                 : "+v"(total), "=&v"(first), "=&v"(second)
                 : "v"(a), "v"(b));
    EXPECT(total, 1000 - 512 + 510);

    int loaded;
    asm volatile("flat_load_sbyte %0, %1 glc\n\ts_waitcnt vmcnt(%2)"
                 : "=v"(loaded)
                 : "v"((const char *)in + 3), "I"(0)
                 : "memory");
    EXPECT(loaded, -128);
    __shared__ unsigned long long stored[threads];
    asm volatile("flat_store_dwordx2 %0, %1 glc slc"
                 :
                 : "v"(&stored[threadIdx.x]), "v"(a * 0x100000001ULL)
                 : "memory");
    asm volatile("" : "+v"(loaded));
    EXPECT(stored[threadIdx.x] + loaded, 0x80ff7f0180ff7e81);
#else
    (void)log, (void)in;
#endif
}

#if __AMDGCN_WAVEFRONT_SIZE == 64
using Mask = uint64_t;
#define VCC "vcc"
#define ADD_CARRY "v_addc_co_u32"
#define SUBTRACT_BORROW "v_subb_co_u32"
#else
using Mask = uint32_t;
#define VCC "vcc_lo"
#define ADD_CARRY "v_add_co_ci_u32"
#define SUBTRACT_BORROW "v_sub_co_ci_u32"
#endif

__global__ void carry_assembly(Log *log, const unsigned *in)
{
#if __HIP_DEVICE_COMPILE__
    const uint64_t x = (threadIdx.x + in[0]) * 0x9e3779b97f4a7c15, y = x * x + in[1];
    const unsigned x0 = x, x1 = x >> 32, y0 = y, y1 = y >> 32;
    uint64_t wide;
    unsigned low, high;
    Mask mask;
    asm volatile("v_mad_u64_u32 %0, %1, %2, %3, %4"
                 : "=v"(wide), "=s"(mask)
                 : "r"(x0), "v"(x1), "v"(y));
    EXPECT(wide, uint64_t(x0) * x1 + y);
    EXPECT(mask, __ballot(wide < y));
    asm("v_mad_u64_u32 %0, " VCC ", %1, %2, -2" : "=v"(wide) : "v"(x0), "v"(x1) : "vcc");
    EXPECT(wide, uint64_t(x0) * x1 - 2);

    asm("v_add_co_u32 %0, " VCC ", %3, %5\n" ADD_CARRY " %1, %2, %4, %6, " VCC
        : "=&v"(low), "=v"(high), "=s"(mask)
        : "v"(x0), "v"(x1), "v"(y0), "v"(y1)
        : "vcc");
    EXPECT(uint64_t(high) << 32 | low, x + y);
    EXPECT(mask, __ballot(x + y < x));
    asm("v_sub_co_u32 %0, %2, %3, %5\n" SUBTRACT_BORROW " %1, %2, %4, %6, %2"
        : "=&v"(low), "=v"(high), "=&s"(mask)
        : "v"(x0), "v"(x1), "v"(y0), "v"(y1));
    EXPECT(uint64_t(high) << 32 | low, x - y);
    asm("v_cndmask_b32_e64 %0, 5, 7, %1" : "=v"(low) : "s"(mask));
    EXPECT(low, x < y ? 7 : 5);
#else
    (void)log, (void)in;
#endif
}

// What one instruction makes of the variables a, b and c.
#define RESULT(text)                                                                               \
    ({                                                                                             \
        decltype(+a) result;                                                                       \
        asm(text : "=v"(result) : "v"(a), "v"(b), "v"(c));                                         \
        result;                                                                                    \
    })

__global__ void integer_assembly(Log *log, const unsigned *in)
{
#if __HIP_DEVICE_COMPILE__
    const unsigned a = in[0], b = in[1], c = in[2];
    EXPECT(RESULT("v_sub_u32 %0, %1, %2"), a - b);
    EXPECT(RESULT("v_min_i32 %0, %1, %2"), a);
    EXPECT(RESULT("v_min_u32 %0, %1, %2"), b);
    EXPECT(RESULT("v_max_i32 %0, %1, %2"), b);
    EXPECT(RESULT("v_max_u32 %0, %1, %2"), a);
    EXPECT(RESULT("v_mul_lo_u32 %0, %1, %2"), a * b);
    EXPECT(RESULT("v_mul_hi_u32 %0, %1, %3"), 4);
    EXPECT(RESULT("v_mul_hi_i32 %0, %1, %3"), -4U);
    EXPECT(RESULT("v_mad_u32_u24 %0, %1, %3, 1"), 0xff7f01 * 8 + 1);
    EXPECT(RESULT("v_mad_i32_i24 %0, %1, %3, 1"), 0xffff7f01 * 8 + 1);
    EXPECT(RESULT("v_and_b32 %0, %1, %2"), a & b);
    EXPECT(RESULT("v_or_b32 %0, %1, %2"), a | b);
    EXPECT(RESULT("v_xor_b32 %0, %1, %2"), a ^ b);
    EXPECT(RESULT("v_not_b32 %0, %1"), ~a);
    EXPECT(RESULT("v_lshlrev_b32 %0, 40, %1"), 0xff7f0100);
    EXPECT(RESULT("v_lshrrev_b32 %0, %3, %1"), 0x0080ff7f);
    EXPECT(RESULT("v_ashrrev_i32 %0, %3, %1"), 0xff80ff7f);
    EXPECT(RESULT("v_bfe_u32 %0, %1, 12, %3"), 0xf7);
    EXPECT(RESULT("v_bfe_i32 %0, %1, 12, %3"), 0xfffffff7);
    EXPECT(RESULT("v_bfi_b32 %0, 0xffff, %1, %2"), 0x04fd7f01);
    EXPECT(RESULT("v_alignbit_b32 %0, %1, %2, %3"), 0x0104fd03);
    EXPECT(RESULT("v_perm_b32 %0, %1, %2, 0x07000c05"), 0x8002007f);
#else
    (void)log, (void)in;
#endif
}

int main()
{
    Log *log;
    unsigned *in;
    CHECK_HIP(hipMallocManaged(&log, sizeof *log));
    CHECK_HIP(hipMallocManaged(&in, 3 * sizeof *in));
    in[0] = 0x80ff7f01, in[1] = 0x04fd0302, in[2] = 8;
    is_nvidia = on_nvidia();
    for (auto kernel : {lane_moves, packed_bits, denormals, intrinsics, assembly, carry_assembly,
                        integer_assembly}) {
        memset(log->counts, 0, sizeof log->counts);
        kernel<<<1, threads>>>(log, in);
        CHECK_HIP(hipGetLastError());
        CHECK_HIP(hipDeviceSynchronize());
        int failed_line = 0;
        for (int t = 0; t < threads; t++) {
            CHECK(log->counts[t] >= 5);
            for (int i = 0; i < log->counts[t]; i++) {
                const Log::Entry &e = log->entries[t][i];
                if (e.line > failed_line &&
                    !CHECK_MSG(e.got == e.wanted, "line %d, thread %d: %#llx, not %#llx", e.line, t,
                               e.got, e.wanted))
                    failed_line = e.line;
            }
        }
    }
    return check_status();
}
