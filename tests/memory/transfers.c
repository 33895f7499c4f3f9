/* Copies and fills: random boxes against a model, the limits, and who waits for what. */
// env: ROSEHIP_CPU_DEVICES=2
#include "support.h"

enum { PITCH = 72, ROWS = 9, SLICES = 5, SLICE = PITCH * ROWS, BYTES = SLICE * SLICES };
enum { PAGEABLE, PINNED, MANAGED, DEVICE, OTHER_DEVICE, ARRAY, VOLUMES };

struct volume {
    hipArray_t array;
    unsigned char *memory;
    unsigned char model[BYTES];
};

static const hipChannelFormatDesc byte_format = {8, 0, 0, 0, hipChannelFormatKindUnsigned};
static const hipExtent whole = {PITCH, ROWS, SLICES};

static hipError_t copy_box(const struct volume *to, hipPos to_at, const struct volume *from,
                           hipPos from_at, hipExtent box, hipStream_t stream)
{
    hipMemcpy3DParms copy = {from->array, from_at,         {from->memory, PITCH, PITCH, ROWS},
                             to->array,   to_at,           {to->memory, PITCH, PITCH, ROWS},
                             box,         hipMemcpyDefault};
    return stream ? hipMemcpy3DAsync(&copy, stream) : hipMemcpy3D(&copy);
}

static hipPos random_corner(hipExtent box)
{
    return (hipPos){pick(PITCH - box.width + 1), pick(ROWS - box.height + 1),
                    pick(SLICES - box.depth + 1)};
}

static size_t offset_of(hipPos corner, hipExtent box, size_t row)
{
    return corner.x + (corner.y + row % box.height) * PITCH + (corner.z + row / box.height) * SLICE;
}

static void make_volumes(struct volume *volumes)
{
    int devices;
    CHECK_HIP(hipGetDeviceCount(&devices));
    volumes[PAGEABLE].memory = malloc(BYTES);
    CHECK_HIP(hipHostMalloc((void **)&volumes[PINNED].memory, BYTES, 0));
    CHECK_HIP(hipMallocManaged((void **)&volumes[MANAGED].memory, BYTES, hipMemAttachGlobal));
    CHECK_HIP(hipSetDevice(devices - 1));
    volumes[OTHER_DEVICE].memory = device_bytes(BYTES);
    CHECK_HIP(hipSetDevice(0));
    volumes[DEVICE].memory = device_bytes(BYTES);
    CHECK_HIP(hipMalloc3DArray(&volumes[ARRAY].array, &byte_format, whole, 0));
    for (int i = 0; i < VOLUMES; i++) {
        for (size_t j = 0; j < BYTES; j++)
            volumes[i].model[j] = (unsigned char)pick(256);
        CHECK_HIP(copy_box(&volumes[i], (hipPos){0}, &(struct volume){.memory = volumes[i].model},
                           (hipPos){0}, whole, NULL));
    }
}

static void random_step(struct volume *volumes, hipStream_t stream)
{
    hipExtent box = {1 + pick(PITCH), 1 + pick(ROWS), 1 + pick(SLICES)};
    if (pick(4) == 0)
        box.width = PITCH;
    struct volume *to = &volumes[pick(VOLUMES)];
    const struct volume *from = &volumes[pick(VOLUMES)];
    hipPos to_at = random_corner(box);
    hipPos from_at = random_corner(box);
    if (to != from) {
        CHECK_HIP(copy_box(to, to_at, from, from_at, box, stream));
        for (size_t row = 0; row < box.height * box.depth; row++)
            memcpy(to->model + offset_of(to_at, box, row),
                   from->model + offset_of(from_at, box, row), box.width);
    } else if (to != &volumes[PAGEABLE] && to != &volumes[ARRAY]) {
        int value = (int)pick(256);
        hipPitchedPtr corner = {to->memory + offset_of(to_at, box, 0), PITCH, PITCH, ROWS};
        CHECK_HIP(hipMemset3DAsync(corner, value, box, stream));
        for (size_t row = 0; row < box.height * box.depth; row++)
            memset(to->model + offset_of(to_at, box, row), value, box.width);
    }
}

