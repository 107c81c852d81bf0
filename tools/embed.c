/* Writes a file's bytes as the items of a C array: embed INPUT OUTPUT. */
#include <stdio.h>

int main(int count, char **arguments)
{
    if (count != 3) {
        (void)fputs("usage: embed INPUT OUTPUT\n", stderr);
        return 1;
    }
    FILE *in = fopen(arguments[1], "rb");
    FILE *out = in ? fopen(arguments[2], "w") : NULL;
    if (!out) {
        perror(arguments[in ? 2 : 1]);
        return 1;
    }
    for (int byte; (byte = getc(in)) != EOF;)
        (void)fprintf(out, "'\\x%02x',%s", (unsigned)byte, byte == '\n' ? "\n" : "");
    (void)fputc('\n', out);
    return ferror(in) || ferror(out) || fclose(in) || fclose(out);
}
