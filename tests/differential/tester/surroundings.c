/* What stands around the generated kernels: the helpers that they call, and a main function. */
#include "print.h"

#include <inttypes.h>

static const char basics[] =
    "typedef unsigned char u8; typedef signed char s8;\n"
    "typedef unsigned short u16; typedef short s16;\n"
    "typedef unsigned u32; typedef int s32;\n"
    "typedef unsigned long long u64; typedef long long s64;\n"
    "typedef unsigned __int128 u128; typedef __int128 s128;\n"
    "#define PARAMETERS const u8 *__restrict__ input, u8 *memory, const u8 *alias, \\\n"
    "  u32 large, u32 opposite, u32 small, u32 zero, u64 wide, bool yes AND_MASKS(u32 *)\n"
    "#define ARGUMENTS input, memory, alias, large, opposite, small, zero, wide, yes AND_MASKS()\n"
    "#define HELPER static __device__ __forceinline__ __attribute__((unused))\n"
    "extern __shared__ __attribute__((aligned(16))) u8 dynamic[];\n"
    "template <class T> HELPER T least(T a, T b) { return a < b ? a : b; }\n"
    "template <class T> HELPER T greatest(T a, T b) { return a < b ? b : a; }\n"
    "HELPER u32 in_float(u32 a, u32 b) { return (s32)((s16)a * 0.25f + (s8)b); }\n"
    "HELPER u32 in_double(u32 a, u32 b) { return (s64)(a * 0.5 - (s32)b); }\n"
    "HELPER u32 shared_bits(u32 a, u32 b) { return __popc(a & b); }\n"
    "HELPER u32 fold(uint4 v, u32 b) { return v.x + 3 * v.y + (b & 1 ? v.z : v.w); }\n"
    "#define from_vector(a, b) fold(((const uint4 *)input)[(a) % 1024], b)\n"
    "// The sum of new * new - old * old is the same in any order.\n"
    "template <class T> HELPER void ticket(T *p, int sums, T n) {\n"
    "  atomicAdd(p + sums, (2 * atomicAdd(p, n) + n) * n); }\n";

static const char addresses[] =
    "// Each of these is i, as a sum of 32-bit terms that may be large.\n"
    "#define WRAP1(i) ((((u32)(i) + large) ^ zero) + opposite)\n"
    "#define WRAP2(i) (large + (((u32)(i) + opposite) ^ zero))\n"
    "#define WRAP3(i) ((u32)(i) + large + opposite)\n"
    "#define WRAP4(i) ((((u32)(i) + 0x7ffffff9u) ^ zero) - 0x7ffffff9u)\n"
    "#define WRAP5(i) (s32)((((u32)(i) + large) ^ zero) - large)\n"
    "#define WRAP6(i) ((((u32)(i) + thread * large) ^ zero) + thread * opposite)\n";

/* Each with the lane that it reads. */
#define SHUFFLES                                                                                   \
    "SHUFFLE(shfl, first + n % width)\n"                                                           \
    "SHUFFLE(shfl_up, n <= place ? lane - n : lane)\n"                                             \
    "SHUFFLE(shfl_down, place + n < width ? lane + n : lane)\n"                                    \
    "SHUFFLE(shfl_xor, (lane ^ n) < first + width ? lane ^ n : lane)\n"

static const char hip_start[] = "#include <hip/hip_runtime.h>\n"
                                "#define AND_MASKS(type)\n";

static const char hip_helpers[] =
    "HELPER u32 rotate(u32 a, u32 b) { return __builtin_rotateleft32(a, b); }\n"
    "#define lane_id __lane_id\n"
    "#define nap __builtin_amdgcn_s_sleep\n"
    "#define trap __builtin_trap\n"
    "#define any __any\n"
    "#define all __all\n"
    "#define load_acquire(flag) __atomic_load_n(flag, __ATOMIC_ACQUIRE)\n"
    "#define load_relaxed(flag) __atomic_load_n(flag, __ATOMIC_RELAXED)\n"
    "#define await_lanes()\n"
    "#define ANYWHERE(T) typedef T __attribute__((may_alias)) any_##T; \\\n"
    "  typedef T __attribute__((may_alias, aligned(1))) packed_##T;\n"
    "ANYWHERE(u8) ANYWHERE(u16) ANYWHERE(s16) ANYWHERE(u32) ANYWHERE(u64) ANYWHERE(u128)\n"
    "typedef u32 __attribute__((ext_vector_type(4), may_alias)) any_vector;\n"
    "struct words {\n"
    "  __device__ explicit operator u128() const { any_vector v = *(const any_vector *)this;\n"
    "    return (u128)((u64)v.w << 32 | v.z) << 64 | (u64)v.y << 32 | v.x; }\n"
    "  __device__ void operator=(u128 n) {\n"
    "    *(any_vector *)this = {(u32)n, (u32)(n >> 32), (u32)(n >> 64), (u32)(n >> 96)}; }\n"
    "};\n"
    "HELPER u64 ballot(u32 x) { u64 votes = __ballot(x != 0); return votes ^ votes >> 29; }\n"
    "HELPER u32 first_lane(u32 x) { return __builtin_amdgcn_readfirstlane(x); }\n"
    "// What comes from an inactive lane is undefined, and is dropped.\n"
    "#define SHUFFLE(name, from) template <class T> HELPER T name(T x, u32 n, u32 width) { \\\n"
    "  u32 lane = __lane_id(), first = lane & -width, place = lane - first; (void)place; \\\n"
    "  T moved = __##name(x, n, width); return __ballot(1) >> (from) & 1 ? moved : 0; }\n" SHUFFLES
    "HELPER void compiler_fence() { asm volatile(\"\" ::: \"memory\"); }\n"
    "HELPER void wave_barrier() { __builtin_amdgcn_fence(__ATOMIC_RELEASE, \"wavefront\");\n"
    "  __builtin_amdgcn_wave_barrier(); __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, \"wavefront\"); "
    "}\n";

