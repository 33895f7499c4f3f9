#include "libraries/common/driver.h"

struct driver driver;

static struct engine engine = {
    .id = ENGINE_DRIVER,
    .symbols = (const char *const[]){DRIVER_FUNCTIONS(ENGINE_SYMBOL) NULL},
    .functions = &driver,
};

bool driver_load(void)
{
    return engine_load(&engine);
}

hipError_t driver_create_pool(void **out_pool)
{
    enum { KEPT_BYTES = 256 << 20 }; /* larger problems take far longer than their allocation */
    hipMemPoolProps properties = {.allocType = hipMemAllocationTypePinned,
                                  .location.type = hipMemLocationTypeDevice};
    PASS_ON(driver.cuCtxGetDevice(&properties.location.id));
    PASS_ON(driver.cuMemPoolCreate(out_pool, &properties));
    return driver.cuMemPoolSetAttribute(*out_pool, hipMemPoolAttrReleaseThreshold,
                                        &(uint64_t){KEPT_BYTES});
}
