#include "base/descriptor.h"

#include "base/linux_numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

unsigned descriptors_plug(void)
{
    unsigned plugs = 0;
    for (int number = 0; number < FIRST_OWN_DESCRIPTOR; number++) {
        int plug = fcntl(number, F_GETFD) < 0 ? open("/", O_PATH | O_CLOEXEC) : -1;
        if (plug >= FIRST_OWN_DESCRIPTOR)
            close(plug);
        else if (plug >= 0)
            plugs |= 1U << plug;
    }
    return plugs;
}

void descriptors_unplug(unsigned plugs)
{
    int saved = errno;
    /* The program may have put a stream in a plug's place meanwhile. */
    for (int number = 0; number < FIRST_OWN_DESCRIPTOR; number++)
        if ((plugs >> number & 1) && (fcntl(number, F_GETFL) & O_PATH))
            close(number);
    errno = saved;
}

int descriptor_raise(int descriptor)
{
    if (descriptor < 0 || descriptor >= FIRST_OWN_DESCRIPTOR)
        return descriptor;
    int raised = fcntl(descriptor, F_DUPFD_CLOEXEC, FIRST_OWN_DESCRIPTOR), saved = errno;
    close(descriptor);
    errno = saved;
    return raised;
}

void descriptors_close_inherited(void)
{
    enum { USUAL_LIMIT = 1024 };
    if (syscall(SYS_close_range, FIRST_OWN_DESCRIPTOR, ~0U, 0) == 0)
        return;
    for (int descriptor = FIRST_OWN_DESCRIPTOR; descriptor < USUAL_LIMIT; descriptor++)
        close(descriptor);
}
