// Every kind of initial value reaches the data segment as the host compiler lays it out.
// waves: 32
#include <hip/hip_runtime.h>

#include "check.h"

struct Mixed {
    char letter;
    double real;
    bool flags[3];
    _Float16 half;
    unsigned __int128 wide;
    int bits : 5;
    float4 vector;
};
constexpr Mixed wanted = {
    'r', -2.5, {true, false, true}, 1.5, (unsigned __int128)7 << 100 | 9, -3, {1, 2, 3, 4}};

__device__ int negate(int x)
{
    return -x;
}

__device__ Mixed mixed[2] = {{}, wanted};
__constant__ short table[300] = {1, 2, 3};
__device__ const char *words[] = {"rose", nullptr, &"rosehip"[4]};
__device__ const short *third = &table[2];
__device__ double *inner = &mixed[1].real;
__device__ int (*action)(int) = negate;
alignas(4096) __device__ char blank[1 << 24];

__global__ void follow(long *out)
{
    out[0] = (unsigned char)words[2][0];
    out[1] = words[1] == nullptr;
    out[2] = *third;
    out[3] = long(*inner * 2);
    out[4] = action(6);
    out[5] = (unsigned char)blank[sizeof blank - 1];
}

struct Span {
    int *first, count;
    __device__ int last() const { return first[count - 1]; }
};

__shared__ int ring[32];

__device__ const Span &whole_ring()
{
    static constexpr Span span = {ring, 32};
    return span;
}

// These addresses differ from block to block, and so are in no data segment.
__global__ void follow_shared(long *out)
{
    __shared__ int front[32], back[32];
    int *buffers[20] = {front, back};
    struct {
        char name[3];
        Span halves[2];
        const short *elsewhere;
    } nested = {"ab", {{back, 16}, {back + 16, 16}}, table};
    static int *const both[] = {front, back};
    static constexpr Span upper = {&front[16], 16};
    static constexpr const Span *spans[] = {nullptr, &upper};

    for (int side = 0; side < 2; side++)
        buffers[side][threadIdx.x] = 1000 * blockIdx.x + 100 * side + threadIdx.x;
    whole_ring().first[threadIdx.x] = -int(threadIdx.x);
    __syncthreads();
    if (threadIdx.x != 9 || blockIdx.x != 2)
        return;
    out[0] = nested.halves[blockIdx.x - 1].last();
    out[1] = nested.name[1] + nested.elsewhere[1];
    out[2] = both[blockIdx.x - 1][5];
    out[3] = spans[blockIdx.x - 1]->last();
    out[4] = whole_ring().last();
    out[5] = buffers[threadIdx.x] == nullptr;
}

int main()
{
    Mixed got;
    CHECK_HIP(hipMemcpyFromSymbol(&got, mixed, sizeof got, sizeof got));
    CHECK(got.letter == 'r' && got.real == -2.5 && got.flags[2] && !got.flags[1]);
    CHECK(got.half == wanted.half && got.wide == wanted.wide && got.bits == -3);
    CHECK_EQ(got.vector.w, 4);

    void *address;
    CHECK_HIP(hipGetSymbolAddress(&address, blank));
    CHECK_EQ(uintptr_t(address) % 4096, 0);

    long *out;
    const long expected[] = {'h', 1, 3, -5, -6, 0};
    CHECK_HIP(hipMallocManaged(&out, sizeof expected));
    follow<<<1, 1>>>(out);
    CHECK_HIP(hipDeviceSynchronize());
    for (int i = 0; i < 6; i++)
        CHECK_EQ(out[i], expected[i]);

    const long from_shared[] = {2131, 'b' + 2, 2105, 2031, -31, 1};
    follow_shared<<<3, 32>>>(out);
    CHECK_HIP(hipDeviceSynchronize());
    for (int i = 0; i < 6; i++)
        CHECK_EQ(out[i], from_shared[i]);
    CHECK_HIP(hipFree(out));
    return check_status();
}
