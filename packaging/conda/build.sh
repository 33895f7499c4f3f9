# The prefix has a folder of its own, since the environment's Clang would read its bin/clang.cfg.
set -euo pipefail

home=$PREFIX/opt/rosehip
mkdir -p "$PREFIX"/{bin,opt}
cp -RP "$STAGE" "$home"
ln -sr "$PREFIX" "$home/lib/rosehip/kit"
cp "$home/share/doc/rosehip/LICENSE" . # for the recipe

# Programs are linked with the environment's C++ library, and their run path is the prefix's lib/.
ln -s rosehip/kit/lib/{libstdc++.so.6,libgcc_s.so.1} "$home/lib"

for program in amdclang amdclang++ hipcc hipconfig rocm_agent_enumerator rosehip; do
    ln -s "../opt/rosehip/bin/$program" "$PREFIX/bin"
done
