# Programs, objects and code objects record their LLVM, and a later one than ours is refused.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

read -ra link_flags <<< "${LDFLAGS:-}"
"${CC:-cc}" -std=c17 -D_GNU_SOURCE -I"$SOURCE_ROOT/src" -I"$SOURCE_ROOT/tests/support" \
    "$HERE/inputs/restamp.c" "${link_flags[@]}" "$HIP_PATH/obj/libbase.a" -o restamp
ours=$("$HIP_PATH/bin/amdclang" -dumpversion | cut -d . -f 1)
message="made with LLVM $((ours + 1)), and this Rosehip has LLVM $ours:"

cat > program.hip << 'EOF'
#include <hip/hip_runtime.h>
__global__ void nothing() {}
int main(int argc, char **argv)
{
    hipModule_t module;
    if (argc == 1)
        nothing<<<1, 1>>>();
    const hipError_t error = argc == 1 ? hipGetLastError() : hipModuleLoad(&module, argv[1]);
    puts(hipGetErrorName(error));
    return error != hipSuccess;
}
EOF
"$HIPCC" program.hip -o program
"$HIPCC" -fgpu-rdc -c program.hip -o object.o
"$HIPCC" --genco program.hip -o code.co
cp program newer_program
for file in newer_program object.o code.co; do
    prints "$ours" ./restamp $file $((ours + 1))
done
chmod +x newer_program

refuses "cannot load the program's device code: .*$message" ./newer_program
refuses "cannot load code.co: .*$message" ./program code.co
grep -q hipErrorInvalidImage <<< "$said" || fail "the error is wrong: $said"
refuses "object.o: .*$message" "$HIPCC" -fgpu-rdc object.o
refuses "$message" "$HIP_PATH/bin/rosehip" cache fill newer_program
