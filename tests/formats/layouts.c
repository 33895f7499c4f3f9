/* The layouts and numbers that stored PTX and bitcode hold. Only a GPU would notice most changes.
 */
#include "abi/nvidia_kernel.h"
#include "abi/primitives.h"
#include "abi/nvidia_texture.h"
#include "abi/texture_descriptor.h"

#include "check.h"

#include <stddef.h>

#define FIELD(type, field, offset, size)                                                           \
    (CHECK_EQ(offsetof(struct type, field), offset),                                               \
     CHECK_EQ(sizeof((struct type *)0)->field, size))

static void launches(void)
{
    FIELD(nvidia_launch, data, 0, 8);
    FIELD(nvidia_launch, grid_state, 8, 8);
    FIELD(nvidia_launch, mailbox, 16, 8);
    FIELD(nvidia_launch, counters, 24, 8);
    FIELD(nvidia_launch, first_block, 32, 12);
    FIELD(nvidia_launch, grid, 44, 12);
    FIELD(nvidia_launch, dynamic_shared, 56, 4);
    FIELD(nvidia_launch, grid_threads, 60, 12);
    FIELD(nvidia_launch, multiprocessors, 72, 4);
    FIELD(nvidia_launch, block, 76, 12);
    FIELD(nvidia_launch, per_step, 88, 8);
    FIELD(nvidia_launch, bank, 96, 8);
    FIELD(device_barrier, arrived, 0, 4);
    FIELD(device_barrier, generation, 4, 4);
    FIELD(device_grid, barrier, 0, 8);
    FIELD(device_grid, all_grids, 8, 8);
    FIELD(device_grid, grid_rank, 16, 4);
    FIELD(device_grid, grid_count, 20, 4);
    FIELD(device_grid, threads_before, 24, 8);
    FIELD(device_grid, threads_in_all, 32, 8);
    CHECK_EQ(NVIDIA_NAME_FILLER, '$');
    CHECK_STR(NVIDIA_RAGGED_SUFFIX, "$ragged");
    CHECK_STR(NVIDIA_PAIRED_SUFFIX, "$paired");
    CHECK_STR(NVIDIA_OVERLAP_SUFFIX, "+overlap");
    CHECK_STR(NVIDIA_WAIT_MARK, "// rosehip: waits");
    CHECK_STR(NVIDIA_BANK_NAME, "__rosehip_bank");
    CHECK_STR(NVIDIA_APART_MARK, "// rosehip: apart");
    CHECK_EQ(NVIDIA_STEP_BITS, 20);
    CHECK_EQ(NVIDIA_STATIC_SHARED_LIMIT, 48128);
    CHECK_EQ(NVIDIA_SHARED_PADDING, 1024);
}

static void services(void)
{
    CHECK_EQ(SERVICE_ASSERT, 6);
    CHECK_EQ(SERVICE_COMPUTE_UNIT, 8);
    CHECK_EQ(NVIDIA_LETTER_WILD_CALL, 5);
    FIELD(device_assertion, expression, 0, 8);
    FIELD(device_assertion, file, 8, 8);
    FIELD(device_assertion, function, 16, 8);
    FIELD(device_assertion, line, 24, 4);
    FIELD(device_assertion, block, 28, 12);
    FIELD(device_assertion, thread, 40, 12);
    FIELD(nvidia_counters, tickets, 0, 8);
    FIELD(nvidia_counters, messages, 8, 8);
    FIELD(nvidia_letter, turn, 0, 8);
    FIELD(nvidia_letter, message, 8, 8);
    FIELD(nvidia_letter, kind, 16, 8);
    FIELD(nvidia_letter, value, 24, 8);
    FIELD(nvidia_letter, text, 32, 96);
    CHECK_EQ(sizeof(struct nvidia_letter), 128);
    CHECK_EQ(NVIDIA_MAILBOX_LETTERS, 4096);
    CHECK_STR(NVIDIA_MAILBOX_MARK, "// rosehip: mailbox");
    CHECK(NVIDIA_TURN_WRITTEN == 1 && NVIDIA_TURN_ANSWERED == 2 && NVIDIA_TURN_FREE == 4096);
    CHECK(NVIDIA_LETTER_VALUE == 0 && NVIDIA_LETTER_TEXT == 1 && NVIDIA_LETTER_PRINT == 2 &&
          NVIDIA_LETTER_PRINT_ASK == 3 && NVIDIA_LETTER_ASSERT == 4);
}

