// Flags between a kernel and the host, or the copies and fills that act for it.
#include "scenario.h"

#include <unistd.h>

constexpr int COUNT = 64, ROUNDS = 20;

enum class polling { by_volatile, by_atomic_load, by_exchange, by_add };

template <polling HOW> __device__ bool is_set(int *flag)
{
    if (HOW == polling::by_volatile)
        return *static_cast<volatile int *>(flag);
    if (HOW == polling::by_atomic_load)
        return __atomic_load_n(flag, __ATOMIC_ACQUIRE);
    return HOW == polling::by_exchange ? atomicCAS(flag, 1, 0) : atomicAdd(flag, 0) > 0;
}

template <polling HOW> __global__ void await_data(int *flag, int *data)
{
    if (threadIdx.x == 0)
        while (!is_set<HOW>(flag)) {
        }
    __syncthreads();
    data[threadIdx.x] += 1;
}

__global__ void raise(volatile int *flag)
{
    *flag = 1;
}

// `set` comes after the data's copy, in its stream.
template <class Kernel, class Set> static void hand_to_kernel(Kernel kernel, int *flag, Set set)
{
    int *data = zeroed<int>(COUNT), *source = pinned<int>(COUNT);
    hipStream_t server = new_stream(), control = new_stream();
    source[0] = 1;
    kernel<<<1, COUNT, 0, server>>>(flag, data);
    OK(hipMemcpyAsync(data, source, COUNT * sizeof(int), hipMemcpyHostToDevice, control));
    set(flag, source, control);
    OK(hipDeviceSynchronize());
    EXPECT(fetch(data) == 2);
}

static void set_by_copy(int *flag, const int *one, hipStream_t stream)
{
    OK(hipMemcpyAsync(flag, one, sizeof(int), hipMemcpyHostToDevice, stream));
}

SCENARIO(copy_sets_flag, "nothing")
{
    hand_to_kernel(await_data<polling::by_volatile>, zeroed<int>(1), set_by_copy);
    hand_to_kernel(await_data<polling::by_atomic_load>, zeroed<int>(1), set_by_copy);
    hand_to_kernel(await_data<polling::by_exchange>, zeroed<int>(1), set_by_copy);
    hand_to_kernel(await_data<polling::by_add>, zeroed<int>(1), set_by_copy);
}

SCENARIO(other_work_sets_flag, "nothing")
{
    hand_to_kernel(
        await_data<polling::by_volatile>, zeroed<int>(1),
        [](int *flag, int *, hipStream_t stream) { OK(hipMemsetAsync(flag, 1, 1, stream)); });
    hand_to_kernel(await_data<polling::by_volatile>, zeroed<int>(1),
                   [](int *flag, int *, hipStream_t stream) {
                       OK(hipStreamWriteValue32(stream, flag, 1, 0));
                   });
    hand_to_kernel(await_data<polling::by_volatile>, zeroed<int>(1),
                   [](int *flag, int *, hipStream_t stream) { raise<<<1, 1, 0, stream>>>(flag); });
}

SCENARIO(host_sets_flag, "nothing")
{
    for (int *flag : {pinned<int>(1), zeroed<int>(1)})
        hand_to_kernel(await_data<polling::by_volatile>, flag,
                       [](int *flag, int *, hipStream_t stream) {
                           OK(hipStreamSynchronize(stream));
                           __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
                       });
}

__global__ void await_between_barriers(const int *flag)
{
    __shared__ int seen;
    do {
        __syncthreads();
        if (threadIdx.x == 0)
            seen = *flag;
        __syncthreads();
    } while (!seen);
}

SCENARIO(plain_load_waits_for_host, "nothing")
{
    int *flag = pinned<int>(1);
    await_between_barriers<<<1, COUNT>>>(flag);
    __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
}

__global__ void await_through_shared(volatile int *flag, int *data)
{
    __shared__ int seen;
    do {
        __syncthreads();
        if (threadIdx.x == 0)
            seen = *flag;
        __syncthreads();
    } while (!seen);
    data[threadIdx.x] += 1;
}

SCENARIO(one_thread_polls_for_its_block, "nothing")
{
    hand_to_kernel(await_through_shared, zeroed<int>(1), set_by_copy);
}

SCENARIO(data_is_copied_after_the_flag, "race")
{
    int *flag = zeroed<int>(1), *data = zeroed<int>(COUNT), *source = pinned<int>(COUNT);
    hipStream_t server = new_stream(), control = new_stream();
    source[0] = 1;
    await_data<polling::by_volatile><<<1, COUNT, 0, server>>>(flag, data);
    set_by_copy(flag, source, control);
    OK(hipMemcpyAsync(data, source, COUNT * sizeof(int), hipMemcpyHostToDevice, control));
    while (hipStreamQuery(server) == hipErrorNotReady) {
    }
}

