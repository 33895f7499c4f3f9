// Each kind of variable that Clang registers is found by its host address, and is the one that
// kernels use.
// waves: 32
#include "canvas.h"

#include <hip/hip_runtime.h>

// HIP has surface objects only, but Clang still registers a variable of a type so marked.
template <class T, int Type>
struct __attribute__((device_builtin_surface_type)) surface : surfaceReference {
};

__device__ char plain[6] = "plain";
__constant__ char fixed[5] = "same";
__managed__ char managed[3] = "ok";
surface<void, 1> paper;

__global__ void show(char *canvas)
{
    unsigned i = threadIdx.x;
    canvas[i] = plain[i];
    canvas[SIDE + i] = fixed[i];
    canvas[2 * SIDE + i] = managed[i % 2];
}

static hipError_t shown()
{
    show<<<1, SIDE>>>(host_canvas);
    return hipDeviceSynchronize();
}

static size_t size_of(const void *symbol)
{
    size_t size;
    CHECK_HIP(hipGetSymbolSize(&size, symbol));
    return size;
}

static void test_sizes_and_addresses()
{
    CHECK_EQ(size_of(plain), 6);
    CHECK_EQ(size_of(fixed), 5);
    CHECK_EQ(size_of(managed), 3);
    CHECK_EQ(size_of(&paper), sizeof paper);
    CHECK_DRAWS(host_canvas, "plai same okok ....", shown());

    void *address;
    CHECK_HIP(hipGetSymbolAddress(&address, plain));
    CHECK_HIP(hipMemset(address, 'P', 1));
    managed[1] = 'h';
    CHECK_DRAWS(host_canvas, "Plai same ohoh ....", shown());

    size_t size;
    CHECK_ERROR(hipGetSymbolSize(&size, (const void *)&size), hipErrorInvalidSymbol);
    CHECK_ERROR(hipGetSymbolSize(&size, (const void *)show), hipErrorInvalidSymbol);
    CHECK_ERROR(hipGetSymbolSize(nullptr, plain), hipErrorInvalidValue);
}

static void test_copies_in_a_stream()
{
    hipStream_t stream;
    CHECK_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    CHECK_HIP(hipMemcpyToSymbolAsync(fixed, host_letters + 8, 2, 1, hipMemcpyHostToDevice, stream));
    CHECK_HIP(
        hipMemcpyToSymbolAsync(managed, device_letters, 1, 0, hipMemcpyDeviceToDevice, stream));
    CHECK_HIP(hipStreamSynchronize(stream));
    CHECK_DRAWS(host_canvas, "Plai sije ahah ....", shown());
    CHECK_QUEUES(stream, host_canvas, "lain .... .... ....",
                 hipMemcpyFromSymbolAsync(host_canvas, plain, 4, 1, hipMemcpyDeviceToHost, stream));

    CHECK_ERROR(hipMemcpyToSymbolAsync(fixed, host_letters, 2, 4, hipMemcpyHostToDevice, stream),
                hipErrorInvalidValue);
    CHECK_REFUSES(
        host_canvas, hipErrorInvalidMemcpyDirection,
        hipMemcpyFromSymbolAsync(host_canvas, plain, 1, 0, hipMemcpyHostToDevice, stream));
}

int main()
{
    make_canvases();
    test_sizes_and_addresses();
    test_copies_in_a_stream();
    return check_status();
}
