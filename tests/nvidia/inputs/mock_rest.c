/* Every function of the driver that mock_driver.c does not define succeeds and does nothing. */
#include "runtime/nvidia/driver.h"

#define DO_NOTHING(name, version, ...)                                                             \
    __attribute__((weak)) int name##version(void)                                                  \
    {                                                                                              \
        return 0;                                                                                  \
    }
DRIVER_FUNCTIONS(DO_NOTHING)