static const char cuda_start[] = "#include <cuda_runtime.h>\n"
                                 "#define AND_MASKS(type) , type masks\n";

static const char cuda_helpers[] =
    "HELPER u32 rotate(u32 a, u32 b) { return __funnelshift_l(a, a, b); }\n"
    "HELPER u32 lane_id() { u32 lane; asm(\"mov.u32 %0, %%laneid;\" : \"=r\"(lane)); return lane; "
    "}\n"
    "#define nap __nanosleep\n"
    "#define trap __trap\n"
    "#define LOAD(order) HELPER u32 load_##order(u32 *flag) { u32 seen; asm volatile( \\\n"
    "  \"ld.\" #order \".gpu.u32 %0, [%1];\" : \"=r\"(seen) : \"l\"(flag) : \"memory\"); return "
    "seen; }\n"
    "LOAD(acquire) LOAD(relaxed)\n"
    "#define await_lanes() __syncwarp()\n"
    "#define wave_barrier() __syncwarp()\n"
    "HELPER u32 next_mask(u32 *masks, u32 owner) {\n"
    "  u32 link = masks[owner]; masks[owner] = masks[link + 1]; return masks[link]; }\n"
    "#define MASK (is_told_masks ? next_mask(masks, block * MAX_THREADS + thread) : ~0u)\n"
    "HELPER u64 ballot(u32 mask, u32 x) { u64 votes = __ballot_sync(mask, x != 0);\n"
    "  return votes ^ votes >> 29; }\n"
    "HELPER u32 first_lane(u32 mask, u32 x) { return __shfl_sync(mask, x, __ffs(mask) - 1); }\n"
    "// What comes from a lane that takes no part is undefined, and is dropped.\n"
    "#define SHUFFLE(name, from) \\\n"
    "  template <class T> HELPER T name(u32 mask, T x, u32 n, u32 width) { \\\n"
    "  u32 lane = lane_id(), first = lane & -width, place = lane - first; (void)place; \\\n"
    "  T moved = __##name##_sync(mask, x, n, width); \\\n"
    "  return __ballot_sync(mask, 1) >> (from) & 1 ? moved : 0; }\n" SHUFFLES
    "#define ballot(x) ballot(MASK, x)\n"
    "#define any(x) __any_sync(MASK, x)\n"
    "#define all(x) __all_sync(MASK, x)\n"
    "#define first_lane(x) first_lane(MASK, x)\n"
    "#define shfl(...) shfl(MASK, __VA_ARGS__)\n"
    "#define shfl_up(...) shfl_up(MASK, __VA_ARGS__)\n"
    "#define shfl_down(...) shfl_down(MASK, __VA_ARGS__)\n"
    "#define shfl_xor(...) shfl_xor(MASK, __VA_ARGS__)\n";

/* What cuda.c calls. */
static const char cuda_host[] =
    "#define OFFER(seed) extern \"C\" const void *kernel_##seed() { return (void *)k##seed; }\n"
    "extern \"C\" void *to_device(const void *bytes, size_t size) {\n"
    "  void *copy;\n"
    "  if (cudaMalloc(&copy, size) || cudaMemcpy(copy, bytes, size, cudaMemcpyDefault)) exit(2);\n"
    "  return copy;\n"
    "}\n"
    "extern \"C\" bool to_host(void *bytes, void *copy, size_t size) {\n"
    "  return !cudaMemcpy(bytes, copy, size, cudaMemcpyDefault) && !cudaFree(copy);\n"
    "}\n"
    "extern \"C\" bool start(const void *kernel, const u32 *s, void **arguments) {\n"
    "  static cudaError_t room_to_recurse = cudaDeviceSetLimit(cudaLimitStackSize, 16384);\n"
    "  return !room_to_recurse &&\n"
    "    !cudaLaunchKernel(kernel, dim3(s[0], s[1]), dim3(s[2], s[3], s[4]), arguments, s[5], 0);\n"
    "}\n";

