/* Chooses the process's back end. */
#include "runtime/core/backend.h"

#include "base/arch.h"
#include "abi/device_choice.h"
#include "abi/nvidia_kernel.h"
#include "runtime/check/check.h"

#include <stdlib.h>
#include <string.h>

const struct backend *backend;

static struct text choice;

const char *rosehip_device_choice(void)
{
    return text_string(&choice);
}

/* The driver is loaded only if the program could run on it. */
static hipError_t try_nvidia(const struct arch *arch, int *out_device_count, struct text *reason)
{
    if (arch->wave_size != NVIDIA_WARP_SIZE) {
        text_printf(reason, "%s is a wave64 chip, and an NVIDIA GPU runs only wave32 code",
                    arch->name);
        return hipErrorNoBinaryForGpu;
    }
    if (active_checks) {
        text_add(reason, "ROSEHIP_CHECK is set, and the checker runs only on the CPU");
        return hipErrorNotSupported;
    }
    return nvidia_backend.start(out_device_count, reason);
}

hipError_t backend_choose(const struct arch *arch, int *out_device_count)
{
    const char *asked = getenv("ROSEHIP_DEVICE");
    bool automatic = !asked || !*asked || !strcmp(asked, "auto");
    bool wants_gpu = automatic || !strcmp(asked, nvidia_backend.name);
    if (!wants_gpu && strcmp(asked, cpu_backend.name) != 0) {
        report("ROSEHIP_DEVICE is '%s', but must be auto, cpu or nvidia", asked);
        return hipErrorNoDevice;
    }
    TRY(check_configure());
    struct text reason = {0};
    hipError_t result = wants_gpu ? try_nvidia(arch, out_device_count, &reason) : hipErrorNoDevice;
    backend = result == hipSuccess ? &nvidia_backend : &cpu_backend;
    if (!automatic)
        text_printf(&choice, "%s, because ROSEHIP_DEVICE is %s", asked, asked);
    else
        text_printf(&choice, "%s, because %s", backend->name,
                    result == hipSuccess ? "the driver shows a usable GPU" : text_string(&reason));
    if (result != hipSuccess && wants_gpu && !automatic)
        report("ROSEHIP_DEVICE is nvidia, but %s", text_string(&reason));
    else if (result != hipSuccess)
        result = cpu_backend.start(out_device_count, &reason);
    if (active_checks)
        backend = check_wrap_backend(&cpu_backend);
    text_free(&reason);
    return result;
}
