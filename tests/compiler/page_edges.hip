// Lanes that are active by the data copy elements beside unmapped pages. The inactive ones, whose
// addresses lie in those pages or between the others', neither fault nor change a byte.
//
// devices: cpu
// waves: 32
#include "check.h"

#include <hip/hip_runtime.h>

#include <cstring>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

constexpr int block = 32;

// A step of 0 takes the places from memory.
template <class T, int Step>
__global__ void copy(T *to, const T *from, const int *places, unsigned active)
{
    const int lane = int(threadIdx.x), place = Step ? lane * Step : places[lane];
    if (active >> lane & 1)
        to[place] = from[place];
}

struct Page {
    char *bytes;
    long size = getpagesize();

    Page()
    {
        void *pages = mmap(nullptr, 3 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        REQUIRE(pages != MAP_FAILED);
        bytes = static_cast<char *>(pages) + size;
        REQUIRE(mprotect(bytes, size, PROT_READ | PROT_WRITE) == 0);
        CHECK_HIP(hipHostRegister(bytes, size, hipHostRegisterDefault));
    }
};

template <class T, int Step> void check_copies(const Page &to, const Page &from, int *places)
{
    const long size = sizeof(T), step = Step ? Step : 3;
    for (int lane = 0; lane < block; lane++)
        places[lane] = int(lane * step);
    for (const unsigned pattern : {~0U, 0x5a3c00f1U, 0U}) {
        for (int edge = 0; edge < 2 * block; edge++) {
            // Either this lane's element starts the page, or it ends it.
            const int lane = edge / 2;
            const long start = (edge % 2 ? to.size - size : 0) - lane * step * size;
            const bool has_lower = (edge % 2 == 1) == (step > 0);
            const unsigned active = pattern & (has_lower ? ~0U >> (block - 1 - lane) : ~0U << lane);
            memset(to.bytes, 0, to.size);
            copy<T, Step><<<1, block>>>(reinterpret_cast<T *>(to.bytes + start),
                                        reinterpret_cast<T *>(from.bytes + start), places, active);
            CHECK_HIP(hipDeviceSynchronize());
            std::vector<char> wanted(to.size);
            for (int i = 0; i < block; i++)
                if (const long at = start + places[i] * size; active >> i & 1)
                    memcpy(&wanted[at], from.bytes + at, size);
            CHECK_MSG(memcmp(to.bytes, wanted.data(), to.size) == 0, "size %ld, step %d, edge %d",
                      size, Step, edge);
        }
    }
}

int main()
{
    const Page to, from;
    for (long i = 0; i < from.size; i++)
        from.bytes[i] = char(1 + i % 113);
    int *places;
    REQUIRE(hipMallocManaged(&places, block * sizeof *places) == hipSuccess);

    check_copies<char, 1>(to, from, places);
    check_copies<double, 1>(to, from, places);
    check_copies<float3, 1>(to, from, places);
    check_copies<float, 2>(to, from, places);
    check_copies<short, -1>(to, from, places);
    check_copies<int, 0>(to, from, places);
    return check_status();
}
