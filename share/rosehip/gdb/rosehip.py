"""Adds the command `lane` to gdb, for HIP kernels that Rosehip runs on the CPU.

    gdb -x PREFIX/share/rosehip/gdb/rosehip.py ./program

gdb sees a wave as one thread, and each of its variables as an array with an element for each lane.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

import gdb  # type: ignore[import]

WAVE_VARIABLE = "__rosehip_wave"  # laid out by src/compiler/cpu/widen/debug.c
THIS_VARIABLE = "__this"
LANES_TYPE = "rosehip_lanes"
FINDING_STOP = "rosehip_finding_stop"  # these two are in src/runtime/check/findings.c
FINDING_THREAD = "*(int *) &rosehip_finding_thread"

Index = tuple[int, ...]


class Wave:
    """The wave that the selected frame belongs to."""

    def __init__(self, frame: gdb.Frame | None = None) -> None:
        frame = frame or gdb.selected_frame()
        while frame is not None and frame.type() == gdb.INLINE_FRAME:
            frame = frame.older()
        try:
            value = frame.read_var(WAVE_VARIABLE)
        except (ValueError, RuntimeError):
            raise gdb.GdbError("This frame is not in a kernel that was built with -g.") from None
        words = [int(value[i]) for i in range(12)]
        self.mask, self.size, self.first_thread = words[:3]
        self.block_index, self.block, self.grid = (tuple(words[i : i + 3]) for i in (3, 6, 9))

    def thread_index(self, lane: int) -> Index:
        number = self.first_thread + lane
        width, height, _ = self.block
        return (number % width, number // width % height, number // width // height)

    def lane_of(self, thread: Index) -> int | None:
        return next((i for i in range(self.size) if self.thread_index(i) == thread), None)

    def is_active(self, lane: int) -> bool:
        return bool(self.mask >> lane & 1)

    def built_ins(self, lane: int) -> dict[str, Index]:
        return {
            "threadIdx": self.thread_index(lane),
            "blockIdx": self.block_index,
            "blockDim": self.block,
            "gridDim": self.grid,
        }


def visible_symbols() -> Iterator[gdb.Symbol]:
    """The variables of the selected frame, innermost first."""
    seen = {WAVE_VARIABLE}
    block = gdb.selected_frame().block()
    while block is not None:
        for symbol in block:
            if symbol.is_variable and symbol.name not in seen:
                seen.add(symbol.name)
                yield symbol
        block = None if block.function else block.superblock


def is_per_lane(symbol: gdb.Symbol) -> bool:
    return bool(symbol.type.name == LANES_TYPE)


def fields_of(record: gdb.Value) -> Iterator[tuple[str, gdb.Value]]:
    """Those of its bases and unnamed members too, after its own."""
    fields = [field for field in record.type.strip_typedefs().fields() if hasattr(field, "bitpos")]
    yield from ((f.name, record[f]) for f in fields if f.name and not f.is_base_class)
    for field in fields:
        if (field.is_base_class or not field.name) and is_record(record[field]):
            yield from fields_of(record[field])


def is_record(value: gdb.Value) -> bool:
    return value.type.strip_typedefs().code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION)


def referent(value: gdb.Value) -> gdb.Value:
    references = (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
    return value.referenced_value() if value.type.strip_typedefs().code in references else value


def lane_values(lane: int) -> dict[str, gdb.Value]:
    """What each name means to the lane: its variables, then a lambda's captures, then members. In
    a lambda the compiler's `this` is the closure, and the source's is one of the captures."""
    frame = gdb.selected_frame()
    values = {s.name: s.value(frame)[lane] for s in visible_symbols() if is_per_lane(s)}
    others = {s.name for s in visible_symbols() if not is_per_lane(s) and is_local(s, frame)}
    owner = values.pop(THIS_VARIABLE, None)
    if owner is not None:
        values["this"] = owner
    while owner is not None:
        record, owner = owner.dereference(), None
        for name, value in fields_of(record):
            if name in ("this", "__this"):
                owner = values["this"] = value.address if is_record(value) else value
            elif name not in others:
                values.setdefault(name, value)
    return values


def is_local(symbol: gdb.Symbol, frame: gdb.Frame) -> bool:
    """Whether a shared or device variable was declared within the function, and so hides a member."""
    function = frame.function()
    return bool(function and symbol.symtab == function.symtab and symbol.line >= function.line)


def parse_index(text: str) -> Index:
    if not re.fullmatch(r"\d+(\s*,\s*\d+){0,2}", text.strip()):
        raise gdb.GdbError(f"'{text}' is not X, X,Y or X,Y,Z.")
    return (*(int(part) for part in text.split(",")), 0, 0)[:3]


class Lane(gdb.Command):  # type: ignore[misc]
    """Select and inspect one lane of the wave that has stopped.

    lane                 Show the selected lane, its threadIdx and its blockIdx.
    lane N               Select lane N. Until then, the first active lane is selected.
    lane thread X,Y,Z    Select the lane with this threadIdx.
    lane locals          Print the lane's arguments, local variables, captures and members.
    lane print EXPR      Print an expression as the lane sees it.

    To stop at one thread: break LINE if $is_thread(X, Y, Z) && $is_block(X, Y, Z)"""

    def __init__(self) -> None:
        super().__init__("lane", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)
        self.chosen: int | None = None

    def selected(self, wave: Wave) -> int:
        if self.chosen is not None and self.chosen < wave.size:
            return self.chosen
        return next((i for i in range(wave.size) if wave.is_active(i)), 0)

    def show(self, wave: Wave) -> None:
        lane = self.selected(wave)
        state = "active" if wave.is_active(lane) else "not active"
        print(f"lane {lane} of {wave.size}, {state}; mask {wave.mask:#x}")
        print(f"threadIdx = {wave.thread_index(lane)}")
        print(f"blockIdx = {wave.block_index}")

    def print_locals(self, wave: Wave) -> None:
        for name, value in lane_values(self.selected(wave)).items():
            try:
                print(f"{name} = {referent(value)}")
            except gdb.MemoryError:
                print(f"{name} = <not set yet>")

    def print_expression(self, wave: Wave, expression: str) -> None:
        lane = self.selected(wave)
        built_ins = wave.built_ins(lane)
        if expression in built_ins:
            print(f"{expression} = {built_ins[expression]}")
            return
        values = lane_values(lane)

        def substitute(match: re.Match[str]) -> str:
            name, axis = match["name"], match["axis"]
            if name in built_ins and axis:
                return f"{built_ins[name]['xyz'.index(axis[1])]}u"
            if name not in values:
                return match[0]
            # A closure's type has no name that an expression could spell.
            value, handle = referent(values[name]), f"_rosehip_{match.start()}"
            has_address = value.address is not None  # a bit field has none
            gdb.set_convenience_variable(handle, value.address if has_address else value)
            return f"({'*' if has_address else ''}${handle}){axis or ''}"

        # A name, unless it is a member or lies in a literal.
        names = r"""("[^"]*"|'[^']*')|(?<![\w.$])(?<!->)(?<!::)(?P<name>[^\W\d]\w*)(?P<axis>\.[xyz]\b)?"""
        gdb.execute("print " + re.sub(names, substitute, expression))

    def select(self, wave: Wave, lane: int | None, asked: str) -> None:
        if lane is None or lane >= wave.size:
            first, last = wave.thread_index(0), wave.thread_index(wave.size - 1)
            raise gdb.GdbError(f"This wave has no {asked}: it holds threads {first} to {last}.")
        self.chosen = lane
        self.show(wave)

    def invoke(self, argument: str, from_tty: bool) -> None:
        wave = Wave()
        word, _, rest = argument.strip().partition(" ")
        if not word:
            self.show(wave)
        elif word.isdigit():
            self.select(wave, int(word), f"lane {word}")
        elif word == "thread":
            self.select(wave, wave.lane_of(parse_index(rest)), f"thread {rest}")
        elif word == "locals":
            self.print_locals(wave)
        elif word in ("print", "p"):
            self.print_expression(wave, rest.strip())
        else:
            raise gdb.GdbError(f"Unknown word '{word}'; see `help lane`.")


