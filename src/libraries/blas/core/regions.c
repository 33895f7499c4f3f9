/* Tells the checker which bytes a call touches: of a triangle or a band, only what is stored. */
#include "libraries/blas/core/call.h"

#include <stdlib.h>

struct rows {
    int64_t first, end;
};

/* Where in its column of storage a triangle or band keeps what is read. */
static struct rows rows_in_column(const struct call *problem, const struct parameter *parameter,
                                  int64_t column)
{
    int64_t order = call_shape(problem, parameter).rows, above, below;
    if (parameter->kind == OPERAND_BAND) {
        above = problem->sizes[SIZE_KU];
        below = problem->sizes[SIZE_KL];
    } else {
        int64_t width = parameter->kind == OPERAND_TRIANGLE_BAND ? problem->sizes[SIZE_K] : order;
        above = is_upper(problem) ? width : 0;
        below = is_upper(problem) ? 0 : width;
    }
    struct rows rows = {most_of(column - above, 0), least_of(column + below + 1, order)};
    if (problem->modes[MODE_DIAG] == rocblas_diagonal_unit)
        rows = is_upper(problem) ? (struct rows){rows.first, column}
                                 : (struct rows){column + 1, rows.end};
    int64_t shift = parameter->kind >= OPERAND_BAND ? above - column : 0;
    return (struct rows){rows.first + shift, rows.end + shift};
}

/* The distance from the first element to where row 0 of the column would be. */
static int64_t column_start(const struct call *problem, const struct parameter *parameter,
                            int64_t column)
{
    if (parameter->kind != OPERAND_PACKED)
        return column * problem->operands[parameter->index].step;
    int64_t upper_start = column * (column + 1) / 2;
    return is_upper(problem) ? upper_start : column * problem->sizes[SIZE_N] - upper_start;
}

static void touch_columns(const struct call *problem, const struct parameter *parameter,
                          struct native_region region, native_touch *touch)
{
    const struct operand *operand = &problem->operands[parameter->index];
    for (int64_t column = 0; column < call_shape(problem, parameter).columns; column++) {
        struct rows rows = rows_in_column(problem, parameter, column);
        int64_t start = column_start(problem, parameter, column) + rows.first;
        region.address = matrix_at(operand, start, 0);
        region.size = (size_t)(most_of(rows.end - rows.first, 0) * size_of(operand->type));
        if (!touch(&region))
            return;
    }
}

/* Returns whether it is in bounds, unless it is a triangle or a band. */
static bool touch_operand(const struct call *problem, const struct parameter *parameter,
                          enum native_access access, native_touch *touch)
{
    const struct operand *operand = &problem->operands[parameter->index];
    struct shape shape = call_shape(problem, parameter);
    size_t size = (size_t)size_of(operand->type);
    struct native_region region = {.name = parameter->name,
                                   .access = access,
                                   .address = operand->data,
                                   .size = (size_t)shape.rows * size,
                                   .count = (size_t)shape.columns,
                                   .pitch = (size_t)llabs(operand->step) * size};
    if (parameter->kind == OPERAND_PACKED || parameter->kind >= OPERAND_TRIANGLE) {
        region.count = 1;
        touch_columns(problem, parameter, region, touch);
        return true;
    }
    if (parameter->kind == OPERAND_VECTOR) {
        region.size = size;
        region.count = (size_t)shape.rows;
    }
    return touch(&region);
}

/* What must be read to know the rest. Returns whether it can be. */
static bool touch_scalars_and_pointers(const struct call *call, native_touch *touch)
{
    bool is_readable = true;
    FOR_OPERANDS (parameter, call) {
        const struct operand *operand = &call->operands[parameter->index];
        if (lies_on_host(call, parameter) || !operand->data)
            continue;
        if (parameter->kind == OPERAND_SCALAR)
            is_readable &= touch_operand(call, parameter, NATIVE_READ, touch);
        else if (is_indirect(call, parameter))
            is_readable &= touch_bytes(touch, parameter->name, NATIVE_READ, operand->data,
                                       (size_t)call->batch_count * sizeof(void *));
    }
    return is_readable;
}

static void touch_problem(const struct call *problem, bool outputs, native_touch *touch)
{
    struct factors factors = call_factors(problem);
    FOR_OPERANDS (parameter, problem) {
        enum native_access access;
        bool is_absent =
            may_be_null(problem, parameter) && !problem->operands[parameter->index].data;
        if (parameter->kind == OPERAND_SCALAR || lies_on_host(problem, parameter) || is_absent)
            continue;
        if (call_touches(problem, parameter, factors, &access) &&
            outputs == (access == NATIVE_WRITE || access == NATIVE_UPDATE))
            touch_operand(problem, parameter, access, touch);
    }
}

void call_list_regions(const void *call, native_touch *touch)
{
    if (!touch_scalars_and_pointers(call, touch))
        return;
    for (int64_t i = 0; i < ((const struct call *)call)->batch_count; i++) {
        struct call problem = call_problem(call, i);
        touch_problem(&problem, false, touch);
        touch_problem(&problem, true, touch);
    }
}
