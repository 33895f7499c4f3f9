/* The parts that reports are made of. */
#ifndef ROSEHIP_RUNTIME_CHECK_SIDES_H
#define ROSEHIP_RUNTIME_CHECK_SIDES_H

#include "runtime/check/block.h"
#include "runtime/check/findings.h"

const char *plural(uint64_t count);

/* As finding_open, with the block's kernel in the title if it has one. */
struct finding *open_in_kernel(const struct block *block, enum finding_kind kind, uint64_t place,
                               uint64_t other_place);

const char *kernel_title(const struct check_table *table);

struct side *add_side(struct finding *finding);
/* A side that has the site's stack. */
struct side *add_site(struct finding *finding, const struct check_table *table,
                      const struct check_site *site);

/* Gives the side the origin's stack, and ends its text with " in main". */
void add_caller(struct side *side, const struct origin *origin);
/* The same with "by hipMalloc in main". */
void add_origin(struct side *side, const struct origin *origin);

/* "(x, y, z)" */
void add_index(struct text *out, uint64_t number, const uint32_t *extent);
/* "thread (x, y, z) of block (x, y, z)", for the block that is running. */
void add_own_thread(struct text *out, const struct block *block, uint32_t thread);
/* "read of 4 bytes by " */
void add_access(struct text *out, const struct check_site *site, uint64_t size);

/* describe_object.c */
/* Ends the side's text with the allocation's size, kind and origin. */
void add_allocation(struct finding *finding, struct side *side, const struct object *object);
/* A side that says where in which object the finding lies. */
void add_object(struct finding *finding, const struct block *block,
                const struct check_bounds *bounds, uint64_t offset);
void add_address(struct finding *finding, struct block *block, uint64_t address);
/* Of a finding about an access outside the bounds. */
enum finding_kind kind_of_overrun(const struct check_bounds *bounds);

#endif
