// Each form of copy and fill node is added, read back, changed in its graph and patched in an
// executable graph. Neither change reaches the other graph.
// waves: 32
#include "canvas.h"
#include "support.h"

#include <hip/hip_runtime.h>

__device__ char symbol[8] = "ABCDEFG";

static const hipMemcpyKind kToHost = hipMemcpyDeviceToHost, kToDevice = hipMemcpyHostToDevice;
static hipCtx_t context;

static void test_linear_copies()
{
    hipGraph_t graph = new_graph();
    hipGraphNode_t node;
    char *to = device_canvas, *from = host_letters;
    CHECK_HIP(hipGraphAddMemcpyNode1D(&node, graph, nullptr, 0, to, from, 2, kToDevice));
    CHECK_EQ(type_of(node), hipGraphNodeTypeMemcpy);
    hipGraphExec_t exec = instantiate(graph);
    CHECK_HIP(hipGraphMemcpyNodeSetParams1D(node, to + 4, from + 1, 3, kToDevice));
    CHECK_DRAWS(to, "ab.. .... .... ....", launched(exec));
    CHECK_HIP(hipGraphExecMemcpyNodeSetParams1D(exec, node, to + 8, from + 2, 4, kToDevice));

    CHECK_ERROR(hipGraphMemcpyNodeSetParams1D(node, to, from, 0, kToDevice), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphMemcpyNodeSetParams1D(node, to, to, 1, hipMemcpyDefault),
                hipErrorInvalidValue);
    CHECK_ERROR(hipGraphExecMemcpyNodeSetParams1D(exec, node, to, from, AREA + 1, kToDevice),
                hipErrorInvalidValue);
    CHECK_ERROR(hipGraphExecMemcpyNodeSetParams1D(exec, node, host_canvas, to, 1, kToHost),
                hipErrorInvalidValue);
    CHECK_DRAWS(to, ".... .... cdef ....", launched(exec));
    CHECK_DRAWS(to, ".... bcd. .... ....", launched_afresh(graph));

    // Either spelling describes it.
    hipMemcpy3DParms box;
    HIP_MEMCPY3D driver_box;
    CHECK_HIP(hipGraphMemcpyNodeGetParams(node, &box));
    CHECK_HIP(hipDrvGraphMemcpyNodeGetParams(node, &driver_box));
    CHECK_DRAWS(to, ".... bcd. .... ....", hipMemcpy3D(&box));
    CHECK_DRAWS(to, ".... bcd. .... ....", hipDrvMemcpy3D(&driver_box));
}

static void test_boxes()
{
    hipGraph_t graph = new_graph();
    hipGraphNode_t node;
    hipMemcpy3DParms box = {}, got;
    box.srcArray = array_letters;
    box.dstPtr = {host_canvas, SIDE, SIDE, SIDE};
    box.extent = {2, 2, 1};
    box.kind = kToHost;
    CHECK_HIP(hipGraphAddMemcpyNode(&node, graph, nullptr, 0, &box));
    hipGraphExec_t exec = instantiate(graph);
    box.srcPos = {2, 2, 0};
    CHECK_HIP(hipGraphMemcpyNodeSetParams(node, &box));
    CHECK_DRAWS(host_canvas, "ab.. ef.. .... ....", launched(exec));
    box.dstPos = {1, 1, 0};
    CHECK_HIP(hipGraphExecMemcpyNodeSetParams(exec, node, &box));

    box.srcPos.y = 3;
    CHECK_ERROR(hipGraphMemcpyNodeSetParams(node, &box), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphExecMemcpyNodeSetParams(exec, node, &box), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphAddMemcpyNode(&node, graph, nullptr, 0, nullptr), hipErrorInvalidValue);
    CHECK_DRAWS(host_canvas, ".... .kl. .op. ....", launched(exec));
    CHECK_DRAWS(host_canvas, "kl.. op.. .... ....", launched_afresh(graph));
    CHECK_HIP(hipGraphMemcpyNodeGetParams(node, &got));
    CHECK(got.srcArray == array_letters && got.srcPos.y == 2 && got.dstPos.y == 0 &&
          got.kind == kToHost);
}

static void test_driver_boxes()
{
    hipGraph_t graph = new_graph();
    hipGraphNode_t node;
    HIP_MEMCPY3D box = {}, got;
    box.srcMemoryType = hipMemoryTypeHost;
    box.srcHost = host_letters;
    box.dstMemoryType = hipMemoryTypeDevice;
    box.dstDevice = device_canvas;
    box.srcPitch = box.dstPitch = SIDE;
    box.srcHeight = box.dstHeight = box.WidthInBytes = box.Depth = 2;
    box.Height = 1;
    CHECK_ERROR(hipDrvGraphAddMemcpyNode(&node, graph, nullptr, 0, &box, nullptr),
                hipErrorInvalidValue);
    CHECK_HIP(hipDrvGraphAddMemcpyNode(&node, graph, nullptr, 0, &box, context));
    hipGraphExec_t exec = instantiate(graph);
    box.srcY = 1;
    CHECK_HIP(hipDrvGraphMemcpyNodeSetParams(node, &box));
    CHECK_DRAWS(device_canvas, "ab.. .... ij.. ....", launched(exec));
    box.dstXInBytes = 2;
    CHECK_HIP(hipDrvGraphExecMemcpyNodeSetParams(exec, node, &box, context));

    box.Depth = 3;
    CHECK_ERROR(hipDrvGraphMemcpyNodeSetParams(node, &box), hipErrorInvalidValue);
    CHECK_ERROR(hipDrvGraphExecMemcpyNodeSetParams(exec, node, &box, context),
                hipErrorInvalidValue);
    CHECK_ERROR(hipDrvGraphMemcpyNodeGetParams(node, nullptr), hipErrorInvalidValue);
    CHECK_DRAWS(device_canvas, "..ef .... ..mn ....", launched(exec));
    CHECK_DRAWS(device_canvas, "ef.. .... mn.. ....", launched_afresh(graph));
    CHECK_HIP(hipDrvGraphMemcpyNodeGetParams(node, &got));
    CHECK(got.srcHost == host_letters && got.srcY == 1 && got.dstXInBytes == 0 && got.Depth == 2);
}

