/* The names that a function's PTX has declared so far. A scope may span several statements of
 * assembly, which follow each other as the function's blocks do. */
#ifndef ROSEHIP_COMPILER_PTX_SCOPES_H
#define ROSEHIP_COMPILER_PTX_SCOPES_H

#include "base/map.h"
#include "compiler/ptx/syntax.h"

struct declared {
    const struct ptx_line *line; /* a declaration or a label */
    uint64_t range;              /* the N of name<N>, or 0 */
    unsigned statement;          /* that declared it */
    bool has_ended;              /* its scope has */
    struct map uses;             /* by name: what the user of these scopes keeps for it */
};

/* A zeroed one has only the function's own scope. */
struct scopes {
    struct map names[PTX_DEEPEST + 1];
    unsigned depth;
    unsigned statement; /* counts them */
};

void scopes_begin_statement(struct scopes *scopes, const struct ptx_syntax *syntax);

/* Follows a line that is a brace or a declaration. Returns what is wrong with it, or NULL. */
const char *scopes_follow(struct scopes *scopes, const struct ptx_line *line);

/* NULL if nothing has that name. */
struct declared *scopes_find(const struct scopes *scopes, const char *name);

const void *name_as_key(const char *name);

void scopes_free(struct scopes *scopes);

#endif
