/* Control flow, calls and memory that differ from lane to lane. */
#include "compare.h"

namespace
{

BOTH u64 nested_exits(unsigned i)
{
    u64 hash = 0;
    for (unsigned outer = 0; outer < i % 7; outer++) {
        if (noise(i, outer) % 5 == 0)
            continue;
        for (unsigned inner = 0;; inner++) {
            hash = mix(hash, outer * 100 + inner);
            if (hash % 97 == 0)
                return hash + 1;
            if (hash % 31 == 0)
                goto done;
            if (inner > hash % 9)
                break;
            hash += inner % 2 != 0 ? 3 : outer;
        }
        hash ^= outer;
    }
    hash *= 3;
done:
    return hash;
}

/* The counter is the same in all the lanes that are still in the loop, but not after it. */
BOTH u64 uniform_counter_outlives_loop(unsigned i)
{
    unsigned steps = 0, square = 0;
    do {
        steps++;
        square = steps * steps;
    } while (noise(i, steps) % 4 != 0);
    return all_of(steps, square);
}

/* A cycle with three ways in. */
BOTH u64 irreducible(unsigned i)
{
    u64 hash = i;
    unsigned fuel = i % 13;
    if (i % 3 == 1)
        goto second;
    if (i % 3 == 2)
        goto third;
first:
    hash = mix(hash, 1);
    if (hash % 4 == 0)
        goto third;
second:
    hash = mix(hash, 2);
    if (fuel-- == 0)
        return hash;
    if (hash % 3 == 0)
        goto first;
third:
    hash = mix(hash, 3);
    if (fuel-- == 0)
        return ~hash;
    if (hash % 2 == 0)
        goto second;
    goto first;
}

BOTH u64 switches(unsigned i)
{
    u64 hash = i;
    for (unsigned round = 0; round < 4; round++) {
        switch (noise(i, round) % 11) {
        case 0: hash += 5; [[fallthrough]];
        case 1: hash *= 7; break;
        case 2: continue;
        case 3:
        case 9: hash ^= 0xff00; break;
        case 6: return hash;
        default: hash = mix(hash, round);
        }
        switch (round) {
        case 1: hash += 11; break;
        case 2: hash -= i; break;
        default: break;
        }
    }
    return hash;
}

BOTH __noinline__ unsigned fibonacci(unsigned n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

BOTH u64 walk_down(unsigned depth, unsigned *callers);

/* Mutual recursion, where each frame's array is written by a deeper one. */
BOTH u64 walk_across(unsigned depth, unsigned *callers)
{
    unsigned mine[3] = {depth, callers[depth % 3], 7};
    callers[(depth + 1) % 3] += depth;
    const u64 below = depth == 0 ? 0 : walk_down(depth - 1, mine);
    return all_of(below, mine[0], mine[1], mine[2]);
}

BOTH u64 walk_down(unsigned depth, unsigned *callers)
{
    return depth % 4 == 3 ? walk_across(depth / 2, callers) + 1 : walk_across(depth, callers);
}

BOTH u64 recursion(unsigned i)
{
    unsigned top[3] = {i, 2, 3};
    const u64 walked = walk_down(i % 12, top);
    return all_of(fibonacci(i % 10), walked, top[0], top[1], top[2]);
}

struct Shape {
    BOTH virtual unsigned area() const = 0;
    BOTH virtual unsigned corners() const { return 0; }

  protected:
    ~Shape() = default;
};

struct Named {
    BOTH virtual char initial() const { return 'n'; }

  protected:
    ~Named() = default;
};

struct Circle final : Shape {
    unsigned radius;
    BOTH explicit Circle(unsigned r) : radius(r) {}
    BOTH unsigned area() const override { return 3 * radius * radius; }
};

struct Square final : Named, Shape {
    unsigned side;
    BOTH explicit Square(unsigned s) : side(s) {}
    BOTH unsigned area() const override { return side * side; }
    BOTH unsigned corners() const override { return 4; }
    BOTH char initial() const override { return 's'; }
};

BOTH u64 indirect_calls(unsigned i)
{
    const Circle circle(i);
    const Square square(i + 1);
    const Shape *shapes[] = {&circle, &square, &square};
    unsigned (Shape::*members[])() const = {&Shape::area, &Shape::corners};
    u64 (*functions[])(unsigned) = {irreducible, uniform_counter_outlives_loop, nullptr};
    const Shape *shape = shapes[noise(i) % 3];
    const auto function = functions[noise(i, 1) % 3];
    return all_of(shape->area(), (shape->*members[i / 3 % 2])(), function ? function(i) : 0);
}

BOTH u64 private_arrays(unsigned i)
{
    struct Item {
        unsigned char key;
        double weight;
        short tag;
    } items[9];
    unsigned char counts[40] = {};
    const unsigned count = 2 + i % 8;
    for (unsigned k = 0; k < count; k++) {
        const Item item = {static_cast<unsigned char>(noise(i, k)), k * 0.5, short(-k)};
        unsigned place = k;
        for (; place > 0 && items[place - 1].key > item.key; place--)
            items[place] = items[place - 1];
        items[place] = item;
        counts[item.key % 40]++;
    }
    memset(counts + i % 20, 9, i % 5);
    memcpy(counts + 30, counts + i % 11, i % 10);
    u64 hash = 0;
    for (const unsigned char each : counts)
        hash = mix(hash, each);
    return all_of(hash, items[i % count].key, items[0].weight * 2, items[count - 1].tag);
}

BOTH __noinline__ void bump(unsigned *where, unsigned by)
{
    if (where != nullptr)
        *where += by;
}

BOTH u64 flat_pointers(unsigned i, unsigned *global, unsigned *shared)
{
    unsigned own[2] = {3, 4};
    *global = 1;
    *shared = 2;
    unsigned *places[] = {global, shared, &own[i % 2], nullptr};
    for (unsigned k = 0; k < 3; k++)
        bump(places[noise(i, k) % 4], 10 * (k + 1));
    return all_of(*global, *shared, own[0], own[1], places[i % 4] == shared);
}

void test_flat_pointers()
{
    const Managed<unsigned> cells(default_count);
    unsigned *global = cells;
    compare(
        "flat pointers",
        [=] __device__(unsigned i) {
            __shared__ unsigned shared[default_block];
            return flat_pointers(i, global + i, shared + threadIdx.x);
        },
        [](unsigned i) {
            unsigned first = 0, second = 0;
            return flat_pointers(i, &first, &second);
        });
}

/* A lane that is switched off must not touch the address that it would have used. */
void test_inactive_lanes()
{
    const Managed<unsigned> cell(1);
    *cell = 5;
    const unsigned *good = cell, *bad = nullptr;
    compare("inactive lanes", [=](unsigned i) -> u64 {
        const unsigned *mine = i % 5 == 0 ? good : bad;
        if (i > default_count)
            return *bad + bad[i];
        return mine != nullptr ? *mine + 100 / (1 - i % 5) : 0;
    });
}

struct __attribute__((packed)) Packed {
    char first;
    long long second;
    short third;
};

struct alignas(64) Aligned {
    bool flag;
    double values[5];
};

struct Empty {
};

BOTH u64 read_arguments(unsigned i, char c, Packed packed, Empty, Aligned aligned, short3 three,
                        __int128 wide, bool last)
{
    aligned.values[i % 5] += i;
    return all_of(c, packed.first, packed.second, packed.third, aligned.flag, aligned.values[i % 3],
                  three.z, wide >> 64, wide, last);
}

template <class... Arguments> __global__ void take_arguments(u64 *out, Arguments... arguments)
{
    out[threadIdx.x] = read_arguments(threadIdx.x, arguments...);
}

template <class... Arguments> void test_arguments(Arguments... arguments)
{
    const Managed<u64> out(70);
    take_arguments<<<1, 70>>>(out, arguments...);
    finish();
    for (unsigned i = 0; i < 70; i++)
        CHECK_EQ(out[i], read_arguments(i, arguments...));
}

} // namespace

#define COMPARE(function) compare(#function, [](unsigned i) { return function(i); })

int main()
{
    COMPARE(nested_exits);
    COMPARE(uniform_counter_outlives_loop);
    COMPARE(irreducible);
    COMPARE(switches);
    COMPARE(recursion);
    COMPARE(indirect_calls);
    COMPARE(private_arrays);
    test_flat_pointers();
    test_inactive_lanes();
    test_arguments(char(-3), Packed{1, -2, 3}, Empty{}, Aligned{true, {1, 2, 3, 4, 5}},
                   make_short3(7, 8, -9), __int128(-5) * 0x7654321012345678, true);
    return check_status();
}
