/* An entry is the compiler's output followed by a seal: a hash of those bytes and of the key. The
 * ledger file holds a running total of the entries' sizes, and its byte ranges serve as locks. */
#include "base/cache.h"

#include "abi/cpu_kernel.h"
#include "base/array.h"
#include "base/compile.h"
#include "base/descriptor.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/machine/machine.h"
#include "base/notice.h"
#include "base/order.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define LEDGER "ledger"
#define DEFAULT_LIMIT (UINT64_C(1) << 30)
#define MAX_ENTRY_SIZE ((size_t)1 << 31)

enum { TOTAL_LOCK = 0, TOUCH_INTERVAL_SECONDS = 60 };

/* A relative setting, and what it meant when it was first seen. Earlier ones may still be read. */
struct anchor {
    char *setting, *folder;
    struct anchor *earlier;
};

static _Atomic(struct anchor *) latest_anchor;

static const char *anchored(const char *setting)
{
    struct anchor *anchor = latest_anchor;
    if (anchor && !strcmp(anchor->setting, setting))
        return anchor->folder;
    struct anchor made = {strdup(setting), path_absolute(setting), anchor};
    anchor = made.setting && made.folder ? malloc(sizeof *anchor) : NULL;
    if (!anchor) {
        free(made.setting);
        free(made.folder);
        return setting;
    }
    *anchor = made;
    latest_anchor = anchor;
    return made.folder;
}

__attribute__((constructor)) static void anchor_before_main(void)
{
    free(cache_folder());
}

char *cache_folder(void)
{
    const char *chosen = getenv("ROSEHIP_CACHE_DIR"), *xdg = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (chosen && *chosen)
        return strdup(*chosen == '/' ? chosen : anchored(chosen));
    if (xdg && *xdg == '/')
        return string_format("%s/rosehip", xdg);
    return home && *home ? string_format("%s/.cache/rosehip", home) : NULL;
}

/* Leaves *limit alone if the variable is not set, or is malformed. */
static bool read_size_setting(uint64_t *limit)
{
    static const char units[] = "KMG";
    const char *value = getenv("ROSEHIP_CACHE_SIZE");
    if (!value || !*value)
        return true;
    char *rest;
    uint64_t number = strtoull(value, &rest, 10);
    const char *unit = *rest ? strchr(units, *rest) : NULL;
    unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    if (*value < '0' || *value > '9' || rest[unit != NULL] || number > UINT64_MAX >> shift)
        return false;
    *limit = number << shift;
    return true;
}

uint64_t cache_size_limit(void)
{
    uint64_t limit = DEFAULT_LIMIT;
    read_size_setting(&limit);
    return limit;
}

bool cache_size_is_valid(void)
{
    uint64_t limit;
    return read_size_setting(&limit);
}

/* Entries are code that we run, so no other user may be able to replace one. */
static bool is_private(const struct stat *status)
{
    bool sticky_folder = S_ISDIR(status->st_mode) && (status->st_mode & S_ISVTX);
    return (status->st_uid == geteuid() || status->st_uid == 0) &&
           (!(status->st_mode & S_IWOTH) || sticky_folder);
}

static char *usable_folder(enum cache_mode mode)
{
    char *folder = cache_folder();
    struct stat status;
    if (folder &&
        (stat(folder, &status) == 0 ||
         (mode == CACHE_COMPILE && folder_create(folder, S_IRWXU) == 0 &&
          stat(folder, &status) == 0)) &&
        S_ISDIR(status.st_mode) && is_private(&status))
        return folder;
    free(folder);
    return NULL;
}

bool cache_is_usable(void)
{
    char *folder = usable_folder(CACHE_COMPILE);
    bool is_usable = folder && access(folder, W_OK) == 0;
    free(folder);
    return is_usable;
}

/* ---- The size limit ---- */

struct listed_entry {
    char *name;
    uint64_t size;
    struct timespec used;
};

