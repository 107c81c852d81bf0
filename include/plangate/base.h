/* What every part of the interface shares: text, statuses and errors. Include <plangate.h>. */
#ifndef PLANGATE_BASE_H
#define PLANGATE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define PLANGATE_API extern "C" __attribute__((visibility("default")))
#else
#define PLANGATE_API __attribute__((visibility("default")))
#endif

/* Text borrowed from the object that it came with. It has no terminator: print it with "%.*s".
 * Absent text has size 0. */
typedef struct plangate_text {
    const char *data;
    size_t size;
} plangate_text;

typedef enum plangate_status {
    PLANGATE_OK,
    PLANGATE_END,         /* There is nothing more to read. Not a failure. */
    PLANGATE_BAD_INPUT,   /* The text is damaged, unknown or past a limit. */
    PLANGATE_REFUSED,     /* The call makes no sense for this object, or in this state. */
    PLANGATE_READ_FAILED, /* The host's read callback failed. */
    PLANGATE_NO_MEMORY,
} plangate_status;

/* Why a call failed. The caller owns it, so reporting a failure cannot itself fail. Every
 * function that takes one accepts NULL, and fills it only on failure. */
typedef struct plangate_error {
    char file[256];    /* Set only for a rule script, which may obey others. */
    uint64_t line;     /* From 1; 0 when the error has no place. */
    uint32_t column;   /* In bytes, from 1. */
    char message[384]; /* The cause. Never holds a SQL literal. */
    char hint[256];    /* The next step; may be empty. */
    char excerpt[160]; /* Part of the line as it stands, literals included; may be empty. */
    uint32_t mark;     /* Where in `excerpt` the fault starts, from 0. */
    uint32_t width;    /* How many bytes it covers. */
} plangate_error;

/* The library's version, such as "0.1.0". */
PLANGATE_API const char *plangate_version(void);

#endif