static void textures(void)
{
    FIELD(texture_level, data, 0, 8);
    FIELD(texture_level, row_pitch, 8, 8);
    FIELD(texture_level, slice_pitch, 16, 8);
    FIELD(texture_level, extent, 24, 12);
    CHECK_EQ(sizeof(struct texture_level), 40);
    FIELD(texture_descriptor, channel_bytes, 0, 4);
    FIELD(texture_descriptor, channels, 4, 4);
    FIELD(texture_descriptor, decoding, 8, 4);
    FIELD(texture_descriptor, address, 12, 12);
    FIELD(texture_descriptor, normalized_coordinates, 24, 4);
    FIELD(texture_descriptor, blend_texels, 28, 4);
    FIELD(texture_descriptor, blend_levels, 32, 4);
    FIELD(texture_descriptor, level_bias, 36, 4);
    FIELD(texture_descriptor, lowest_level, 40, 4);
    FIELD(texture_descriptor, highest_level, 44, 4);
    FIELD(texture_descriptor, border, 48, 16);
    FIELD(texture_descriptor, srgb_table, 64, 8);
    FIELD(texture_descriptor, levels, 72, 32 * 40);
    CHECK(TEXEL_UNSIGNED == 0 && TEXEL_SIGNED == 1 && TEXEL_FLOAT == 2 && TEXEL_HALF == 3 &&
          TEXEL_UNSIGNED_NORMALIZED == 4 && TEXEL_SIGNED_NORMALIZED == 5 && TEXEL_SRGB == 6);
    CHECK(TEXTURE_WRAP == 0 && TEXTURE_CLAMP == 1 && TEXTURE_MIRROR == 2 && TEXTURE_BORDER == 3);
}

static void texture_units(void)
{
    FIELD(nvidia_launch, texture_owner, 104, 4);
    FIELD(nvidia_plane, handle, 0, 8);
    FIELD(nvidia_plane, scale, 8, 8);
    FIELD(nvidia_stack, scale, 0, 12);
    FIELD(nvidia_stack, sheet_shift, 12, 4);
    FIELD(nvidia_stack, highest, 16, 12);
    FIELD(nvidia_stack, lowest, 28, 4);
    FIELD(nvidia_stack, wraps, 32, 4);
    FIELD(nvidia_stack, clamps, 36, 4);
    FIELD(nvidia_stack, rows, 40, 4);
    FIELD(nvidia_stack, slices, 44, 4);
    FIELD(nvidia_texture, planes, 1360, 16 * 16);
    FIELD(nvidia_texture, stack, 1616, 48);
    FIELD(nvidia_texture, sheets, 1664, 64 * 8);
    FIELD(nvidia_texture, gather, 2176, 16);
    CHECK(NVIDIA_TEXTURE_LINEAR == 0x10 && NVIDIA_TEXTURE_PLANES == 0x20 &&
          NVIDIA_TEXTURE_STACK == 0x40 && NVIDIA_TEXTURE_ONE_ROW == 0x80 &&
          NVIDIA_TEXTURE_FOUR_CHANNELS == 0x100 && NVIDIA_TEXTURE_OWNER == 0xe00 &&
          NVIDIA_TEXTURE_GATHER == 0x1000);
}

int main(void)
{
    launches();
    services();
    textures();
    texture_units();
    return check_status();
}
