# The choice of a back end, and what the NVIDIA one asks of a mock driver.
. "$SOURCE_ROOT/tests/support/check.sh"

mock() {
    mkdir "$1"
    "${CC:-cc}" -D_GNU_SOURCE -D__HIP_PLATFORM_AMD__ -I"$SOURCE_ROOT/src" -I"$HIP_PATH/include" \
        -shared -fPIC "${@:2}" -o "$1/libcuda.so.1"
}
mock whole "$HERE"/inputs/mock_{driver,rest}.c
mock partial "$HERE/inputs/mock_driver.c"
mkdir damaged
echo 'not a library' > damaged/libcuda.so.1
"$HIPCC" --offload-arch=gfx1030 --offload-arch=gfx90a --offload-arch=sm_80 "$HERE/inputs/client.hip" -o client
export LD_LIBRARY_PATH=$PWD/whole ROSEHIP_DEVICE=auto

# unusable ERROR REASON SETTING...: `nvidia` fails with one line, and `auto` takes the CPU in silence.
unusable() {
    prints "$1" env "${@:3}" ROSEHIP_DEVICE=nvidia ./client 2> errors
    if ! grep -Eq "$2" errors || [[ $(wc -l < errors) != 1 ]]; then fail "${*:3}: $(< errors)"; fi
    says '^42 hipSuccess$' env "${@:3}" ./client
    [[ $said == '42 hipSuccess' ]] || fail "${*:3}: $said"
    says "Back end: +cpu, because .*$2" env "${@:3}" "$HIP_PATH/bin/rosehip" info
}
unusable hipErrorNoDevice 'driver cannot be loaded.*libcuda' LD_LIBRARY_PATH="$PWD/damaged"
unusable hipErrorInsufficientDriver 'libcuda.* lacks cu' LD_LIBRARY_PATH="$PWD/partial"
unusable hipErrorInsufficientDriver 'libcuda.*CUDA 11.4, and 12.1' MOCK_VERSION=11040
unusable hipErrorInsufficientDriver 'libcuda.*does not start' MOCK_INIT=803
unusable hipErrorNoDevice 'libcuda.*does not start' MOCK_INIT=100
unusable hipErrorNoDevice 'libcuda.*shows no GPU' MOCK_COUNT=0
unusable hipErrorNoDevice 'shows no GPU of sm_70' MOCK_CHIP=61
refuses 'must be auto, cpu or nvidia' env ROSEHIP_DEVICE=amd "$HIP_PATH/bin/rosehip" info
says 'cpu, because ROSEHIP_CHECK' env ROSEHIP_CHECK=all "$HIP_PATH/bin/rosehip" info
prints '42 hipSuccess' env ROSEHIP_DEVICE=cpu ./client

says 'Back end: +nvidia, because' env MOCK_COUNT=3 MOCK_CHIP=61 "$HIP_PATH/bin/rosehip" info
[[ $(grep -o 'Mock GPU .' <<< "$said" | xargs) == 'Mock GPU 1 Mock GPU 2' ]] || fail "$said"

# The driver has already applied a list that Slurm gives to every vendor.
says 'Mock GPU 0' env CUDA_VISIBLE_DEVICES=1 ROCR_VISIBLE_DEVICES=1 "$HIP_PATH/bin/rosehip" info
says 'Mock GPU 0' env MOCK_COUNT=2 {CUDA,ROCR}_VISIBLE_DEVICES=1,2 "$HIP_PATH/bin/rosehip" info

# Embedded PTX serves its own chip and later ones. An earlier chip gets its own, from the cache.
launch='launch plain 1,1,1 of 1,1,1 from 0,0 shared 0'
prints "load sm_80"$'\n'"$launch"$'\n0 hipSuccess' env ROSEHIP_CACHE_DIR="$PWD/cache" ./client
absent cache
prints "load sm_70"$'\n'"$launch"$'\n0 hipSuccess' env ROSEHIP_CACHE_DIR="$PWD/cache" MOCK_CHIP=75 ./client
mkdir lib
cp "$HIP_PATH/lib/librosehip.so" lib/
bare=(env LD_PRELOAD="$PWD/lib/librosehip.so" MOCK_CHIP=75)
says '^load sm_70' "${bare[@]}" ROSEHIP_CACHE_DIR="$PWD/cache" ./client
says 'cannot compile kernel plain for the NVIDIA GPU' "${bare[@]}" ROSEHIP_CACHE_DIR="$PWD/none" ./client

