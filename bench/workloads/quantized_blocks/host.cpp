#include "harness.h"

#include <cstring>

void workload()
{
    const int rows = scaled(8192, 131'072, 128), blocks = 128, shorts = 9, words = 9;
    auto matrix = generate(size_t(rows) * blocks * shorts, [] { return uint16_t(random_bits()); });
    int made = 0;
    auto in = generate(size_t(blocks) * words, [&] {
        const float scale = float(random_bits() % 1000) * 1e-12F;
        int word = int(random_bits());
        if (made++ % words == 0)
            memcpy(&word, &scale, sizeof word);
        return word;
    });
    auto out = poisoned<float>(rows);
    measure(KERNEL(quantized_blocks, rows, 32, out.device, matrix.device, in.device, blocks, rows),
            out);
    verify(out, [&](int row) {
        double sum = 0;
        for (int block = 0; block < blocks; block++) {
            const size_t at = (size_t(row) * blocks + block) * shorts;
            const int bits = in[block * words];
            float scale;
            memcpy(&scale, &bits, sizeof scale);
            for (int i = 0; i < 32; i++) {
                const int weight = matrix[at + 1 + i % 16 / 2] >> (i % 2 * 8 + i / 16 * 4) & 15;
                const auto byte = int8_t(in[block * words + 1 + i / 4] >> i % 4 * 8);
                sum += double(scale) * matrix[at] * weight * byte;
            }
        }
        return near(out[row], sum, 1e-4);
    });
}
