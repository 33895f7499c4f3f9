#include "tools/hipcc/objects.h"

#include "base/archive.h"
#include "base/file.h"

#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Where Clang's -fembed-offload-object puts a file. Linkers drop this section. */
#define DEVICE_SECTION ".llvm.offloading"

/* Where Clang puts the device code of a relocatable CUDA object. */
#define CUDA_DEVICE_SECTION "__nv_relfatbin"
#define CUDA_CONSTRUCTOR "__cuda_module_ctor"

/* Members of archives are not aligned, so records are copied out. */
struct span {
    const char *bytes;
    size_t size;
};

/* Empty if it does not fit. */
static struct span part_of(struct span whole, uint64_t offset, uint64_t size)
{
    bool fits = offset <= whole.size && size <= whole.size - offset;
    return fits ? (struct span){whole.bytes + offset, size} : (struct span){"", 0};
}

static bool copy_out(struct span whole, uint64_t offset, void *out, size_t size)
{
    struct span part = part_of(whole, offset, size);
    memcpy(out, part.bytes, part.size);
    return part.size;
}

static const char *string_at(struct span table, uint64_t offset)
{
    return offset < table.size && !table.bytes[table.size - 1] ? table.bytes + offset : "";
}

static struct span contents_of(struct span file, Elf64_Shdr section)
{
    return part_of(file, section.sh_offset, section.sh_size);
}

struct elf {
    struct span file, names; /* of the sections */
    uint64_t first_section, section_count;
};

static Elf64_Shdr section_at(const struct elf *elf, uint64_t index)
{
    Elf64_Shdr section = {0};
    copy_out(elf->file, elf->first_section + index * sizeof section, &section, sizeof section);
    return section;
}

/* Returns false unless the file is an object. */
static bool open_elf(struct span file, struct elf *out)
{
    Elf64_Ehdr header;
    if (!copy_out(file, 0, &header, sizeof header) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_type != ET_REL)
        return false;
    *out = (struct elf){.file = file, .first_section = header.e_shoff};
    /* Section 0 holds the numbers that are too large for the header. */
    Elf64_Shdr first = section_at(out, 0);
    uint64_t count = header.e_shnum ? header.e_shnum : first.sh_size;
    uint64_t names_index = header.e_shstrndx == SHN_XINDEX ? first.sh_link : header.e_shstrndx;
    out->section_count = count < file.size / sizeof first ? count : file.size / sizeof first;
    out->names = contents_of(file, section_at(out, names_index));
    return true;
}

static void read_bundles(struct device_object *object, struct span section)
{
    for (size_t at = 0; at < section.size;) {
        if (!section.bytes[at]) { /* padding */
            at++;
            continue;
        }
        struct bundle *bundle;
        enum bundle_status status = bundle_parse(section.bytes + at, section.size - at, &bundle);
        if (status == BUNDLE_FOREIGN) /* OpenMP uses the section too */
            return;
        if (status != BUNDLE_OK)
            die("%s: %s", object->file, bundle_status_text(status));
        need(array_push(&object->bundles, bundle));
        at += bundle->size;
    }
}

static void read_symbols(struct device_objects *objects, struct device_object *object,
                         struct span symbols, struct span names)
{
    Elf64_Sym symbol;
    for (size_t at = 0; copy_out(symbols, at, &symbol, sizeof symbol); at += sizeof symbol) {
        const char *name = string_at(names, symbol.st_name);
        const char *id = string_after(name, FATBIN_SYMBOL);
        if (!id && (id = string_after(name, REGISTER_SYMBOL)))
            object->is_cuda = true;
        if (symbol.st_shndx == SHN_UNDEF && string_after(name, "__kmpc_"))
            objects->call_llvm_openmp = true;
        if (id && ELF64_ST_BIND(symbol.st_info) != STB_LOCAL)
            strings_add(symbol.st_shndx == SHN_UNDEF ? &object->wanted_ids : &objects->linked_ids,
                        id);
    }
}

