# A prefix that was installed and then moved serves CMake, Clang's tools, pkg-config, MPI and ctypes.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

MAKEFLAGS='' make -s -C "$SOURCE_ROOT" -o all install BUILD="$HIP_PATH" PREFIX="$PWD/first place"
mv 'first place' moved
prefix=$PWD/moved
export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig
prints "$prefix" hipconfig --rocmpath
prints gfx90a env ROSEHIP_ARCH=gfx90a rocm_agent_enumerator -t GPU
echo '#include <cuda_runtime.h>
int main(void) { return cudaFree(0); }' > cuda.c
"$prefix/cuda/bin/nvcc" cuda.c -o by_nvcc -run
says "$prefix/lib/librosehip.so" ldd by_nvcc

# The examples, through enable_language(HIP).
examples=$prefix/share/doc/rosehip/examples
cmake -S "$examples" -B by_cmake -DCMAKE_HIP_ARCHITECTURES=gfx90a -DCMAKE_EXPORT_COMPILE_COMMANDS=ON > /dev/null
cmake --build by_cmake > /dev/null
says '100% tests passed' ctest --test-dir by_cmake --output-on-failure
says 'Waves of 64 lanes' by_cmake/wave_sum
says "$prefix/lib/librosehip.so" ldd by_cmake/wave_sum

# Clang's tools need nothing but the compile command, whichever name it gives the compiler.
tidy=("$CLANG_TIDY" --quiet '--config={Checks: "-*,bugprone-use-after-move"}')
"${tidy[@]}" -p by_cmake "$examples/wave_sum.hip"
cp "$HERE/inputs/answer.hip" by_make.hip
printf '[{"directory": "%s", "file": "by_make.hip", "arguments": ["%s", "-c", "by_make.hip"]}]' \
    "$PWD" "$prefix/bin/hipcc" > compile_commands.json
"${tidy[@]}" by_make.hip

mkdir finder
cp "$HERE/inputs/answer.hip" finder/answer.cpp
cat > finder/CMakeLists.txt << 'EOF'
cmake_minimum_required(VERSION 3.21)
project(finder LANGUAGES CXX)
find_package(hip 6.1 REQUIRED)
add_executable(answer answer.cpp)
target_link_libraries(answer PRIVATE hip::device)
EOF
cmake -S finder -B by_package -DCMAKE_CXX_COMPILER=amdclang++ -DGPU_TARGETS=gfx942 > /dev/null
cmake --build by_package > /dev/null
prints '42 64' by_package/answer

read -ra flags <<< "$(pkg-config --cflags --libs hip)"
echo 'int main(void) { int n = 0; return hipGetDeviceCount(&n) || n != 1; }' |
    cc -include hip/hip_runtime_api.h -x c - "${flags[@]}" -o by_pkg_config
./by_pkg_config

prints '0 1' python3 -c 'import ctypes, sys
count = ctypes.c_int()
print(ctypes.CDLL(sys.argv[1]).hipGetDeviceCount(ctypes.byref(count)), count.value)' "$prefix/lib/libamdhip64.so"

# The ranks stay on this machine and talk through shared memory.
read -ra flags <<< "$(pkg-config --cflags --libs ompi-c)"
hipcc "$examples/halo_exchange.hip" "${flags[@]}" -o halo
HWLOC_COMPONENTS=-gl,-opencl says '^PASS' mpirun -n 3 --oversubscribe --bind-to none --allow-run-as-root \
    --mca plm isolated --mca oob_tcp_if_include lo --mca pml ob1 --mca btl self,vader \
    --mca btl_vader_single_copy_mechanism none ./halo
