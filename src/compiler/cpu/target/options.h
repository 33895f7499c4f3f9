/* What code is asked for. Only foresee, guess-block, find-variables, loosen-lanes, cut-into-strips,
 * swap-axes, choose-lean and choose-tier settle anything later. */
#ifndef ROSEHIP_COMPILER_CPU_TARGET_OPTIONS_H
#define ROSEHIP_COMPILER_CPU_TARGET_OPTIONS_H

#include "base/array.h"
#include "compiler/cpu/target/strategy.h"
#include "compiler/cpu/target/target.h"
#include "compiler/ir/source.h"

enum { MAX_THREADS = 1024 };

struct cpu_options {
    struct target target;
    unsigned block[3];      /* 0 where it is not known */
    unsigned launched[3];   /* if `block` is a strip: the shape that it had before; else 0 */
    unsigned lane_axis;     /* the axis of the launch that has changed places with x, or 0 */
    bool usual_block;       /* the shape is to be guessed from the kernel */
    bool arguments_overlap; /* the code must be right even if they do */
    unsigned checks;        /* of abi/check_list.h */
    unsigned forced;        /* a bit for each enum strategy */
    bool lanes_part;        /* the unchecked code trusts the lanes of a wave not to meet */
    struct map *fusions;    /* where that code fuses, if this is checked: see prepare/fusions.h */
    bool frees;             /* checked code calls free(), which changes the bounds of an object */
    bool breakpoints;       /* a debugger is attached, even if the code has no variables to show */
    bool debug;             /* for a debugger: slow, and with the source's variables in memory */
    bool may_be_quick;      /* if the kernel is large */
    bool may_be_lean;       /* unless the kernel is small */
    bool lean;              /* quick code with only the shortest form of everything */
    bool quick;             /* made in little time, and with the same results */
    bool explain;           /* print a report in place of code */

    ARRAY(struct source_line)
    partings; /* for that report: a branch of each zone of warps/zones.h */
};

static inline const struct cpu_options *options_of(const struct unit *unit)
{
    return unit->options;
}

static inline bool is_debugged(const struct unit *unit)
{
    return options_of(unit)->debug;
}

static inline bool is_forced(const struct cpu_options *options, enum strategy strategy)
{
    return options->forced >> strategy & 1;
}

/* Whether quick code is forced, so that no other follows it. */
static inline bool stays_quick(const struct cpu_options *options)
{
    return is_forced(options, STRATEGY_QUICK) || is_forced(options, STRATEGY_LEAN);
}

/* 0 if the block's shape is not known. */
static inline unsigned block_threads(const struct cpu_options *options)
{
    return options->block[0] * options->block[1] * options->block[2];
}

static inline bool block_is_one_row(const struct cpu_options *options)
{
    return options->block[1] == 1 && options->block[2] == 1;
}

/* See prepare/strips.c. */
static inline bool runs_in_strips(const struct cpu_options *options)
{
    return options->launched[0] != 0;
}

/* Whether the code's waves are others than those of the launch. */
static inline bool is_regrouped(const struct cpu_options *options)
{
    return runs_in_strips(options) || options->lane_axis;
}

/* What `axis` is called once x and `other` have changed places. */
static inline unsigned axis_after_swap(unsigned axis, unsigned other)
{
    return axis == other ? 0 : axis == 0 ? other : axis;
}

/* The launch's name for an axis of the code, or the other way round. */
static inline unsigned swapped_axis(const struct cpu_options *options, unsigned axis)
{
    return axis_after_swap(axis, options->lane_axis);
}

/* The lanes of each vector. Rows of 8 are better as whole narrow vectors than mixed in wide ones.
 */
static inline unsigned vector_lanes(const struct cpu_options *options)
{
    const unsigned *block = options->block;
    bool rows_of_eight = block[1] * block[2] > 1 && block[0] % 16 == 8;
    return rows_of_eight ? 8 : options->target.lanes;
}

#endif
