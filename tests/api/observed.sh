#!/usr/bin/env bash
# The log shows each kind of argument. The trace shows fills and host functions, once each, though
# the program forks.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

cat > program.c << 'EOF'
#include <hip/hip_runtime_api.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void nothing(void *data) { (void)data; }

int main(void)
{
    hipModule_t module;
    hipPitchedPtr box;
    hipModuleLoad(&module, "absent.co");
    hipModuleLoad(NULL, NULL);
    hipTexRefSetMipmapLevelBias(NULL, 0.5F);
    hipMalloc3D(&box, (hipExtent){8, 2, 3});
    hipMemset3DAsync(box, -1, (hipExtent){8, 2, 3}, NULL);
    hipLaunchHostFunc(NULL, nothing, NULL);
    hipDeviceSynchronize();
    if (fork() == 0)
        exit(0);
    return wait(NULL) < 0;
}
EOF
"$HIPCC" program.c -o program

for call in 'path="absent.co"\) = hipErrorFileNotFound' 'hipModuleLoad\(module=0, path=0\)' \
    'bias=0\.5\) = hipErrorInvalidValue' 'value=-1, extent=\{24 bytes\}, stream=0\) = hipSuccess'; do
    says "$call" env ROSEHIP_LOG=api ./program
done

"$HIP_PATH/bin/rosehip" trace -o trace.json ./program
python3 - << 'EOF'
import json
events = json.load(open("trace.json"))["traceEvents"]
work = [(e["name"], e["args"].get("bytes")) for e in events if e.get("cat") in ("fill", "host")]
assert work == [("fill", 48), ("host function", None)], work
EOF
