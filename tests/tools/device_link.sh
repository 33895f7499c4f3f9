# -fgpu-rdc across objects, archives and static libraries, and device code in plug-ins.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

cat > part.hip << 'EOF'
#include <hip/hip_runtime.h>
__device__ int base = 1000;
__device__ int triple(int x) { return 3 * x; }
EOF
cat > user.hip << 'EOF'
#include <hip/hip_runtime.h>
extern __device__ int base;
__device__ int triple(int x);
static __device__ int own[] = {5, 7};
__device__ int *second = &own[1];
static __managed__ int result;
static __global__ void compute() { result = base + triple(*second); }
extern "C" int compute_on_device()
{
    int eight = 8;
    if (hipMemcpyToSymbol(own, &eight, sizeof eight, sizeof eight) != hipSuccess)
        return -1;
    compute<<<1, 1>>>();
    return hipDeviceSynchronize() == hipSuccess ? result : -2;
}
EOF
cat > main.c << 'EOF'
#include <stdio.h>
int compute_on_device(void);
int main(void) { printf("%d\n", compute_on_device()); }
EOF
cat > host.c << 'EOF'
#include <dlfcn.h>
#include <stdio.h>
int main(void)
{
    for (int round = 0; round < 3; round++) {
        void *plugin = dlopen("./plugin.so", RTLD_NOW);
        printf("%d ", ((int (*)(void))dlsym(plugin, "compute_on_device"))());
        dlclose(plugin);
    }
    puts(dlopen("./plugin.so", RTLD_NOW | RTLD_NOLOAD) ? "loaded" : "unloaded");
}
EOF
"$HIPCC" --offload-arch=gfx90a -fgpu-rdc -fPIC -c part.hip user.hip
ar rcs libpart.a part.o

"$HIPCC" -fgpu-rdc --hip-link main.c user.o -L. -lpart libpart.a -o from_archive
prints 1024 ./from_archive

mkdir 'thin ones'
cp part.o 'thin ones/a part with a long name.o'
ar rcsT 'thin ones/libthin.a' 'thin ones/a part with a long name.o' "$PWD/user.o"
"$HIPCC" -fgpu-rdc main.c -L'thin ones' -lthin -o from_thin_archive
prints 1024 ./from_thin_archive

"$HIPCC" -fgpu-rdc --emit-static-lib user.o part.o -o libwhole.a
cc main.c libwhole.a -L"$HIP_PATH/lib" -Wl,-rpath,"$HIP_PATH/lib" -lamdhip64 -o by_cc
prints 1024 ./by_cc
"$HIPCC" -fgpu-rdc main.c libwhole.a -o by_hipcc
prints 1024 ./by_hipcc

"$HIPCC" -shared user.o part.o -o plugin.so
cc host.c -o host
prints '1024 1024 1024 unloaded' ./host

refuses 'user.hip:7: error: undefined device function .*triple' "$HIPCC" -fgpu-rdc main.c user.o -o missing
absent missing
refuses 'user.o was not compiled for gfx1030' "$HIPCC" --offload-arch=gfx1030 main.c user.o part.o
