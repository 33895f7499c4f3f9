# How hipcc takes its arguments and what it leaves behind.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
mkdir -p "tmp, of ours" "dossier d'été"
export TMPDIR="$PWD/tmp, of ours"

says '^HIP version: 6\.3\.' "$HIPCC" --version
says 'offload-arch' "$HIPCC" --help
refuses "unknown arch 'gfx9999'" "$HIPCC" --offload-arch=gfx9999 "$HERE/inputs/answer.hip"
refuses 'cannot read absent.hip' "$HIPCC" absent.hip
make_kitless_prefix
# qemu hides from posix_spawn why a program did not start.
[[ -n $EMULATED ]] ||
    refuses "clang-$LLVM_VERSION could not be started.*archive" env PATH=/nonexistent "$KITLESS/bin/hipcc" "$HERE/inputs/answer.hip"
says ' -O3 ' "$HIPCC" -### -c "$HERE/inputs/answer.hip"
says 'x c\+\+ ' "$HIP_PATH/bin/amdclang++" -### -c -x c++ "$HERE/inputs/answer.hip"

# A BOM, CRLF, an awkward path, a response file, the variables, and the first arch as the default.
source="dossier d'été/réponse 1.cu"
{ printf '\xef\xbb\xbf'; sed 's/$/\r/' "$HERE/inputs/answer.hip"; } > "$source"
printf '"%s"\r\n--offload-arch=gfx90a:xnack-,gfx1100\r\n' "$source" > arguments
HIPCC_COMPILE_FLAGS_APPEND="'-DVALUE=sizeof(\"a \$b\")'" HIPCC_LINK_FLAGS_APPEND='-o both' "$HIPCC" @arguments
prints '5 64' ./both
prints '5 32' env ROSEHIP_ARCH=gfx1100 ./both
refuses 'also an input' "$HIPCC" -c "$source" -o "$source"

# Assembly and saved temporaries.
"$HIPCC" -S --save-temps "$source"
[[ -s 'réponse 1-hip-amdgcn-amd-amdhsa-gfx1030.bc' ]] || fail "no bitcode was saved"
"$HIPCC" 'réponse 1.s'
prints '42 32' ./a.out

# A program without kernels still knows its arch.
cat > plain.c << 'EOF'
#include <hip/hip_runtime_api.h>
#include <stdio.h>
int main(void) { hipDeviceProp_t class; return hipGetDeviceProperties(&class, 0) || puts(class.gcnArchName) < 0; }
EOF
"$HIPCC" -std=c++17 --offload-arch=gfx942 plain.c -o plain
says '^gfx942' ./plain

echo 'template <class T> void f(T t) { t.template g(1); }' | "$HIPCC" -Werror -fsyntax-only -x c++ -

# Each message comes once, and a failure takes the old output away.
cat > faulty.hip << 'EOF'
__global__ void both() { int unused; }
#ifndef __HIP_DEVICE_COMPILE__
int host_only = undeclared;
#endif
EOF
touch faulty.o
refuses 'faulty.hip:3:.*undeclared' "$HIPCC" -nogpuinc '-D__global__=__attribute__((device))' -Wall -c faulty.hip
prints 1 grep -c 'warning: unused' <<< "$said"
absent faulty.o

# A device pass that fails stops the host pass, which is then waiting for the bundle.
printf '#include <hip/hip_runtime.h>\n__device__ void missing();\n__global__ void k() { missing(); }\n' > unlinked.hip
refuses 'unlinked.hip:3: error: undefined device function' "$HIPCC" -c unlinked.hip
prints '' find . -name 'unlinked*.o*'

# Headers that only device code reads are dependencies too.
touch 'device only.h'
printf '#ifdef __HIP_DEVICE_COMPILE__\n#include "device only.h"\n#endif\n' > sided.hip
"$HIPCC" -nogpuinc -MMD -MP -c sided.hip
prints 'sided.o: sided.hip device\ only.h device\ only.h: ' tr -s '\n ' ' ' < <(sed 's/\\$//' sided.d)

# An interrupted build: Clang waits for a header that is a pipe.
mkfifo slow.h
echo '#include "slow.h"' | "$HIPCC" -nogpuinc -c -x hip - -o interrupted.o &
exec 3> slow.h
kill -TERM $!
wait $! && fail "the interrupted build succeeded"
absent interrupted.o
empty "$TMPDIR"
