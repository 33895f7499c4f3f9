#!/usr/bin/env bash
# What containers, batch systems and OpenMP leave to the process.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
export ROSEHIP_DEVICE=cpu
unset ROSEHIP_THREADS "${!SLURM_@}" "${!OMP_@}" {CUDA,ROCR,HIP}_VISIBLE_DEVICES

"$HIPCC" -O1 -I"$SOURCE_ROOT/tests/support" "$HERE/inputs/limits.hip" -o limits
"${CC:-cc}" -D_GNU_SOURCE -shared -fPIC "$HERE/inputs/mock_cgroup.c" -o mock.so
mocked() { LD_PRELOAD=$PWD/mock.so MOCK_ROOT=$PWD/root ./limits "$@"; }

# put FILE TEXT: a file under /sys/fs/cgroup
put() {
    mkdir -p "root/sys/fs/cgroup/$(dirname "$1")"
    echo "$2" > "root/sys/fs/cgroup/$1"
}
# member_of LINE...: starts afresh
member_of() {
    rm -rf root
    mkdir -p root/proc/self
    printf '%s\n' "$@" > root/proc/self/cgroup
}

member_of 0::/slurm/job/step
put slurm/memory.max $((1024 << 20))
put slurm/job/memory.max $((512 << 20))
put slurm/job/step/memory.max max
put slurm/cpu.max '250000 100000'
put slurm/job/step/cpu.max 'max 100000'
prints '3 384' mocked
prints '' mocked free

# v1, in a container whose mounts start at its own group.
member_of 5:cpuset:/other 4:memory:/docker/id/inner 3:cpu,cpuacct:/docker/id/inner 0::/
put memory/memory.limit_in_bytes 9223372036854771712
put memory/inner/memory.limit_in_bytes $((800 << 20))
put cpu,cpuacct/cpu.cfs_quota_us 500000
put cpu,cpuacct/cpu.cfs_period_us 100000
put cpu,cpuacct/inner/cpu.cfs_quota_us -1
prints '5 600' mocked

member_of 0::/
prints 64 mocked cores
SLURM_CPUS_PER_TASK=6 SLURM_CPUS_ON_NODE=24 prints 6 mocked cores
SLURM_CPUS_ON_NODE=24 prints 24 mocked cores
SLURM_CPUS_ON_NODE=24 SLURM_STEP_TASKS_PER_NODE='4(x2),3' SLURM_NODEID=2 prints 8 mocked cores
SLURM_CPUS_ON_NODE=24 OMPI_COMM_WORLD_LOCAL_SIZE=2 prints 12 mocked cores

preload=${EMULATED:+QEMU_SET_ENV=}LD_PRELOAD= # or it would bind qemu before the program starts
cores=$(./limits cores)
cpu=$(taskset -cp $$ | grep -o '[0-9]*$')
prints "$cores" env "$preload"libgomp.so.1 OMP_PROC_BIND=true ./limits cores
prints "$cores" env "$preload"libgomp.so.1 OMP_PLACES=threads ./limits cores
prints 1 taskset -c "$cpu" env "$preload"libgomp.so.1 OMP_PROC_BIND=true ./limits cores

prints 1 env CUDA_VISIBLE_DEVICES=1 ROCR_VISIBLE_DEVICES=1 ./limits devices
prints 1 env SLURM_JOB_GPUS=2,3 ROCR_VISIBLE_DEVICES=2,3 ./limits devices
prints 0 env ROCR_VISIBLE_DEVICES=1 ./limits devices
prints 0 env CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1 ./limits devices

prints '' env ROSEHIP_CPU_DEVICES=2 ./limits variables
