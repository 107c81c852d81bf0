/* Stands in for libFuzzer in an ordinary build: gives the target each file that is named. */
#include "target.h"

#include <sys/stat.h>

int main(int count, char **paths)
{
    for (int i = 1; i < count; i++) {
        (void)fprintf(stderr, "Running: %s\n", paths[i]);
        struct stat status;
        FILE *file = fopen(paths[i], "rb");
        REQUIRE(file && fstat(fileno(file), &status) == 0);
        size_t size = (size_t)status.st_size;
        char *data = malloc(size); /* No spare byte, so that reading past the end is seen. */
        REQUIRE(data && fread(data, 1, size, file) == size);
        LLVMFuzzerTestOneInput(data, size);
        free(data);
        (void)fclose(file);
    }
    return 0;
}
