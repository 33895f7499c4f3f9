// A motion blur: each pixel sums bilinear samples along a slanted line.
constexpr int kSamples = 32;
constexpr float kStepX = 0.375f, kStepY = 0.1875f;

__global__ void blur(float *out, hipTextureObject_t image, int side)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0.0f;
    for (int i = 0; i < kSamples; i++)
        sum += tex2D<float>(image, x + i * kStepX, y + i * kStepY);
    out[y * side + x] = sum;
}