static const char handovers[] =
    "HELPER u32 poll_volatile(u32 *flag) { return *(volatile u32 *)flag; }\n"
    "HELPER u32 poll_atomic(u32 *flag) { return atomicAdd(flag, 0); }\n"
    "HELPER u32 poll_acquire(u32 *flag) { return load_acquire(flag); }\n"
    "HELPER u32 poll_and_sleep(u32 *flag) { nap(1); return load_relaxed(flag); }\n"
    "HELPER void take_lock(u32 *lock, u32 open) { while (atomicCAS(lock, open, ~open) != open) {} "
    "}\n"
    "// A wave's flag lies `to_flag` after the message of its first lane.\n"
    "HELPER void post(u32 *mine, u32 to_flag, u32 lane, u32 message) {\n"
    "  *mine = message;\n"
    "  __threadfence();\n"
    "  await_lanes();\n"
    "  if (!lane) atomicExch(mine + to_flag, RAISED_FLAG);\n"
    "  wave_barrier();\n"
    "}\n"
    "enum { PREVIOUS_WAVE, NEXT_WAVE, PREVIOUS_BLOCK };\n"
    "template <int sender, u32 poll(u32 *), bool one_lane_polls, bool relays>\n"
    "HELPER u32 hand_over(u32 *boxes, u32 to_flag, s32 to_block, u32 message, u32 thread,\n"
    "                     u32 threads, u32 block) {\n"
    "  u32 *mine = boxes + thread, lane = thread % warpSize, received = 0;\n"
    "  s32 step = sender == NEXT_WAVE ? warpSize : -warpSize;\n"
    "  if (!relays) post(mine, to_flag, lane, message);\n"
    "  bool receives = sender == PREVIOUS_BLOCK ? block > 0 : thread + step < threads;\n"
    "  u32 *theirs = mine + (sender == PREVIOUS_BLOCK ? -to_block : step);\n"
    "  if (receives && (!one_lane_polls || !lane))\n"
    "    while (poll(theirs - lane + to_flag) != RAISED_FLAG) {}\n"
    "  wave_barrier();\n"
    "  if (receives) {\n"
    "    __threadfence();\n"
    "    received = *theirs;\n"
    "  }\n"
    "  if (relays) post(mine, to_flag, lane, message + received);\n"
    "  return received;\n"
    "}\n";

void print_prelude(FILE *out, bool is_cuda)
{
    fprintf(out, "%s#define RAISED_FLAG %#xu\n#define MAX_THREADS %d\n",
            is_cuda ? cuda_start : hip_start, RAISED_FLAG, MAX_THREADS);
    fprintf(out, "%s%s%s%s%s", basics, addresses, is_cuda ? cuda_host : "",
            is_cuda ? cuda_helpers : hip_helpers, handovers);
}

void print_main(FILE *out, const struct program *program, const struct mismatch *mismatch)
{
    const struct launch *l = &program->launches[mismatch->launch];
    fputs("\nstatic u8 *filled(u32 size) {\n"
          "  u8 *bytes;\n"
          "  if (hipMallocManaged(&bytes, size)) exit(2);\n"
          "  for (u32 i = 0, m; i < size; i++)\n"
          "    m = i * 0x9e3779b1u, bytes[i] = (m ^ m >> 15) * 0x85ebca6bu >> 24;\n"
          "  return bytes;\n"
          "}\n\n"
          "int main() {\n",
          out);
    fprintf(out, "  u8 *input = filled(%u), *memory = filled(%u), *alias = %s + %u;\n", INPUT_BYTES,
            program->memory_bytes, l->overlaps ? "memory" : "input",
            l->overlaps ? program->arrays[program->exchanged].offset : 0);
    fprintf(out, "  n%" PRIu64 "::k%" PRIu64 "<<<dim3(%u, %u), dim3(%u, %u, %u), %u>>>(\n",
            program->seed, program->seed, launched_width(program, l), l->grid[1], l->block[0],
            l->block[1], l->block[2], program->dynamic_bytes);
    fprintf(out, "      input, memory - %d, alias, %#x, %#x, %u, 0, %#" PRIx64 ", true);\n",
            program->setting.bias, l->large, -l->large, l->small, l->wide);
    const struct host_access *host = &program->setting.host;
    if (host->size)
        fprintf(out, "  *(volatile u%u *)(memory + %u) %s %#x;\n", 8 * host->size, host->offset,
                host->stores ? "=" : "==", host->value);
    fputs("  int failed = hipGetLastError() || hipDeviceSynchronize();\n", out);
    for (unsigned i = 0; i < mismatch->count; i++)
        fprintf(out, "  failed |= memory[%u] != %#x; // was %#x\n", mismatch->bytes[i].offset,
                mismatch->bytes[i].wanted, mismatch->bytes[i].got);
    fputs("  puts(failed ? \"FAIL\" : \"PASS\");\n  return failed;\n}\n", out);
}
