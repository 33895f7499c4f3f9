/* Each form of copy between linear memory: the bytes that it writes, and the stream it goes to. */
// env: ROSEHIP_CPU_DEVICES=2
#include "canvas.h"

static hipStream_t stream;

static void runs_of_bytes(void)
{
    const char *picture = ".cde fg.. .... ....";
    CHECK_DRAWS(device_canvas, picture, hipMemcpyHtoD(device_canvas + 1, host_letters + 2, 5));
    CHECK_DRAWS(host_canvas, picture, hipMemcpyDtoH(host_canvas + 1, device_letters + 2, 5));
    CHECK_DRAWS(device_canvas, picture, hipMemcpyDtoD(device_canvas + 1, device_letters + 2, 5));
    CHECK_DRAWS(
        host_canvas, picture,
        hipMemcpyWithStream(host_canvas + 1, device_letters + 2, 5, hipMemcpyDeviceToHost, stream));
    CHECK_DRAWS(device_canvas, picture,
                hipMemcpy(device_canvas + 1, device_letters + 2, 5, hipMemcpyDeviceToDeviceNoCU));
    CHECK_QUEUES(stream, device_canvas, picture,
                 hipMemcpyHtoDAsync(device_canvas + 1, host_letters + 2, 5, stream));
    CHECK_QUEUES(stream, host_canvas, picture,
                 hipMemcpyDtoHAsync(host_canvas + 1, device_letters + 2, 5, stream));
    CHECK_QUEUES(stream, device_canvas, picture,
                 hipMemcpyDtoDAsync(device_canvas + 1, device_letters + 2, 5, stream));

    CHECK_REFUSES(device_canvas, hipErrorInvalidValue,
                  hipMemcpyHtoD(device_canvas + 1, host_letters, AREA));
    CHECK_REFUSES(host_canvas, hipErrorInvalidValue,
                  hipMemcpyDtoH(host_canvas, device_letters + 1, AREA));
    CHECK_REFUSES(device_canvas, hipErrorInvalidValue, hipMemcpyDtoD(device_canvas, NULL, 1));
    CHECK_REFUSES(device_canvas, hipErrorContextIsDestroyed,
                  hipMemcpyHtoDAsync(device_canvas, host_letters, 1, (hipStream_t)&stream));
}

static void between_devices(void)
{
    int last;
    char *remote;
    CHECK_HIP(hipGetDeviceCount(&last));
    CHECK_HIP(hipSetDevice(--last));
    CHECK_HIP(hipMalloc((void **)&remote, 3));
    CHECK_HIP(hipMemcpyHtoD(remote, "xyz", 3));
    CHECK_HIP(hipSetDevice(0));
    CHECK_QUEUES(stream, device_canvas, "..xy z... .... ....",
                 hipMemcpyPeerAsync(device_canvas + 2, 0, remote, last, 3, stream));
    CHECK_REFUSES(device_canvas, hipErrorInvalidDevice,
                  hipMemcpyPeerAsync(device_canvas, 0, remote, last + 1, 3, stream));
    CHECK_HIP(hipFree(remote));
}

