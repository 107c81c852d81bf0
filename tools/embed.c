/* Writes a file's bytes as the items of a C array: embed INPUT OUTPUT. */
#include <stdio.h>

int main(int count, char **arguments)
{
    FILE *in = count == 3 ? fopen(arguments[1], "rb") : NULL;
    FILE *out = in ? fopen(arguments[2], "w") : NULL;
    if (!out) {
        perror("embed");
        return 1;
    }
    for (int byte; (byte = getc(in)) != EOF;)
        (void)fprintf(out, "'\\x%02x',%s", (unsigned)byte, byte == '\n' ? "\n" : "");
    (void)fputc('\n', out);
    return ferror(in) | ferror(out) | fclose(in) | fclose(out) ? 1 : 0;
}