prints "load sm_80
launch vote 1,1,1 of 64,1,1 from 0,0 shared 0
launch vote\$ragged 1,1,1 of 40,1,1 from 0,0 shared 0
launch plain 2,65535,1 of 40,1,1 from 0,0 shared 12
launch plain 2,1,1 of 40,1,1 from 0,65535 shared 12
load sm_80 lean
launch plain 1,1,1 of 1024,1,1 from 0,0 shared 0
hipSuccess" ./client shapes

# At wave64, a thread of a kernel that votes runs two lanes.
prints "load sm_80
launch vote\$paired 1,1,1 of 32,1,1 from 0,0 shared 0
launch vote\$paired\$ragged 1,1,1 of 32,1,1 from 0,0 shared 0
launch plain 2,65535,1 of 40,1,1 from 0,0 shared 12
launch plain 2,1,1 of 40,1,1 from 0,65535 shared 12
load sm_80 lean
launch plain 1,1,1 of 1024,1,1 from 0,0 shared 0
hipSuccess" env ROSEHIP_ARCH=gfx90a ./client shapes

# A large module is compiled kernel by kernel, but whole before one of them may wait for another.
"$HIPCC" "$HERE/inputs/large.hip" -o large
prints 'load launch first load launch second load load launch waiter launch third' \
    xargs < <(./large | sed 's/^load.*/load/; s/[^ a-z].*//; s/ $//')

# The mock has 16 MiB free, and is never asked for more than that in all.
prints 'load sm_80
hipErrorOutOfMemory
managed 10 MiB
hipSuccess
hipErrorOutOfMemory
hipErrorOutOfMemory' ./client managed

says '^hipErrorNotSupported' ./client callback
says '^hipErrorNotSupported' env MOCK_CONCURRENT=0 ./client callback
says '0 hipErrorIllegalAddress' env MOCK_FAULT=700 ./client
says 'a kernel faulted on the NVIDIA GPU' env MOCK_FAULT=716 ./client
says '0 hipErrorUnknown' env MOCK_FAULT=12345 ./client

# Whether libdevice is found is part of the cache's key.
mkdir -p toolkit/nvvm/libdevice
touch toolkit/nvvm/libdevice/libdevice.10.bc
says 'cannot compile' "${bare[@]}" ROSEHIP_CACHE_DIR="$PWD/cache" CUDA_PATH="$PWD/toolkit" ./client

says 'warning: kernel wide cannot run on an NVIDIA GPU' \
    "$HIPCC" --offload-arch=sm_70 "$HERE/inputs/demands.hip" -o demands
# demand NAME SETTING...: its output, but for the loads and the launches' shapes
demand() { env "${@:2}" ./demands "$1" 2> errors | sed '/^load/d; s/ 1,1,1 of .* shared//'; }
told_once() { [[ $(grep -c "$1" errors) == 1 ]] || fail "not one '$1' in: $(< errors)"; }

# A kernel that cannot run fails alone, and says so once.
prints $'hipErrorNoBinaryForGpu\nhipErrorNoBinaryForGpu\nlaunch body 0' demand wide
told_once 'kernel wide cannot run'
prints $'hipErrorInvalidKernelFile\nhipErrorInvalidKernelFile\nlaunch body 0' \
    demand rejected MOCK_REJECT='.entry full('
told_once 'cannot compile kernel full'

prints $'launch full 65536\nlaunch aligned 60256' demand shared
prints $'hipErrorLaunchOutOfResources\nhipErrorLaunchOutOfResources\nlaunch body 0' demand excess
told_once 'kernel aligned needs 65[0-9]* bytes of shared memory, and this NVIDIA GPU gives a block 65536'
prints 'launch body 0' demand pools MOCK_POOLS=0
prints 'pool access 3 for 1' demand access MOCK_COUNT=2
says 'launch body 0' demand carveout
[[ $(grep -c '^carveout 25 for body' <<< "$said") == 3 ]] || fail "not for all three entries: $said"
prints $'wait for fffffffc by test 2\nwait in a kernel' demand at_least
prints 'limit 0 is 8192' demand nothing MOCK_SHOW_LIMITS=1
prints 'met' demand meeting
prints $'kept\nhipErrorContextIsDestroyed\nhipErrorContextIsDestroyed' demand contexts
told_once 'has reset the GPU'
