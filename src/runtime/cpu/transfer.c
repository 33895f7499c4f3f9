#include "runtime/cpu/transfer.h"

#include <string.h>

/* Walks a part of a transfer in runs of bytes that are contiguous on both sides. */
struct walk {
    size_t width, height;
    size_t x, y, z;
    size_t left;
};

static bool rows_abut(const struct copy_side *side, size_t width, size_t height, size_t depth)
{
    return (height == 1 || side->pitch == width) &&
           (depth == 1 || side->slice_pitch == width * height);
}

static struct walk walk_from(size_t width, size_t height, size_t first, size_t count)
{
    return (struct walk){
        width, height, first % width, first / width % height, first / width / height, count};
}

static char *walk_address(const struct walk *walk, const struct copy_side *side)
{
    return (char *)side->address + walk->z * side->slice_pitch + walk->y * side->pitch + walk->x;
}

static size_t walk_run(const struct walk *walk)
{
    size_t in_row = walk->width - walk->x;
    return in_row < walk->left ? in_row : walk->left;
}

static void walk_on(struct walk *walk)
{
    walk->left -= walk_run(walk);
    walk->x = 0;
    if (++walk->y == walk->height) {
        walk->y = 0;
        walk->z++;
    }
}

void cpu_copy_part(const struct copy_command *copy, size_t first, size_t count)
{
    /* HIP leaves overlap undefined, but memmove costs no more. */
    if (rows_abut(&copy->to, copy->width, copy->height, copy->depth) &&
        rows_abut(&copy->from, copy->width, copy->height, copy->depth)) {
        memmove((char *)copy->to.address + first, (char *)copy->from.address + first, count);
        return;
    }
    for (struct walk walk = walk_from(copy->width, copy->height, first, count); walk.left;
         walk_on(&walk))
        memmove(walk_address(&walk, &copy->to), walk_address(&walk, &copy->from), walk_run(&walk));
}

/* `word` is the pattern repeated to 32 bits, and `to` is the start of an element. */
static void fill_run(char *to, uint32_t word, size_t size)
{
    if (word == (word & 0xff) * 0x01010101U) {
        memset(to, (int)(word & 0xff), size);
        return;
    }
    uint32_t line[16];
    for (size_t i = 0; i < COUNT_OF(line); i++)
        line[i] = word;
    for (; size >= sizeof line; size -= sizeof line, to += sizeof line)
        memcpy(to, line, sizeof line);
    memcpy(to, line, size);
}

void cpu_fill_part(const struct fill_command *fill, size_t first, size_t count)
{
    uint32_t largest = UINT32_MAX >> (32 - 8 * fill->element_size);
    uint32_t word = (fill->pattern & largest) * (UINT32_MAX / largest);
    if (rows_abut(&fill->to, fill->width, fill->height, fill->depth)) {
        fill_run((char *)fill->to.address + first, word, count);
        return;
    }
    for (struct walk walk = walk_from(fill->width, fill->height, first, count); walk.left;
         walk_on(&walk))
        fill_run(walk_address(&walk, &fill->to), word, walk_run(&walk));
}
