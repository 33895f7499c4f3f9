/* `rosehip-kc pack` turns the bitcode of Clang's device passes into a bundle:
 *
 *   rosehip-kc pack -o FILE [-w] [--ptx=sm_90]... --arch=gfx90a BITCODE... [--arch=...
 * BITCODE...]...
 *
 * It optimizes nothing, so that the checker and the debugger can later see the code as written. */
#ifndef ROSEHIP_COMPILER_PACK_H
#define ROSEHIP_COMPILER_PACK_H

#include "base/arch.h"
#include "base/bundle.h"
#include "base/map.h"
#include "compiler/ir/unit.h"

int pack_command(int argc, char **argv);

/* rosehip-kc names -o FILE, for hiprtc: reads bitcode from standard input. */
int names_command(int argc, char **argv);

/* Loads and links the files, drops what no kernel or variable reaches, and reports symbols that
 * nothing defines. */
void pack_link(struct unit *unit, char *const *paths, size_t count);

/* Gives printf the result that its kind has. */
void pack_printf_results(struct unit *unit);

/* Inlines the functions that use endpgm, groupstaticsize or kernarg_segment_ptr into kernels. */
void pack_inline_kernel_builtins(struct unit *unit);

/* Takes the constants that hold addresses of shared variables out of the data segment's way. */
void pack_shared_constants(struct unit *unit);

/* Adds the variables that get BUNDLE_VARIABLE_BANKED. Returns the alignment that they need. */
uint64_t pack_choose_banked(const struct unit *unit, struct map *banked);

/* Gives METADATA_NUMBER to each function whose address is taken, and METADATA_OFFSET to each
 * global but the shared ones, and describes the data segment in `image`. */
void pack_data(struct unit *unit, struct bundle_image *image);

/* Describes the kernels in `image`. */
void pack_kernels(struct unit *unit, struct bundle_image *image);

/* Replaces groupstaticsize and kernarg_segment_ptr in the kernels that `image` describes. */
void pack_answer_kernel_builtins(struct unit *unit, const struct bundle_image *image);

/* Names on standard error the kernels that have more shared memory than the chip. */
void pack_warn_of_sizes(const struct bundle_image *image, const struct arch *arch);

/* Names on standard error what kernels reach and cannot run. It rewrites the module's code, so it
 * comes last. */
void pack_warn(struct unit *unit);

#endif
