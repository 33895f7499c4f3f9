#!/usr/bin/env bash
# Stacks and names in reports, the exit status, failed launches, written suppressions and --gdb.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

rosehip=$HIP_PATH/bin/rosehip
cp "$HERE"/inputs/layers.{h,hip} .
"$HIPCC" -std=c++17 -O2 layers.hip -o plain
"$HIPCC" -std=c++17 -O0 -g layers.hip -o debuggable
# at FILE COMMENT
at() { echo "$1:$(grep -n "// $2" "$1" | cut -d: -f1):"; }
lacks() { [[ $said != *"$1"* ]] || fail "'$1' is in: $said"; }
results() { python3 -c 'import json, sys; print(len(json.load(open(sys.argv[1]))["runs"][0]["results"]))' "$1"; }

# ---- Stacks and names

exits 66 "$rosehip" check ./plain overrun
holds "in kernel a_framework_with_layers::run_driver<ParallelFor<overrun::'lambda', ...>, 128>"
holds "$(at layers.h 'the library stores')"
holds "$(at layers.hip 'the first overrun')"
holds "$(at layers.hip 'the second overrun')"
holds '... 13 more'
holds '2 findings, seen 2 times'
lacks $'\e['

exits 66 "$rosehip" check --sarif=race.sarif ./debuggable race
holds "$(at layers.hip 'one racer')"
holds "$(at layers.hip 'the other racer')"
holds "$(at layers.h 'the library allocates')"
holds 'View<int> view(1);'
python3 - << 'END'
import json
[result] = json.load(open("race.sarif"))["runs"][0]["results"]
names = [[f["location"]["logicalLocations"][0]["fullyQualifiedName"] for f in stack["frames"]]
         for stack in result["stacks"]]
assert [len(stack) for stack in names[:2]] == [18, 18] and names[2][-1] == "main", names
END

on_terminal() { python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' "$@" < /dev/null; }
TERM=xterm NO_COLOR='' exits 0 on_terminal "$rosehip" check ./plain race
holds $'\e[1;31mrace'
TERM=xterm NO_COLOR=1 exits 0 on_terminal "$rosehip" check ./plain race
lacks $'\e['

for rule in "$(at layers.hip 'one racer' | sed 's/:$//')" 'race()::{lambda(int)#1}::operator()(int) const' \
    a_framework_with_layers::run_driver '_ZN*run_driver*'; do
    echo "race:$rule" > known
    prints '' "$rosehip" check --suppressions=known ./plain race
done

# ---- The exit status

for end in _exit _Exit quick_exit fork; do
    ROSEHIP_CHECK=all exits 66 ./plain race $end
    ROSEHIP_CHECK=all exits 0 ./plain none $end
done
for end in _exit exec kill; do
    exits 66 "$rosehip" check --sarif=$end.sarif ./plain race $end
    prints 1 results $end.sarif
done
holds './plain was ended by signal 9'
exits 66 "$rosehip" check --sarif=all.sarif sh -c './plain race & ./plain overrun; wait; ./plain launch-get'
prints 3 results all.sarif
exits 0 "$rosehip" check --sarif=all.sarif ./plain launch-get
prints 0 results all.sarif

exits 7 "$rosehip" check sh -c 'exit 7'
says 'nothing was checked' "$rosehip" check true
prints -9 python3 -c 'import subprocess, sys; print(subprocess.call(sys.argv[1:]))' \
    "$rosehip" check ./plain none kill
# shellcheck disable=SC2016 # the inner shell expands it
exits 5 "$rosehip" check python3 -c 'import os, signal, subprocess
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
subprocess.call(["sh", "-c", "kill -USR1 $0", str(os.getppid())])
signal.sigwait([signal.SIGUSR1])
exit(5)'

ROSEHIP_DEVICE=nvidia exits 66 "$rosehip" check ./plain launch-get
holds 'unchecked program: ROSEHIP_DEVICE asks for a GPU'
ROSEHIP_CHECK=al exits 66 ./plain launch-get
holds "unchecked program: the checker's settings are wrong"

sed 's/commit(argv\[1\]);/commit("race"); execlp("true", "true", nullptr);/' layers.hip > swallows.hip
refuses 'the checker had findings' "$rosehip" test --check -std=c++17 swallows.hip

# ---- Failed launches

for how in launch launch-elsewhere 'launch _exit'; do
    # shellcheck disable=SC2086 # it may be two words
    exits 66 "$rosehip" check ./debuggable $how
    holds 'launch of kernel idle(int) failed, and nobody read the error'
    holds 'hipErrorInvalidConfiguration for a grid of (1, 1, 1), blocks of (4096, 1, 1)'
    holds "$(at layers.hip 'the launch fails')"
    holds '1 finding, seen 3 times'
done
for how in get peek direct; do
    exits 0 "$rosehip" check ./plain launch-$how
done

# ---- Written suppressions

known=$'it\'s [known] #1'
printf '\xef\xbb\xbf# mine\r\nleak:*' | tee mine > "$known"
all='./plain overrun & ./plain overrun & ./plain race & ./plain launch; wait'
exits 66 "$rosehip" check --write-suppressions="$known" sh -c "$all"
cmp -n "$(wc -c < mine)" mine "$known"
prints 6 grep -c $'^[a-z-]*:@.*\r$' "$known"
cp "$known" before
exits 0 "$rosehip" check --{write-,}suppressions="$known" sh -c "$all"
cmp before "$known"
mv layers.hip hidden
exits 0 "$rosehip" check --suppressions="$known" sh -c "$all"
mv hidden layers.hip
refuses 'cannot write .*absent/known' "$rosehip" check --write-suppressions=absent/known ./plain race

# In another checkout the lines have moved, and a faulty one has been copied.
mkdir 'other * place'
(echo '// New' && cat layers.h) > 'other * place/layers.h'
sed -e '1i // New' -e '/the second overrun/p' layers.hip > 'other * place/layers.hip'
(cd 'other * place' && "$HIPCC" -std=c++17 -O2 layers.hip -o ../moved)
exits 0 "$rosehip" check --suppressions="$known" ./moved race
exits 66 "$rosehip" check --suppressions="$known" ./moved overrun
holds '1 finding, seen 1 time'

# ---- gdb

the_rest_is_not_emulated 'gdb cannot start an emulated program'
exits 66 "$rosehip" check --gdb ./debuggable captures << 'END'
lane locals
lane print factor * 2 + calls
lane print this->factor + 1
up
lane print step + offset + sizeof(Scale)
END
holds $'lane 4 of 32, active; mask 0xffffffff\nthreadIdx = (100, 0, 0)'
holds $'i = 100\nstep = 27\noffset = 1\ncalls = 1\nfactor = 4321'
holds ' = 8643'
holds ' = 4322'
holds ' = 32'
exits 66 "$rosehip" check --gdb ./debuggable race <<< 'lane print threadIdx.x * 10 + value'
holds ' = 702'
exits 0 "$rosehip" check --gdb ./debuggable none < /dev/null

exits 0 gdb -batch -nx -x "$HIP_PATH/share/rosehip/gdb/rosehip.py" \
    -ex "break $(at layers.hip inner | sed 's/:$//') if \$is_thread(3)" -ex run \
    -ex 'lane print i * 1000 + factor * calls' --args ./debuggable captures
holds ' = 7321'
