#include "compiler/cpu/target/stubs.h"

#include "base/text.h"

#include <elf.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { NO_SECTION, STRINGS, SYMBOLS, DYNAMIC, SECTION_COUNT };
enum { LONGEST_NAME = 31 };

/* As much as a linker reads. */
struct stub {
    Elf64_Ehdr header;
    Elf64_Shdr sections[SECTION_COUNT];
    Elf64_Sym no_symbol;
    Elf64_Dyn dynamic[2];
    struct {
        char empty, soname[LONGEST_NAME];
    } strings;
};

#define HOLDS(member) .sh_offset = offsetof(struct stub, member), .sh_size = sizeof stub.member

const char *make_stub_library(const char *soname, unsigned elf_machine)
{
    struct stub stub = {
        .header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
                               EV_CURRENT},
                   .e_type = ET_DYN,
                   .e_machine = (Elf64_Half)elf_machine,
                   .e_version = EV_CURRENT,
                   .e_shoff = offsetof(struct stub, sections),
                   .e_ehsize = sizeof(Elf64_Ehdr),
                   .e_shentsize = sizeof(Elf64_Shdr),
                   .e_shnum = SECTION_COUNT,
                   .e_shstrndx = STRINGS},
        .sections[STRINGS] = {.sh_type = SHT_STRTAB, HOLDS(strings)},
        .sections[SYMBOLS] = {.sh_type = SHT_DYNSYM,
                              HOLDS(no_symbol),
                              .sh_link = STRINGS,
                              .sh_info = 1, /* the first that is not local */
                              .sh_entsize = sizeof(Elf64_Sym)},
        .sections[DYNAMIC] = {.sh_type = SHT_DYNAMIC,
                              HOLDS(dynamic),
                              .sh_link = STRINGS,
                              .sh_entsize = sizeof(Elf64_Dyn)},
        .dynamic = {{.d_tag = DT_SONAME, .d_un.d_val = sizeof stub.strings.empty}},
    };
    snprintf(stub.strings.soname, sizeof stub.strings.soname, "%s", soname);
    int file = memfd_create(soname, 0);
    if (file < 0 || write(file, &stub, sizeof stub) != sizeof stub)
        return NULL;
    return string_format("/proc/self/fd/%d", file);
}
