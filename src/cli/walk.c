#include "cli/walk.h"

#include <sys/stat.h>

enum {
    SMALL_FILE = 64 << 10
};

static bool matches_any(const string_list *globs, const char *relative)
{
    for (uint32_t i = 0; i < globs->count; i++)
        if (path_matches(text_of_string(relative), globs->items[i], false))
            return true;
    return false;
}

static bool is_seeking_dumps(const struct walk *walk)
{
    return walk->options->seeks_dumps && strcmp(walk->root, ".") == 0;
}

static bool is_baseline(const struct options *options, const FTSENT *entry)
{
    struct stat status;
    return options->baseline && entry->fts_info != FTS_NS &&
           stat(options->baseline, &status) == 0 && status.st_dev == entry->fts_statp->st_dev &&
           status.st_ino == entry->fts_statp->st_ino;
}

static bool is_wanted(const struct walk *walk, const FTSENT *entry, const char *relative)
{
    const struct options *options = walk->options;
    plangate_text name = text_of_string(entry->fts_name);
    if (matches_any(&options->excludes, relative))
        return false;
    if (is_seeking_dumps(walk))
        return !text_starts_nocase(name, ".") &&
               (entry->fts_info == FTS_D || text_ends_nocase(name, ".plan")) &&
               !is_baseline(options, entry);
    if (entry->fts_info == FTS_D || entry->fts_info == FTS_DNR)
        return !text_starts_nocase(name, ".");
    if (options->includes.count)
        return matches_any(&options->includes, relative);
    if (options->command == COMMAND_CAPTURE)
        return !text_starts_nocase(name, ".") && text_ends_nocase(name, ".sql");
    return !text_starts_nocase(name, ".") && !text_ends_nocase(name, ".sql") &&
           !text_ends_nocase(name, ".md") && !text_ends_nocase(name, ".wms");
}

static bool is_small(const char *path, const struct stat *status)
{
    return S_ISREG(status->st_mode) && status->st_size < SMALL_FILE &&
           !text_ends_nocase(text_of_string(path), ".gz");
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static const char *problem_with(const FTSENT *entry)
{
    switch (entry->fts_info) {
    case FTS_F:
        return NULL;
    case FTS_DNR:
        return "cannot list this folder\ncheck its permissions, or leave it out with --exclude";
    case FTS_SLNONE:
        return "this link leads nowhere\nmend it, or leave it out with --exclude";
    default:
        return "this is no readable file\nleave it out with --exclude";
    }
}

static bool next_in_folder(struct walk *walk, struct walked *walked)
{
    for (FTSENT *entry; (entry = fts_read(walk->folder));) {
        /* FTS_DC is a link to a folder that is already being walked. */
        if (entry->fts_info == FTS_DP || entry->fts_info == FTS_DC ||
            (!entry->fts_level && entry->fts_info == FTS_D))
            continue;
        const char *relative = entry->fts_path + strnlen(entry->fts_path, strlen(walk->root));
        relative += *relative == '/';
        if (entry->fts_level && !is_wanted(walk, entry, relative)) {
            fts_set(walk->folder, entry, FTS_SKIP);
        } else if (entry->fts_info != FTS_D) {
            const char *problem = problem_with(entry);
            *walked = (struct walked){entry->fts_path, relative,
                                      !problem && is_small(relative, entry->fts_statp), problem};
            return walk->found_any = true;
        }
    }
    walk_end(walk);
    *walked =
        (struct walked){walk->root, "", false,
                        walk->options->command == COMMAND_CAPTURE
                            ? "no statement found: the folder has no *.sql file\nname a log "
                              "itself, or see --include"
                            : "no plan found: the folder has no files to read\n"
                              "hidden entries, *.sql, *.md and *.wms are left out; see --include"};
    return !walk->found_any && !is_seeking_dumps(walk);
}

bool walk_next(struct walk *walk, struct walked *walked)
{
    while (!walk->folder || !next_in_folder(walk, walked)) {
        if (!walk->path_count)
            return false;
        char *path = *walk->paths++;
        walk->path_count--;
        struct stat status;
        bool exists = strcmp(path, "-") != 0 && stat(path, &status) == 0;
        *walked = (struct walked){path, "", exists && is_small(path, &status), NULL};
        if (!exists || !S_ISDIR(status.st_mode))
            return true;
        walk->root = path;
        walk->found_any = false;
        walk->folder = fts_open((char *[]){path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
        if (!walk->folder) {
            walked->problem = "cannot list this folder";
            return true;
        }
    }
    return true;
}

void walk_end(struct walk *walk)
{
    if (walk->folder)
        fts_close(walk->folder);
    walk->folder = NULL;
}
