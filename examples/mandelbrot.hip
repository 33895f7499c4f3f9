// A first program: one thread for each pixel, and the same function on the host to check it.
//
//   hipcc mandelbrot.hip -o mandelbrot && ./mandelbrot
#include "example.h"

#include <chrono>
#include <vector>

constexpr int width = 1536, height = 1024, most_steps = 200;

// Explicit fused multiply-adds round the same way on host and device.
__host__ __device__ int steps_to_escape(int column, int row)
{
    float cx = float(column - 1088) / 512, cy = float(row - 512) / 512, x = 0, y = 0;
    int steps = 0;
    for (; steps < most_steps && fmaf(x, x, y * y) < 4; steps++) {
        float next_x = fmaf(x, x, fmaf(-y, y, cx));
        y = fmaf(2 * x, y, cy);
        x = next_x;
    }
    return steps;
}

__global__ void mandelbrot(int *image)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    image[row * width + column] = steps_to_escape(column, row);
}

template <typename Work> double milliseconds(Work work)
{
    auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
}

int main()
{
    std::vector<int> image(width * height), expected(width * height);
    int *device_image;
    CHECK(hipMalloc(&device_image, image.size() * sizeof(int)));
    auto draw = [&] {
        mandelbrot<<<dim3(width / 32, height / 8), dim3(32, 8)>>>(device_image);
        CHECK(hipGetLastError());
        CHECK(hipDeviceSynchronize());
    };
    draw(); // The first launch compiles the kernel, unless the cache has it.
    double device_time = milliseconds(draw);
    CHECK(hipMemcpy(image.data(), device_image, image.size() * sizeof(int), hipMemcpyDeviceToHost));
    CHECK(hipFree(device_image));
    double host_time = milliseconds([&] {
        for (int i = 0; i < width * height; i++)
            expected[i] = steps_to_escape(i % width, i / width);
    });

    for (int row = 32; row < height; row += 40, puts(""))
        for (int column = 0; column < width; column += 20) {
            int steps = image[row * width + column];
            putchar(steps == most_steps ? '@' : " .:-=+*#"[std::min(steps / 4, 7)]);
        }
    hipDeviceProp_t device;
    CHECK(hipGetDeviceProperties(&device, 0));
    printf("%s as %s: %.1f ms. A plain loop on one core: %.1f ms.\n", device.name,
           device.gcnArchName, device_time, host_time);
    return verdict(image == expected);
}
