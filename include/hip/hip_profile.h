/* The markers of a profiler that ROCm no longer has. They do nothing there either. */
#ifndef ROSEHIP_HIP_PROFILE_H
#define ROSEHIP_HIP_PROFILE_H

#define HIP_BEGIN_MARKER(name, group)
#define HIP_END_MARKER()
#define HIP_SCOPED_MARKER(name, group)

#endif
