#include "runtime/check/frames.h"

#include "base/file.h"
#include "runtime/check/operation.h"

#include <string.h>

enum { LARGEST_SOURCE = 64 << 20, SHOWN_FRAMES = 10 };

static void read_source(struct frame *frame, unsigned first_line)
{
    struct text file = {0};
    ARRAY(const char *) lines = {0};
    file_read(frame->path, LARGEST_SOURCE, &file);
    char *rest = file.data ? (char *)without_bom(file.data) : NULL;
    while (rest && lines.count < frame->line)
        check_need(array_push(&lines, string_trim(strsep(&rest, "\n"))));
    if (lines.count && lines.count == frame->line) {
        check_need((frame->source = strdup(lines.items[frame->line - 1])) != NULL);
        if (first_line && first_line <= frame->line)
            check_need((frame->heading = strdup(lines.items[first_line - 1])) != NULL);
        for (unsigned line = first_line ?: frame->line; line < frame->line; line++)
            frame->twins += !strcmp(lines.items[line - 1], frame->source);
    }
    array_free(&lines);
    text_free(&file);
}

struct frame frame_at_line(const char *symbol, const char *path, unsigned line, unsigned first_line)
{
    struct frame frame = {name_find(symbol), .line = line};
    if (line) {
        char *plain = strdup(string_after(path, "./") ?: path);
        check_need(plain);
        for (char *dot; (dot = strstr(plain, "/./"));)
            memmove(dot, dot + strlen("/."), strlen(dot + strlen("/.")) + 1);
        frame.path = plain;
        read_source(&frame, first_line);
    }
    return frame;
}

void frames_of_site(frame_list *out, const struct check_table *table, const struct check_site *site)
{
    for (; site && *site->function; site = site->caller) {
        const char *file = site->file;
        bool is_whole = *file == '/' || !*site->folder;
        char *path = is_whole ? strdup(file) : string_format("%s/%s", site->folder, file);
        check_need(path && array_push(out, frame_at_line(site->function, path, site->line,
                                                         site->first_line)));
        free(path);
    }
    /* A function that stays a call does not know who made it. */
    const struct name *kernel = name_find(table->kernel);
    if (!out->count || out->items[out->count - 1].function != kernel)
        check_need(array_push(out, (struct frame){.function = kernel}));
}

static bool is_main_source(const char *path)
{
    static const char *const extensions[] = {".hip", ".cu", ".cpp", ".cc", ".cxx", ".c"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (!strcmp(path_extension(path), extensions[i]))
            return true;
    return false;
}

enum interest { REPEATED, PLAIN, NEW_FILE, NEW_FOLDER, NEW_SOURCE, AT_END };

/* Nothing says which frame is the user's own. It is likely to be where the stack enters a file
 * that is no header, or another folder. */
static enum interest interest_of(const frame_list *frames, size_t index)
{
    if (index == 0 || index == frames->count - 1)
        return AT_END;
    const struct frame *frame = &frames->items[index], *inner = frame - 1;
    const char *path = frame->path ?: "", *inner_path = inner->path ?: "";
    if (!strcmp(path, inner_path)) {
        bool repeats =
            frame->line == inner->line && !strcmp(frame->function->bare, inner->function->bare);
        return repeats ? REPEATED : PLAIN;
    }
    if (is_main_source(path))
        return NEW_SOURCE;
    size_t folder = (size_t)(path_name(path) - path);
    bool stays = path_name(inner_path) == inner_path + folder && !strncmp(path, inner_path, folder);
    return stays ? NEW_FILE : NEW_FOLDER;
}

bool frames_show(const frame_list *frames, size_t index)
{
    enum interest own = interest_of(frames, index);
    if (own == REPEATED)
        return frames->count <= SHOWN_FRAMES;
    unsigned ahead = 0;
    for (size_t i = 0; i < frames->count; i++) {
        enum interest other = interest_of(frames, i);
        /* Within one file the layers are the inner frames. */
        bool wins_tie = own == PLAIN ? i > index : i < index;
        ahead += other > own || (other == own && wins_tie);
    }
    return ahead < SHOWN_FRAMES;
}
