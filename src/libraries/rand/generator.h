/* A generator of the host API, and the order in which its numbers fill an array. */
#ifndef ROSEHIP_LIBRARIES_RAND_GENERATOR_H
#define ROSEHIP_LIBRARIES_RAND_GENERATOR_H

#include "libraries/rand/discrete.h"

struct generator {
    struct object object;
    enum algorithm algorithm;
    enum place place;
    hipStream_t stream;
    uint64_t seed, offset;
    /* Whether what follows continues from the seed and the offset. */
    bool is_started;

    struct buffer *states; /* of XORWOW's or MRG32k3a's engines */
    uint32_t next_engine;
    unsigned __int128 next_word; /* of Philox's stream */

    struct poisson_tables poisson;
};

extern const struct object_kind generator_kind;

struct request {
    enum kind kind;
    void *output;
    size_t count, element_size;
    struct parameters parameters; /* the table is added for POISSON */
};

rocrand_status generator_start(struct generator *generator);
rocrand_status generator_fill(struct generator *generator, struct request request);

#endif
