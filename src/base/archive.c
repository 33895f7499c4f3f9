#include "base/archive.h"

#include <ar.h>
#include <ctype.h>
#include <stdint.h>
#include <string.h>

#define THIN_MAGIC "!<thin>\n"

bool archive_open(struct archive *archive, const void *bytes, size_t size)
{
    if (size < SARMAG)
        return false;
    *archive = (struct archive){.thin = memcmp(bytes, THIN_MAGIC, SARMAG) == 0,
                                .rest = (const char *)bytes + SARMAG,
                                .rest_size = size - SARMAG};
    return archive->thin || memcmp(bytes, ARMAG, SARMAG) == 0;
}

static uint64_t number_in(const char *field, size_t width)
{
    uint64_t number = 0;
    for (size_t i = 0; i < width && isdigit((unsigned char)field[i]); i++)
        number = number * 10 + (uint64_t)(field[i] - '0');
    return number;
}

/* A name ends in a slash. One that starts with a slash is an offset into the long names. */
static bool read_name(const struct archive *archive, const struct ar_hdr *header,
                      struct archive_member *out)
{
    const char *name = header->ar_name, *end = memchr(name, '/', sizeof header->ar_name);
    if (end == name) {
        uint64_t offset = number_in(name + 1, sizeof header->ar_name - 1);
        if (offset >= archive->long_names_size)
            return false;
        name = archive->long_names + offset;
        end = memmem(name, archive->long_names_size - offset, "/\n", 2);
    }
    out->name = name;
    out->name_size = end ? (size_t)(end - name) : 0;
    return out->name_size;
}

bool archive_next(struct archive *archive, struct archive_member *out)
{
    while (archive->rest_size >= sizeof(struct ar_hdr)) {
        const struct ar_hdr *header = (const struct ar_hdr *)archive->rest;
        bool is_table = header->ar_name[0] == '/' && !isdigit((unsigned char)header->ar_name[1]);
        size_t room = archive->rest_size - sizeof *header;
        uint64_t size =
            is_table || !archive->thin ? number_in(header->ar_size, sizeof header->ar_size) : 0;
        if (memcmp(header->ar_fmag, ARFMAG, sizeof header->ar_fmag) != 0 || size > room ||
            (!is_table && !read_name(archive, header, out)))
            break;
        out->bytes = archive->rest + sizeof *header;
        out->size = size;
        size_t padded = size + (size % 2 && size < room);
        archive->rest = out->bytes + padded;
        archive->rest_size = room - padded;
        if (!is_table)
            return true;
        if (header->ar_name[1] == '/') {
            archive->long_names = out->bytes;
            archive->long_names_size = size;
        }
    }
    archive->damaged = archive->rest_size;
    return false;
}
