/* The tables from which discrete distributions are drawn. They are rocRAND's entry for entry, since
 * the numbers drawn depend on that. */
#ifndef ROSEHIP_LIBRARIES_RAND_DISCRETE_H
#define ROSEHIP_LIBRARIES_RAND_DISCRETE_H

#include "libraries/rand/submit.h"

struct table {
    struct buffer *buffer;
    struct rocrand_discrete_distribution_st view; /* of the buffer */
};

enum { MOST_POISSON_TABLES = 32 };

/* A generator's. Tables never change, so calls in other streams and in graphs may share them. */
struct poisson_tables {
    struct {
        double lambda;
        struct table table;
    } items[MOST_POISSON_TABLES];
    size_t count;
};

/* Gives the work the table for its mean, which is positive and fits an int. */
rocrand_status poisson_tables_lend(struct poisson_tables *tables, struct work *work);
void poisson_tables_clear(struct poisson_tables *tables);

#endif
