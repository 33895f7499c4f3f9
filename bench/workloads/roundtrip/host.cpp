// The cost of a launch and a synchronize together.
#include "harness.h"

void workload()
{
    const int launches = repeats(scaled(5'000, 5'000, 200));
    auto counts = random_integers<int>(64, 1000);
    const std::vector<int> before = counts.host;
    const auto launch = KERNEL(tick, 1, 64, counts.device);
    measure_per_step(launches, [&] { launch(), synchronize(); }, counts);
    verify(counts, [&](int i) { return counts[i] == before[i] + launches; });
}
