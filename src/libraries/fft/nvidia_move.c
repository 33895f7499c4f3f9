/* Launches move.cu's kernel. */
#include "libraries/common/ptx.h"
#include "libraries/fft/backend.h"

INCLUDE_PTX(move);

static hipError_t enqueue(const void *arguments, void *stream)
{
    static struct ptx_kernel kernel = {.text = move_ptx, .name = "rosehip_fft_move"};
    struct move move = *(const struct move *)arguments;
    int64_t volume = box_volume(&move.box);
    return ptx_launch(&kernel, stream, volume, (void *[]){&move, &volume});
}

hipError_t nvidia_move(struct order order, const struct move *move, const char *const names[SIDES])
{
    static const struct native_routine routine = {.enqueue = enqueue};
    (void)names;
    struct native_call call = {&routine,     order.name,        NULL,      move,
                               sizeof *move, NATIVE_REPEATABLE, .units = 1};
    return rosehip_submit_native(order.stream, &call);
}
