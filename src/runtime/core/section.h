/* A section is a piece of a graph that a back end launches as one, with a graph of its own. */
#ifndef ROSEHIP_RUNTIME_CORE_SECTION_H
#define ROSEHIP_RUNTIME_CORE_SECTION_H

#include "runtime/core/command.h"

struct action;
struct stream;

/* Commands that run one after another. A part with none only passes its dependencies on. */
struct section_part {
    /* Sections whose parts have the same identities have the same edges. Of two parts with one
     * identity, the commands and flags are the same if the versions are. */
    const void *identity;
    uint64_t version;
    const struct command *commands;
    size_t command_count;
    uint32_t flags; /* added to the commands' own */
    bool disabled;
    size_t first_dependency, dependency_count;
    struct action *action; /* the core's: it holds the commands */
};

struct section {
    struct device *device;
    ARRAY(struct section_part) parts; /* each after those that it depends on */
    ARRAY(size_t) dependencies;       /* places in `parts` */
};

/* `native` is the back end's own. It starts as NULL, lasts from one launch to the next while the
 * section changes, and is used by one thread at a time. */
struct section_backend {
    /* Whether a section may hold the command. Locks may be held. */
    bool (*takes)(const struct command *command);
    /* Makes *native do what the section now says, for `stream` or, with NULL, for any. Launches in
     * flight stay as they were. After a failure the core submits the commands one by one. */
    hipError_t (*prepare)(void **native, const struct section *section, struct stream *stream);
    /* Each follows a `prepare` for that stream. */
    hipError_t (*upload)(void *native, struct stream *stream);
    hipError_t (*launch)(void *native, struct stream *stream);
    /* Launches in flight go on. Locks may be held. */
    void (*close)(void *native);
};

#endif
