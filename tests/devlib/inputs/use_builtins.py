"""Writes CHIP.hip for each chip named, with a kernel for each builtin that Clang accepts for it.

The names are strings in Clang's library. Clang itself says which chips have each, what its
parameters are, and which must be constants. The others come from memory, so that no call is folded.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

CLANG = f"{os.environ['LLVM_HOME']}/bin/clang-{os.environ['LLVM_VERSION']}"
PREFIX = "__builtin_amdgcn_"
INTEGER = r"(unsigned )?(_Bool|char|short|int|long|long long)"

# Operands for which 0, or any value, will not do: a pattern of names, the operand's place, a value.
OPERANDS = [
    (r"fence", 0, "__ATOMIC_ACQUIRE"),
    (r"fence", 1, '"agent"'),
    (r"atomic_(inc|dec)\d+", 2, "__ATOMIC_RELAXED"),
    (r"atomic_(inc|dec)\d+", 3, '"agent"'),
    (r"[su]icmpl?", 2, "32"),
    (r".*load_(to_)?lds", 2, "4"),
    (r"image_(load|sample).*", 0, "1"),
    (r"image_store.*", 1, "1"),
    (r"s_barrier_(signal|signal_isfirst|wait)", 0, "-1"),
    (r"s_[gs]etreg", 0, "1"),
    (r"s_setreg", 1, "0"),
    (r"set_fpenv", 0, f"{PREFIX}get_fpenv()"),
    (r"s_sendmsg_rtnl?", 0, "131"),
    (r"wave_reduce_.*", 1, "0"),
]
# LLVM wants constants for their integers, and Clang does not say so.
ALL_CONSTANT = r"div_scalef?|image_sample.*|interp_.*"
CASTS = [
    (r".*atomic_fadd_v2.*", "(void)"),  # Clang gives their results the wrong type
    (r"(dispatch|implicitarg)_ptr", "*(int *)"),  # they can only be read through
    (r"get_fpenv", "(int)"),  # its high word has the exception flags
]


def ask_clang(chip: str, lines: list[str], *flags: str) -> str:
    target = ["--target=amdgcn-amd-amdhsa", f"-mcpu={chip}", "-nogpulib", "-ferror-limit=0"]
    command = [CLANG, *target, "-fno-caret-diagnostics", "-w", *flags, "-xc", "-"]
    done = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True, check=False)
    return done.stdout + done.stderr


def all_names() -> list[str]:
    program = shutil.which(CLANG) or sys.exit(f"there is no {CLANG}")
    libraries = subprocess.check_output(["ldd", program], text=True)
    library = next(iter(re.findall(r"/\S*libclang-cpp\S*", libraries)), program)
    found = re.findall(PREFIX.encode() + rb"(\w+)\0", Path(library).read_bytes())
    return sorted({name.decode() for name in found})


def accepted(chip: str, names: list[str]) -> list[str]:
    tests = [f"#if __has_builtin({PREFIX}{name})\n{name}\n#endif" for name in names]
    return ask_clang(chip, tests, "-E", "-P").split()


def parameter_types(chip: str, names: list[str]) -> dict[str, list[str]]:
    lines = ["void mention(void) {", *(f"{PREFIX}{name};" for name in names), "}"]
    tree = ask_clang(chip, lines, "-fsyntax-only", "-Xclang", "-ast-dump")
    tree = tree.replace("long long *", "long *")  # what HIP takes from the host for 64 bits
    declarations = re.findall(rf"FunctionDecl .* {PREFIX}(\w+) .*\n((?:.*ParmVarDecl.*\n)*)", tree)
    return {name: re.findall(r"ParmVarDecl[^']*'([^']*)'", rest) for name, rest in declarations}


def call(name: str, types: list[str], constants: set[int]) -> str:
    operands = [
        "0" if place in constants else f"*(__typeof__({type_name}) *)(memory + {256 * place})"
        for place, type_name in enumerate(types)
    ]
    for pattern, place, value in OPERANDS:
        if re.fullmatch(pattern, name):
            operands[place] = value
    cast = next((cast for pattern, cast in CASTS if re.fullmatch(pattern, name)), "")
    return f"{cast}{PREFIX}{name}({', '.join(operands)})"


def find_constants(chip: str, types: dict[str, list[str]]) -> dict[str, set[int]]:
    """Tries each integer operand as the only variable one, on a line of its own."""
    integers = {
        name: {place for place, each in enumerate(types[name]) if re.fullmatch(INTEGER, each)}
        for name in types
    }
    trials = [(name, place) for name in types for place in integers[name]]
    lines = [f"{call(name, types[name], integers[name] - {place})};" for name, place in trials]
    errors = ask_clang(chip, ["void try(char *memory) {", *lines, "}"], "-fsyntax-only")
    constants = {
        name: integers[name] if re.fullmatch(ALL_CONSTANT, name) else set() for name in types
    }
    for line in re.findall(r"<stdin>:(\d+):\d+: error: .*constant", errors):
        name, place = trials[int(line) - 2]
        constants[name].add(place)
    return constants


# `call, Sink{}` stores the result if there is one. Two kinds of vector have the same mangled name,
# so each line has a type of its own.
PRELUDE = """#define _Bool bool
template <int line> struct Sink { char *memory; };
template <class T, int line> __attribute__((device)) void operator,(T value, Sink<line> sink)
{
    *(T *)sink.memory = value;
}
"""


def write_kernels(chip: str, names: list[str]) -> None:
    types = parameter_types(chip, accepted(chip, names))
    constants = find_constants(chip, types)
    kernels = [
        f'extern "C" __attribute__((global)) void use_{name}(char *memory) '
        f"{{ {call(name, types[name], constants[name])}, Sink<__LINE__>{{memory}}; }}\n"
        for name in types
    ]
    Path(f"{chip}.hip").write_text(PRELUDE + "".join(kernels))


def main() -> None:
    names = all_names()
    for chip in sys.argv[1:]:
        write_kernels(chip, names)


main()
