/* A finding as text on standard error. */
#include "runtime/check/findings.h"

#include <string.h>
#include <unistd.h>

enum { LONGEST_SOURCE_LINE = 200 };

struct colours {
    const char *kind, *title, *place, *end;
};

static struct colours choose_colours(void)
{
    bool refused = *(getenv("NO_COLOR") ?: "") || !strcmp(getenv("TERM") ?: "", "dumb");
    if (refused || !isatty(STDERR_FILENO))
        return (struct colours){"", "", "", ""};
    return (struct colours){"\033[1;31m", "\033[1m", "\033[36m", "\033[0m"};
}

static const char *without_folder(const char *path, const char *folder)
{
    const char *rest = folder ? string_after(path, folder) : NULL;
    return rest && *rest == '/' ? rest + 1 : path;
}

static void add_frame(struct text *out, const struct frame *frame, bool named, const char *folder,
                      const struct colours *colours)
{
    text_add(out, "\n    ");
    if (named)
        text_printf(out, "in %s", *frame->function->brief ? frame->function->brief : "?");
    if (frame->offset)
        text_printf(out, " (%s)", frame->offset);
    if (frame->path)
        text_printf(out, "%s%s%s:%u%s", named ? " at " : "", colours->place,
                    without_folder(frame->path, folder), frame->line, frame->source ? ":" : "");
    if (frame->path)
        text_add(out, colours->end);
    if (frame->source)
        text_printf(out, " %.*s", LONGEST_SOURCE_LINE, frame->source);
}

/* The side's own text names the function of a stack that has only one. */
static void add_stack(struct text *out, const frame_list *frames, const char *folder,
                      const struct colours *colours)
{
    if (frames->count == 1) {
        if (frames->items[0].path)
            add_frame(out, &frames->items[0], false, folder, colours);
        return;
    }
    size_t skipped = 0;
    for (size_t i = 0; i < frames->count; i++) {
        if (!frames_show(frames, i)) {
            skipped++;
            continue;
        }
        if (skipped)
            text_printf(out, "\n    ... %zu more", skipped);
        skipped = 0;
        add_frame(out, &frames->items[i], true, folder, colours);
    }
}

void finding_print(const struct finding *finding)
{
    struct colours colours = choose_colours();
    char *folder = getcwd(NULL, 0);
    struct text message = {0};
    text_printf(&message, "%s%s%s %s%s%s", colours.kind, finding_rules[finding->kind].name,
                colours.end, colours.title, text_string(&finding->title), colours.end);
    FOR_SIDES (side, finding) {
        text_printf(&message, "\n  %s", text_string(&side->what));
        add_stack(&message, &side->frames, folder, &colours);
    }
    report("%s", text_string(&message));
    text_free(&message);
    free(folder);
}