def index_of(values: tuple[gdb.Value, ...]) -> Index:
    return (*(int(value) for value in values), 0, 0, 0)[:3]


class IsThread(gdb.Function):  # type: ignore[misc]
    """$is_thread(X[, Y[, Z]]): whether that thread is active in this wave. If so, selects it."""

    def __init__(self, command: Lane) -> None:
        super().__init__("is_thread")
        self.command = command

    def invoke(self, *values: gdb.Value) -> bool:
        try:
            wave = Wave()
        except gdb.GdbError:
            return False
        lane = wave.lane_of(index_of(values))
        if lane is None or not wave.is_active(lane):
            return False
        self.command.chosen = lane
        return True


class IsBlock(gdb.Function):  # type: ignore[misc]
    """$is_block(X[, Y[, Z]]): whether this wave belongs to that block."""

    def __init__(self) -> None:
        super().__init__("is_block")

    def invoke(self, *values: gdb.Value) -> bool:
        try:
            return Wave().block_index == index_of(values)
        except gdb.GdbError:
            return False


class FindingStop(gdb.Breakpoint):  # type: ignore[misc]
    """Stops when the checker has printed a finding, and selects the frame and the lane at fault."""

    def __init__(self, command: Lane) -> None:
        super().__init__(FINDING_STOP, internal=True)
        self.silent = True
        self.command = command
        gdb.events.stop.connect(self.on_stop)

    def on_stop(self, event: gdb.StopEvent) -> None:
        if self not in getattr(event, "breakpoints", ()):
            return
        frame = gdb.newest_frame()
        runtime = gdb.solib_name(frame.pc())
        while frame.older() is not None and not self.is_programs(frame, runtime):
            frame = frame.older()
        frame.select()
        print("Stopped at the checker's finding.")
        gdb.execute("frame")
        thread = int(gdb.parse_and_eval(FINDING_THREAD))
        try:
            wave = Wave(frame)
        except gdb.GdbError:
            if thread >= 0:
                print("Build with -g to see the kernel's lines and variables.")
            return
        lane = thread - wave.first_thread
        self.command.chosen = lane if 0 <= lane < wave.size else None
        self.command.show(wave)

    @staticmethod
    def is_programs(frame: gdb.Frame, runtime: str | None) -> bool:
        is_relay = (frame.name() or "").startswith("check.")
        return gdb.solib_name(frame.pc()) != runtime and not is_relay


