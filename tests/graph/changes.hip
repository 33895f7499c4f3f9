// Graphs of many nodes, which a GPU's driver is given whole or in sections, as they change between
// launches.
// waves: 32
#include "support.h"

#include <hip/hip_runtime.h>

#include <random>
#include <vector>

static hipStream_t stream;

// Its cell becomes a hash of its salt and of the cells before it.
struct Task {
    unsigned *cells;
    int self, count, before[3];
    unsigned salt;
};

__host__ __device__ static void perform(const Task &task)
{
    unsigned hash = task.salt;
    for (int i = 0; i < task.count; i++)
        hash = hash * 31 + task.cells[task.before[i]];
    task.cells[task.self] = hash;
}

__global__ void perform_on_device(Task task)
{
    perform(task);
}

static void perform_on_host(void *task)
{
    perform(*(Task *)task);
}

class RandomGraph
{
  public:
    RandomGraph(unsigned seed, int size, unsigned host_percent)
        : random(seed), cells((unsigned *)new_cells(size)), steps(size)
    {
        for (int i = 0; i < size; i++) {
            Task &task = steps[i].task = {cells, i, 0, {}, (unsigned)random()};
            for (int back = 1; back <= 3 && back <= i; back++)
                if (random() % 8 < (back == 1 ? 6 : 2))
                    task.before[task.count++] = i - back;
            steps[i].kind = random() % 100 < host_percent ? HOST : Kind(random() % HOST);
        }
        graph = build(true);
        exec = instantiate(graph);
    }

    ~RandomGraph()
    {
        CHECK_HIP(hipGraphExecDestroy(exec));
        CHECK_HIP(hipGraphDestroy(graph));
        CHECK_HIP(hipHostFree(cells));
    }

    void change()
    {
        Step &step = steps[random() % steps.size()];
        const unsigned way = step.kind == KERNEL || step.kind == FILL ? random() % 3 : 0;
        if (way == 1) {
            step.enabled = !step.enabled;
            CHECK_HIP(hipGraphNodeSetEnabled(exec, step.node, step.enabled));
            return;
        }
        step.task.salt = random();
        if (way == 0) {
            hipGraph_t fresh = build(false);
            update(exec, fresh);
            CHECK_HIP(hipGraphDestroy(fresh));
        } else if (step.kind == KERNEL) {
            CHECK_HIP(hipGraphExecKernelNodeSetParams(exec, step.node, kernel_of(step)));
        } else {
            CHECK_HIP(hipGraphExecMemsetNodeSetParams(exec, step.node, fill_of(step)));
        }
    }

    void check_launch()
    {
        std::vector<unsigned> wanted(steps.size());
        for (const Step &step : steps) {
            Task task = step.task;
            task.cells = wanted.data();
            task.count = step.kind == FILL ? 0 : task.count;
            if (step.enabled && step.kind != EMPTY)
                perform(task);
        }
        memset(cells, 0, steps.size() * sizeof *cells);
        run(exec, stream);
        CHECK(std::equal(wanted.begin(), wanted.end(), cells));
    }

  private:
    enum Kind { KERNEL, FILL, EMPTY, CHILD, HOST };
    struct Step {
        Task task;
        Kind kind;
        hipGraphNode_t node;
        bool enabled = true;
    };

    const hipKernelNodeParams *kernel_of(Step &step)
    {
        argument = &step.task;
        return &(kernel = {dim3(1), nullptr, (void *)perform_on_device, dim3(1), &argument, 0});
    }

    const hipMemsetParams *fill_of(const Step &step)
    {
        return &(fill = {cells + step.task.self, sizeof *cells, 1, 0, step.task.salt, 1});
    }

