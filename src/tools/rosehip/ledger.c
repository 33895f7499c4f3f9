#include "tools/rosehip/ledger.h"

#include "abi/check_list.h"
#include "base/file.h"
#include "tools/common/scratch.h"
#include "tools/common/tool.h"

#include <fcntl.h>
#include <unistd.h>

const char *ledger_create(void)
{
    const char *path = path_absolute(scratch_path("ledger"));
    need(path);
    write_or_die(path, "", 0);
    return path;
}

const char *const *ledger_environment(const char *ledger)
{
    struct strings settings = {0};
    for (char **setting = environ; *setting; setting++)
        if (!string_after(*setting, CHECK_LEDGER_VARIABLE "="))
            strings_add(&settings, *setting);
    strings_add(&settings, formatted(CHECK_LEDGER_VARIABLE "=%s", ledger));
    return settings.items;
}

struct tally ledger_close(const char *ledger)
{
    struct text marks = read_or_die(ledger);
    struct tally tally = {.was_watched = marks.size > 0};
    for (size_t i = 0; i < marks.size; i++)
        tally.findings += marks.data[i] == LEDGER_FINDING;
    int outer = open(getenv(CHECK_LEDGER_VARIABLE) ?: "", O_WRONLY | O_APPEND | O_CLOEXEC);
    if (outer >= 0) {
        file_write_descriptor(outer, marks.data, marks.size);
        close(outer);
    }
    text_free(&marks);
    return tally;
}