static void test_copies_from_a_symbol()
{
    hipGraph_t graph = new_graph();
    hipGraphNode_t node;
    char *to = host_canvas;
    CHECK_HIP(hipGraphAddMemcpyNodeFromSymbol(&node, graph, nullptr, 0, to, symbol, 2, 1, kToHost));
    hipGraphExec_t exec = instantiate(graph);
    CHECK_HIP(hipGraphMemcpyNodeSetParamsFromSymbol(node, to + 4, symbol, 3, 2, kToHost));
    CHECK_DRAWS(to, "BC.. .... .... ....", launched(exec));
    CHECK_HIP(hipGraphExecMemcpyNodeSetParamsFromSymbol(exec, node, to + 8, symbol, 4, 3, kToHost));

    CHECK_ERROR(hipGraphMemcpyNodeSetParamsFromSymbol(node, to, symbol, 4, 5, kToHost),
                hipErrorInvalidValue);
    CHECK_ERROR(hipGraphExecMemcpyNodeSetParamsFromSymbol(exec, node, to, nullptr, 1, 0, kToHost),
                hipErrorInvalidSymbol);
    CHECK_DRAWS(to, ".... .... DEFG ....", launched(exec));
    CHECK_DRAWS(to, ".... CDE. .... ....", launched_afresh(graph));
}

static void check_symbol(const char *wanted)
{
    char got[sizeof symbol];
    CHECK_HIP(hipMemcpyFromSymbol(got, symbol, sizeof got));
    CHECK_STR(got, wanted);
}

static void test_copies_to_a_symbol()
{
    hipGraph_t graph = new_graph();
    hipGraphNode_t node;
    const char *from = host_letters;
    CHECK_HIP(
        hipGraphAddMemcpyNodeToSymbol(&node, graph, nullptr, 0, symbol, from, 1, 0, kToDevice));
    hipGraphExec_t exec = instantiate(graph);
    CHECK_HIP(hipGraphMemcpyNodeSetParamsToSymbol(node, symbol, from + 8, 2, 2, kToDevice));
    CHECK_HIP(launched(exec));
    check_symbol("aBCDEFG");
    CHECK_HIP(
        hipGraphExecMemcpyNodeSetParamsToSymbol(exec, node, symbol, from + 14, 2, 5, kToDevice));

    CHECK_ERROR(hipGraphMemcpyNodeSetParamsToSymbol(node, from, from, 1, 0, kToDevice),
                hipErrorInvalidSymbol);
    CHECK_ERROR(hipGraphExecMemcpyNodeSetParamsToSymbol(exec, node, symbol, from, 9, 0, kToDevice),
                hipErrorInvalidValue);
    CHECK_HIP(launched(exec));
    check_symbol("aBCDEop");
    CHECK_HIP(launched_afresh(graph));
    check_symbol("aBijEop");
}

static void test_fills()
{
    hipGraph_t graph = new_graph();
    hipGraphNode_t node;
    hipMemsetParams fill = {}, got;
    fill.dst = device_canvas;
    fill.elementSize = fill.height = 2;
    fill.pitch = SIDE;
    fill.value = 'y' << 8 | 'x';
    fill.width = 1;
    CHECK_HIP(hipDrvGraphAddMemsetNode(&node, graph, nullptr, 0, &fill, context));
    CHECK_EQ(type_of(node), hipGraphNodeTypeMemset);
    hipGraphExec_t exec = instantiate(graph);
    fill.height = 3;
    CHECK_HIP(hipGraphMemsetNodeSetParams(node, &fill));

    // Only a fill of one row may change its shape in an executable graph.
    CHECK_ERROR(hipGraphExecMemsetNodeSetParams(exec, node, &fill), hipErrorInvalidValue);
    fill.elementSize = 3;
    CHECK_ERROR(hipGraphMemsetNodeSetParams(node, &fill), hipErrorInvalidValue);
    CHECK_DRAWS(device_canvas, "xy.. xy.. .... ....", launched(exec));
    CHECK_DRAWS(device_canvas, "xy.. xy.. xy.. ....", launched_afresh(graph));
    CHECK_HIP(hipGraphMemsetNodeGetParams(node, &got));
    CHECK(got.dst == device_canvas && got.elementSize == 2 && got.height == 3 &&
          got.value == fill.value);
}

int main()
{
    make_canvases();
    CHECK_HIP(hipCtxGetCurrent(&context));
    test_linear_copies();
    test_boxes();
    test_driver_boxes();
    test_copies_from_a_symbol();
    test_copies_to_a_symbol();
    test_fills();
    return check_status();
}
