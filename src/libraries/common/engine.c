#include "libraries/common/engine.h"

#include "base/prefix.h"
#include "base/text.h"
#include "libraries/heap/heap.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { UNTRIED, LOADED, MISSING };

/* The functions are libc's own and not the program's: a leak checker that replaces them cannot see
 * the namespace's variables, and would report all that those point to. */
static bool open_namespace(Lmid_t *out_namespace)
{
    void *libc = dlopen(LIBC_SO, RTLD_NOW | RTLD_NOLOAD);
    char *path = prefix_file("lib/rosehip/heap.so");
    void *heap = libc && path ? dlmopen(LM_ID_NEWLM, path, RTLD_NOW) : NULL;
    free(path);
    if (!heap)
        return false;
#define CONNECT(result, name, ...) *(void **)dlsym(heap, "first_" #name) = dlsym(libc, #name);
    HEAP_FUNCTIONS(CONNECT)
#undef CONNECT
    return dlinfo(heap, RTLD_DI_LMID, out_namespace) == 0;
}

/* A library's private engines share one namespace, since the loader has room for few. */
static void *open_private_copy(const char *path)
{
    static Lmid_t namespace = LM_ID_BASE;
    if (namespace == LM_ID_BASE && !open_namespace(&namespace))
        return NULL;
    return dlmopen(namespace, path, RTLD_NOW);
}

/* A library stays loaded whatever happens: it may have started threads. */
static void *open_file(const char *path, void *data)
{
    struct engine *engine = data;
    int flags = RTLD_NOW | RTLD_LOCAL | (engine->has_our_names ? RTLD_DEEPBIND : 0);
    void *library = engine->is_private ? open_private_copy(path) : NULL;
    if (!library && (library = engine_open_file(path, flags)))
        engine->is_private = false;
    return library;
}

static void report_failure(const struct engine *engine, const char *reason, const char *symbol)
{
    const struct known_engine *known = &known_engines[engine->id];
    library_report("%s cannot be loaded (%s%s). It comes with %s", known->name, reason, symbol,
                   known->source);
}

static bool load(struct engine *engine)
{
    struct text reason = {0};
    if (!(engine->library = engine_search(engine->id, open_file, engine, &reason)))
        report_failure(engine, text_string(&reason), "");
    text_free(&reason);
    if (!engine->library)
        return false;
    const char *missing = engine_find_all(engine, engine->symbols, engine->functions);
    if (missing)
        report_failure(engine, "it lacks ", missing);
    return !missing && (!engine->set_up || engine->set_up(engine));
}

bool engine_load(struct engine *engine)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (engine->state == UNTRIED) {
        pthread_mutex_lock(&lock);
        if (engine->state == UNTRIED)
            engine->state = load(engine) ? LOADED : MISSING;
        pthread_mutex_unlock(&lock);
    }
    return engine->state == LOADED;
}

void *engine_find(const struct engine *engine, const char *symbol)
{
    ASSERT(engine->library);
    return dlsym(engine->library, symbol);
}

void *engine_need(const struct engine *engine, const char *symbol)
{
    void *address = engine_find(engine, symbol);
    if (!address)
        report_failure(engine, "it lacks ", symbol);
    return address;
}

const char *engine_find_all(const struct engine *engine, const char *const *symbols,
                            void *functions)
{
    for (size_t i = 0; symbols[i]; i++) {
        void *address = engine_find(engine, symbols[i]);
        if (!address)
            return symbols[i];
        memcpy((char *)functions + i * sizeof address, (const void *)&address, sizeof address);
    }
    return NULL;
}
