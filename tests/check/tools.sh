#!/usr/bin/env bash
# gdb, the log, the trace, SARIF and suppressions, on a file whose name and text hold quotes.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

rosehip=$HIP_PATH/bin/rosehip
source=$'it\'s "é" 100%.hip'
sed 's/$/\r/' "$HERE/inputs/stencil.hip" > "$source"
cp "$HERE/inputs/stencil.hip" .
"$HIPCC" "$source" -o 'the "program"'
"$HIPCC" -g stencil.hip -o debuggable
program='./the "program"'
line_of() { grep -n "// $1" stencil.hip | cut -d: -f1; }
store=$(line_of 'the "store"')

# ---- The checker's reports and files

prints 15750.5 "$rosehip" check --sarif=clean.sarif "$program"
exits 66 "$rosehip" check --sarif='the "report".sarif' "$program" fault
holds 'rosehip: out-of-bounds in kernel smooth(float*, int)'
holds 'write of 4 bytes by thread (63, 0, 0) of block (1, 0, 0)'
holds "$source:$store: out[i] = value;"
holds $'"store"\n  at offset 508 of 508 bytes of device memory'
holds 'allocated by hipMalloc in main'
holds '1 finding, seen 3 times'
holds 15750.5
python3 - "$PWD/$source" "$store" <<'END'
import json, sys, urllib.parse
assert json.load(open("clean.sarif"))["runs"][0]["results"] == []
sarif = json.load(open('the "report".sarif'))
[result] = sarif["runs"][0]["results"]
assert (sarif["version"], result["ruleId"], result["occurrenceCount"]) == ("2.1.0", "out-of-bounds", 3)
place = result["locations"][0]["physicalLocation"]
assert urllib.parse.unquote(place["artifactLocation"]["uri"]) == "file://" + sys.argv[1], place
assert place["region"]["startLine"] == int(sys.argv[2])
END

for rule in 'out-of-bounds:smooth' $'*: smo*\t# see #1' "out-of-bounds:*.hip:$store" "*:$source"; do
    printf '\xef\xbb\xbf# known\r\n\r\n%s\r\n' "$rule" > known
    prints 15750.5 "$rosehip" check --suppressions=known "$program" fault
done
printf 'race:smooth\nout-of-bounds:smoot\n*:smooth#1\nout-of-bounds:*.hip:1\n' > known
exits 66 "$rosehip" check --suppressions=known "$program" fault
printf '# known\nrase:smooth\n' > known
refuses 'known:2: a suppression is KIND:PATTERN' "$rosehip" check --suppressions=known "$program"
refuses 'cannot write .*absent/report' "$rosehip" check --sarif=absent/report "$program"
refuses "the checks are 'races'" "$rosehip" check --checks=races "$program"
refuses "ROSEHIP_CHECK is 'all,'" env ROSEHIP_CHECK=all, "$program"

exits 66 "$rosehip" check --checks=leak ./debuggable
holds 'rosehip: leak at exit'
holds '1 finding'
holds "stencil.hip:$(grep -n hipMalloc stencil.hip | cut -d: -f1): bool ok = hipMalloc"

sed 's/argc > 1/argc > 0/' stencil.hip > faulty.hip
refuses 'out-of-bounds in kernel smooth' "$rosehip" test --check=memory faulty.hip

# ---- The log and the trace

exits 0 env ROSEHIP_LOG=api "$program"
holds 'size=508) = hipSuccess'
holds 'hipLaunchKernel(kernel=smooth(float*, int), grid=(2, 1, 1), block=(64, 1, 1)'
holds 'hipSetDevice(device=-3) = hipErrorInvalidDevice'
refuses "ROSEHIP_LOG is 'all'" env ROSEHIP_LOG=all "$program"

# shellcheck disable=SC2016 # the inner shell expands it
exits 7 "$rosehip" trace -o 'the "trace".json' sh -c '"$0" && "$0" && exit 7' "$program"
grep -Eq '^100.0% +[0-9.]+ +6 .* smooth\(float\*, int\)$' <<< "$said" || fail "no table in: $said"
python3 - <<'END'
import json
events = json.load(open('the "trace".json'))["traceEvents"]
assert [e["args"]["name"] for e in events if e["name"] == "process_name"] == ['the "program"'] * 2
own = [e for e in events if e["pid"] == events[0]["pid"] and e["ph"] == "X"]
kernels, [copy] = ([e for e in own if e["cat"] == kind] for kind in ("kernel", "copy"))
launches = [e for e in own if e["name"] == "hipLaunchKernel"]
assert len(kernels) == len(launches) == 3 and kernels[0]["args"]["grid"] == [2, 1, 1]
assert len({e["tid"] for e in kernels + [copy] + launches}) == 3
assert copy["args"]["bytes"] == 4 and copy["ts"] > kernels[-1]["ts"]
END
# qemu hides from posix_spawn that a program did not start.
[[ -n $EMULATED ]] || refuses 'cannot run ./absent' "$rosehip" trace ./absent

# ---- gdb

the_rest_is_not_emulated 'gdb cannot start an emulated program'
exits 0 gdb -batch -nx -x "$HIP_PATH/share/rosehip/gdb/rosehip.py" \
    -ex "break stencil.hip:$(line_of 'the call')" -ex run -ex lane -ex 'lane 0' -ex delete \
    -ex "break stencil.hip:$(line_of 'the call') if \$is_thread(37) && \$is_block(1)" -ex continue \
    -ex 'lane locals' -ex step -ex backtrace -ex 'lane print right - left' -ex finish -ex next \
    -ex 'lane thread 40' -ex 'lane print value' -ex 'lane print tile[threadIdx.x - 1]' ./debuggable
holds $'lane 1 of 32, active; mask 0xfffffffe\nthreadIdx = (1, 0, 0)\nblockIdx = (0, 0, 0)'
holds 'lane 0 of 32, not active'
holds $'t = 37\ni = 101'
grep -Eq "^#1 .*smooth \(\) at stencil.hip:$(line_of 'the call')" <<< "$said" || fail "$said"
holds ' = 201'
holds $'threadIdx = (40, 0, 0)\nblockIdx = (1, 0, 0)'
holds ' = 10712.5'
holds ' = 10609'

# With no script, going on from any instruction that addresses its own code keeps the result.
cat > everywhere.py << 'END'
import gdb
frame = gdb.selected_frame()
block = frame.block()
while block.function is None or not block.superblock.is_static:
    block = block.superblock
gdb.execute("delete")
for each in frame.architecture().disassemble(block.start, block.end - 1):
    if "(%rip)" in each["asm"] or each["asm"].startswith("adr"):
        gdb.Breakpoint(f"*{each['addr']}").ignore_count = 1 << 20
END
exits 0 gdb -batch -nx -ex 'set breakpoint pending on' -ex 'set environment ROSEHIP_THREADS 1' \
    -ex 'break smooth' -ex run -x everywhere.py -ex continue ./debuggable
holds 'Breakpoint 2 at'
holds 15750.5
