#include "harness.h"

void workload()
{
    const int blocks = scaled(16, 16'384), n = blocks * 256;
    auto terms = random_floats(kTerms, -1, 1), in = random_floats(n, -0.99F, 0.99F);
    auto out = poisoned<float>(n);
    CHECK_CALL(hipMemcpyToSymbol(coefficients, terms.host.data(), kTerms * sizeof(float)));
    measure(KERNEL(polynomial, blocks, 256, out.device, in.device), out);
    verify(out, [&](int i) {
        double sum = 0;
        for (const float term : terms.host)
            sum = sum * in[i] + term;
        return near(out[i], sum, 1e-4);
    });
}
