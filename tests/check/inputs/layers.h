// A library that stands between a program and its memory, as frameworks do.
#include <hip/hip_runtime.h>

#include <cstdlib>
#include <type_traits>

namespace a_framework_with_layers
{

template <int Depth> __attribute__((noinline)) void *obtain(size_t size)
{
    void *memory = nullptr;
    if constexpr (Depth > 0)
        memory = obtain<Depth - 1>(size);
    else if (hipMalloc(&memory, size) != hipSuccess) // the library allocates
        abort();
    asm volatile("" : "+r"(memory)); // no tail call
    return memory;
}

template <class T> struct View {
    T *cells;
    explicit View(int count) : cells((T *)obtain<14>(count * sizeof(T))) {}
    template <int Depth = 14> __device__ void set(int i, T value) const
    {
        if constexpr (Depth > 0)
            set<Depth - 1>(i, value);
        else
            cells[i] = value; // the library stores
    }
};

template <class... Options> struct RangePolicy {
};
struct DefaultExecutionSpace;
template <class Body, class Policy> struct ParallelFor {
    Body body;
    __device__ void operator()() const { body(threadIdx.x); }
};

template <class Driver, std::enable_if_t<std::is_class<Driver>::value, int> Threads = 128>
__global__ void run_driver(Driver driver)
{
    driver();
}

template <class Body> void each(Body body)
{
    using Policy = RangePolicy<DefaultExecutionSpace, RangePolicy<unsigned long long, long double>>;
    run_driver<<<1, 128>>>(ParallelFor<Body, Policy>{body});
    if (hipDeviceSynchronize() != hipSuccess)
        abort();
}

} // namespace a_framework_with_layers
