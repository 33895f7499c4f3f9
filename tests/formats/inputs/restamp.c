/* restamp FILE VERSION: prints the LLVM version that the file's first bundle records, and then
 * records VERSION in its place. */
#include "base/bundle.h"
#include "base/bundle_format.h"
#include "base/file.h"

#include "check.h"

int main(int argc, char **argv)
{
    struct text file = {0};
    REQUIRE(argc == 3 && file_read(argv[1], FILE_NO_LIMIT, &file) == 0);
    char *start = memmem(file.data, file.size, BUNDLE_MAGIC, strlen(BUNDLE_MAGIC));
    struct bundle *bundle;
    REQUIRE(start && bundle_parse(start, BUNDLE_SIZE_UNKNOWN, &bundle) == BUNDLE_OK);
    struct bundle_image image = bundle->images[0];
    printf("%u\n", image.llvm_version);

    image.llvm_version = (uint32_t)strtoul(argv[2], NULL, 10);
    size_t size;
    const void *bytes = bundle_encode(&(struct bundle){&image, 1, 0}, &size);
    REQUIRE(bytes && size == bundle->size);
    memcpy(start, bytes, size);
    return file_write(argv[1], file.data, file.size);
}