static void rectangles(void)
{
    CHECK_QUEUES(stream, device_canvas, ".... .ab. .fg. .kl.",
                 hipMemcpy2DAsync(device_canvas + 5, 4, host_letters, 5, 2, 3,
                                  hipMemcpyHostToDevice, stream));
    CHECK_REFUSES(
        device_canvas, hipErrorInvalidPitchValue,
        hipMemcpy2DAsync(device_canvas, 4, host_letters, 2, 3, 1, hipMemcpyHostToDevice, stream));

    hip_Memcpy2D copy = {.srcMemoryType = hipMemoryTypeHost,
                         .srcHost = host_letters,
                         .srcPitch = SIDE,
                         .srcXInBytes = 1,
                         .srcY = 2,
                         .dstMemoryType = hipMemoryTypeDevice,
                         .dstDevice = device_canvas,
                         .dstPitch = SIDE,
                         .dstXInBytes = 2,
                         .dstY = 1,
                         .WidthInBytes = 2,
                         .Height = 2};
    const char *picture = ".... ..jk ..no ....";
    CHECK_DRAWS(device_canvas, picture, hipMemcpyParam2D(&copy));
    CHECK_QUEUES(stream, device_canvas, picture, hipMemcpyParam2DAsync(&copy, stream));

    copy.dstPitch = 5;
    CHECK_DRAWS(device_canvas, ".... ...j k... no..", hipDrvMemcpy2DUnaligned(&copy));

    copy.dstMemoryType = hipMemoryTypeArray;
    copy.dstArray = array_canvas;
    CHECK_DRAWS(array_canvas, picture, hipMemcpyParam2D(&copy));
    copy.dstY = 3;
    CHECK_REFUSES(array_canvas, hipErrorInvalidValue, hipMemcpyParam2D(&copy));
    CHECK_ERROR(hipMemcpyParam2DAsync(NULL, stream), hipErrorInvalidValue);
}

static void boxes(void)
{
    HIP_MEMCPY3D copy = {.srcMemoryType = hipMemoryTypeDevice,
                         .srcDevice = device_letters,
                         .srcPitch = SIDE,
                         .srcHeight = 2,
                         .srcXInBytes = 2,
                         .dstMemoryType = hipMemoryTypeHost,
                         .dstHost = host_canvas,
                         .dstPitch = SIDE,
                         .dstHeight = 2,
                         .dstXInBytes = 1,
                         .dstY = 1,
                         .WidthInBytes = 2,
                         .Height = 1,
                         .Depth = 2};
    const char *picture = ".... .cd. .... .kl.";
    CHECK_DRAWS(host_canvas, picture, hipDrvMemcpy3D(&copy));
    CHECK_QUEUES(stream, host_canvas, picture, hipDrvMemcpy3DAsync(&copy, stream));

    copy.srcZ = 1;
    CHECK_REFUSES(host_canvas, hipErrorInvalidValue, hipDrvMemcpy3D(&copy));
    copy.Depth = 1;
    CHECK_DRAWS(host_canvas, ".... .kl. .... ....", hipDrvMemcpy3D(&copy));
    copy.srcMemoryType = (hipMemoryType)99;
    CHECK_REFUSES(host_canvas, hipErrorInvalidValue, hipDrvMemcpy3D(&copy));
    CHECK_ERROR(hipDrvMemcpy3DAsync(NULL, stream), hipErrorInvalidValue);
}

static void boxes_keep_to_their_layout(void)
{
    const hipMemcpy3DParms good = {.srcPtr = slices_of(device_letters),
                                   .dstPtr = slices_of(device_canvas),
                                   .extent = {1, 2, 2},
                                   .kind = hipMemcpyDeviceToDevice};
    CHECK_QUEUES(stream, device_canvas, "a... e... i... m...", hipMemcpy3DAsync(&good, stream));

    hipMemcpy3DParms bad = good;
    bad.extent = (hipExtent){1, 3, 1};
    CHECK_REFUSES(device_canvas, hipErrorInvalidValue, hipMemcpy3D(&bad));
    bad = good;
    bad.dstPtr.xsize = SIDE + 1;
    CHECK_REFUSES(device_canvas, hipErrorInvalidPitchValue, hipMemcpy3D(&bad));
    bad = good;
    bad.srcArray = array_letters;
    CHECK_REFUSES(device_canvas, hipErrorInvalidValue, hipMemcpy3D(&bad));
    bad = good;
    bad.kind = (hipMemcpyKind)9;
    CHECK_REFUSES(device_canvas, hipErrorInvalidMemcpyDirection, hipMemcpy3D(&bad));
    CHECK_ERROR(hipMemcpy3D(NULL), hipErrorInvalidValue);
}

int main(void)
{
    make_canvases();
    CHECK_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    runs_of_bytes();
    between_devices();
    rectangles();
    boxes();
    boxes_keep_to_their_layout();
    return check_status();
}
