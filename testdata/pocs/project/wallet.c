#include <stdlib.h>
#include <string.h>

#include "inputs.h"

struct wallet {
    struct wallet *self;
    uint8_t secret[32];
};

struct wallet *wallet_new(const uint8_t *secret, size_t secret_len) {
    struct wallet *w = malloc(sizeof *w);
    w->self = w;
    memcpy(w->secret, secret, secret_len < 32 ? secret_len : 32);
    return w;
}

const uint8_t *wallet_secret(const struct wallet *w) {
    if (w->self != w)
        abort();
    return w->secret;
}

static uint32_t big_endian(const uint8_t *p) { return (uint32_t)p[0] << 24 | (uint32_t)p[1] << 16 | (uint32_t)p[2] << 8 | p[3]; }

/* A magic number, a version, a cost, and a checksum that is tested before the fields that it covers. */
int header_is_sound(const uint8_t *file, size_t size) {
    uint32_t sum = 0;
    if (size < 300 || memcmp(file, "WLT\n", 4) != 0)
        return 0;
    for (int i = 0; i < 12; i++)
        sum = sum * 16777619 + file[i];
    if (sum != big_endian(file + 12))
        return 0;
    return file[4] == 7 && big_endian(file + 8) < 20;
}

void observe(const uint8_t *bytes) { __asm__ volatile("" : : "r"(bytes) : "memory"); }
