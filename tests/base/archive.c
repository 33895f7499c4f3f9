#include "base/archive.h"

#include "archives.h"
#include "check.h"
#include "random.h"

static struct text sample(void)
{
    static const char long_names[] = "first/one.o/\nfolder/a name that is long.o/\n";
    struct text archive = {0};
    add_member(&archive, "/", "symbols", 7);
    add_member(&archive, "//", long_names, sizeof long_names - 1);
    add_member(&archive, "odd.o/", "abc", 3);
    add_member(&archive, "/13", "defg", 4);
    return archive;
}

/* "name=contents;" for each member, then "!" if the archive is damaged. The caller frees it. */
static struct text listing(const char *bytes, size_t size)
{
    struct text list = {0};
    struct archive archive;
    if (!archive_open(&archive, bytes, size))
        return list;
    for (struct archive_member member; archive_next(&archive, &member);) {
        CHECK(member.name >= bytes && member.name + member.name_size <= bytes + size);
        CHECK(member.bytes >= bytes && member.bytes + member.size <= bytes + size);
        text_printf(&list, "%.*s=%.*s;", (int)member.name_size, member.name, (int)member.size,
                    member.bytes);
    }
    text_add(&list, archive.damaged ? "!" : "");
    return list;
}

static void check_listing(const char *bytes, size_t size, const char *wanted)
{
    struct text list = listing(bytes, size);
    CHECK_MSG(strcmp(text_string(&list), wanted) == 0, "%s, not %s", text_string(&list), wanted);
    text_free(&list);
}

static void members_stay_inside_damaged_archives(void)
{
    static const char likely_bytes[] = "/0123456789 \n`";
    uint64_t state = 1;
    for (int round = 0; round < 20000; round++) {
        struct text archive = sample();
        for (int changes = 0; changes < 3; changes++)
            archive.data[random_below(&state, archive.size)] =
                likely_bytes[random_below(&state, sizeof likely_bytes)];
        struct text list =
            listing(archive.data, round % 2 ? archive.size : random_below(&state, archive.size));
        text_free(&list);
        text_free(&archive);
    }
}

int main(void)
{
    struct text archive = sample();
    check_listing(archive.data, archive.size, "odd.o=abc;folder/a name that is long.o=defg;");
    check_listing(archive.data, archive.size - 1, "odd.o=abc;!");
    check_listing(archive.data, SARMAG, "");
    text_free(&archive);
    members_stay_inside_damaged_archives();
    return check_status();
}
