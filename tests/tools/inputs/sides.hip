// Prints each fact on which the host pass and the device pass differ, and then the sign of char.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#define API(name) hip##name
#else
#define API(name) cuda##name
#endif
#include <climits>
#include <cstdio>
#include <cwchar>
#include <new>

// Arm's ABI lays out the first two otherwise than x86-64's.
struct Gap {
    char before;
    int : 0;
    char after;
};
struct Unnamed {
    char before;
    long : 3;
};
struct Apart {
    alignas(std::hardware_destructive_interference_size) char first, second;
};
struct Wide {
    char before;
    __int128 value;
};

// clang-format off
#define FACTS(X)                                                                                   \
    X(char(-1) < 0) X(CHAR_MIN) X(wchar_t(-1) < 0) X(WCHAR_MAX) X(sizeof(Gap)) X(sizeof(Unnamed))  \
    X(sizeof(Apart)) X(sizeof(Wide)) X(std::hardware_constructive_interference_size)
// clang-format on

template <class... Types> __device__ int mark = sizeof...(Types);

// The passes must also spell these names alike.
template <class... Types> __global__ void tell(long *out, Types...)
{
    *out++ += mark<Types...>;
#define TELL(fact) *out++ = long(fact);
    FACTS(TELL)
}

int main()
{
    long *told;
    int marked = 0;
    if (API(MallocManaged)(&told, 4096))
        return 1;
    *told = 0;
    tell<<<1, 1>>>(told, __bf16(1), (__bf16 *)nullptr, __bf16(2), (__bf16 *)nullptr);
    tell<<<1, 1>>>(told, _Float16(1), L'a', 'b');
    if (API(GetLastError)() || API(DeviceSynchronize)() || *told != 7 ||
        API(MemcpyFromSymbol)(&marked, mark<__bf16, __bf16 *, __bf16, __bf16 *>, sizeof marked) ||
        marked != 4)
        puts("a name was not found");
#define COMPARE(fact)                                                                              \
    if (*++told != long(fact))                                                                     \
        printf("%s is %ld on the host and %ld on the device\n", #fact, long(fact), *told);
    FACTS(COMPARE)

    volatile float factor = 1 + 0x1p-12F, sum = -(1 + 0x1p-11F);
    printf("%s %s\n", CHAR_MIN ? "signed" : "unsigned",
           factor * factor + sum ? "fused" : "unfused");
}
