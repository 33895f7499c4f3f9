/* Launch forms, device variables, printf, the device heap and clocks. */
// waves: 64
// flags: -mprintf-kind=buffered
#include <chrono>
#include <set>
#include <string>
#include <unistd.h>

#include "compare.h"

__constant__ int table[4] = {10, 20, 30, 40};
__device__ unsigned counter = 5;
__device__ const int *into_table = &table[2];
__device__ const char *const words[] = {"zero", "one", ""};
__managed__ double managed = 1.5;

namespace
{

template <class T, int Step> __global__ __launch_bounds__(64, 2) void add(T *sum, const T *extra)
{
    *sum += Step + (extra != nullptr ? *extra : 0);
}

__global__ void add_the_old_way(hipLaunchParm, int *sum, const int *extra, long step)
{
    *sum += int(step) + (extra != nullptr ? *extra : 0);
}

void test_launch_forms()
{
    const Managed<int> sum(1);
    add<int, 1><<<1, 1>>>(sum, nullptr);
    hipLaunchKernelGGL(HIP_KERNEL_NAME(add<int, 10>), 1, 1, 0, nullptr, sum, nullptr);
    hipLaunchKernel(add_the_old_way, dim3(1), dim3(1), 0, nullptr, sum, nullptr, 100);
    finish();
    CHECK_EQ(*sum, 111);
    add<int, 1><<<1, 65>>>(sum, nullptr);
    CHECK_MSG(hipGetLastError() != hipSuccess, "a block beyond the launch bounds was accepted");
}

__global__ void change_variables()
{
    static unsigned calls;
    counter += ++calls;
    managed *= 2;
}

void test_variables()
{
    const int changed = 77;
    CHECK_HIP(hipMemcpyToSymbol(HIP_SYMBOL(table), &changed, sizeof(changed), 2 * sizeof(int)));
    managed += 1;
    change_variables<<<1, 1>>>();
    change_variables<<<1, 1>>>();
    compare(
        "variables",
        [] __device__(unsigned i) {
            return all_of(table[i % 4], __ldg(into_table), counter, words[i % 3][0], managed);
        },
        [](unsigned i) {
            return all_of(i % 4 == 2 ? 77 : i % 4 * 10 + 10, 77, 8, "zo"[i % 3], 10);
        });
    CHECK(managed == 10);
}

#define LINE(i, word)                                                                              \
    "%3u %-5s|%+.2f %llx %c %*d %hhu %e %%\n", i, word, (i) * 0.25, noise(i), 'a' + (i) % 26, 4,   \
        -int(i), static_cast<unsigned char>(3 * (i)), 1e30 * (i)

__global__ void speak()
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i % 5 != 0 && printf(LINE(i, words[i % 3])) != 0)
        printf("the buffered kind returns 0\n");
}

void test_printf()
{
    FILE *capture = tmpfile();
    const int terminal = dup(STDOUT_FILENO);
    REQUIRE(capture != nullptr && terminal >= 0 && dup2(fileno(capture), STDOUT_FILENO) >= 0);
    speak<<<3, 70>>>();
    finish();
    REQUIRE(fflush(stdout) == 0 && dup2(terminal, STDOUT_FILENO) >= 0);
    close(terminal);

    std::multiset<std::string> got, wanted;
    char line[200];
    REQUIRE(fseek(capture, 0, SEEK_SET) == 0);
    while (fgets(line, sizeof(line), capture) != nullptr)
        got.insert(line);
    fclose(capture);
    const char *const host_words[] = {"zero", "one", ""};
    for (unsigned i = 0; i < 210; i++)
        if (i % 5 != 0 && snprintf(line, sizeof(line), LINE(i, host_words[i % 3])) > 0)
            wanted.insert(line);
    CHECK(got == wanted);
}

struct Node {
    unsigned value;
    Node *next;
    __device__ Node(unsigned v, Node *n) : value(v), next(n) {}
    Node(const Node &) = delete;
    Node &operator=(const Node &) = delete;
    __device__ virtual ~Node() { delete next; }
    __device__ virtual unsigned sum() const { return value + (next != nullptr ? next->sum() : 0); }
};

/* One kernel builds lists, and another calls their virtual functions and frees them. */
void test_heap()
{
    const Managed<Node *> heads(default_count);
    Node **lists = heads;
    compare(
        "new",
        [=] __device__(unsigned i) {
            for (unsigned k = 0; k <= i % 4; k++)
                lists[i] = new Node(i, lists[i]);
            void *too_large = i == 0 ? malloc(size_t(1) << 60) : nullptr;
            return reinterpret_cast<uintptr_t>(lists[i]) % 16 == 0 && too_large == nullptr;
        },
        [](unsigned) { return true; });
    compare(
        "delete",
        [=] __device__(unsigned i) {
            const unsigned sum = lists[i]->sum();
            delete lists[i];
            return sum;
        },
        [](unsigned i) { return i * (i % 4 + 1); });
}

__global__ void spin(long long ticks, long long wall_ticks)
{
    for (const long long start = clock64(); clock64() - start < ticks;) {
    }
    for (const long long start = wall_clock64(); wall_clock64() - start < wall_ticks;) {
    }
}

/* Only a lower bound: a busy machine may take any time longer. */
void test_clocks()
{
    int khz = 0, wall_khz = 0;
    CHECK_HIP(hipDeviceGetAttribute(&khz, hipDeviceAttributeClockRate, 0));
    CHECK_HIP(hipDeviceGetAttribute(&wall_khz, hipDeviceAttributeWallClockRate, 0));
    spin<<<1, 1>>>(0, 0);
    finish();
    const auto start = std::chrono::steady_clock::now();
    spin<<<1, 1>>>(20LL * khz, 20LL * wall_khz);
    finish();
    CHECK(std::chrono::steady_clock::now() - start >= std::chrono::milliseconds(38));
}

} // namespace

int main()
{
    test_launch_forms();
    test_variables();
    test_printf();
    test_heap();
    test_clocks();
    return check_status();
}
