// The cost of a launch: many back to back, then one synchronize.
#include "harness.h"

void workload()
{
    const int launches = repeats(scaled(200'000, 50'000, 200));
    auto counts = random_integers<int>(64, 1000);
    const std::vector<int> before = counts.host;
    measure_per_step(launches, KERNEL(tick, 1, 64, counts.device), counts);
    verify(counts, [&](int i) { return counts[i] == before[i] + launches; });
}
