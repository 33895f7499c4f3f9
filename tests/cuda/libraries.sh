#!/usr/bin/env bash
# A plain C compiler links CUDA's libraries by all their names, and the program needs no run path. Their
# calls and NVTX's ranges reach the checker and the timeline. What is missing is named.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
read -ra link_flags <<< "${LDFLAGS:-}"
build() { "${CC:-cc}" -I"$CUDA_PATH/include" -L"$CUDA_PATH/lib64" "$@" "${link_flags[@]}"; }

cat > use.c << 'END'
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <nvtx3/nvToolsExtCudaRt.h>
#include <pthread.h>
#include <string.h>

int main(int argc, char **argv)
{
    const char *task = argc > 1 ? argv[1] : "";
    float *x, one = 1;
    cublasHandle_t blas;
    cufftHandle plan;
    curandGenerator_t generator;
    nvtxDomainHandle_t domain = nvtxDomainCreateA("mine");
    nvtxEventAttributes_t event = {NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE};
    event.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
    event.message.registered = nvtxDomainRegisterStringA(domain, "registered");
    nvtxNameOsThread(pthread_self(), "named");
    nvtxNameCudaStreamA(0, "unshown");
    nvtxRangeId_t range = nvtxDomainRangeStartEx(domain, &event);
    nvtxRangePush("pushed");
    nvtxMarkW(L"caf\u00e9");
    if (cudaMalloc((void **)&x, 8 * sizeof *x) || cublasCreate(&blas) || cufftPlan1d(&plan, 4, CUFFT_C2C, 1) ||
        curandCreateGeneratorHost(&generator, strcmp(task, "twister") ? CURAND_RNG_PSEUDO_XORWOW : CURAND_RNG_PSEUDO_MT19937))
        return 1;
    cudaMemset(x, 0, 8 * sizeof *x);
    cufftExecC2C(plan, (cufftComplex *)x, (cufftComplex *)x, CUFFT_FORWARD);
    int status = cublasSger(blas, 2, strcmp(task, "overrun") ? 2 : 3, &one, x, 1, x, 1, x + 4, strcmp(task, "narrow") ? 2 : 1);
    nvtxRangeEnd(range);
    return status || nvtxRangePop() || cudaDeviceSynchronize();
}
END
build use.c -o use -lcublas_static -lcublasLt_static -lcufft_static_nocallback -lcurand_static -lculibos -lcudart_static
prints '' ./use
build use.c -o use -lcublas -lcublasLt -lcufft -lcurand -lnvToolsExt -lcudart
ROSEHIP_CHECK=all LD_LIBRARY_PATH=$CUDA_PATH/lib64 prints '' ./use
ROSEHIP_CHECK=all refuses 'cublasSger' ./use overrun
refuses 'cublasSger_v2: the leading dimension of A is not valid' ./use narrow
refuses 'MT19937 is not implemented' ./use twister

"$HIP_PATH/bin/rosehip" trace -o trace.json ./use > /dev/null 2>&1
said=$(python3 -c 'import json; print(json.load(open("trace.json", encoding="utf-8")))')
for name in registered pushed café named cufftExecC2C cublasSger_v2; do
    holds "'$name'"
done

printf '#include <nvtx3/nvToolsExt.h>\nint main(void) { nvtxMarkA("alone"); return nvtxRangePop() >= 0; }\n' > alone.c
build alone.c -o alone
./alone

cat > older.c << 'END'
#include <cublas.h>
#include <stdio.h>

int main(void)
{
    float host[] = {1, 2, 3, 4, 1, 1}, *a;
    if (cublasInit() || cublasAlloc(6, sizeof *a, (void **)&a) || cublasSetVector(6, sizeof *a, host, 1, a, 1))
        return 1;
    cublasStrmm('L', 'u', 'T', 'n', 2, 1, 2, a, 2, a + 4, 2);
    printf("%g %d", cublasSdot(2, a, 1, a + 4, 1), cublasIsamax(6, a, 1));
    cublasStrmv('x', 'n', 'n', 2, a, 2, a + 4, 1);
    printf(" %d", cublasGetError());
    return cublasGetError() || cublasFree(a) || cublasShutdown();
}
END
build -Wall -Wextra -Werror older.c -o older -lcublas -lcudart
prints '30 6 7' ./older

echo '#include <cusparse.h>' > sparse.c
refuses 'Rosehip does not implement cusparse.h' build -c sparse.c
printf '#include <cufftXt.h>\nint f(void) { return cufftXtSetGPUs(0, 0, 0); }\n' > several.c
refuses 'cufftXtSetGPUs.*does not implement transforms on several GPUs' build -c several.c
