# Runs the programs that tests/check/inputs/scenario.h describes. A test ends with: exit $wrong
# shellcheck disable=SC2034 # the test reads it
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

wrong=0

# judge SOURCE NAME FINDING CHECKS
judge() {
    local status=0 output kinds problem='' line cpu=${ROSEHIP_CPU:-}
    [[ $2 != lanes_*_loop ]] || cpu=generic-8 # wider vectors would keep it
    output=$(ROSEHIP_CPU=$cpu "$HIP_PATH/bin/rosehip" check --checks="$4" ./program "$2" 2>&1) || status=$?
    kinds=$(sed -n 's/^rosehip: \([a-z-]*\) in .*/\1/p' <<< "$output" | sort -u | xargs)
    if [[ $status != "$([[ $3 == nothing ]] && echo 0 || echo 66)" || $output == *failed:* ]]; then
        problem="status $status"
    elif [[ ${kinds:-nothing} != "$3" ]]; then
        problem="found $kinds"
    fi
    while IFS=: read -r line _; do
        [[ $output == *"${1##*/}:$line: "* ]] || problem="line $line is not named"
    done < <(grep -En "; +//.* $2( |$)" "$1")
    [[ -z $problem ]] || { echo "$2 with $4: $problem"$'\n'"$output" && wrong=1; }
}

# run_all SOURCE FLAG...: with every check, and with the one that the finding needs
run_all() {
    local name finding compiler=$HIPCC
    [[ $1 != *.cu ]] || compiler=$NVCC
    "$compiler" "$@" -o program
    while read -r name finding; do
        judge "$1" "$name" "$finding" all
        [[ $* == *-O2* ]] || continue
        case $finding in
        out-of-bounds | use-after-free | misaligned) judge "$1" "$name" "$finding" memory ;;
        uninitialized) judge "$1" "$name" "$finding" init ;;
        barrier | inactive-lane | warp-mask) judge "$1" "$name" "$finding" sync ;;
        race) ROSEHIP_THREADS=1 judge "$1" "$name" "$finding" race ;;
        esac
    done < <(sed -n 's/^SCENARIO(\(.*\), "\(.*\)")$/\1 \2/p' "$1")
}
