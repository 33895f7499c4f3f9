#!/usr/bin/env bash
# The runtime's C tests and the stress test again, against a library built with ASan and UBSan, and
# one built with TSan. Both are debug builds, so they assert the runtime's invariants too.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

# It would add nothing to `make coverage`, since it builds libraries of its own.
[[ ${LDFLAGS:-} != *--coverage* ]] || exit 77

export ASAN_OPTIONS=allocator_may_return_null=1 TSAN_OPTIONS=allocator_may_return_null=1:halt_on_error=1
"$HIPCC" -O1 -I"$SOURCE_ROOT/tests/support" -c "$SOURCE_ROOT/tests/stress/stress.hip" -o stress.o
for sanitizers in address,undefined thread; do
    prefix=$PWD/${sanitizers%,*}
    flags="-fsanitize=$sanitizers -fno-sanitize-recover=all -g1"
    MAKEFLAGS='' make -s -C "$SOURCE_ROOT" -j"${JOBS:-$(nproc)}" BUILD="$prefix" DEBUG=1 \
        CFLAGS="-O0 $flags" "$prefix/lib/librosehip.so"
    ln -s "$HIP_PATH"/{bin,include} "$prefix"
    ln -s "$HIP_PATH/lib/rosehip" "$prefix/lib"
    # The sanitizers' fixed address ranges can collide with a randomised layout.
    fixed_layout=(setarch -R)
    "${fixed_layout[@]}" true 2> /dev/null || fixed_layout=()
    BUILD=$prefix TEST_FLAGS=$flags "${fixed_layout[@]}" "$SOURCE_ROOT/tests/run" \
        "$SOURCE_ROOT"/tests/{runtime/{streams,devices,launches,one_thread}.c,memory/*.c,graph/*.c}
    c++ -fsanitize="$sanitizers" stress.o -L"$prefix/lib" -Wl,-rpath,"$prefix/lib" -lrosehip -o stress
    "${fixed_layout[@]}" ./stress
done

# The race detector's scenarios, for its invariants: tests/check judges the findings. It reads some
# stamps with no lock on purpose, so TSan is left out.
order=$SOURCE_ROOT/tests/check/inputs/order.hip
"$HIPCC" -O2 -c "$order" -o order.o
c++ -fsanitize=address,undefined order.o -Laddress/lib -Wl,-rpath,"$PWD/address/lib" -lrosehip -o order
while read -r scenario; do
    status=0
    ROSEHIP_CHECK=race "${fixed_layout[@]}" ./order "$scenario" > log 2>&1 || status=$?
    [[ $status == 0 || $status == 66 ]] || fail "$scenario ended with status $status: $(cat log)"
done < <(sed -n 's/^SCENARIO(\(.*\), .*/\1/p' "$order")
