#include "harness.h"

void workload()
{
    const int rows = scaled(8192, 131'072, 128), words = 512;
    const auto random_word = [] { return int(random_bits()); };
    auto weights = generate(size_t(rows) * words, random_word);
    auto in = generate(size_t(2) * words, random_word);
    auto scales = random_floats(size_t(rows) * words / 4, 0, 1e-4F);
    auto out = poisoned<float>(rows);
    measure(KERNEL(quantized, rows / 4, dim3(32, 4), out.device, weights.device, scales.device,
                   in.device, words, rows),
            out);
    verify(out, [&](int row) {
        double sum = 0;
        for (int k = 0; k < words; k++) {
            const int at = row * words + k;
            for (int nibble = 0; nibble < 8; nibble++) {
                const auto byte = int8_t(in[nibble % 2 * words + k] >> nibble / 2 * 8);
                sum += double(scales[at / 4]) * (weights[at] >> nibble * 4 & 15) * byte;
            }
        }
        return near(out[row], sum, 1e-4);
    });
}
