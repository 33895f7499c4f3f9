# The example is right as it stands, and the checker finds what its comment promises.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

"$NVCC" "$SOURCE_ROOT/examples/warp_sum.cu" -o sum
[[ $("$HIP_PATH/bin/rosehip" check ./sum) == PASS ]] || fail "the example is wrong, or not clean"
! "$HIP_PATH/bin/rosehip" check ./sum trust-the-warp 2> report || fail "the race is not found"
grep -q 'race in kernel sum' report || fail "another finding: $(cat report)"
