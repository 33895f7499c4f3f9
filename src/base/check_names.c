#include "base/check_names.h"

#include "base/array.h"

#include <string.h>

static const struct {
    const char *name;
    unsigned checks;
} names[] = {{"all", CHECK_ALL},   {"memory", CHECK_MEMORY}, {"init", CHECK_INIT},
             {"race", CHECK_RACE}, {"sync", CHECK_SYNC},     {"leak", CHECK_LEAK}};

bool check_list_parse(const char *list, unsigned *out_checks)
{
    *out_checks = 0;
    for (;; list++) {
        size_t length = strcspn(list, ","), i = 0;
        while (i < COUNT_OF(names) &&
               (strlen(names[i].name) != length || memcmp(names[i].name, list, length) != 0))
            i++;
        if (i == COUNT_OF(names))
            return false;
        *out_checks |= names[i].checks;
        list += length;
        if (!*list)
            return true;
    }
}
