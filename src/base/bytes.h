/* Looks at many bytes at once: eight in a machine word, or sixteen in a vector. */
#ifndef BASE_BYTES_H
#define BASE_BYTES_H

#include <endian.h>
#include <stdint.h>
#include <string.h>

/* For a function that shrinks to a few instructions once its string literal is known. Left to
 * itself, the compiler runs out of budget and measures the literal at run time. */
#define ALWAYS_INLINE __attribute__((always_inline)) static inline

#define RARELY(condition) __builtin_expect(!!(condition), 0)

#define EACH_BYTE(value) ((uint8_t)(value) * (UINT64_MAX / 0xFF))

/* A constant number of bytes, up to eight. The first is the least significant. */
ALWAYS_INLINE uint64_t load_word(const char *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return le64toh(word);
}

/* The first eight of any number of bytes, padded with zeros. Loads overlap, to save a loop. */
ALWAYS_INLINE uint64_t word_of(const char *bytes, size_t size)
{
    if (size >= 8)
        return load_word(bytes, 8);
    if (size >= 4)
        return load_word(bytes, 4) | load_word(bytes + size - 4, 4) << 8 * (size - 4);
    if (size >= 2)
        return load_word(bytes, 2) | load_word(bytes + size - 2, 2) << 8 * (size - 2);
    return size ? load_word(bytes, 1) : 0;
}

/* For each ASCII letter, the bit that makes it lower case. */
ALWAYS_INLINE uint64_t word_case_bits(uint64_t word)
{
    uint64_t lower = (word & EACH_BYTE(0x7F)) | EACH_BYTE(0x20);
    uint64_t letters = (lower + EACH_BYTE(0x80 - 'a')) & ~(lower + EACH_BYTE(0x7F - 'z')) & ~word;
    return (letters & EACH_BYTE(0x80)) >> 2;
}

/* The positions of these two. `bits` is not 0. */
ALWAYS_INLINE size_t lowest_bit(uint64_t bits)
{
    return (unsigned)__builtin_ctzll(bits);
}

ALWAYS_INLINE unsigned highest_bit(unsigned bits)
{
    return 31 ^ (unsigned)__builtin_clz(bits);
}

typedef signed char chunk __attribute__((vector_size(16)));
typedef unsigned char unsigned_chunk __attribute__((vector_size(sizeof(chunk))));
typedef uint64_t chunk_words __attribute__((vector_size(sizeof(chunk))));

ALWAYS_INLINE chunk chunk_at(const char *bytes)
{
    chunk whole;
    memcpy(&whole, bytes, sizeof whole);
    return whole;
}

/* The first sixteen of any number of bytes, padded with zeros. */
ALWAYS_INLINE chunk chunk_of(const char *bytes, size_t size)
{
    if (size >= sizeof(chunk))
        return chunk_at(bytes);
    uint64_t rest = size > 8 ? load_word(bytes + size - 8, 8) >> 8 * (sizeof(chunk) - size) : 0;
    return (chunk)(chunk_words){htole64(word_of(bytes, size)), htole64(rest)};
}

/* A bit for each byte that a comparison has found true. */
ALWAYS_INLINE unsigned chunk_bits(chunk truths)
{
#if defined(__SSE2__) && !defined(BYTES_WITHOUT_SSE2)
    return (unsigned)__builtin_ia32_pmovmskb128((char __attribute__((vector_size(16))))truths);
#else
    const uint64_t gather = 0x0102040810204080;
    chunk_words words = (chunk_words)truths & EACH_BYTE(1);
    return (unsigned)(le64toh(words[0]) * gather >> 56 | le64toh(words[1]) * gather >> 56 << 8);
#endif
}

/* True for each byte that is in `set`, a short literal. */
ALWAYS_INLINE chunk chunk_among(chunk bytes, const char *set)
{
    chunk found = {0};
#pragma GCC unroll 16
    for (size_t i = 0; i < strlen(set); i++)
        found |= bytes == (signed char)set[i];
    return found;
}

/* The same as bits. */
ALWAYS_INLINE unsigned chunk_find(chunk bytes, const char *set)
{
    return chunk_bits(chunk_among(bytes, set));
}

/* True for each byte from `low` to `high`. The sum wraps, which brings those to the bottom. */
ALWAYS_INLINE chunk chunk_between(chunk bytes, char low, char high)
{
    chunk shifted = (chunk)((unsigned_chunk)bytes + (uint8_t)(0x80 - low));
    return shifted < (signed char)(INT8_MIN + high - low + 1);
}

ALWAYS_INLINE chunk chunk_to_lower(chunk bytes)
{
    return bytes | (chunk_between(bytes, 'A', 'Z') & ('a' - 'A'));
}

enum {
    BLOCK_SIZE = 4 * sizeof(chunk)
};

/* The same for a block of four whole chunks. */
ALWAYS_INLINE uint64_t block_find(const char *bytes, const char *set)
{
    uint64_t found = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < BLOCK_SIZE; i += sizeof(chunk))
        found |= (uint64_t)chunk_find(chunk_at(bytes + i), set) << i;
    return found;
}

#endif