static int oldest_first(const void *left, const void *right)
{
    const struct timespec *a = &((const struct listed_entry *)left)->used;
    const struct timespec *b = &((const struct listed_entry *)right)->used;
    if (a->tv_sec != b->tv_sec)
        return a->tv_sec < b->tv_sec ? -1 : 1;
    return (a->tv_nsec > b->tv_nsec) - (a->tv_nsec < b->tv_nsec);
}

/* Removes the least recently used entries until at most `limit` bytes are left. */
static int trim(const char *folder, uint64_t limit, struct cache_usage *out_usage)
{
    *out_usage = (struct cache_usage){0};
    unsigned plugs = descriptors_plug();
    DIR *listing = folder ? opendir(folder) : NULL;
    descriptors_unplug(plugs);
    if (!listing)
        return !folder || errno == ENOENT ? 0 : errno;
    ARRAY(struct listed_entry) entries = {0};
    int error = 0;
    for (const struct dirent *file; !error && (file = readdir(listing));) {
        struct stat status;
        if (strspn(file->d_name, "0123456789abcdef") != HASH_HEX_SIZE - 1 ||
            file->d_name[HASH_HEX_SIZE - 1] != '.' ||
            fstatat(dirfd(listing), file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISREG(status.st_mode))
            continue;
        struct listed_entry entry = {strdup(file->d_name), (uint64_t)status.st_size,
                                     status.st_mtim};
        if (entry.name && array_push(&entries, entry)) {
            out_usage->entries++;
            out_usage->bytes += entry.size;
        } else {
            free(entry.name);
            error = ENOMEM;
        }
    }
    if (entries.count)
        qsort(entries.items, entries.count, sizeof *entries.items, oldest_first);
    for (size_t i = 0; i < entries.count; i++) {
        if (out_usage->bytes > limit || limit == 0) {
            if (unlinkat(dirfd(listing), entries.items[i].name, 0) != 0 && errno != ENOENT)
                error = errno;
            out_usage->entries--;
            out_usage->bytes -= entries.items[i].size;
        }
        free(entries.items[i].name);
    }
    array_free(&entries);
    closedir(listing);
    return error;
}

static int trim_cache(uint64_t limit, struct cache_usage *out_usage)
{
    char *folder = cache_folder();
    int error = trim(folder, limit, out_usage);
    free(folder);
    return error;
}

int cache_measure(struct cache_usage *out_usage)
{
    return trim_cache(UINT64_MAX, out_usage);
}

/* The ledger's total is then too high, which only brings the next count forward. */
int cache_clear(void)
{
    struct cache_usage left;
    return trim_cache(0, &left);
}

/* Works between threads too. Where locks fail, work may be done twice, and no more. */
static void lock_byte(int ledger, off_t offset, short type)
{
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
    while (ledger >= 0 && fcntl(ledger, F_OFD_SETLKW, &range) != 0 && errno == EINTR)
        continue;
}

/* Returns false if an entry of this size may not be stored. */
static bool make_room(const char *folder, int ledger, uint64_t size)
{
    uint64_t limit = cache_size_limit(), total;
    if (size > limit)
        return false;
    lock_byte(ledger, TOTAL_LOCK, F_WRLCK);
    bool known = pread(ledger, &total, sizeof total, 0) == sizeof total;
    if (!known || total > limit - size) {
        struct cache_usage usage;
        trim(folder, UINT64_MAX, &usage);
        if (usage.bytes > limit - size) /* with slack, so that the next store need not count */
            trim(folder, (limit - size) / 4 * 3, &usage);
        total = usage.bytes;
    }
    total += size;
    bool written = pwrite(ledger, &total, sizeof total, 0) == sizeof total;
    lock_byte(ledger, TOTAL_LOCK, F_UNLCK);
    return written;
}

/* ---- Entries ---- */

static struct hash seal_of(struct hash key, const void *bytes, size_t size)
{
    hash_add(&key, bytes, size);
    return key;
}

static bool read_entry(const char *path, struct hash key, struct text *out)
{
    int file = DESCRIPTOR(open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
    if (file < 0)
        return false;
    struct stat status;
    struct hash seal;
    bool sound = fstat(file, &status) == 0 && S_ISREG(status.st_mode) && is_private(&status) &&
                 file_read_descriptor(file, MAX_ENTRY_SIZE, out) == 0 && out->size > sizeof seal;
    if (sound) {
        out->size -= sizeof seal;
        seal = seal_of(key, out->data, out->size);
        sound = !memcmp(&seal, out->data + out->size, sizeof seal);
        out->data[out->size] = '\0';
    }
    if (!sound)
        text_free(out);
    else if (time(NULL) - status.st_mtime > TOUCH_INTERVAL_SECONDS)
        futimens(file, NULL);
    close(file);
    return sound;
}

static bool write_entry(const char *path, struct hash key, const struct text *bytes)
{
    struct hash seal = seal_of(key, bytes->data, bytes->size);
    struct text sealed = {0};
    text_append(&sealed, bytes->data, bytes->size);
    text_append(&sealed, &seal, sizeof seal);
    bool written = !sealed.failed && file_replace(path, sealed.data, sealed.size) == 0;
    text_free(&sealed);
    return written;
}

static int open_ledger(const char *folder)
{
    char *path = string_format("%s/" LEDGER, folder);
    int ledger =
        path ? DESCRIPTOR(open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR))
             : -1;
    free(path);
    return ledger;
}

static char *entry_path(const char *folder, struct hash key, const char *extension)
{
    char name[HASH_HEX_SIZE];
    hash_hex(key, name);
    return folder ? string_format("%s/%s%s", folder, name, extension) : NULL;
}

bool cache_load(struct hash key, const char *extension, struct cache_entry *out_entry)
{
    char *folder = usable_folder(CACHE_LOOK_UP);
    *out_entry = (struct cache_entry){.path = entry_path(folder, key, extension)};
    bool found = out_entry->path && read_entry(out_entry->path, key, &out_entry->bytes);
    if (!found)
        cache_entry_free(out_entry);
    free(folder);
    return found;
}

bool cache_store(struct hash key, const char *extension, const struct text *bytes)
{
    char *folder = usable_folder(CACHE_COMPILE), *path = entry_path(folder, key, extension);
    int ledger = path ? open_ledger(folder) : -1;
    bool stored = ledger >= 0 && make_room(folder, ledger, bytes->size + sizeof key) &&
                  write_entry(path, key, bytes);
    if (ledger >= 0)
        close(ledger);
    free(path);
    free(folder);
    return stored;
}

/* What one call of cache_get_by_key works on. */
struct search {
    const struct cache_request *request;
    struct hash key, quick_key;
    char *folder; /* NULL if there is none to use */
    struct cache_entry *entry;
};

static bool read_key(const struct search *search, struct hash key)
{
    char *path = entry_path(search->folder, key, search->request->extension);
    if (path && read_entry(path, key, &search->entry->bytes)) {
        search->entry->path = path;
        return true;
    }
    free(path);
    return false;
}

static bool read_best(const struct search *search)
{
    if (read_key(search, search->key))
        return true;
    search->entry->is_quick = search->request->may_be_quick && read_key(search, search->quick_key);
    return search->entry->is_quick;
}

static void store_compiled(const struct search *search, int ledger)
{
    struct cache_entry *entry = search->entry;
    struct hash key = entry->is_quick ? search->quick_key : search->key;
    char *path = entry_path(search->folder, key, search->request->extension);
    if (path && make_room(search->folder, ledger, entry->bytes.size + sizeof key) &&
        write_entry(path, key, &entry->bytes))
        entry->path = path;
    else
        free(path);
}

/* Of the processes that want an entry at once, one compiles it and the others then read it. One
 * that can do with quick code does not wait for another that makes the good code. */
static bool fill(const struct search *search, struct text *errors)
{
    int ledger = search->folder ? open_ledger(search->folder) : -1;
    struct hash key = search->request->may_be_quick ? search->quick_key : search->key;
    off_t own_lock = TOTAL_LOCK + 1 + (off_t)(key.low >> 34);
    lock_byte(ledger, own_lock, F_WRLCK);
    bool found = read_best(search);
    bool compiled = !found && compile_entry(search->request, search->entry, errors);
    search->entry->is_new = compiled;
    if (compiled)
        store_compiled(search, ledger);
    lock_byte(ledger, own_lock, F_UNLCK); /* closing would not do: a fork may share the file */
    if (ledger >= 0)
        close(ledger);
    return found || compiled;
}

bool cache_get_by_key(const struct cache_request *request, struct hash key, enum cache_mode mode,
                      struct cache_entry *out_entry, struct text *errors)
{
    *out_entry = (struct cache_entry){0};
    struct search search = {request, key, key, usable_folder(mode), out_entry};
    hash_add_string(&search.quick_key, COMPILER_MAY_BE_QUICK);
    bool ok = read_best(&search);
    out_entry->is_overdue = out_entry->is_quick && access(search.folder, W_OK) == 0;
    if (!ok && mode == CACHE_COMPILE) {
        struct notice notice = {0};
        if (request->subject)
            notice_begin(&notice, "the compiler to make code for", request->subject);
        ok = fill(&search, errors);
        notice_end(&notice);
    }
    if (!ok)
        cache_entry_free(out_entry);
    else if (out_entry->is_quick)
        out_entry->better = order_create(request, key);
    free(search.folder);
    return ok;
}

bool cache_get(const struct cache_request *request, enum cache_mode mode,
               struct cache_entry *out_entry, struct text *errors)
{
    struct hash key = hash_of(request->image->bitcode_hash, sizeof request->image->bitcode_hash);
    hash_add_string(&key, compiler_identity);
    hash_add_string(&key, request->image->arch);
    hash_add_string(&key, request->context);
    for (const char *const *argument = request->arguments; *argument; argument++)
        hash_add_string(&key, *argument);
    return cache_get_by_key(request, key, mode, out_entry, errors);
}

void cache_entry_free(struct cache_entry *entry)
{
    text_free(&entry->bytes);
    free(entry->path);
    entry->path = NULL;
    order_free(entry->better);
    entry->better = NULL;
}

/* ---- CPU kernels ---- */

bool cache_get_cpu_kernel(const struct cpu_request *wanted, enum cache_mode mode,
                          struct cache_entry *out_entry, struct text *errors)
{
    const char *cpu = getenv("ROSEHIP_CPU");
    char host[HASH_HEX_SIZE] = "";
    if (!cpu || !*cpu || !strcmp(cpu, "native")) {
        cpu = "native";
        /* A home folder may be shared by machines with different CPUs. */
        struct machine_identity identity = machine_identity();
        hash_hex(hash_of(&identity, sizeof identity), host);
    }
    char *made[] = {string_format("--kernel=%s", wanted->kernel),
                    string_format("--block=%s", wanted->block),
                    string_format("--cpu=%s", cpu),
                    string_format("--strategy=%s", getenv("ROSEHIP_STRATEGY") ?: ""),
                    string_format("%d %s", CPU_KERNEL_ABI, host),
                    string_format("--family=%s", machine_family())};
    const char *arguments[] = {"cpu",   made[5], made[0],        made[1],
                               made[2], made[3], wanted->option, NULL};
    struct cache_request request = {.image = wanted->image,
                                    .arguments = arguments,
                                    .context = made[4],
                                    .extension = ".so",
                                    .may_be_quick = wanted->may_be_quick,
                                    .may_be_lean = wanted->may_be_lean,
                                    .subject = wanted->is_silent ? NULL : wanted->kernel};
    *out_entry = (struct cache_entry){0};
    bool ok = made[0] && made[1] && made[2] && made[3] && made[4] && made[5] &&
              cache_get(&request, mode, out_entry, errors);
    for (size_t i = 0; i < COUNT_OF(made); i++)
        free(made[i]);
    return ok;
}