static void boxes_match_the_model(void)
{
    static struct volume volumes[VOLUMES];
    static unsigned char got[BYTES];
    hipStream_t stream;
    CHECK_HIP(hipStreamCreate(&stream));
    make_volumes(volumes);
    for (int round = 0; round < 100; round++) {
        for (int step = 0; step < 20; step++)
            random_step(volumes, pick(3) ? stream : NULL);
        for (int i = 0; i < VOLUMES; i++) {
            CHECK_HIP(copy_box(&(struct volume){.memory = got}, (hipPos){0}, &volumes[i],
                               (hipPos){0}, whole, NULL));
            CHECK_MSG(memcmp(got, volumes[i].model, BYTES) == 0, "round %d, volume %d", round, i);
        }
    }
    for (int i = PINNED; i < VOLUMES; i++) {
        CHECK_ERROR(copy_box(&volumes[i], (hipPos){0, 0, 1}, volumes, (hipPos){0}, whole, NULL),
                    hipErrorInvalidValue);
        CHECK_ERROR(
            copy_box(volumes, (hipPos){0}, &volumes[i], (hipPos){0, SIZE_MAX, 0}, whole, NULL),
            hipErrorInvalidValue);
    }
    CHECK_HIP(hipStreamDestroy(stream));
}

/* Large enough to be split between workers, and of no round size. */
static void large_transfers_keep_their_pattern(void)
{
    const size_t count = 3 * MIB + 13;
    const size_t width = 1001;
    uint16_t *device = device_bytes(2 * count + 4);
    uint16_t *host = calloc(count + 2, 2);
    CHECK_HIP(hipMemsetD32(device, 0x01020304, (count + 2) / 2));
    CHECK_HIP(hipMemsetD16(device + 1, 0xabcd, count - 1));
    CHECK_HIP(hipMemcpy(host, device, 2 * count + 2, hipMemcpyDeviceToHost));
    size_t wrong = 0;
    for (size_t i = 1; i < count; i++)
        wrong += host[i] != 0xabcd;
    CHECK(host[0] == 0x0304 && host[count] == 0x0102);

    for (size_t i = 0; i < count; i++)
        host[i] = (uint16_t)(i % 65521);
    size_t rows = count / (width + 2);
    CHECK_HIP(hipMemcpy2D(device, 2 * width + 4, host, 2 * width, 2 * width, rows,
                          hipMemcpyHostToDevice));
    CHECK_HIP(hipMemcpy(host, device, 2 * count, hipMemcpyDeviceToHost));
    for (size_t i = 0; i < rows * (width + 2); i++) {
        size_t column = i % (width + 2);
        wrong += host[i] != (column < width ? (i / (width + 2) * width + column) % 65521 : 0xabcd);
    }
    CHECK_EQ(wrong, 0);
    free(host);
    CHECK_HIP(hipFree(device));
}

static void limits_are_checked(void)
{
    char host[64] = {0};
    char *device = device_bytes(32);
    CHECK_HIP(hipMemset(device, 7, 32));
    CHECK_ERROR(hipMemcpy(device + 1, host, 32, hipMemcpyHostToDevice), hipErrorInvalidValue);
    CHECK_ERROR(hipMemcpy(device, host, SIZE_MAX, hipMemcpyHostToDevice), hipErrorInvalidValue);
    CHECK_ERROR(hipMemcpy(device, NULL, 1, hipMemcpyHostToDevice), hipErrorInvalidValue);
    CHECK_ERROR(hipMemcpy(device, host, 1, (hipMemcpyKind)9), hipErrorInvalidMemcpyDirection);
    CHECK_ERROR(hipMemcpy2D(device, 8, host, 8, 8, 5, hipMemcpyHostToDevice), hipErrorInvalidValue);
    CHECK_ERROR(hipMemcpy2D(device, 7, host, 8, 8, 1, hipMemcpyHostToDevice),
                hipErrorInvalidPitchValue);
    CHECK_ERROR(hipMemcpy2D(device, SIZE_MAX / 2 + 1, host, 8, 8, 3, hipMemcpyHostToDevice),
                hipErrorInvalidValue);
    CHECK_ERROR(hipMemsetD32(device, 0, SIZE_MAX / 4 + 2), hipErrorInvalidValue);
    CHECK_ERROR(hipMemset(host, 0, 1), hipErrorInvalidValue);
    CHECK_ERROR(hipMemcpyToSymbol(host, host, 1, 0, hipMemcpyHostToDevice), hipErrorInvalidSymbol);
    CHECK_ERROR(hipMemcpyPeer(device, 99, device, 0, 1), hipErrorInvalidDevice);
    CHECK_HIP(hipMemcpy(NULL, NULL, 0, hipMemcpyHostToDevice));
    CHECK_EQ(read_word(device), 0x07070707);
    CHECK_HIP(hipFree(device));
}

