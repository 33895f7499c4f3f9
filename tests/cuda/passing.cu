// What Clang passes otherwise for CUDA than for HIP arrives whole: structures by value, 128-bit
// members, unions, variable arguments, vtables, strings, and printf's arguments.
#include "cuda_check.h"

#include <cstdarg>

// Its bytes 1 to 3 are padding in the member that LLVM knows it by.
union Overlaid {
    struct {
        char small;
        int large;
    } padded;
    char bytes[8];
};

struct Holder {
    short first;
    Overlaid both[2];
};

__device__ __noinline__ Holder counted(int from)
{
    Holder made = {};
    for (int i = 0; i < 8; i++)
        made.both[1].bytes[i] = char(from + i);
    return made;
}

__device__ Overlaid second(int from)
{
    return counted(from).both[1];
}

__device__ int total(int count, ...)
{
    va_list terms;
    va_start(terms, count);
    int sum = int(va_arg(terms, double));
    while (count--)
        sum += va_arg(terms, int);
    va_end(terms);
    return sum;
}

// A parameter is the very object that its caller constructs and destroys.
struct Owner {
    int *releases;
    const Owner *self = this;
    __device__ explicit Owner(int *counter) : releases(counter) {}
    __device__ Owner(Owner &&other) noexcept : releases(other.releases)
    {
        other.releases = nullptr;
    }
    __device__ ~Owner()
    {
        if (releases)
            ++*releases;
    }
};

__device__ __noinline__ bool take(Owner given)
{
    const Owner kept(static_cast<Owner &&>(given));
    return given.self == &given; // NOLINT(bugprone-use-after-move)
}

struct Wide {
    char tag;
    __int128 number;
    int table[40];
};

struct Shape {
    __device__ virtual int sides() const = 0;
};

template <int count> struct Polygon : Shape {
    __device__ int sides() const override { return count; }
};

__device__ const char *word = "rosehip";

__device__ __noinline__ Wide bumped(Wide copy, int index)
{
    copy.table[index] += 100;
    copy.number <<= 1;
    return copy;
}

constexpr int results = 10; // of each thread

__global__ void pass(bool flag, Wide given, const __grid_constant__ Wide fixed, int *out)
{
    const int t = threadIdx.x;
    Wide (*volatile indirect)(Wide, int) = bumped;
    const Wide changed = t % 2 ? bumped(given, t) : indirect(given, t);
    Polygon<3> triangle;
    Polygon<4> square;
    const Shape &shape = t % 3 ? static_cast<Shape &>(triangle) : square;
    int *mine = out + results * t;
    mine[0] = changed.table[t];
    mine[1] = given.table[t];
    mine[2] = int(changed.number >> 100) + flag;
    mine[3] = fixed.table[39 - t] + fixed.tag;
    mine[4] = shape.sides();
    mine[5] = (unsigned char)word[t % 7];
    mine[6] = (unsigned char)second(t).bytes[t % 8];
    mine[7] = total(t % 3, 2.5, t, 100);
    mine[8] = 0;
    mine[9] = take(Owner(mine + 8));
}

__global__ void print(const char *format, int *out)
{
    out[0] = printf("%d%% %*s %p %.1f %lld %c\n", -3, 8, word, nullptr, 2.5F, 1LL << 40, 'x');
    out[1] = printf(format, word, 7);
}

static void check_printing(int *out)
{
    const char text[] = "%.4s %u\n";
    char *format, seen[100] = {};
    CHECK_CUDA(cudaMalloc(&format, sizeof text));
    CHECK_CUDA(cudaMemcpy(format, text, sizeof text, cudaMemcpyHostToDevice));
    REQUIRE(freopen("printed", "w+", stdout));
    print<<<1, 1>>>(format, out);
    CHECK_CUDA(cudaDeviceSynchronize());
    REQUIRE(fseek(stdout, 0, SEEK_SET) == 0);
    CHECK(fread(seen, 1, sizeof seen - 1, stdout));
    CHECK_STR(seen, "-3%  rosehip (nil) 2.5 1099511627776 x\nrose 7\n");
    CHECK_EQ(out[0], 7);
    CHECK_EQ(out[1], 2);
}

int main()
{
    constexpr int threads = 40;
    Wide wide = {'a', __int128(21) << 100, {}};
    for (int i = 0; i < threads; i++)
        wide.table[i] = i * i;
    int *out;
    CHECK_CUDA(cudaMallocManaged(&out, results * threads * sizeof *out));
    pass<<<1, threads>>>(true, wide, wide, out);
    CHECK_CUDA(cudaDeviceSynchronize());
    for (int t = 0; t < threads; t++) {
        const int wanted[] = {t * t + 100,
                              t * t,
                              43,
                              (39 - t) * (39 - t) + 'a',
                              t % 3 ? 3 : 4,
                              "rosehip"[t % 7],
                              t + t % 8,
                              2 + (t % 3 > 0) * t + (t % 3 > 1) * 100,
                              1,
                              1};
        for (int i = 0; i < results; i++)
            CHECK_EQ(out[results * t + i], wanted[i]);
    }
    check_printing(out);
    return check_status();
}
