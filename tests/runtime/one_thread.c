/* Progress when the only core has been kept for a submitting thread that never comes to wait. */
// devices: cpu
// env: ROSEHIP_THREADS=1
#include "gate.h"

#include <unistd.h>

enum { SIZE = 1 << 20, PATIENCE_MS = 20000 };

static void work_behind_a_host_function_starts_unasked(void)
{
    hipStream_t stream = new_stream(hipStreamNonBlocking);
    char *bytes = new_pinned(SIZE);
    sem_t gate, filled;
    sem_init(&filled, 0, 0);
    close_gate(&gate, stream);
    CHECK_HIP(hipMemsetAsync(bytes, 1, SIZE, stream));
    CHECK_HIP(hipLaunchHostFunc(stream, open_gate, &filled));
    open_gate(&gate);
    int waited_ms = 0;
    for (; sem_trywait(&filled) != 0 && waited_ms < PATIENCE_MS; waited_ms++)
        usleep(1000);
    CHECK(waited_ms < PATIENCE_MS);
    CHECK_HIP(hipStreamSynchronize(stream));
    CHECK_EQ(bytes[SIZE - 1], 1);
}

int main(void)
{
    work_behind_a_host_function_starts_unasked();
    return check_status();
}
