/* MySQL and MariaDB. Each statement has a transaction of its own, which is rolled back. */
#ifndef CAPTURE_MYSQL_H
#define CAPTURE_MYSQL_H

#include "capture/driver.h"

extern const struct driver mysql_driver;

/* The parts of mysql://user:password@host:port/database?socket=PATH&defaults-file=PATH. Each that
 * is left out is NULL or 0. */
struct mysql_address {
    const char *user, *password, *host, *database, *socket, *defaults_file;
    uint32_t port;
    struct arena arena;
};

/* Complains and returns false if it is no such URL. Free the arena either way. */
bool mysql_address_parse(struct mysql_address *address, plangate_text url);

#endif
