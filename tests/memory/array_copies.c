/* Each form of copy that names an array: the bytes that it writes, and the stream it goes to. */
#include "canvas.h"

static hipStream_t stream;

static void within_the_first_row(void)
{
    const char *picture = "..bc .... .... ....";
    CHECK_DRAWS(array_canvas, picture, hipMemcpyHtoA(array_canvas, 2, host_letters + 1, 2));
    CHECK_DRAWS(array_canvas, picture, hipMemcpyDtoA(array_canvas, 2, device_letters + 1, 2));
    CHECK_DRAWS(array_canvas, picture, hipMemcpyAtoA(array_canvas, 2, array_letters, 1, 2));
    CHECK_DRAWS(host_canvas, picture, hipMemcpyAtoH(host_canvas + 2, array_letters, 1, 2));
    CHECK_DRAWS(device_canvas, picture, hipMemcpyAtoD(device_canvas + 2, array_letters, 1, 2));
    CHECK_QUEUES(stream, array_canvas, picture,
                 hipMemcpyHtoAAsync(array_canvas, 2, host_letters + 1, 2, stream));
    CHECK_QUEUES(stream, host_canvas, picture,
                 hipMemcpyAtoHAsync(host_canvas + 2, array_letters, 1, 2, stream));

    CHECK_REFUSES(array_canvas, hipErrorInvalidValue,
                  hipMemcpyDtoA(array_canvas, 2, device_letters, 3));
    CHECK_REFUSES(array_canvas, hipErrorInvalidValue,
                  hipMemcpyAtoA(array_canvas, 0, array_letters, 2, 3));
    CHECK_REFUSES(device_canvas, hipErrorInvalidValue, hipMemcpyAtoD(device_canvas, NULL, 0, 1));
}

static void rectangles(void)
{
    const char *picture = ".... ..jk ..no ....";
    const hipMemcpyKind kind = hipMemcpyDeviceToDevice;
    CHECK_QUEUES(
        stream, array_canvas, picture,
        hipMemcpy2DToArrayAsync(array_canvas, 2, 1, device_letters + 9, SIDE, 2, 2, kind, stream));
    CHECK_QUEUES(stream, device_canvas, picture,
                 hipMemcpy2DFromArrayAsync(device_canvas + 6, SIDE, array_letters, 1, 2, 2, 2, kind,
                                           stream));
    CHECK_DRAWS(array_canvas, picture,
                hipMemcpy2DArrayToArray(array_canvas, 2, 1, array_letters, 1, 2, 2, 2, kind));

    CHECK_REFUSES(array_canvas, hipErrorInvalidValue,
                  hipMemcpy2DArrayToArray(array_canvas, 0, 3, array_letters, 0, 0, 2, 2, kind));
    CHECK_REFUSES(array_canvas, hipErrorInvalidHandle,
                  hipMemcpy2DArrayToArray(array_canvas, 0, 0, NULL, 0, 0, 2, 2, kind));
    CHECK_REFUSES(
        array_canvas, hipErrorInvalidMemcpyDirection,
        hipMemcpy2DArrayToArray(array_canvas, 0, 0, array_letters, 0, 0, 2, 2, (hipMemcpyKind)9));
    CHECK_REFUSES(
        array_canvas, hipErrorInvalidPitchValue,
        hipMemcpy2DToArrayAsync(array_canvas, 0, 0, device_letters, 1, 2, 2, kind, stream));
    CHECK_REFUSES(array_canvas, hipErrorInvalidValue,
                  hipMemcpy2DToArrayAsync(array_canvas, 0, 0, NULL, SIDE, 2, 2, kind, stream));
    CHECK_REFUSES(device_canvas, hipErrorInvalidHandle,
                  hipMemcpy2DFromArrayAsync(device_canvas, SIDE, NULL, 0, 0, 2, 2, kind, stream));
}

int main(void)
{
    make_canvases();
    CHECK_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    within_the_first_row();
    rectangles();
    return check_status();
}
