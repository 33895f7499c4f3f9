#!/usr/bin/env bash
# CUDA's headers, the library's exports and docs/cuda-api.md name the same functions, and a test calls
# each. No export can stand in for one of NVIDIA's. The types have CUDA's values and layouts, and
# those that the runtime passes on as they are have HIP's too.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
export LC_ALL=C

cat > all.c << 'END'
#include <cuda.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime_api.h>
END
cat > layout.c << 'END'
#include <hip/hip_runtime_api.h>
#include "all.c"
#include <library_types.h>
#define VALUE(name, value) _Static_assert((name) == (value), #name);
#define SIZE(type, size) VALUE(sizeof(type), size)
#define FIELD(type, field, offset) VALUE(offsetof(type, field), offset)
#define TWIN_VALUE(name, value) VALUE(cuda##name, value) VALUE(hip##name, value)
#define TWIN_SIZE(type, size) SIZE(cuda##type, size) SIZE(hip##type, size)
#define TWIN_FIELD(type, field, offset) FIELD(cuda##type, field, offset) FIELD(hip##type, field, offset)
#include "api_layout.def"
SIZE(hipMemAllocationProp, sizeof(CUmemAllocationProp))
FIELD(hipMemAllocationProp, location, offsetof(CUmemAllocationProp, location))
SIZE(hipTextureDesc, offsetof(cudaTextureDesc, disableTrilinearOptimization))
END
"${CC:-cc}" -fsyntax-only -I"$HIP_PATH/include" -I"$CUDA_PATH/include" -I"$HERE" layout.c
"${CC:-cc}" -fsyntax-only -std=c99 -Wall -Wextra -Werror -I"$CUDA_PATH/include" all.c

"${CC:-cc}" -E -P -I"$CUDA_PATH/include" all.c | tr '\n;' ' \n' | grep -v '__error__(' |
    sed -nE 's/.*[ *](cu(da)?[A-Z][A-Za-z0-9_]*)\(.*/\1/p' | sort -u > declared
nm -D --defined-only --format=just-symbols "$HIP_PATH/lib/librosehip.so" > symbols
! grep -E '^(__)?cu' symbols | grep -v '@@rosehip_cuda$' || fail "these could capture NVIDIA's"
[[ -z $(find "$CUDA_PATH/" "$HIP_PATH/lib" -name 'libcuda.so.*') ]] || fail "that is the driver's name"
sed -nE 's/^(__rosehip_)?(cu[A-Za-z0-9_]*).*/\2/p' symbols | sort > exported
grep -qx cudaMalloc exported || fail "the library's exports were not read"
sed -n '/^## Every function/,$p' "$SOURCE_ROOT/docs/cuda-api.md" | grep '^|' |
    grep -oE '\<cu(da)?[A-Z][A-Za-z0-9_]*' | sort > documented
grep -v '_ptsz$' exported | diff - declared
diff documented declared

for name in devices driver graphs memory streams; do
    "$NVCC" -I"$SOURCE_ROOT/tests/support" -c "$HERE/api_$name.cu" -o test.o
    nm --undefined-only --format=just-symbols test.o | sed 's/^__rosehip_//' > "$name.calls"
done
sed 's/$/_ptsz/' streams.calls > per_thread.calls
uncalled=$(sort -u ./*.calls | comm -23 exported -)
[[ -z $uncalled ]] || fail "no test calls:"$'\n'"$uncalled"
