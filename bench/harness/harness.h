// Runs one of workloads/ in the same way on every implementation. Its host.cpp includes this file
// and defines workload(), which makes arrays, measures a kernel and verifies the outputs.
// Those of gpu-workloads/ are built only as HIP and CUDA, so they may call the runtime themselves.
//
//   PROGRAM [--gpu|--counted] [--turns=N]
//
// prints the median time, its unit and the milliseconds of the first launch, or exits with 1 if a
// result is wrong. --gpu chooses the larger sizes. With --turns the program stops itself before its
// first launch, before each of N timed turns and after the last, so that others can take theirs.
// --counted chooses the smallest sizes, and makes one run, between two marks for an emulator.
#ifndef ROSEHIP_BENCH_HARNESS_H
#define ROSEHIP_BENCH_HARNESS_H

#include "arrays.h"
#include "mark.h"

#include <csignal>
#include <sys/syscall.h>
#include <unistd.h>

inline struct {
    bool on_gpu = false, is_counted = false, takes_turns = false;
    int turns = 3;
} options;

inline struct {
    double median, first_launch; // nanoseconds
    bool per_step, verified;
} outcome;

inline int scaled(int for_cpu, int for_gpu, int for_counting = 0)
{
    if (options.is_counted && for_counting)
        return for_counting;
    return options.on_gpu ? for_gpu : for_cpu;
}

inline int ceil_div(int count, int step)
{
    return (count - 1) / step + 1;
}

inline void await_turn()
{
    if (options.takes_turns)
        raise(SIGSTOP);
}

// One counter looks for the name, and the other for the system call.
extern "C" [[gnu::noinline]] inline void counting_mark()
{
    if (options.is_counted)
        syscall(SYS_getpid, COUNTING_MARK);
}

// A run is `steps` calls of step(), and then a wait. The outputs get their first contents back
// before the last run, whose results are the ones verified.
template <class Step, class... T>
void time_runs(int runs_a_turn, int steps, Step step, Array<T> &...outputs)
{
    const auto run = [&](int count) {
        return nanoseconds([&] {
            for (int i = 0; i < count; i++)
                step();
            synchronize();
        });
    };
    await_turn();
    outcome.first_launch = run(1);
    run(steps / 10); // warms up

    std::vector<double> times(options.is_counted ? 1 : options.turns * runs_a_turn);
    for (size_t i = 0; i < times.size(); i++) {
        if (i % runs_a_turn == 0)
            await_turn();
        if (i + 1 == times.size())
            (outputs.to_device(), ...);
        counting_mark();
        times[i] = run(steps) / steps;
        counting_mark();
    }
    await_turn();
    (outputs.to_host(), ...);
    std::sort(times.begin(), times.end());
    outcome.median = times[times.size() / 2];
}

template <class Kernel, class... T> void measure(Kernel kernel, Array<T> &...outputs)
{
    time_runs(repeats(scaled(3, 11)), 1, kernel, outputs...);
}

template <class Step, class T> void measure_per_step(int steps, Step step, Array<T> &output)
{
    outcome.per_step = true;
    time_runs(1, steps, step, output);
}

// Absolute error up to 1, and relative error above it. False for a NaN.
inline bool near(double got, double wanted, double tolerance)
{
    return std::abs(got - wanted) <= tolerance * std::max(1.0, std::abs(wanted));
}

// No element may still be poison, and is_right(index) must hold for all but the tolerated share.
// Of a GPU's outputs it is asked about the first, the last and a random sample.
template <class T, class IsRight>
void verify(const Array<T> &output, IsRight is_right, double tolerated = 0)
{
    constexpr size_t kSample = 4096;
    const size_t count = output.host.size();
    for (size_t i = 0; i < count; i++)
        if (is_poison(output[i]))
            fail("element never written", i);

    size_t wrong = 0;
    const size_t checks = options.on_gpu ? std::min(count, kSample) : count;
    const auto check = [&](size_t i) {
        if (!is_right(int(i)) && ++wrong > tolerated * checks)
            fail("wrong element", i);
    };
    for (size_t i = 0; i + 1 < checks; i++)
        check(checks == count || i == 0 ? i : random_below(count));
    check(count - 1);
    outcome.verified = true;
}

void workload();

int main(int argc, char **argv) // NOLINT(misc-definitions-in-headers): a workload is one file
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--gpu") == 0)
            options.on_gpu = true;
        else if (strcmp(argv[i], "--counted") == 0)
            options.is_counted = true;
        else if (sscanf(argv[i], "--turns=%d", &options.turns) == 1 && options.turns > 0)
            options.takes_turns = true;
        else
            fail("the options are --gpu, --counted and --turns=N; none is argument", i);
    }
    workload();
    CHECK(outcome.verified);
    printf("%.4f %s %.4f\n", outcome.per_step ? outcome.median : outcome.median / 1e6,
           outcome.per_step ? "ns" : "ms", outcome.first_launch / 1e6);
}

#endif
