#include "harness.h"

void workload()
{
    const int n = scaled(4'000'003, 128'000'003, 50'003);
    const float rate = 0.02f, volatility = 0.3f;
    auto spot = random_floats(n, 5, 30), strike = random_floats(n, 1, 100);
    auto years = random_floats(n, 0.25f, 10);
    auto call = poisoned<float>(n), put = poisoned<float>(n);
    measure(KERNEL(blackscholes, ceil_div(n, 256), 256, call.device, put.device, spot.device,
                   strike.device, years.device, rate, volatility, n),
            call, put);
    const auto discounted = [&](int i) { return strike[i] * exp(-double(rate) * years[i]); };
    verify(call, [&](int i) {
        const auto cdf = [](double d) { return 0.5 * erfc(-d * M_SQRT1_2); };
        const double spread = volatility * sqrt(double(years[i]));
        const double d1 = log(spot[i] / discounted(i)) / spread + spread / 2;
        return near(call[i], spot[i] * cdf(d1) - discounted(i) * cdf(d1 - spread), 5e-5);
    });
    verify(put, [&](int i) { return near(put[i], call[i] + discounted(i) - spot[i], 5e-5); });
}
