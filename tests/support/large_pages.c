/* For LD_PRELOAD: makes a program that uses librosehip see another kernel of Linux, with pages of
 * $PAGE_KIB KiB and addresses of $ADDRESS_BITS bits. Mappings start and end on such pages, and a
 * call that names part of one, which that kernel would refuse, ends the program. */
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { OWN_PAGE = 4096 };

/* The compiler and other children are left as they are. */
extern int hipInit(unsigned flags) __attribute__((weak));

static size_t setting(const char *name)
{
    return hipInit && getenv(name) ? strtoul(getenv(name), NULL, 10) : 0;
}

int getpagesize(void)
{
    static int page;
    return page ?: (page = (int)setting("PAGE_KIB") << 10 ?: OWN_PAGE);
}

long sysconf(int name)
{
    long value = ((long (*)(int))dlsym(RTLD_NEXT, "sysconf"))(name);
    if (name == _SC_PHYS_PAGES || name == _SC_AVPHYS_PAGES)
        return value / (getpagesize() / OWN_PAGE);
    return name == _SC_PAGESIZE ? getpagesize() : value;
}

static size_t whole(size_t size)
{
    return size + -size % (size_t)getpagesize();
}

static void require_aligned(const char *call, uintptr_t address)
{
    if (whole(address) == address)
        return;
    fprintf(stderr, "%s names %#lx, which is not the start of a page\n", call, address);
    abort();
}

static void *map(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    return (void *)syscall(SYS_mmap, address, size, protection, flags, file, offset);
}

/* Returns the start of `size` bytes of whole pages that nothing else can take. */
static void *reserve(void *hint, size_t size)
{
    size_t bits = setting("ADDRESS_BITS"), spare = (size_t)getpagesize() - OWN_PAGE;
    errno = ENOMEM;
    if (size + spare < size || (bits && size >> (bits - 1)))
        return MAP_FAILED;
    char *start = map(hint, size + spare, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return start;
    size_t head = whole((uintptr_t)start) - (uintptr_t)start;
    syscall(SYS_munmap, start, head);
    syscall(SYS_munmap, start + head + size, spare - head);
    return start + head;
}

void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    require_aligned("mmap", (uintptr_t)offset);
    if (flags & (MAP_FIXED | MAP_FIXED_NOREPLACE)) {
        require_aligned("mmap", (uintptr_t)address);
        return map(address, whole(size), protection, flags, file, offset);
    }
    void *place = reserve(address, whole(size));
    if (place == MAP_FAILED)
        return place;
    void *mapping = map(place, whole(size), protection, flags | MAP_FIXED, file, offset);
    if (mapping == MAP_FAILED)
        syscall(SYS_munmap, place, whole(size));
    return mapping;
}

void *mremap(void *address, size_t size, size_t new_size, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    void *place = flags & MREMAP_FIXED ? va_arg(rest, void *) : NULL;
    va_end(rest);
    require_aligned("mremap", (uintptr_t)address | (uintptr_t)place);
    return (void *)syscall(SYS_mremap, address, whole(size), whole(new_size), flags, place);
}

static int on_pages(const char *call, long number, void *address, size_t size, int how, int key)
{
    require_aligned(call, (uintptr_t)address);
    return (int)syscall(number, address, whole(size), how, key);
}

int munmap(void *address, size_t size)
{
    return on_pages("munmap", SYS_munmap, address, size, 0, 0);
}

int mprotect(void *address, size_t size, int protection)
{
    return on_pages("mprotect", SYS_mprotect, address, size, protection, 0);
}

int madvise(void *address, size_t size, int advice)
{
    if (advice == MADV_HUGEPAGE && getpagesize() > OWN_PAGE) {
        fputs("madvise asks for huge pages of 32 MiB or more\n", stderr);
        abort();
    }
    return on_pages("madvise", SYS_madvise, address, size, advice, 0);
}

/* The program's heap and stack are not laid out in such pages, so only a part of the first and the
 * last need be mapped. */
int msync(void *address, size_t size, int flags)
{
    require_aligned("msync", (uintptr_t)address);
    size_t last = size ? (size - 1) / OWN_PAGE * OWN_PAGE : 0;
    size_t skipped = (size_t)getpagesize() - OWN_PAGE;
    skipped = skipped < last ? skipped : last;
    return (int)syscall(SYS_msync, (char *)address + skipped, size - skipped, flags);
}

/* As far as its high bits go, the stack is where that kernel would put it. */
unsigned long getauxval(unsigned long type)
{
    size_t bits = setting("ADDRESS_BITS");
    if (type == AT_RANDOM && bits)
        return (1UL << bits) - OWN_PAGE;
    return ((unsigned long (*)(unsigned long))dlsym(RTLD_NEXT, "getauxval"))(type);
}
