#include "runtime/cpu/compute_unit.h"

#include "runtime/cpu/host.h"

enum { MOST_UNITS = 4096 };

static atomic_uint tenants[MOST_UNITS];

static uint32_t take_emptiest(void)
{
    uint32_t count = core_count < MOST_UNITS ? core_count : MOST_UNITS;
    for (unsigned others = 0;; others++) {
        for (uint32_t unit = 0; unit < count; unit++) {
            unsigned seen = atomic_load(&tenants[unit]);
            if (seen <= others && atomic_compare_exchange_strong(&tenants[unit], &seen, seen + 1))
                return unit;
        }
    }
}

uint32_t compute_unit_get(struct executor *executor)
{
    if (!executor->has_compute_unit) {
        executor->compute_unit = take_emptiest();
        executor->has_compute_unit = true;
    }
    return executor->compute_unit;
}

void compute_unit_release(struct executor *executor)
{
    executor->has_compute_unit = false;
    atomic_fetch_sub(&tenants[executor->compute_unit], 1);
}
