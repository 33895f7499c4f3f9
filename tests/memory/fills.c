/* Each form of hipMemset: the bytes that it writes, and the stream it goes to. */
#include "canvas.h"

enum { XY = 'y' << 8 | 'x', WXYZ = 'z' << 24 | XY << 8 | 'w' };

static hipStream_t stream;

static void runs_of_elements(void)
{
    char *canvas = device_canvas;
    CHECK_DRAWS(canvas, ".xxx xx.. .... ....", hipMemset(canvas + 1, XY, 5));
    CHECK_DRAWS(canvas, ".xxx xx.. .... ....", hipMemsetD8(canvas + 1, 'x', 5));
    CHECK_DRAWS(canvas, "..xy xyxy .... ....", hipMemsetD16(canvas + 2, XY, 3));
    CHECK_DRAWS(canvas, ".... wxyz wxyz ....", hipMemsetD32(canvas + 4, WXYZ, 2));
    CHECK_QUEUES(stream, canvas, ".xxx xx.. .... ....", hipMemsetAsync(canvas + 1, XY, 5, stream));
    CHECK_QUEUES(stream, canvas, ".xxx xx.. .... ....",
                 hipMemsetD8Async(canvas + 1, 'x', 5, stream));
    CHECK_QUEUES(stream, canvas, "..xy xyxy .... ....",
                 hipMemsetD16Async(canvas + 2, XY, 3, stream));
    CHECK_QUEUES(stream, canvas, ".... wxyz wxyz ....",
                 hipMemsetD32Async(canvas + 4, WXYZ, 2, stream));
    CHECK_DRAWS(host_canvas, "xx.. .... .... ....", hipMemsetD8(host_canvas, 'x', 2));
    CHECK_DRAWS(canvas, BLANK, hipMemsetD8(canvas, 'x', 0));

    CHECK_REFUSES(canvas, hipErrorInvalidValue, hipMemsetD8(canvas, 'x', AREA + 1));
    CHECK_REFUSES(canvas, hipErrorInvalidValue,
                  hipMemsetD16Async(canvas, XY, AREA / 2 + 1, stream));
    CHECK_ERROR(hipMemsetD8Async(NULL, 'x', 1, stream), hipErrorInvalidValue);
}

static void rectangles_and_boxes(void)
{
    char *canvas = device_canvas;
    const hipExtent box = {3, 1, 2};
    CHECK_DRAWS(canvas, ".... .xx. .xx. .xx.", hipMemset2D(canvas + 5, SIDE, 'x', 2, 3));
    CHECK_DRAWS(canvas, "xxx. .... xxx. ....", hipMemset3D(slices_of(canvas), 'x', box));
    CHECK_QUEUES(stream, canvas, ".... .xx. .xx. .xx.",
                 hipMemset2DAsync(canvas + 5, SIDE, 'x', 2, 3, stream));
    CHECK_QUEUES(stream, canvas, "xxx. .... xxx. ....",
                 hipMemset3DAsync(slices_of(canvas), 'x', box, stream));

    CHECK_REFUSES(canvas, hipErrorInvalidValue, hipMemset2D(canvas + 5, SIDE, 'x', 2, 4));
    CHECK_REFUSES(canvas, hipErrorInvalidValue, hipMemset2D(canvas, 1, 'x', 2, 2));
    CHECK_REFUSES(canvas, hipErrorInvalidValue, hipMemset2D(canvas, 0, 'x', 2, 2));
    CHECK_REFUSES(canvas, hipErrorInvalidValue,
                  hipMemset3D(slices_of(canvas), 'x', (hipExtent){1, 1, 3}));
}

int main(void)
{
    make_canvases();
    CHECK_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    runs_of_elements();
    rectangles_and_boxes();
    return check_status();
}
