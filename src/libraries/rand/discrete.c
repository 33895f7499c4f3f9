#include "libraries/rand/discrete.h"

#include <pthread.h>

/* Vose's way to Walker's table: each entry that is lighter than the average is filled up from a
 * heavier one. The two kinds wait in stacks that grow from the two ends of `waiting`. */
static void make_aliases(double *weights, size_t size, unsigned *waiting,
                         const struct rocrand_discrete_distribution_st *table)
{
    const double average = 1.0 / (double)size;
    size_t light_end = 0, heavy_start = size;
    for (unsigned i = 0; i < size; i++) {
        table->probability[i] = 1;
        waiting[weights[i] < average ? light_end++ : --heavy_start] = i;
    }
    while (light_end > 0 && heavy_start < size) {
        unsigned light = waiting[--light_end], heavy = waiting[heavy_start++];
        table->probability[light] = weights[light] * (double)size;
        table->alias[light] = heavy;
        weights[heavy] = weights[heavy] + weights[light] - average;
        waiting[weights[heavy] < average ? light_end++ : --heavy_start] = heavy;
    }
}

static struct rocrand_discrete_distribution_st view_of(double *memory, unsigned size,
                                                       unsigned least)
{
    return (struct rocrand_discrete_distribution_st){.size = size,
                                                     .offset = least,
                                                     .probability = memory,
                                                     .cdf = memory + size,
                                                     .alias = (unsigned *)(memory + 2L * size)};
}

static rocrand_status table_create(enum place place, hipStream_t stream, const double *weights,
                                   unsigned size, unsigned least, struct table *out_table)
{
    double total = 0, so_far = 0;
    for (unsigned i = 0; i < size; i++)
        total += weights[i] >= 0 ? weights[i] : NAN;
    if (!isfinite(total) || total == 0)
        return ROCRAND_STATUS_OUT_OF_RANGE;

    /* The second copy is room to work in. */
    size_t bytes = size * (2 * sizeof(double) + sizeof(unsigned));
    double *memory = calloc(1, bytes), *spare = malloc(bytes);
    struct buffer *buffer = NULL;
    if (memory && spare) {
        struct rocrand_discrete_distribution_st table = view_of(memory, size, least);
        struct rocrand_discrete_distribution_st room = view_of(spare, size, least);
        for (unsigned i = 0; i < size; i++) {
            room.probability[i] = weights[i] / total;
            table.cdf[i] = so_far += room.probability[i];
        }
        make_aliases(room.probability, size, room.alias, &table);
        buffer = buffer_create(place, stream, bytes, memory);
    }
    free(memory);
    free(spare);
    if (!buffer)
        return ROCRAND_STATUS_ALLOCATION_FAILED;
    *out_table = (struct table){buffer, view_of(buffer->address, size, least)};
    return ROCRAND_STATUS_SUCCESS;
}

static double poisson_probability(double count, double lambda)
{
    int sign;
    return exp(count * log(lambda) - lgamma_r(count + 1, &sign) - lambda);
}

/* `lambda` is positive and fits an int. */
static rocrand_status poisson_table_create(enum place place, hipStream_t stream, double lambda,
                                           struct table *out_table)
{
    const double negligible = 1e-12;
    unsigned least = (unsigned)lambda, most = least;
    while (least > 0 && poisson_probability(least - 1, lambda) >= negligible)
        least--;
    while (poisson_probability(most + 1, lambda) >= negligible)
        most++;
    unsigned size = most - least + 1;
    double *weights = malloc(size * sizeof *weights);
    if (!weights)
        return ROCRAND_STATUS_ALLOCATION_FAILED;
    for (unsigned i = 0; i < size; i++)
        weights[i] = poisson_probability(least + i, lambda);
    rocrand_status status = table_create(place, stream, weights, size, least, out_table);
    free(weights);
    return status;
}

void poisson_tables_clear(struct poisson_tables *tables)
{
    while (tables->count > 0)
        object_release(tables->items[--tables->count].table.buffer);
}

rocrand_status poisson_tables_lend(struct poisson_tables *tables, struct work *work)
{
    struct parameters *parameters = &work->step.parameters;
    size_t i = 0;
    while (i < tables->count && tables->items[i].lambda != parameters->mean)
        i++;
    if (i == MOST_POISSON_TABLES) {
        poisson_tables_clear(tables); /* all at once, since freeing waits for the device */
        i = 0;
    }
    struct table *table = &tables->items[i].table;
    if (i == tables->count) {
        PASS_ON(poisson_table_create(work->place, work->stream, parameters->mean, table));
        tables->items[tables->count++].lambda = parameters->mean;
    }
    work->table = table->buffer;
    parameters->size = table->view.size;
    parameters->least = table->view.offset;
    parameters->probability = table->view.probability;
    parameters->alias = table->view.alias;
    return ROCRAND_STATUS_SUCCESS;
}

/* ---- Distributions for a program's kernels ---- */

/* Kernels read through the program's pointer, so it cannot be a handle. This list tells a live one
 * from a destroyed or foreign one. */
struct published {
    struct buffer *view, *table;
};
static ARRAY(struct published) published;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Takes the table. */
static rocrand_status publish(struct table table, rocrand_discrete_distribution *out_distribution)
{
    struct buffer *view = buffer_create(ON_DEVICE, NULL, sizeof table.view, &table.view);
    pthread_mutex_lock(&lock);
    bool is_listed = view && array_push(&published, (struct published){view, table.buffer});
    pthread_mutex_unlock(&lock);
    if (!is_listed) {
        object_release(view);
        object_release(table.buffer);
        return ROCRAND_STATUS_ALLOCATION_FAILED;
    }
    *out_distribution = view->address;
    return ROCRAND_STATUS_SUCCESS;
}

rocrand_status rocrand_create_poisson_distribution(double lambda,
                                                   rocrand_discrete_distribution *distribution)
{
    if (!distribution || !(lambda > 0 && lambda <= INT_MAX))
        return ROCRAND_STATUS_OUT_OF_RANGE;
    struct table table;
    PASS_ON(poisson_table_create(ON_DEVICE, NULL, lambda, &table));
    return publish(table, distribution);
}

rocrand_status rocrand_create_discrete_distribution(const double *probabilities, unsigned int size,
                                                    unsigned int offset,
                                                    rocrand_discrete_distribution *distribution)
{
    if (!distribution || !probabilities)
        return ROCRAND_STATUS_OUT_OF_RANGE;
    struct table table;
    PASS_ON(table_create(ON_DEVICE, NULL, probabilities, size, offset, &table));
    return publish(table, distribution);
}

rocrand_status rocrand_destroy_discrete_distribution(rocrand_discrete_distribution distribution)
{
    if (!distribution)
        return ROCRAND_STATUS_OUT_OF_RANGE;
    struct published found = {0};
    pthread_mutex_lock(&lock);
    for (size_t i = published.count; i-- > 0 && !found.view;) {
        if (published.items[i].view->address == distribution) {
            found = published.items[i];
            published.items[i] = published.items[--published.count];
        }
    }
    pthread_mutex_unlock(&lock);
    object_release(found.view);
    object_release(found.table);
    return found.view ? ROCRAND_STATUS_SUCCESS : ROCRAND_STATUS_INTERNAL_ERROR;
}
