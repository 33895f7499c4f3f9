# scripts/check-layers finds each way to break the table of folders, in a small tree of its own.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

mkdir -p docs src/{low,high} obj/src/{low,high}
# shellcheck disable=SC2016 # the backquotes are Markdown's
table() { printf '| `src/low/` | below | %s |\n| `src/high/` | above | `low` |\n' "$1" > docs/architecture.md; }
low() {
    echo "$1" > src/low/low.c
    "${CC:-cc}" -Isrc -c src/low/low.c -o obj/src/low/low.o
}
check() { "$SOURCE_ROOT/scripts/check-layers" obj; }

table ''
echo 'int high(void);' > src/high/high.h
echo 'int low(void); int high(void) { return low(); }' > src/high/high.c
"${CC:-cc}" -c src/high/high.c -o obj/src/high/high.o
low 'int low(void) { return 1; }'
prints '' check

low '#include "high/high.h"'
refuses 'src/low/low.c may not include high/high.h' check
low 'int high(void); int low(void) { return high(); }'
refuses 'src/low/low.c may not use high of src/high/high.c' check
low 'int has_avx512;'
refuses 'src/low/low.c names an instruction set: avx' check

low 'int low(void) { return 1; }'
# shellcheck disable=SC2016
table '`high`'
refuses 'the row of low names high, which is not above it' check
table ''
mkdir src/new && touch src/new/new.h
refuses 'has no row for src/new/' check
