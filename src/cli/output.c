#include "cli/output.h"

#include "cli/options.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The temporary files that a signal or an early exit has to remove. */
static _Atomic(const char *) unfinished[MAX_REPORTS];

static void remove_unfinished(void)
{
    for (size_t i = 0; i < COUNT_OF(unfinished); i++) {
        const char *path = atomic_exchange(&unfinished[i], NULL);
        if (path)
            unlink(path);
    }
}

static void end_on_signal(int number)
{
    remove_unfinished();
    (void)raise(number); /* SA_RESETHAND has put the default action back. */
}

static void guard_against_early_ends(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
    static bool guarded;
    for (size_t i = 0; i < COUNT_OF(signals) && !guarded; i++) {
        struct sigaction old;
        /* Past a limit on file size, the write should fail and be reported like a full disk. */
        struct sigaction action = {.sa_handler = signals[i] == SIGXFSZ ? SIG_IGN : end_on_signal,
                                   .sa_flags = (int)SA_RESETHAND};
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
    guarded = guarded || atexit(remove_unfinished) == 0;
}

static void replace_unfinished(const char *old, const char *path)
{
    for (size_t i = 0; i < COUNT_OF(unfinished); i++) {
        const char *expected = old;
        if (atomic_compare_exchange_strong(&unfinished[i], &expected, path))
            return;
    }
}

static bool fail(struct output *output)
{
    char reason[128];
    if (!output->failed)
        complain("cannot write %s: %s", output->name, strerror_r(errno, reason, sizeof reason));
    output->failed = true;
    return false;
}

static mode_t default_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Beside the target, so that renaming it is atomic, and hidden, so that a walk leaves it out. */
static bool open_temporary(struct output *output, const char *path, const struct stat *old)
{
    output->target = old ? realpath(path, NULL) : strdup(path);
    if (!output->target)
        return false;
    const char *slash = strrchr(output->target, '/');
    int folder_size = slash ? (int)(slash + 1 - output->target) : 0;
    char *temporary;
    if (asprintf(&temporary, "%.*s.plangate-XXXXXX", folder_size, output->target) < 0)
        return false;
    guard_against_early_ends();
    replace_unfinished(NULL, temporary);
    output->temporary = temporary;
    int descriptor = mkstemp(temporary);
    if (descriptor >= 0 && fchmod(descriptor, old ? old->st_mode & 0777 : default_mode()) == 0)
        output->stream = fdopen(descriptor, "w");
    return output->stream;
}

bool output_open(struct output *output, const char *path)
{
    *output = (struct output){.name = path ? path : "standard output"};
    struct stat status;
    bool exists = path && stat(path, &status) == 0;
    if (!path)
        output->stream = stdout;
    else if (exists &&
             (!S_ISREG(status.st_mode) || text_starts_nocase(text_of_string(path), "/dev/std")))
        output->stream = fopen(path, "ae");
    else
        open_temporary(output, path, exists ? &status : NULL);
    return output->stream || fail(output);
}

bool output_write(struct output *output, plangate_text text)
{
    if (output->failed || !text.size)
        return !output->failed;
    return fwrite(text.data, 1, text.size, output->stream) == text.size || fail(output);
}

bool output_close(struct output *output, bool keep)
{
    if (output->stream && (output->stream == stdout ? fflush(stdout) : fclose(output->stream)) != 0)
        fail(output);
    if (output->temporary) {
        if (keep && !output->failed && rename(output->temporary, output->target) != 0)
            fail(output);
        if (!keep || output->failed)
            unlink(output->temporary);
        replace_unfinished(output->temporary, NULL);
    }
    free(output->temporary);
    free(output->target);
    return !output->failed;
}

/* tmpfile ignores TMPDIR, and a container's /tmp may be small or read-only. */
FILE *open_unnamed_file(void)
{
    const char *folder = getenv("TMPDIR");
    char *path;
    if (asprintf(&path, "%s/.plangate-XXXXXX", folder && *folder ? folder : P_tmpdir) < 0)
        return NULL;
    int descriptor = mkostemp(path, O_CLOEXEC);
    FILE *file = descriptor >= 0 && unlink(path) == 0 ? fdopen(descriptor, "w+") : NULL;
    if (!file && descriptor >= 0)
        close(descriptor);
    free(path);
    return file;
}

bool is_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