static void runs_wrap_around_array_rows(void)
{
    hipArray_t array;
    char got[21] = {0};
    CHECK_HIP(hipMallocArray(&array, &byte_format, 4, 5, 0));
    CHECK_HIP(hipMemcpyToArray(array, 0, 0, "....................", 20, hipMemcpyHostToDevice));
    CHECK_HIP(hipMemcpyToArray(array, 3, 0, "abcdefghijk", 11, hipMemcpyHostToDevice));
    CHECK_HIP(hipMemcpy2DToArray(array, 2, 3, "WXYZ", 2, 2, 2, hipMemcpyHostToDevice));
    CHECK_ERROR(hipMemcpyToArray(array, 3, 3, "??????", 6, hipMemcpyHostToDevice),
                hipErrorInvalidValue);
    CHECK_HIP(hipMemcpyFromArray(got, array, 0, 0, 20, hipMemcpyDeviceToHost));
    CHECK_STR(got, "...abcdefghijkWX..YZ");
    CHECK_HIP(hipFreeArray(array));
    CHECK_ERROR(hipMemcpyAtoH(got, array, 0, 1), hipErrorInvalidValue);
}

/* A call that waited here would never return. */
static void calls_do_not_wait_for_a_blocked_stream(hipStream_t stream)
{
    int *device = device_bytes(3 * sizeof(int));
    int gate;
    int value = 5;
    close_gate(&gate, NULL);
    CHECK_HIP(hipMemset(device, 1, sizeof(int)));
    CHECK_HIP(hipMemcpy(device + 1, device, sizeof(int), hipMemcpyDeviceToDevice));
    CHECK_HIP(hipMemcpyAsync(device + 2, &value, sizeof value, hipMemcpyHostToDevice, stream));
    *(volatile int *)&value = 6;
    open_gate(&gate);
    CHECK_EQ(read_word(device + 1), 0x01010101);
    CHECK_EQ(read_word(device + 2), 5);
    CHECK_HIP(hipFree(device));
}

static void peer_copies_follow_both_devices(void)
{
    int devices;
    int gate;
    CHECK_HIP(hipGetDeviceCount(&devices));
    int *target = device_bytes(sizeof(int));
    CHECK_HIP(hipSetDevice(devices - 1));
    int *source = device_bytes(sizeof(int));
    close_gate(&gate, NULL);
    CHECK_HIP(hipMemsetD32Async(source, 11, 1, NULL));
    CHECK_HIP(hipSetDevice(0));
    CHECK_HIP(hipMemcpyPeer(target, 0, source, devices - 1, sizeof(int)));
    open_gate(&gate);
    CHECK_HIP(hipFree(source));
    CHECK_EQ(read_word(target), 11);
    CHECK_HIP(hipFree(target));
}

int main(void)
{
    hipStream_t stream;
    CHECK_HIP(hipStreamCreate(&stream));
    boxes_match_the_model();
    large_transfers_keep_their_pattern();
    limits_are_checked();
    runs_wrap_around_array_rows();
    calls_do_not_wait_for_a_blocked_stream(NULL);
    calls_do_not_wait_for_a_blocked_stream(stream);
    peer_copies_follow_both_devices();
    return check_status();
}
