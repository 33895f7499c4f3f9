#include "base/machine/traps.h"

#ifdef MACHINE_X86_64

#include <cpuid.h>
#include <string.h>
#include <ucontext.h>

enum { KEYS_COMPONENT = 9 };

/* Of the keys' register in the XSAVE area. A virtual machine takes long to tell. */
static unsigned keys_offset;

static const greg_t *registers_of(const void *context)
{
    return ((const ucontext_t *)context)->uc_mcontext.gregs;
}

static greg_t *registers_to_change(void *context)
{
    return ((ucontext_t *)context)->uc_mcontext.gregs;
}

bool traps_are_known(void)
{
    enum { XSAVE_LEAF = 0xd };
    unsigned size, unused;
    return __get_cpuid_count(XSAVE_LEAF, KEYS_COMPONENT, &size, &keys_offset, &unused, &unused) &&
           size;
}

const void *trap_instruction(const void *context)
{
    return (const void *)registers_of(context)[REG_RIP];
}

struct trap_access trap_access(const void *context)
{
    enum { WRITE_ERROR = 2, LOCK = 0xf0, NARROW = 0x66, REX = 0x40, EXCHANGE = 0x86 };
    const uint8_t *code = trap_instruction(context);
    code += *code == NARROW;
    code += (*code & 0xf0) == REX;
    return (struct trap_access){.writes = registers_of(context)[REG_ERR] & WRITE_ERROR,
                                .is_atomic_update = *code == LOCK || (*code & ~1) == EXCHANGE};
}

void trap_set_rights(void *context, int key, unsigned rights)
{
    enum { HEADER_OFFSET = 512, BITS_PER_KEY = 2, KEY_MASK = 3 };
    char *area = (char *)((ucontext_t *)context)->uc_mcontext.fpregs;
    uint64_t present;
    uint32_t keys = 0;
    memcpy(&present, area + HEADER_OFFSET, sizeof present);
    if (present >> KEYS_COMPONENT & 1)
        memcpy(&keys, area + keys_offset, sizeof keys);
    keys = (keys & ~((uint32_t)KEY_MASK << key * BITS_PER_KEY)) | rights << key * BITS_PER_KEY;
    present |= 1 << KEYS_COMPONENT;
    memcpy(area + keys_offset, &keys, sizeof keys);
    memcpy(area + HEADER_OFFSET, &present, sizeof present);
}

void trap_set_stepping(void *context, bool steps)
{
    enum { TRAP_FLAG = 0x100 };
    greg_t *flags = &registers_to_change(context)[REG_EFL];
    *flags = steps ? *flags | TRAP_FLAG : *flags & ~TRAP_FLAG;
}

void trap_call_arguments(const void *context, long out_arguments[TRAP_CALL_ARGUMENTS])
{
    static const int order[] = {REG_RDI, REG_RSI, REG_RDX, REG_R10, REG_R8, REG_R9};
    for (int i = 0; i < TRAP_CALL_ARGUMENTS; i++)
        out_arguments[i] = registers_of(context)[order[i]];
}

void trap_finish_call(void *context, long result)
{
    registers_to_change(context)[REG_RAX] = result;
}

void trap_repeat_call(void *context, long number)
{
    enum { SYSCALL_BYTES = 2 };
    registers_to_change(context)[REG_RAX] = number;
    registers_to_change(context)[REG_RIP] -= SYSCALL_BYTES;
}

struct trap_return trap_return_of(const struct sigaction *action)
{
    enum { RESTORER_BYTES = 16 }; /* it loads the call's number, and makes the call */
    return (struct trap_return){(uintptr_t)action->sa_restorer, RESTORER_BYTES};
}

#endif
