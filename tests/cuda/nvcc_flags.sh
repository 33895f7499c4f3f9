# nvcc's command line: what each flag becomes, and what is refused.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

touch a.cu b.cpp
# passes FLAG...: keeps the commands for a.cu in $device and $host
passes() {
    says 'offload-host-only' "$NVCC" --dryrun -c a.cu "$@"
    device="$(grep offload-device-only <<< "$said") " host="$(grep offload-host-only <<< "$said") "
}
has() { [[ $1 == *" $2 "* ]] || fail "'$2' is not in: $1"; }
lacks() { [[ $1 != *" $2 "* ]] || fail "'$2' is in: $1"; }
chooses() { passes "${@:2}" && has "$device" "--cuda-gpu-arch=$1"; }

says 'release 12\.4, V12\.4\.[0-9]+$' "$NVCC" --version
holds Rosehip
says '^compute_90$' "$NVCC" --list-gpu-arch
says '^sm_50$' "$NVCC" -code-ls
says '^Usage: nvcc' "$NVCC" -h

chooses sm_80
chooses sm_70 -arch compute_70 -code=sm_70,sm_75
chooses sm_80 --gpu-architecture=native
chooses sm_90 -arch=sm_90a
chooses sm_86 -gencode arch=compute_60,code=sm_60 '--generate-code=arch=compute_86,code=[sm_86,compute_86]' \
    -gencode='arch=compute_90,code=\"sm_90,compute_90\"'
chooses sm_90 -gencode arch=compute_52,code=sm_52 -gencode arch=compute_120,code=sm_120
holds 'warning: compute_120 is compiled as sm_90'
chooses sm_50 -arch=sm_35
holds 'warning: sm_35'

passes -g -O1 -Xcompiler '-ffast-math -fopenmp,-DBOTH' -Xcompiler=-fopt-info-vec -maxrregcount 32 -lineinfo
has "$host" '-ffast-math -fopenmp -DBOTH -g -O1'
has "$device" '-DBOTH -O3 -ffp-contract=fast'
lacks "$device" -ffast-math
lacks "$device" -g
has "$device" -D_OPENMP=201511
passes -G -use_fast_math -fmad false --default-stream per-thread -Xptxas=-v,-O3 -Werror all-warnings
has "$device" '-O0 -ffp-contract=off -fgpu-flush-denormals-to-zero -g'
lacks "$host" -g
lacks "$host" -O3
has "$device" rosehip-approximate-root
has "$host" -Werror
has "$host" -DCUDA_API_PER_THREAD_DEFAULT_STREAM=1
passes -DA=1,B '-DC="x,y"' '-DD=1\,2' '-DF(a,b)=a' -I one,two -isystem=three
has "$host" "-DA=1 -DB '-DC=\"x,y\"' -DD=1,2 '-DF(a,b)=a' -I one -I two -isystem three"
printf '\xef\xbb\xbf-I"d\xc3\xa9j\xc3\xa0 vu"\r\n-DFILE\r\n' > options
NVCC_PREPEND_FLAGS=-DFIRST NVCC_APPEND_FLAGS=-DLAST passes --options-file options
has "$host" "-DFIRST -I 'déjà vu' -DFILE -DLAST"
passes -fPIC -forward-unknown-to-host-compiler
has "$host" -fPIC
says '^#\$ g\+\+ .* -o out/b\.o -x c\+\+ b\.cpp$' "$NVCC" -dryrun -c b.cpp -odir out
says 'offload-device-only.* b\.cpp$' "$NVCC" -dryrun -c b.cpp -x cu
says '-Xlinker -rpath -Xlinker /a -Xlinker -z -Xlinker defs -lm -ldl' \
    "$NVCC" -dryrun b.cpp -Xlinker '-rpath /a,-z,defs' -lm,dl
says ' -lrosehip_cublas .*/librosehip\.so ' "$NVCC" -dryrun b.cpp -lcublas_static -lcuda -cudart=none

refuses "unknown option '-fPIC'" "$NVCC" -c a.cu -fPIC
refuses "unsupported GPU architecture 'sm_99'" "$NVCC" -c a.cu -arch=sm_99
refuses "names no arch=" "$NVCC" -c a.cu -gencode code=sm_80
refuses "-ftz cannot be 'yes'" "$NVCC" -c a.cu -ftz=yes
refuses '-ccbin needs a value' "$NVCC" -c a.cu -ccbin
refuses "cannot find the host compiler 'g\+\+-0'" "$NVCC" -c a.cu -ccbin g++-0
refuses '-ptx is not supported' "$NVCC" -ptx a.cu
refuses 'a.ptx is not supported' "$NVCC" a.ptx
refuses '-lnvrtc is not supported' "$NVCC" b.cpp -lnvrtc
refuses 'no input files' "$NVCC" -O2
echo '-optf loop' > loop
refuses 'loop includes itself' "$NVCC" -optf loop

cat > parent.cu << 'EOF'
__global__ void child() {}
__global__ void parent() { child<<<1, 1>>>(); }
int main() {}
EOF
refuses '^parent.cu:2:.*error: .*dynamic parallelism' "$NVCC" -c parent.cu
refuses '^parent.cu:2:.*error: .*dynamic parallelism' "$NVCC" -rdc=true parent.cu

# A real error is still shown at its line once the dialect has been mended.
printf '__global__ void k() {}\nvoid f() { k<< <1, 1>> >(); }\nint g() { return missing; }\n' > mistake.cu
refuses "^mistake.cu:3:.*undeclared identifier 'missing'" "$NVCC" -c mistake.cu
[[ $said != *mistake.cu:2* ]] || fail "the chevrons are blamed: $said"

# A toolkit of NVIDIA's is not read, wherever the build points to it.
mkdir -p other/{bin,include,lib64,nvvm/libdevice}
echo '#error "this is not ours"' | tee other/include/{cuda,cuda_runtime,cuda_runtime_api}.h > other/lib64/libcudart.so
touch other/bin/ptxas && chmod +x other/bin/ptxas
cat > whole.cu << 'EOF'
#include <cuda.h>
#include <cuda_runtime_api.h>
#ifdef __CUDA_ARCH__
#include "device.h"
#endif
int main(int argc, char **) { return cudaFree(0) == cudaSuccess ? argc : 0; }
EOF
touch device.h
CPATH=$PWD/other/include PATH=$PWD/other/bin:$PATH exits 3 "$NVCC" whole.cu -Iother/include -Lother/lib64 \
    -lcudart -MD -MF rule -Xcompiler -v -run -run-args one,two
! grep 'Found CUDA installation' <<< "$said" | grep -vF "$CUDA_PATH," || fail "Clang saw another toolkit"
! grep -E 'other/|/usr/local/cuda|/usr/include/(crt/|cuda_)|/hip/' rule || fail "a foreign header was read"
says '^whole.o : whole.cu \\$' "$NVCC" -MM whole.cu
holds '    device.h'