    hipGraphNode_t add(hipGraph_t to, Step &step, Kind kind, std::vector<hipGraphNode_t> after)
    {
        hipGraphNode_t node;
        if (kind == KERNEL) {
            CHECK_HIP(
                hipGraphAddKernelNode(&node, to, after.data(), after.size(), kernel_of(step)));
        } else if (kind == FILL) {
            CHECK_HIP(hipGraphAddMemsetNode(&node, to, after.data(), after.size(), fill_of(step)));
        } else if (kind == EMPTY) {
            CHECK_HIP(hipGraphAddEmptyNode(&node, to, after.data(), after.size()));
        } else if (kind == HOST) {
            const hipHostNodeParams host = {perform_on_host, &step.task};
            CHECK_HIP(hipGraphAddHostNode(&node, to, after.data(), after.size(), &host));
        } else {
            hipGraph_t child = new_graph();
            add(child, step, KERNEL, {add(child, step, FILL, {}), add(child, step, EMPTY, {})});
            add(child, step, EMPTY, {});
            CHECK_HIP(hipGraphAddChildGraphNode(&node, to, after.data(), after.size(), child));
            CHECK_HIP(hipGraphDestroy(child));
        }
        return node;
    }

    hipGraph_t build(bool is_first)
    {
        hipGraph_t made = new_graph();
        std::vector<hipGraphNode_t> nodes;
        for (Step &step : steps) {
            std::vector<hipGraphNode_t> after(step.task.count);
            for (int i = 0; i < step.task.count; i++)
                after[i] = nodes[step.task.before[i]];
            nodes.push_back(add(made, step, step.kind, after));
            step.node = is_first ? nodes.back() : step.node;
        }
        return made;
    }

    std::mt19937 random;
    unsigned *cells;
    std::vector<Step> steps;
    hipGraph_t graph;
    hipGraphExec_t exec;
    void *argument;
    hipKernelNodeParams kernel;
    hipMemsetParams fill;
};

static void test_random_graphs_follow_their_changes()
{
    for (unsigned seed = 0; seed < 30; seed++) {
        RandomGraph graph(seed, 5 + (int)seed, seed % 3 * 8);
        for (int round = 0; round < 8; round++) {
            graph.check_launch();
            graph.change();
            graph.change();
        }
    }
}

__global__ void note_last_row(int *out)
{
    if (blockIdx.y == gridDim.y - 1)
        *out = (int)blockIdx.y;
}

static void test_disabled_nodes_change(int *cells)
{
    hipGraphNode_t nodes[3];
    size_t count = 3;
    const auto capture = [&](int round) {
        return captured(stream, [&] {
            note_last_row<<<dim3(1, round + 1), 1, 0, stream>>>(cells);
            CHECK_HIP(hipMemsetD32Async(cells + 1, round, 1, stream));
            CHECK_HIP(hipMemcpyAsync(cells + 2, cells + 4 + round, sizeof *cells, hipMemcpyDefault,
                                     stream));
        });
    };
    hipGraph_t graph = capture(0);
    hipGraphExec_t exec = instantiate(graph);
    CHECK_HIP(hipGraphGetNodes(graph, nodes, &count));
    for (int round = 0; round < 4; round++) {
        const bool enabled = round == 3;
        cells[0] = cells[1] = cells[2] = -1;
        cells[4 + round] = round;
        update(exec, capture(round));
        for (hipGraphNode_t node : nodes)
            CHECK_HIP(hipGraphNodeSetEnabled(exec, node, enabled));
        run(exec, stream);
        for (int i = 0; i < 3; i++)
            CHECK_MSG(cells[i] == (enabled ? round : -1), "node %d left %d in round %d", i,
                      cells[i], round);
    }
    CHECK_HIP(hipGraphExecDestroy(exec));
}

static void test_a_grid_outgrows_one_launch(int *cells)
{
    const int rows[] = {3, 65'537, 65'538, 2};
    in_rounds(
        stream, 4,
        [&](int round) {
            note_last_row<<<dim3(1, rows[round]), 1, 0, stream>>>(cells);
            note_last_row<<<dim3(1, round + 1), 1, 0, stream>>>(cells + 1);
        },
        [&](int round) { CHECK(cells[0] == rows[round] - 1 && cells[1] == round); });
}

