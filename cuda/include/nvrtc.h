#error "Rosehip does not implement NVRTC (nvrtc.h): build the kernels with nvcc"
