/* What -E gives for a HIP source: the text of each device pass and then the host's, each between
 * two marks as Clang writes them. A compiler cache hashes this, so no pass may be left out. */
#include "tools/hipcc/job.h"

#include "base/arch.h"

#include <stdio.h>
#include <sys/stat.h>

#define START_MARK "\n// __CLANG_OFFLOAD_BUNDLE____START__ "
#define END_MARK "\n// __CLANG_OFFLOAD_BUNDLE____END__ "

static const char *part_name(const struct pass *pass)
{
    if (pass->side == SIDES_HOST)
        return "host-";
    bool is_cuda = arch_find(pass->arch)->is_cuda;
    return formatted("%s--%s", is_cuda ? "cuda-nvptx64-nvidia-cuda" : "hip-amdgcn-amd-amdhsa",
                     pass->arch);
}

bool preprocessed_is_text(const char *text)
{
    return string_after(text, START_MARK);
}

bool preprocessed_is_file(const char *path)
{
    /* To read from a pipe would take the text away from Clang. */
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    char start[sizeof START_MARK] = "";
    bool is_marked = fread(start, sizeof start - 1, 1, file) && preprocessed_is_text(start);
    fclose(file);
    return is_marked;
}

void preprocessed_add(struct text *whole, const struct pass *pass, const struct text *part)
{
    text_printf(whole, START_MARK "%s\n", part_name(pass));
    text_append(whole, part->data, part->size);
    text_printf(whole, END_MARK "%s\n", part_name(pass));
    need(!whole->failed);
}

struct text preprocessed_part(const struct job *job, const struct pass *pass)
{
    const char *mark = formatted(START_MARK "%s\n", part_name(pass));
    const char *start = strstr(job->source.data, mark);
    const char *end = start ? strstr(start + strlen(mark), END_MARK) : NULL;
    if (!end)
        die("%s holds no whole preprocessed text for %s", job->input->path,
            pass->side == SIDES_HOST ? "the host" : pass->arch);
    start += strlen(mark);
    struct text part = {0};
    text_append(&part, start, end - start);
    need(!part.failed);
    return part;
}
