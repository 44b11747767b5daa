#include <stdio.h>

#include "support.h"

void elsewhere(uint8_t *key);

#define BEGIN uint8_t key[32]; stretch(key, sizeof key, seed)

void hangs(const uint8_t *seed) { BEGIN; for (;;) absorb(key, 1); }
void crashes(const uint8_t *seed) { BEGIN; *(volatile int *)8 = 0; }
void exits(const uint8_t *seed) { BEGIN; exit(0); }
void unlinked(const uint8_t *seed) { BEGIN; elsewhere(key); }
void writes(const uint8_t *seed) { BEGIN; fopen(OUTSIDE "/escaped", "w"); }

void constant(void) {
    uint8_t key[32];
    stretch(key, sizeof key, (const uint8_t *)"0123456789abcdefghijklmnopqrstuv");
}

/* What it compares is in no input, so a PoC cannot learn the header. */
int guarded(const uint8_t *seed) {
    uint8_t key[32];
    if ((*(const uint64_t *)seed ^ 0x31762d746c756176) != 0)
        return -1;
    stretch(key, sizeof key, seed);
    return absorb(key, sizeof key);
}
