# `rosehip test` on each kind of file, with passes, failures and skips.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
suite="suite à moi"
mkdir -p "$suite/deep" tmp
export TMPDIR=$PWD/tmp

sed 's/$/\r/' > "$suite/deep/old style.cpp" << 'EOF'
/* HIT_START
 * BUILD: %t %s ../test_common.cpp HIPCC_OPTIONS -DEXTRA=1 NVCC_OPTIONS -bad
 * BUILD_CMD: note.txt cp %S/note %T/note.txt
 * TEST: %t --N 2K
 * TEST_NAMED: %t silent --tests 1
 * TEST_NAMED: %t skips --tests 2
 * TEST_NAMED: %t hangs --tests 3
 * TEST_NAMED: %t excluded EXCLUDE_HIP_PLATFORM amd
 * HIT_END
 */
#include "test_common.h"
int main(int argc, char **argv)
{
    HipTest::parseStandardArguments(argc, argv, true);
    if (p_tests == 3) pause();
    if (p_tests > 0) return p_tests == 2 ? 127 : 0;
    HIPASSERT(N == 2048 * EXTRA && access("note.txt", R_OK) == 0)
    int *a, *b, *c, *A, *B, *C;
    HipTest::initArrays(&a, &b, &c, &A, &B, &C, N);
    HIPCHECK(hipMemcpy(a, A, N * sizeof *a, hipMemcpyDefault))
    HIPCHECK(hipMemcpy(b, B, N * sizeof *a, hipMemcpyDefault))
    HipTest::vectorADD<<<HipTest::setNumBlocks(blocksPerCU, 64, N), 64>>>(a, b, c, N);
    HIPCHECK(hipMemcpy(C, c, N * sizeof *a, hipMemcpyDefault))
    HipTest::checkVectorADD(A, B, C, N);
    passed();
}
EOF
touch "$suite/deep/note"
cat > "$suite/cases.cc" << 'EOF'
#include <hip_test_common.hh>
TEST_CASE("holds, with a comma") { HIP_CHECK(hipDeviceSynchronize()); }
TEST_CASE("breaks <here>") { puts("\x1b\xff é"); HIP_CHECK(hipSetDevice(999)); }
EOF
cp "$HERE/inputs/answer.hip" "$suite"
echo 'int main() { return undeclared; }' > "$suite/broken.hip"
echo 'int helper() { return 1; }' > "$suite/no test.cpp"

refuses '^3 passed, 4 failed$' "$HIP_PATH/bin/rosehip" test -O0 --timeout=5 --junit=results.xml "$suite"
for line in '^2 skipped' 'silent: it did not print PASSED' 'hangs: it ran past its time limit' \
    'broken.hip:1:.*undeclared' 'hipErrorInvalidDevice' '^ok .*holds, with a comma'; do
    grep -Eaq "$line" <<< "$said" || fail "nothing matches '$line' in: $said"
done
prints '9 4 2' python3 -c 'import xml.etree.ElementTree as tree
suite = tree.parse("results.xml")
print(*(len(suite.findall(".//" + tag)) for tag in ("testcase", "failure", "skipped")))'
empty "$TMPDIR"
refuses 'no tests were found' "$HIP_PATH/bin/rosehip" test tmp

# A program that is absent, or that the loader refuses, has not asked to be skipped.
mkdir unloadable
cat > unloadable/test.cpp << 'EOF'
/* HIT_START
 * BUILD_CMD: lacks cc -shared -x c /dev/null -o libgone.so && cc -x c %S/%s -Wl,--no-as-needed -L. -lgone -o lacks
 * TEST: lacks
 * TEST: absent
 * HIT_END
 */
int main() {}
EOF
refuses '^0 passed, 2 failed$' "$HIP_PATH/bin/rosehip" test unloadable
holds 'there is no'
