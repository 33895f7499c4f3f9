/* Host and device see one __managed__ variable, however it is declared and used. */
#include "cuda_check.h"

#include <stdint.h>

struct Record {
    int first;
    double rest[3];
};

__managed__ int count = 3;
__device__ __managed__ Record record = {1, {2, 3, 4}};
static __managed__ float table[1000] = {1, 2};
__managed__ __align__(512) char aligned;
__managed__ int *buffer;
template <class T> __managed__ T typed = 5;
inline __managed__ int shared_by_files = 6;
static __managed__ int only_for_kernels = 7;
__device__ int plain = 8;

static int *const addresses[] = {&count, &record.first};
static float *second = &table[1];

__global__ void add(int *to, int amount)
{
    *to += amount;
}

/* As with nvcc, a constructor may use the file's variables and kernels. */
static struct Early {
    Early()
    {
        count += 10;
        add<<<1, 1>>>(&count, 100);
        CHECK_KERNELS();
    }
} early;

__global__ void update()
{
    static __managed__ int local = 9;
    int *several[] = {&count, &record.first, &typed<int>, &shared_by_files};
    atomicAdd(several[threadIdx.x % 4], 1);
    table[threadIdx.x] += threadIdx.x ? record.rest[1] : local;
    buffer[threadIdx.x] = only_for_kernels + plain;
}

int main()
{
    CHECK_EQ(count, 113);
    CHECK_EQ(record.rest[2], 4);
    CHECK_EQ(table[999], 0);
    CHECK_EQ((uintptr_t)&aligned % 512, 0);
    buffer = managed_array<int>(8);
    record.rest[1] = 30;
    update<<<1, 8>>>();
    CHECK_KERNELS();
    CHECK_EQ(*addresses[0], 115);
    CHECK_EQ(*addresses[1], 3);
    CHECK_EQ(typed<int>, 7);
    CHECK_EQ(typed<char>, 5);
    CHECK_EQ(shared_by_files, 8);
    CHECK_EQ(table[0], 10);
    CHECK_EQ(*second, 32);
    CHECK_EQ(buffer[7], 15);

    int value = 40;
    void *address;
    size_t size;
    CHECK_CUDA(cudaMemcpyToSymbol(count, &value, sizeof value));
    CHECK_EQ(count, 40);
    CHECK_CUDA(cudaGetSymbolAddress(&address, table));
    CHECK(address == table);
    CHECK_CUDA(cudaGetSymbolSize(&size, table));
    CHECK_EQ(size, sizeof table);
    cudaPointerAttributes attributes;
    CHECK_CUDA(cudaPointerGetAttributes(&attributes, &record));
    CHECK_EQ(attributes.type, cudaMemoryTypeManaged);
    return check_status();
}
