# -E and -M cover every pass, so that a compiler cache sees a change to device code.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

echo 'enum { SIDED = 1 };' > device.h
cat > sided.hip << 'EOF'
#if defined(__gfx90a__)
#include "device.h"
#define IN_WIDE_PASS
#elif !defined(__HIP_DEVICE_COMPILE__)
int on_host;
#endif
EOF
small=(-nogpuinc '--offload-arch=gfx1030,gfx90a')
"$HIPCC" "${small[@]}" -E -P -MMD sided.hip -o sided.hipi
prints $'enum { SIDED = 1 };\nint on_host;' grep ';' sided.hipi
says 'device\.h' cat sided.d
says 'define IN_WIDE_PASS' "$HIPCC" "${small[@]}" -E -dM sided.hip
prints 'sided.o: sided.hip device.h' xargs < <("$HIPCC" "${small[@]}" -MM sided.hip | tr -d '\134')
"$HIPCC" "${small[@]}" -c -Wp,-MMD,rule sided.hip
says 'device\.h' cat rule
refuses 'no whole preprocessed text for gfx942' "$HIPCC" --offload-arch=gfx942 -c sided.hipi

"$HIPCC" -E -DVALUE=7 "$HERE/inputs/answer.hip" > answer.ii
"$HIPCC" answer.ii -o from_text
prints '7 32' ./from_text

echo '__attribute__((device)) int in_every_pass;' >> sided.hip
# ccache takes no shortcut for a header that has only just changed, unless it is sloppy.
export CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime CCACHE_CONFIGPATH=/dev/null
for mode in CCACHE_DIRECT CCACHE_DEPEND CCACHE_NODIRECT; do
    export CCACHE_DIR=$PWD/$mode
    for value in 1 2 1; do
        echo "[[gnu::used]] __attribute__((device)) int sided = $value;" > device.h
        env $mode=1 ccache "$HIPCC" "${small[@]}" -MD -c sided.hip -o sided.o
        cksum < sided.o
    done > sums
    prints 2 wc -l < <(sort -u sums)
    says '^cache_miss.2$' ccache --print-stats
done
