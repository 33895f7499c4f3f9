/* What a graph owns: the memory of its allocation nodes, and references to user objects. */
#include "support.h"

#include <stdint.h>

enum { SIZE = 1 << 16 };

static const hipMemAllocNodeParams request = {
    .poolProps = {.allocType = hipMemAllocationTypePinned,
                  .location = {hipMemLocationTypeDevice, 0}},
    .bytesize = SIZE};

static uint64_t usage(hipGraphMemAttributeType attribute)
{
    uint64_t bytes;
    CHECK_HIP(hipDeviceGetGraphMemAttribute(0, attribute, &bytes));
    return bytes;
}

static void test_a_graph_frees_its_own_allocation(void)
{
    int *result = new_cells(1);
    hipGraph_t graph = new_graph();
    hipGraphNode_t allocate, fill, copy, release;
    hipMemAllocNodeParams block = request, got;
    void *freed;
    CHECK_HIP(hipGraphAddMemAllocNode(&allocate, graph, NULL, 0, &block));
    hipMemsetParams four = {
        .dst = block.dptr, .elementSize = 4, .height = 1, .value = 4, .width = 1};
    CHECK_HIP(hipGraphAddMemsetNode(&fill, graph, &allocate, 1, &four));
    CHECK_HIP(
        hipGraphAddMemcpyNode1D(&copy, graph, &fill, 1, result, block.dptr, 4, hipMemcpyDefault));
    CHECK_ERROR(hipGraphAddMemFreeNode(&release, graph, &copy, 1, result), hipErrorInvalidValue);
    CHECK_HIP(hipGraphAddMemFreeNode(&release, graph, &copy, 1, block.dptr));
    CHECK_ERROR(hipGraphAddMemFreeNode(&fill, graph, &copy, 1, block.dptr), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphDestroyNode(release), hipErrorNotSupported);

    CHECK_HIP(hipGraphMemAllocNodeGetParams(allocate, &got));
    CHECK_HIP(hipGraphMemFreeNodeGetParams(release, &freed));
    CHECK(got.bytesize == SIZE && got.dptr == block.dptr && freed == block.dptr);
    CHECK_ERROR(hipGraphMemAllocNodeGetParams(release, &got), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphMemFreeNodeGetParams(allocate, &freed), hipErrorInvalidValue);

    hipGraphExec_t exec = instantiate(graph);
    CHECK_HIP(launched(exec));
    CHECK_HIP(launched(exec));
    CHECK_EQ(*result, 4);
    CHECK_EQ(usage(hipGraphMemAttrUsedMemCurrent), 0);
    CHECK_HIP(hipGraphExecDestroy(exec));
    CHECK_HIP(hipGraphDestroy(graph));
}

static void test_peaks_can_only_be_reset(void)
{
    uint64_t zero = 0, one = 1;
    CHECK_ERROR(hipDeviceSetGraphMemAttribute(0, hipGraphMemAttrUsedMemHigh, &one),
                hipErrorInvalidValue);
    CHECK_ERROR(hipDeviceSetGraphMemAttribute(0, hipGraphMemAttrUsedMemCurrent, &zero),
                hipErrorInvalidValue);
    CHECK_ERROR(hipDeviceSetGraphMemAttribute(99, hipGraphMemAttrUsedMemHigh, &zero),
                hipErrorInvalidDevice);
    CHECK_EQ(usage(hipGraphMemAttrUsedMemHigh), SIZE);
    CHECK_HIP(hipDeviceSetGraphMemAttribute(0, hipGraphMemAttrUsedMemHigh, &zero));
    CHECK_EQ(usage(hipGraphMemAttrUsedMemHigh), 0);
    CHECK_EQ(usage(hipGraphMemAttrReservedMemHigh), SIZE);
}

static void test_one_graph_frees_what_another_allocated(void)
{
    hipGraph_t allocating = new_graph(), freeing = new_graph();
    hipGraphNode_t node;
    hipGraphNodeParams any = {.type = hipGraphNodeTypeMemAlloc, .alloc = request};
    CHECK_HIP(hipGraphAddNode(&node, allocating, NULL, 0, &any));
    CHECK_ERROR(hipGraphNodeSetParams(node, &any), hipErrorNotSupported);
    CHECK_HIP(hipDrvGraphAddMemFreeNode(&node, freeing, NULL, 0, any.alloc.dptr));
    run_and_destroy(allocating, NULL);

    CHECK_HIP(hipDeviceGraphMemTrim(0));
    CHECK_ERROR(hipDeviceGraphMemTrim(99), hipErrorInvalidDevice);
    CHECK_EQ(usage(hipGraphMemAttrReservedMemCurrent), SIZE);
    CHECK_HIP(hipMemset(any.alloc.dptr, 0, SIZE));
    run_and_destroy(freeing, NULL);
    CHECK_EQ(usage(hipGraphMemAttrReservedMemCurrent), 0);
}

static hipUserObject_t new_object(int *destroyed, unsigned references)
{
    hipUserObject_t object;
    CHECK_HIP(hipUserObjectCreate(&object, destroyed, increment, references,
                                  hipUserObjectNoDestructorSync));
    return object;
}

static void test_the_last_release_destroys_an_object(void)
{
    int destroyed = 0;
    hipUserObject_t object = new_object(&destroyed, 2);
    CHECK_HIP(hipUserObjectRetain(object, 3));
    CHECK_ERROR(hipUserObjectRetain(object, 0), hipErrorInvalidValue);
    CHECK_ERROR(hipUserObjectRelease(NULL, 1), hipErrorInvalidValue);
    CHECK_HIP(hipUserObjectRelease(object, 4));
    CHECK_EQ(destroyed, 0);
    CHECK_HIP(hipUserObjectRelease(object, 1));
    CHECK_EQ(destroyed, 1);
    CHECK_ERROR(hipUserObjectCreate(&object, NULL, NULL, 1, hipUserObjectNoDestructorSync),
                hipErrorInvalidValue);
}

static void test_a_graph_and_its_clone_hold_their_own_references(void)
{
    int destroyed = 0;
    hipUserObject_t object = new_object(&destroyed, 1);
    hipGraph_t graph = new_graph(), clone;
    CHECK_HIP(hipGraphRetainUserObject(graph, object, 2, 0));
    CHECK_HIP(hipUserObjectRelease(object, 1));
    CHECK_HIP(hipGraphClone(&clone, graph));
    CHECK_HIP(hipGraphDestroy(graph));
    CHECK_ERROR(hipGraphReleaseUserObject(graph, object, 1), hipErrorInvalidValue);
    CHECK_ERROR(hipGraphRetainUserObject(clone, object, 1, 8), hipErrorInvalidValue);
    CHECK_HIP(hipGraphReleaseUserObject(clone, object, 1));
    CHECK_EQ(destroyed, 0);
    CHECK_HIP(hipGraphReleaseUserObject(clone, object, 1));
    CHECK_EQ(destroyed, 1);
    CHECK_HIP(hipGraphDestroy(clone));
    CHECK_EQ(destroyed, 1);
}

int main(void)
{
    test_a_graph_frees_its_own_allocation();
    test_peaks_can_only_be_reset();
    test_one_graph_frees_what_another_allocated();
    test_the_last_release_destroys_an_object();
    test_a_graph_and_its_clone_hold_their_own_references();
    return check_status();
}
