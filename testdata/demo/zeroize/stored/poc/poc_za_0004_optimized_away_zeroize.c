/* ZA-0004: OPTIMIZED_AWAY_ZEROIZE at src/record.c:13
 * Calls record_seal as gcc 12.2.0 -O2 builds it, then looks for the value of file_key.
 * Exit 0: it is still in memory. 1: it was wiped. 2: inconclusive.
 * The Makefile puts the audited source ahead of this file. */
#include "poc_runtime.h"

POC_TARGET("record_seal");

void poc_run(void) {
    void *poc_1 = poc_bytes(96); /* r */
    poc_public_member(poc_1, 0, 16); /* r.salt */
    void *poc_2 = (void *)poc_1;
    if (poc_number(0, 1)) { /* Built by the project's own functions. */
        poc_clear(poc_2 = poc_bytes(96), 0, 96);
        void *poc_3 = (void *)poc_bytes(4096);
        long poc_4 = (long)poc_number(1, 32);
        poc_construct((void (*)(void))record_open, (poc_word)poc_2, (poc_word)poc_3, (poc_word)poc_4, 0, 0, 0);
    }
    struct record *r = (struct record *)poc_2;
    uint8_t *passphrase = (uint8_t *)poc_bytes(4096);
    long n = poc_number(2, 32);
    { /* Setup */
    }
    poc_pass((poc_word)r);
    poc_pass((poc_word)passphrase);
    poc_pass((poc_word)(unsigned long)n);
    poc_call(0);
}

/* What file_key held in the twin build: offset, value, and copies that are not the object's. */
static const struct poc_window poc_windows[] = {
    {0, 0x592f37bff5116018ul, 0},
    {8, 0x2e8acff4bb4fc475ul, 0},
    {16, 0xcf7b9e20ac4df569ul, 0},
    {24, 0x80e8e438b87abdb5ul, 0},
};
const struct poc_record poc_recorded = {POC_STACK, 0xe16705d3d95278c2ul, -1, 4, poc_windows};
