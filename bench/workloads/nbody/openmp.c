#include <math.h>

typedef struct {
    float x, y, z, w;
} float4;

void openmp(float4 *out, const float4 *bodies, float softening, int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; ++i) {
        float4 self = bodies[i];
        float ax = 0, ay = 0, az = 0;
        for (int j = 0; j < n; ++j) {
            float dx = bodies[j].x - self.x, dy = bodies[j].y - self.y, dz = bodies[j].z - self.z;
            float inverse = 1.0f / sqrtf(dx * dx + dy * dy + dz * dz + softening);
            float pull = bodies[j].w * inverse * inverse * inverse;
            ax += dx * pull;
            ay += dy * pull;
            az += dz * pull;
        }
        out[i] = (float4){ax, ay, az, 0};
    }
}
