#include "compiler/ptx/scopes.h"

#include "base/hash.h"
#include "base/text.h"
#include "compiler/ir/inspect.h"

#include <ctype.h>
#include <string.h>

enum { MOST_DIGITS = 10 }; /* of a register's number in a range */

const void *name_as_key(const char *name)
{
    return hash_as_key(hash_of(name, strlen(name)));
}

static const void *range_as_key(const char *prefix, size_t length)
{
    struct hash hash = hash_of(prefix, length);
    hash_add_string(&hash, "<>");
    return hash_as_key(hash);
}

/* A name may be declared again: that happens when its function is inlined twice. */
static void declare(struct scopes *scopes, const struct ptx_line *line, const char *name,
                    uint64_t range)
{
    struct declared *declared = ALLOCATE(struct declared, 1);
    *declared = (struct declared){line, range, .statement = scopes->statement};
    MAP_PUT(&scopes->names[scopes->depth],
            range ? range_as_key(name, strlen(name)) : name_as_key(name), declared);
}

/* A branch may go forward, so a scope's labels are there from its start. */
static void declare_labels(struct scopes *scopes, const struct ptx_line *label)
{
    for (; label; label = label->label)
        declare(scopes, label, label->name, 0);
}

void scopes_begin_statement(struct scopes *scopes, const struct ptx_syntax *syntax)
{
    scopes->statement++;
    declare_labels(scopes, syntax->label);
}

static void end_scope(struct map *names)
{
    for (struct map_entry *entry = NULL; (entry = map_next(names, entry));)
        ((struct declared *)entry->value)->has_ended = true;
    map_free(names);
}

const char *scopes_follow(struct scopes *scopes, const struct ptx_line *line)
{
    if (line->kind == PTX_DECLARATION) {
        for (unsigned i = 0; i < line->operand_count; i++)
            declare(scopes, line, line->operands[i].name, line->operands[i].bits);
    } else if (line->kind == PTX_OPEN) {
        if (scopes->depth == PTX_DEEPEST)
            return string_format("scopes are nested more than %d deep", PTX_DEEPEST);
        scopes->depth++;
        declare_labels(scopes, line->label);
    } else if (line->kind == PTX_CLOSE) {
        if (!scopes->depth)
            return "no scope is open";
        end_scope(&scopes->names[scopes->depth--]);
    }
    return NULL;
}

struct declared *scopes_find(const struct scopes *scopes, const char *name)
{
    size_t length = strlen(name), digits = 0;
    const void *key = name_as_key(name), *ranges[MOST_DIGITS];
    for (; digits < MOST_DIGITS && digits < length &&
           isdigit((unsigned char)name[length - digits - 1]);
         digits++)
        ranges[digits] = range_as_key(name, length - digits - 1);

    for (unsigned depth = scopes->depth + 1; depth--;) {
        struct declared *found = map_get(&scopes->names[depth], key);
        for (size_t i = 0; !found && i < digits; i++) {
            struct declared *range = map_get(&scopes->names[depth], ranges[i]);
            if (range && strtoull(name + length - i - 1, NULL, 10) < range->range)
                found = range;
        }
        if (found)
            return found;
    }
    return NULL;
}

void scopes_free(struct scopes *scopes)
{
    for (unsigned depth = 0; depth <= scopes->depth; depth++)
        map_free(&scopes->names[depth]);
}
