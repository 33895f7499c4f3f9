/* The HIT_START blocks of HIP's older tests: comment lines that say how to build and run a file.
 * Parsing touches no file and leaves the %-placeholders in the words. */
#ifndef ROSEHIP_TOOLS_HIT_H
#define ROSEHIP_TOOLS_HIT_H

#include "tools/common/tool.h"

enum { HIT_MAX_DIRECTIVES = 4096 };

enum hit_kind { HIT_BUILD, HIT_BUILD_COMMAND, HIT_TEST };

struct hit_directive {
    enum hit_kind kind;
    unsigned line;
    bool excluded; /* on AMD's platform, with Clang and a shared runtime */
    const char *target;
    const char *name;     /* of a named test, else NULL */
    struct strings words; /* the sources, the shell command or the test's arguments */
    struct strings flags; /* for hipcc */
};

struct hit_block {
    ARRAY(struct hit_directive) directives;
    char *storage;     /* of all the words */
    const char *error; /* NULL if the block is sound */
    unsigned error_line;
};

/* A source with no HIT_START has no directives. */
void hit_parse(const char *source, struct hit_block *out_block);
void hit_free(struct hit_block *block);

#endif