// The memory is new in each round, and may well have the old one's address.
static void test_rectangles_change_their_size_and_memory(int *cells)
{
    enum { PITCH = 16, ROWS = 4 };
    const size_t sizes[] = {2, 2, 3, 1, 4};
    char *area = nullptr, *out = (char *)memset(cells, 0, PITCH * ROWS);
    CHECK_HIP(hipMalloc(&area, PITCH * ROWS));
    in_rounds(
        stream, 5,
        [&](int round) {
            const size_t size = sizes[round];
            CHECK_HIP(hipMemset2DAsync(area, PITCH, round + 1, size, size, stream));
            CHECK_HIP(
                hipMemcpy2DAsync(out, PITCH, area, PITCH, size, size, hipMemcpyDefault, stream));
        },
        [&](int round) {
            for (size_t i = 0; i < PITCH * ROWS; i++)
                CHECK_EQ(out[i],
                         i % PITCH < sizes[round] && i / PITCH < sizes[round] ? round + 1 : 0);
            memset(out, 0, PITCH * ROWS);
            CHECK_HIP(hipFree(area));
            CHECK_HIP(hipMalloc(&area, PITCH * ROWS));
        });
    CHECK_HIP(hipFree(area));
}

static void test_a_copy_changes_its_kind_of_memory(int *cells)
{
    int pageable[2] = {}, *device;
    CHECK_HIP(hipMalloc(&device, sizeof *device));
    int *const sides[] = {cells, pageable, cells, pageable};
    in_rounds(
        stream, 4,
        [&](int round) {
            int *side = sides[round];
            CHECK_HIP(hipMemcpyAsync(device, side, sizeof *side, hipMemcpyHostToDevice, stream));
            CHECK_HIP(
                hipMemcpyAsync(side + 1, device, sizeof *side, hipMemcpyDeviceToHost, stream));
            side[0] = 70 + round;
        },
        [&](int round) { CHECK_EQ(sides[round][1], 70 + round); });
    CHECK_HIP(hipFree(device));
}

static void test_memory_nodes_change(int *cells)
{
    in_rounds(
        stream, 3,
        [&](int round) {
            int *block;
            CHECK_HIP(hipMallocAsync(&block, sizeof *block, stream));
            note_last_row<<<dim3(1, round + 5), 1, 0, stream>>>(block);
            CHECK_HIP(hipMemcpyAsync(cells, block, sizeof *block, hipMemcpyDefault, stream));
            CHECK_HIP(hipFreeAsync(block, stream));
        },
        [&](int round) { CHECK_EQ(cells[0], round + 4); });
}

static void test_values_change(int *cells)
{
    in_rounds(
        stream, 3,
        [&](int round) {
            CHECK_HIP(hipStreamWriteValue32(stream, cells + round, 40 + round, 0));
            CHECK_HIP(
                hipStreamWaitValue32(stream, cells + round, 40 + round, hipStreamWaitValueEq, ~0U));
            CHECK_HIP(hipStreamWriteValue64(stream, cells + 4, (round + 1ULL) << 32, 0));
        },
        [&](int round) { CHECK(cells[round] == 40 + round && cells[5] == round + 1); });
}

// Each round destroys the events that the graph has.
static void test_events_change(int *cells)
{
    hipEvent_t start, stop;
    in_rounds(
        stream, 3,
        [&](int) {
            start = new_event(), stop = new_event();
            CHECK_HIP(hipEventRecordWithFlags(start, stream, hipEventRecordExternal));
            note_last_row<<<dim3(1, 1000), 1, 0, stream>>>(cells);
            CHECK_HIP(hipEventRecordWithFlags(stop, stream, hipEventRecordExternal));
            CHECK_HIP(hipStreamWaitEvent(stream, stop, hipEventWaitExternal));
        },
        [&](int) {
            float ms = 0;
            CHECK_HIP(hipEventElapsedTime(&ms, start, stop));
            CHECK(ms > 0);
            CHECK_HIP(hipEventDestroy(start));
            CHECK_HIP(hipEventDestroy(stop));
        });
}

int main()
{
    stream = new_stream();
    int *cells = new_cells(16);
    test_random_graphs_follow_their_changes();
    test_disabled_nodes_change(cells);
    test_a_grid_outgrows_one_launch(cells);
    test_rectangles_change_their_size_and_memory(cells);
    test_a_copy_changes_its_kind_of_memory(cells);
    test_memory_nodes_change(cells);
    test_values_change(cells);
    test_events_change(cells);
    return check_status();
}
