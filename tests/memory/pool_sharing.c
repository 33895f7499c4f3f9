/* A pool's memory on another device, and in another process. */
// devices: cpu
// env: ROSEHIP_CPU_DEVICES=2
#include "support.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static const hipMemAllocationHandleType by_descriptor = hipMemHandleTypePosixFileDescriptor;

static hipMemAccessFlags access_of(hipMemPool_t pool, int device)
{
    hipMemAccessFlags access;
    CHECK_HIP(
        hipMemPoolGetAccess(&access, pool, &(hipMemLocation){hipMemLocationTypeDevice, device}));
    return access;
}

static hipError_t grant(hipMemPool_t pool, int device, hipMemAccessFlags access)
{
    return hipMemPoolSetAccess(pool,
                               &(hipMemAccessDesc){{hipMemLocationTypeDevice, device}, access}, 1);
}

static hipMemPool_t make_pool(hipMemAllocationHandleType handles)
{
    hipMemPool_t pool;
    CHECK_HIP(
        hipMemPoolCreate(&pool, &(hipMemPoolProps){.allocType = hipMemAllocationTypePinned,
                                                   .handleTypes = handles,
                                                   .location = {hipMemLocationTypeDevice, 0}}));
    return pool;
}

static void access_is_granted_by_device(void)
{
    hipMemPool_t pool = make_pool(hipMemHandleTypeNone);
    hipMemAccessFlags access;
    int descriptor;
    CHECK_EQ(access_of(pool, 0), hipMemAccessFlagsProtReadWrite);
    CHECK_EQ(access_of(pool, 1), hipMemAccessFlagsProtNone);
    CHECK_HIP(grant(pool, 1, hipMemAccessFlagsProtRead));
    CHECK_EQ(access_of(pool, 1), hipMemAccessFlagsProtRead);

    CHECK_ERROR(grant(pool, 2, hipMemAccessFlagsProtRead), hipErrorInvalidDevice);
    CHECK_ERROR(grant(pool, 0, hipMemAccessFlagsProtNone), hipErrorInvalidDevice);
    CHECK_ERROR(grant(pool, 1, (hipMemAccessFlags)9), hipErrorInvalidValue);
    CHECK_ERROR(grant(NULL, 1, hipMemAccessFlagsProtRead), hipErrorInvalidValue);
    CHECK_ERROR(hipMemPoolGetAccess(&access, pool, NULL), hipErrorInvalidValue);
    CHECK_ERROR(hipMemPoolExportToShareableHandle(&descriptor, pool, by_descriptor, 0),
                hipErrorInvalidValue);
    CHECK_HIP(hipMemPoolDestroy(pool));
}

union descriptor_space {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
};

static void exporter(int channel)
{
    hipMemPool_t pool = make_pool(by_descriptor);
    hipMemPoolPtrExportData data;
    int *block, descriptor;
    CHECK_HIP(grant(pool, 1, hipMemAccessFlagsProtReadWrite));
    CHECK_HIP(hipMallocFromPoolAsync((void **)&block, 2 * sizeof *block, pool, NULL));
    CHECK_HIP(hipMemsetD32(block, 11, 2));
    CHECK_HIP(hipMemPoolExportToShareableHandle(&descriptor, pool, by_descriptor, 0));
    CHECK_ERROR(hipMemPoolExportPointer(&data, &data), hipErrorInvalidValue);
    CHECK_HIP(hipMemPoolExportPointer(&data, block));

    union descriptor_space space = {
        .header = {CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS}};
    memcpy(CMSG_DATA(&space.header), &descriptor, sizeof descriptor);
    struct msghdr message = {.msg_iov = &(struct iovec){&data, sizeof data},
                             .msg_iovlen = 1,
                             .msg_control = &space,
                             .msg_controllen = sizeof space};
    REQUIRE(sendmsg(channel, &message, 0) == sizeof data);

    int status;
    REQUIRE(wait(&status) > 0);
    CHECK_EQ(status, 0);
    CHECK(read_word(block) == 11 && read_word(block + 1) == 22);
    CHECK_HIP(hipFree(block));
    CHECK_HIP(hipMemPoolDestroy(pool));
}

static void importer(int channel)
{
    hipMemPool_t pool;
    hipMemPoolPtrExportData data;
    int *block, descriptor;
    union descriptor_space space;
    struct msghdr message = {.msg_iov = &(struct iovec){&data, sizeof data},
                             .msg_iovlen = 1,
                             .msg_control = &space,
                             .msg_controllen = sizeof space};
    REQUIRE(recvmsg(channel, &message, 0) == sizeof data);
    memcpy(&descriptor, CMSG_DATA(&space.header), sizeof descriptor);

    CHECK_ERROR(
        hipMemPoolImportFromShareableHandle(&pool, (void *)(intptr_t)channel, by_descriptor, 0),
        hipErrorInvalidValue);
    CHECK_HIP(
        hipMemPoolImportFromShareableHandle(&pool, (void *)(intptr_t)descriptor, by_descriptor, 0));
    CHECK_EQ(access_of(pool, 1), hipMemAccessFlagsProtReadWrite);
    CHECK_ERROR(hipMemPoolImportPointer((void **)&block, NULL, &data), hipErrorInvalidValue);
    CHECK_HIP(hipMemPoolImportPointer((void **)&block, pool, &data));
    CHECK_EQ(read_word(block), 11);
    CHECK_HIP(hipMemsetD32(block + 1, 22, 1));
    CHECK_HIP(hipFree(block));
    CHECK_HIP(hipMemPoolDestroy(pool));
}

int main(void)
{
    int ends[2];
    REQUIRE(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0);
    pid_t child = fork();
    REQUIRE(child >= 0);
    close(ends[child != 0]);
    if (child == 0) {
        importer(ends[1]);
    } else {
        access_is_granted_by_device();
        exporter(ends[0]);
    }
    return check_status();
}