def run_to_finding() -> None:
    """For `rosehip check --gdb`. There is nothing to look at if the program ends."""
    # This keeps gdb from saying that the runtime is not loaded yet.
    gdb.execute("python FindingStop(lane_command)", to_string=True)
    gdb.execute("set print inferior-events off")
    gdb.execute("run")
    if not gdb.selected_inferior().pid:
        gdb.execute("quit")


def await_kernel(point: gdb.Breakpoint) -> None:
    """A kernel's code is loaded at its first launch. Until then, gdb slides a breakpoint at one of
    its lines down into the next function of the host, where it is not wanted."""
    asked = re.search(r"(?:^|:|-line )(\d+)$", point.location or "")
    for location in getattr(point, "locations", ()) if asked else ():
        block = gdb.block_for_pc(location.address)
        while block is not None and block.function is None:
            block = block.superblock
        if asked and block is not None and block.function.line > int(asked[1]):
            location.enabled = False
            print(f"Line {asked[1]} has no code yet: the breakpoint waits for its kernel.")


lane_command = Lane()
IsThread(lane_command)
IsBlock()
gdb.events.breakpoint_created.connect(await_kernel)
gdb.execute("set breakpoint pending on")
# gdb 13 would go on from a breakpoint by running a copy of the instruction, and copies some wrongly.
gdb.execute("set displaced-stepping off")
# Otherwise each step would be interrupted by other blocks that reach a breakpoint.
if "ROSEHIP_THREADS" not in os.environ:
    gdb.execute("set environment ROSEHIP_THREADS 1")
