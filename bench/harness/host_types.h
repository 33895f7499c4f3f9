// HIP's host-side types, for the back ends that lack them.
#ifndef ROSEHIP_BENCH_HOST_TYPES_H
#define ROSEHIP_BENCH_HOST_TYPES_H

struct dim3 {
    unsigned x, y, z;
    dim3(unsigned x, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

struct alignas(16) float4 {
    float x, y, z, w;
};

inline float4 make_float4(float x, float y, float z, float w)
{
    return {x, y, z, w};
}

#endif
