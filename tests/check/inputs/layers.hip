// Faults behind a library's layers, and the ways in which a program can leave after them.
// Usage: layers FAULT [END]
#include "layers.h"

#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace a_framework_with_layers;

__global__ void idle(int) {}

struct Scale {
    int factor;
    __device__ void apply(View<int> view, int i) const
    {
        int offset = i / 100, calls = 0;
        auto outer = [&, this](int step) {
            calls++;
            auto inner = [=] { view.cells[i + step + offset] = factor * calls; }; // inner
            inner();
        };
        outer(27);
    }
};

static void overrun()
{
    View<int> view(128); // the program allocates
    each([=] __device__(int i) {
        view.set(i, 0);
        view.set(i == 5 ? 128 : i, 1); // the first overrun
        view.set(i == 6 ? -1 : i, 2);  // the second overrun
    });
}

static void race()
{
    View<int> view(1);
    each([=] __device__(int i) {
        if (i == 0)
            view.set(0, 1); // one racer
        if (i == 70)
            view.set(0, 2); // the other racer
    });
}

static void launch(const std::string &how)
{
    int argument = 0;
    void *arguments[] = {&argument};
    idle<<<1, 1>>>(0);
    if (how == "launch-direct") {
        if (hipLaunchKernel((void *)idle, 1, 4096, arguments, 0, nullptr) == hipSuccess)
            abort();
        return;
    }
    for (int i = 0; i < 3; i++)
        idle<<<1, 4096>>>(i); // the launch fails
    idle<<<1, 1>>>(0);
    if (how == "launch-get" && hipGetLastError() == hipSuccess)
        abort();
    if (how == "launch-peek" && hipPeekAtLastError() == hipSuccess)
        abort();
    if (how == "launch-elsewhere")
        std::thread([] { (void)hipGetLastError(); }).join();
}

static void commit(const std::string &fault)
{
    if (fault == "overrun")
        overrun();
    if (fault == "race")
        race();
    if (fault == "captures")
        each([view = View<int>(128), scale = Scale{4321}] __device__(int i) {
            scale.apply(view, i);
        });
    if (fault.rfind("launch", 0) == 0)
        launch(fault);
}

int main(int argc, char **argv)
{
    std::string end = argc > 2 ? argv[2] : "return";
    if (end == "fork" && fork() != 0)
        return wait(nullptr) < 0;
    commit(argv[1]);
    if (end == "_exit" || end == "fork")
        _exit(0);
    if (end == "_Exit")
        _Exit(0);
    if (end == "quick_exit")
        quick_exit(0);
    if (end == "exec")
        execl(argv[0], argv[0], "none", nullptr);
    if (end == "kill")
        raise(SIGKILL);
}