__global__ void count(int *counter)
{
    atomicAdd(counter, 1); // counter_is_cleared_meanwhile counter_is_fetched_meanwhile
}

SCENARIO(counter_is_cleared_meanwhile, "race")
{
    int *counter = zeroed<int>(1);
    count<<<1, COUNT, 0, new_stream()>>>(counter);
    OK(hipMemsetAsync(counter, 0, sizeof(int), new_stream()));
}

SCENARIO(counter_is_fetched_meanwhile, "race")
{
    int *counter = zeroed<int>(1);
    count<<<1, COUNT, 0, new_stream()>>>(counter);
    fetch(counter);
}

enum class signalling { by_volatile, by_release, by_fence_and_store, by_fence_and_add };

template <signalling HOW> __global__ void produce(int *data, int *flag)
{
    data[threadIdx.x] = 1;
    if (HOW == signalling::by_fence_and_store || HOW == signalling::by_fence_and_add)
        __threadfence_system();
    __syncthreads();
    if (threadIdx.x != 0)
        return;
    if (HOW == signalling::by_volatile)
        *static_cast<volatile int *>(flag) = 1;
    else if (HOW == signalling::by_release)
        __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
    else if (HOW == signalling::by_fence_and_store)
        *flag = 1;
    else
        atomicAdd(flag, 1);
}

__global__ void increment(int *data)
{
    data[threadIdx.x] += 1;
}

static void use_on_both_sides(int *data)
{
    data[0] += 1;
    hipStream_t other = new_stream();
    increment<<<1, COUNT, 0, other>>>(data);
    OK(hipStreamSynchronize(other));
    EXPECT(data[0] == 3);
}

static void poll(const int *flag)
{
    while (!__atomic_load_n(flag, __ATOMIC_ACQUIRE))
        usleep(1);
}

template <signalling HOW> static void hand_to_host()
{
    int *data = managed<int>(COUNT), *flag = pinned<int>(1);
    produce<HOW><<<1, COUNT, 0, new_stream()>>>(data, flag);
    poll(flag);
    use_on_both_sides(data);

    flag = zeroed<int>(1);
    produce<HOW><<<1, COUNT, 0, new_stream()>>>(data, flag);
    while (!fetch(flag)) {
    }
    use_on_both_sides(data);
}

SCENARIO(host_polls_flag, "nothing")
{
    hand_to_host<signalling::by_volatile>();
    hand_to_host<signalling::by_release>();
    hand_to_host<signalling::by_fence_and_store>();
    hand_to_host<signalling::by_fence_and_add>();
}

template <class Set> static void signal_from_stream(Set set)
{
    int *data = managed<int>(COUNT), *flag = pinned<int>(1);
    hipStream_t stream = new_stream();
    increment<<<1, COUNT, 0, stream>>>(data);
    set(flag, stream);
    poll(flag);
    use_on_both_sides(data);
}

SCENARIO(stream_sets_flag_for_host, "nothing")
{
    signal_from_stream(
        [](int *flag, hipStream_t stream) { OK(hipStreamWriteValue32(stream, flag, 1, 0)); });
    signal_from_stream(
        [](int *flag, hipStream_t stream) { OK(hipMemsetAsync(flag, 1, sizeof(int), stream)); });
}

__global__ void serve(volatile int *asked, volatile int *answered, int *data)
{
    for (int round = 1; round <= ROUNDS; round++) {
        while (*asked != round) {
        }
        *data *= 2;
        __threadfence_system();
        *answered = round;
    }
}

SCENARIO(host_converses_by_stores, "nothing")
{
    int *box = pinned<int>(3);
    serve<<<1, 1, 0, new_stream()>>>(box, box + 1, box + 2);
    for (int round = 1; round <= ROUNDS; round++) {
        box[2] = round;
        __atomic_store_n(box, round, __ATOMIC_RELEASE);
        while (__atomic_load_n(box + 1, __ATOMIC_ACQUIRE) != round) {
        }
        EXPECT(box[2] == 2 * round);
    }
}

SCENARIO(host_converses_by_copies, "nothing")
{
    int *box = zeroed<int>(3);
    serve<<<1, 1, 0, new_stream()>>>(box, box + 1, box + 2);
    for (int round = 1; round <= ROUNDS; round++) {
        OK(hipMemcpy(box + 2, &round, sizeof round, hipMemcpyHostToDevice));
        OK(hipMemcpy(box, &round, sizeof round, hipMemcpyHostToDevice));
        while (fetch(box + 1) != round) {
        }
        EXPECT(fetch(box + 2) == 2 * round);
    }
}
