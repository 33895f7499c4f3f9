// The cost of launching a graph of small kernels, one after another, and waiting for it.
#include "harness.h"

void workload()
{
    const int kernels = 200, launches = repeats(500);
    auto counts = random_integers<int>(64, 1000);
    const std::vector<int> before = counts.host;
    hipStream_t stream;
    hipGraph_t graph;
    hipGraphExec_t exec;
    CHECK_CALL(hipStreamCreate(&stream));
    CHECK_CALL(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    for (int i = 0; i < kernels; i++)
        tick<<<1, 64, 0, stream>>>(counts.device);
    CHECK_CALL(hipStreamEndCapture(stream, &graph));
    CHECK_CALL(hipGraphInstantiateWithFlags(&exec, graph, 0));
    const auto launch = [&] {
        CHECK_CALL(hipGraphLaunch(exec, stream));
        synchronize();
    };
    measure_per_step(launches, launch, counts);
    verify(counts, [&](int i) { return counts[i] == before[i] + kernels * launches; });
}
