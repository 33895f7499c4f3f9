/* Small allocations take little memory whatever the size of a page, and keep to themselves, also
 * when another process is given one. large_pages.sh runs this too. */
#include "support.h"

#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 1000, SIZE = 1000, MOST_BYTES_EACH = 6 << 10 };

static char *all[COUNT];

static int compare_addresses(const void *a, const void *b)
{
    uintptr_t first = *(const uintptr_t *)a, second = *(const uintptr_t *)b;
    return (first > second) - (first < second);
}

static size_t bytes_of_their_pages(void)
{
    size_t page = (size_t)getpagesize(), count = 1;
    uintptr_t sorted[COUNT];
    memcpy(sorted, (void *)all, sizeof all);
    qsort(sorted, COUNT, sizeof *sorted, compare_addresses);
    for (int i = 1; i < COUNT; i++)
        count += sorted[i] / page != sorted[i - 1] / page;
    return count * page;
}

static void make(int i)
{
    all[i] = device_bytes(SIZE);
    CHECK_EQ((uintptr_t)all[i] % 256, 0);
    CHECK_HIP(hipMemset(all[i], i, SIZE));
}

static void check_contents(void)
{
    for (int i = 0; i < COUNT; i++)
        CHECK(all[i][0] == (char)i && !memcmp(all[i], all[i] + 1, SIZE - 1));
}

/* The importer finds `number` in every byte, and leaves its complement. */
static void share(int number)
{
    hipIpcMemHandle_t handle;
    CHECK_HIP(hipIpcGetMemHandle(&handle, all[number]));
    pid_t child = fork();
    if (child == 0) {
        char *seen;
        CHECK_HIP(hipIpcOpenMemHandle((void **)&seen, handle, hipIpcMemLazyEnablePeerAccess));
        CHECK(seen[0] == (char)number && seen[SIZE - 1] == (char)number);
        memset(seen, ~number, SIZE);
        _exit(check_status());
    }
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
    CHECK(all[number][0] == (char)~number && all[number][SIZE - 1] == (char)~number);
    CHECK_HIP(hipMemset(all[number], number, SIZE));
}

int main(void)
{
    if (on_nvidia())
        return 77;
    for (int i = 0; i < COUNT; i++)
        make(i);
    CHECK(bytes_of_their_pages() <= (size_t)COUNT * MOST_BYTES_EACH);
    share(1);
    share(2);
    share(COUNT - 1);
    check_contents();
    for (int round = 0; round < 8 * COUNT; round++) {
        int i = (int)pick(COUNT);
        CHECK_HIP(hipFree(all[i]));
        make(i);
    }
    check_contents();
    for (int i = 0; i < COUNT; i++)
        CHECK_HIP(hipFree(all[i]));
    return check_status();
}
