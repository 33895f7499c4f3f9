/* An engine is somebody else's library that does a library's arithmetic. It is loaded at first use,
 * so Rosehip builds without it and a program needs only those of the device that it runs on. */
#ifndef ROSEHIP_LIBRARIES_COMMON_ENGINE_H
#define ROSEHIP_LIBRARIES_COMMON_ENGINE_H

#include "base/engines.h"
#include "libraries/common/library.h"

struct engine {
    enum engine_id id;
    /* The symbols that it must have, ended by NULL. Their addresses go, in that order, into
     * `functions`, which is a struct of function pointers. */
    const char *const *symbols;
    void *functions;
    /* It exports names that a library of ours does too, and its own calls must not reach ours. */
    bool has_our_names;
    /* Asks for a copy whose global state the program's own use of the engine does not share. It is
     * cleared if the loader has no room for one. */
    bool is_private;
    /* Optional: the rest of loading it, which is done once. Returns whether it can be used. */
    bool (*set_up)(struct engine *engine);

    _Atomic int state;
    void *library;
};

/* A list of X(result type, name, parameter types...) gives both `functions` and `symbols`:
 *
 *     static struct { FUNCTIONS(ENGINE_MEMBER) } fftw;
 *     static const char *const symbols[] = {FUNCTIONS(ENGINE_SYMBOL) NULL}; */
#define ENGINE_MEMBER(result, name, ...) result (*name)(__VA_ARGS__);
#define ENGINE_SYMBOL(result, name, ...) #name,

/* Returns whether the engine can be used. The first failure says why on stderr, and the cure. Any
 * thread may call it, and once it has succeeded it costs one load. */
bool engine_load(struct engine *engine);

/* A symbol of a loaded engine, or NULL. The second then says so on stderr, for a `set_up`. */
void *engine_find(const struct engine *engine, const char *symbol);
void *engine_need(const struct engine *engine, const char *symbol);

/* Fills `functions` as an engine's own are filled. Returns the first missing symbol, or NULL. */
const char *engine_find_all(const struct engine *engine, const char *const *symbols,
                            void *functions);

#endif
