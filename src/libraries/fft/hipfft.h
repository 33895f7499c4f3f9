/* What cuFFT's face takes from hipFFT's. `name` is that of the entry point. */
#ifndef ROSEHIP_LIBRARIES_FFT_HIPFFT_H
#define ROSEHIP_LIBRARIES_FFT_HIPFFT_H

#include "libraries/fft/request.h"

#include <hipfft/hipfftXt.h>

/* NULL unless the plan has been made. */
const struct problem *plan_problem(hipfftHandle handle);

hipfftResult make_plan(const char *name, hipfftHandle handle, struct request request,
                       size_t *out_work_size);
hipfftResult measure_plan(const char *name, struct request request, size_t *out_work_size);
hipfftResult set_plan_callback(const char *name, hipfftHandle plan, void **callbacks,
                               hipfftXtCallbackType cbtype, void **callbackData);
hipfftResult execute_plan(const char *name, hipfftHandle handle, void *input, void *output,
                          int sign);

#endif
