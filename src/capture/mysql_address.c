/* Reads the URL of a MySQL or MariaDB server, as their client library takes none. */
#include "base/number.h"
#include "base/pattern.h"
#include "capture/mysql.h"

#include <stdlib.h>

static const char *keep_decoded(struct mysql_address *address, plangate_text part)
{
    struct buffer decoded = {0};
    while (part.size) {
        char byte = part.data[0];
        bool is_escape =
            byte == '%' && part.size > 2 &&
            !text_skip(text_head(text_drop(part, 1), 2), "0123456789abcdefABCDEF").size;
        if (is_escape)
            byte = (char)strtol((char[]){part.data[1], part.data[2], '\0'}, NULL, 16);
        buffer_add_char(&decoded, byte);
        part = text_drop(part, is_escape ? 3 : 1);
    }
    const char *kept =
        decoded.size ? keep_text(&address->arena, text_of_string(string_of(&decoded))) : NULL;
    buffer_free(&decoded);
    return kept;
}

static bool read_options(struct mysql_address *address, plangate_text query)
{
    while (query.size) {
        plangate_text option = text_take_until(&query, '&');
        if (text_take_nocase(&option, "socket="))
            address->socket = keep_decoded(address, option);
        else if (text_take_nocase(&option, "defaults-file="))
            address->defaults_file = keep_decoded(address, option);
        else
            return complain("--db takes only the options socket and defaults-file\n"
                            "put others, such as ssl-ca, under [client] in that file");
    }
    return true;
}

bool mysql_address_parse(struct mysql_address *address, plangate_text url)
{
    *address = (struct mysql_address){0};
    text_take_until(&url, ':');
    text_take_nocase(&url, "//");
    if (text_span(url, '@') < text_span(url, '/')) {
        plangate_text account = text_take_until(&url, '@');
        address->user = keep_decoded(address, text_take_until(&account, ':'));
        address->password = keep_decoded(address, account);
    }
    plangate_text path = text_take_until(&url, '?');
    plangate_text port = text_take_until(&path, '/');
    bool is_ipv6 = text_take_nocase(&port, "[");
    address->host = keep_decoded(address, text_take_until(&port, is_ipv6 ? ']' : ':'));
    address->database = keep_decoded(address, path);
    port = text_skip(port, ":");
    if (port.size && (!count_parse(port, &address->port) || address->port > UINT16_MAX))
        return complain("the port in --db is no number up to %d", UINT16_MAX);
    if (!address->database)
        return complain("--db names no database\ngive mysql://user@host/database");
    return read_options(address, url);
}