static void scan_object(struct device_objects *objects, const char *path, struct span file)
{
    struct elf elf;
    if (!open_elf(file, &elf))
        return;
    struct device_object object = {.file = path};
    for (uint64_t i = 0; i < elf.section_count; i++) {
        Elf64_Shdr section = section_at(&elf, i);
        const char *name = string_at(elf.names, section.sh_name);
        if (section.sh_type == SHT_SYMTAB)
            read_symbols(objects, &object, contents_of(file, section),
                         contents_of(file, section_at(&elf, section.sh_link)));
        else if (equal(name, DEVICE_SECTION) || equal(name, CUDA_DEVICE_SECTION))
            read_bundles(&object, contents_of(file, section));
    }
    if (object.bundles.count)
        need(array_push(&objects->found, object));
}

/* Empty if it cannot be read. It stays mapped, since bundles point into it. */
static struct span map_file(const char *path)
{
    struct stat status;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    size_t size = descriptor >= 0 && fstat(descriptor, &status) == 0 ? status.st_size : 0;
    const char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (descriptor >= 0)
        close(descriptor);
    return bytes == MAP_FAILED ? (struct span){"", 0} : (struct span){bytes, size};
}

/* A thin archive names its members from its own folder. */
static struct span map_member(const char *archive, const struct archive_member *member)
{
    int folder = member->name[0] == '/' ? 0 : (int)(path_name(archive) - archive);
    char *path = string_format("%.*s%.*s", folder, archive, (int)member->name_size, member->name);
    need(path);
    struct span file = map_file(path);
    free(path);
    return file;
}

void objects_scan(struct device_objects *objects, const char *path)
{
    struct span file = map_file(path);
    struct archive archive;
    if (!archive_open(&archive, file.bytes, file.size)) {
        scan_object(objects, path, file);
        return;
    }
    for (struct archive_member member; archive_next(&archive, &member);)
        scan_object(objects, path,
                    archive.thin ? map_member(path, &member)
                                 : (struct span){member.bytes, member.size});
}

static void set_id(struct text *file, const char *id)
{
    static const char *const symbols[] = {REGISTER_SYMBOL, WRAPPER_SYMBOL};
    const char *end = file->data + file->size;
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        size_t length = strlen(symbols[i]);
        for (char *next = file->data; (next = memmem(next, end - next, symbols[i], length));) {
            next += length;
            memcpy(next, id, strnlen(id, strspn(next, "0123456789abcdef")));
        }
    }
}

/* Whether the relocation names Clang's constructor, itself or as a place in its section. */
static bool is_registration(const struct elf *elf, Elf64_Shdr table, Elf64_Rela relocation)
{
    struct span symbols = contents_of(elf->file, table);
    struct span names = contents_of(elf->file, section_at(elf, table.sh_link));
    Elf64_Sym base = {0}, symbol;
    copy_out(symbols, ELF64_R_SYM(relocation.r_info) * sizeof base, &base, sizeof base);
    for (size_t at = 0; copy_out(symbols, at, &symbol, sizeof symbol); at += sizeof symbol)
        if (equal(string_at(names, symbol.st_name), CUDA_CONSTRUCTOR))
            return symbol.st_shndx == base.st_shndx &&
                   symbol.st_value == base.st_value + relocation.r_addend;
    return false;
}

/* If it is the last of these constructors, each of the others moves one place on. */
static void register_first(const struct elf *elf, Elf64_Shdr section, struct text *file)
{
    struct span list = contents_of(elf->file, section);
    Elf64_Rela moving, next;
    if (!copy_out(list, list.size - sizeof moving, &moving, sizeof moving) ||
        !is_registration(elf, section_at(elf, section.sh_link), moving))
        return;
    for (size_t at = 0; copy_out(list, at, &next, sizeof next); at += sizeof next) {
        moving.r_offset = next.r_offset;
        memcpy(file->data + section.sh_offset + at, &moving, sizeof moving);
        moving = next;
    }
}

void objects_finish_cuda(const char *path, const char *id)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    struct text file = read_or_die(path);
    struct elf elf;
    if (open_elf((struct span){file.data, file.size}, &elf)) {
        set_id(&file, id);
        for (uint64_t i = 0; i < elf.section_count; i++)
            if (equal(string_at(elf.names, section_at(&elf, i).sh_name), ".rela.init_array"))
                register_first(&elf, section_at(&elf, i), &file);
        write_or_die(path, file.data, file.size);
    }
    text_free(&file);
}
