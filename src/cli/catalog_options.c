/* Fills a catalog from the options that describe the site. */
#include "cli/input.h"
#include "cli/options.h"

enum {
    LARGEST_FILE = 256 << 20
};

static bool has_catalog(struct options *options)
{
    if (!options->catalog)
        options->catalog = plangate_catalog_new();
    return options->catalog || complain("out of memory");
}

bool option_add_server(struct options *options, const char *value, unsigned choice)
{
    (void)choice;
    plangate_text type = text_of_string(value);
    plangate_text name = text_take_until(&type, '=');
    if (!name.size || !type.size)
        return complain("--server takes NAME=TYPE, as in REMOTE1=DB2/UDB");
    return has_catalog(options) &&
           (plangate_catalog_add_server(options->catalog, name, type) == PLANGATE_OK ||
            complain("out of memory"));
}

static bool read_file(struct options *options, const char *path,
                      plangate_status (*read)(plangate_catalog *catalog, plangate_text text,
                                              plangate_error *error))
{
    struct buffer text = {0};
    plangate_error error = {.message = "the file is larger than the limit of 256 MiB"};
    if (!has_catalog(options) || !options_note_input(options, path))
        return false;
    bool is_read = input_read_all(path, NULL, LARGEST_FILE, &text, &error) &&
                   text.size <= LARGEST_FILE &&
                   read(options->catalog, buffer_text(&text), &error) == PLANGATE_OK;
    if (!is_read)
        complain_about(options, path, "error", &error);
    buffer_free(&text);
    return is_read;
}

bool option_read_servers(struct options *options, const char *value, unsigned choice)
{
    (void)choice;
    return read_file(options, value, plangate_catalog_read_servers);
}

bool option_read_tables(struct options *options, const char *value, unsigned choice)
{
    (void)choice;
    return read_file(options, value, plangate_catalog_read_tables);
}

bool option_set_asynchrony(struct options *options, const char *value, unsigned choice)
{
    (void)value;
    (void)choice;
    if (has_catalog(options))
        plangate_catalog_set_asynchrony(options->catalog, true);
    return options->catalog;
}
