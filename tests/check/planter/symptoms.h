/* The planter's oracle: what is wrong with a program, by the differential tester's interpreter. It
 * shares no method with the checker. For races it keeps the accesses to each byte and compares them
 * all. For unwritten locals it runs twice, with different garbage, and compares what was used. */
#ifndef ROSEHIP_TESTS_CHECK_SYMPTOMS_H
#define ROSEHIP_TESTS_CHECK_SYMPTOMS_H

#include "../../differential/tester/program.h"

enum symptom {
    NO_SYMPTOM = 0,
    OUT_OF_BOUNDS = 1 << 0,
    LANES_RACE = 1 << 1,
    WAVES_RACE_IN_SHARED = 1 << 2,
    WAVES_RACE_IN_GLOBAL = 1 << 3,
    BLOCKS_RACE = 1 << 4,
    HOST_RACES = 1 << 5,
    GARBAGE_USED = 1 << 6,
    UNDEFINED_OTHERWISE = 1 << 7,
};

struct symptoms {
    unsigned all;
    enum symptom first; /* the later ones may depend on how a race came out */
};

/* Of the first launch. */
struct symptoms symptoms_of(const struct program *program, unsigned wave_size);

enum touch { UNTOUCHED, READ, WRITTEN };

/* What the first launch does to each byte of memory, as an enum touch. Arrays behind fences count
 * as written. The caller frees the result. */
uint8_t *touches_of(const struct program *program, unsigned wave_size);

#endif
