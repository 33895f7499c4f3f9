#!/usr/bin/env bash
# Every scenario gives exactly the finding that it declares, at the lines that it marks.
# shellcheck source=tests/support/scenarios.sh
. "$SOURCE_ROOT/tests/support/scenarios.sh"

for source in "$HERE"/inputs/{barriers,flags,host,host_flags,memory,order,reads,taints}.hip; do
    run_all "$source" -O2 --offload-arch=gfx1030
    run_all "$source" -O0 -g --offload-arch=gfx90a
done
run_all "$HERE"/inputs/matrices.hip -O2 --offload-arch=gfx942
run_all "$HERE"/inputs/matrices.hip -O0 -g --offload-arch=gfx1201
# The host's own accesses are trapped with protection keys.
if [[ $FAMILY == x86_64 ]] && grep -qw ospke /proc/cpuinfo; then
    run_all "$HERE"/inputs/host_races.hip -O2 --offload-arch=gfx1030
    run_all "$HERE"/inputs/host_races.hip -O0 -g --offload-arch=gfx90a
fi
exit $wrong
