/* The kernel cache: what rosehip-kc made of an image, on disk under a hash of all that shaped it.
 * Any number of processes may share it. An entry is checked whenever it is read, and a cache that
 * cannot be written costs only time. */
#ifndef ROSEHIP_BASE_CACHE_H
#define ROSEHIP_BASE_CACHE_H

#include "base/bundle.h"
#include "base/hash.h"
#include "base/text.h"

enum cache_mode { CACHE_LOOK_UP, CACHE_COMPILE };

struct cache_request {
    const struct bundle_image *image;
    /* For rosehip-kc, ending with NULL. It is also given "-o -", and the bitcode as input. */
    const char *const *arguments;
    const char *context;   /* whatever else shapes the code, such as what "native" means here */
    const char *extension; /* of the entry's file, with the dot */
    bool may_be_quick;     /* quick code will do for now, if the good code would take long */
    bool may_be_lean;      /* with that: even the slowest will do, unless the kernel is small */
    const char *subject;   /* the kernel that a long wait is said to be for; NULL to say nothing */
};

struct cache_entry {
    struct text bytes;
    char *path; /* a file that starts with those bytes; NULL if it could not be stored */
    /* After a failure: the compiler is missing or would fail again. Any other failure may pass,
     * as when it was killed or descriptors ran out, and is not to be remembered. */
    bool refused;
    bool is_new; /* this call compiled it */

    /* Quick code is an entry of its own, which is used only while the good code is absent. */
    bool is_quick;
    bool is_overdue;      /* it was in the cache already, and the good code could be stored too */
    struct order *better; /* for the good code, and not yet started; NULL when out of memory */
};

/* Returns false if the entry is absent and was not compiled. The compiler's messages are appended
 * to `errors`. */
bool cache_get(const struct cache_request *request, enum cache_mode mode,
               struct cache_entry *out_entry, struct text *errors);

/* For an order, which knows the key but not what it was made of. */
bool cache_get_by_key(const struct cache_request *request, struct hash key, enum cache_mode mode,
                      struct cache_entry *out_entry, struct text *errors);

struct cpu_request {
    const struct bundle_image *image;
    const char *kernel, *block;
    const char *option; /* one more for rosehip-kc, or NULL */
    bool may_be_quick, may_be_lean;
    bool is_silent; /* however long the wait */
};

/* A shared object as cpu_kernel.h describes, for the CPU that ROSEHIP_CPU names or for this one. */
bool cache_get_cpu_kernel(const struct cpu_request *wanted, enum cache_mode mode,
                          struct cache_entry *out_entry, struct text *errors);

/* Entries that the caller makes, such as hipcc's precompiled headers. They may not be empty. */
bool cache_load(struct hash key, const char *extension, struct cache_entry *out_entry);
bool cache_store(struct hash key, const char *extension, const struct text *bytes);

void cache_entry_free(struct cache_entry *entry);

/* ROSEHIP_CACHE_DIR or the default, which need not exist. A relative one does not follow chdir. The
 * caller frees it. May be NULL. */
char *cache_folder(void);

/* Whether entries can be stored. It makes the folder if need be. */
bool cache_is_usable(void);

/* ROSEHIP_CACHE_SIZE (bytes, or with K, M or G), or the default. */
uint64_t cache_size_limit(void);
/* False if that variable is set to anything else, so that the default is used. */
bool cache_size_is_valid(void);

struct cache_usage {
    uint64_t entries, bytes;
};

/* These two touch only the files that the cache made, and return 0 or an errno value. */
int cache_measure(struct cache_usage *out_usage);
int cache_clear(void);

/* Differs between any two builds whose compilers may make different code. */
extern const char compiler_identity[];

#endif
