# Clang takes the C++ library of the g++ in PATH, unless a flag chooses or that has its own C library.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

# As a cluster's module lays it out.
folder="$PWD/a module/lib/gcc/$(g++ -dumpmachine)/99"
mkdir -p "$folder" bin
touch "$folder"/{crtbegin.o,libgcc.a} empty.cpp
cat > bin/g++ << EOF
#!/bin/sh
case \$1 in
-print-libgcc-file-name) echo "$folder/libgcc.a" ;;
-print-file-name=libstdc++.so) echo "\${LIBRARY-/somewhere/}libstdc++.so" ;;
-print-sysroot) echo "\$ROOT" ;;
esac
EOF
chmod +x bin/g++
PATH=$PWD/bin:$PATH

takes_it() { "$@" 2>&1 | grep -F 'a module' > /dev/null; }
takes_it "$HIPCC" -### empty.cpp || fail "hipcc ignores the module"
takes_it "$NVCC" --dryrun -x cu -c empty.cpp || fail "nvcc ignores the module"
! takes_it "$HIPCC" -### --gcc-toolchain=/usr empty.cpp || fail "the flag is overruled"
! takes_it env ROOT=/conda/sysroot "$HIPCC" -### empty.cpp || fail "two C libraries are mixed"
! takes_it env LIBRARY= "$HIPCC" -### empty.cpp || fail "it has no C++ library"
