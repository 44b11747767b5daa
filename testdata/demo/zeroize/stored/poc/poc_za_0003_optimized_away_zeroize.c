/* ZA-0003: OPTIMIZED_AWAY_ZEROIZE at src/record.c:13
 * Calls record_seal at -O1, then looks for the value of file_key.
 * Exit 0: it is still in memory. 1: it was wiped. 2: inconclusive.
 * The Makefile puts the audited source ahead of this file. */
#include "poc_runtime.h"

POC_TARGET("record_seal");

void poc_run(void) {
    struct record *r = (struct record *)poc_bytes(96);
    uint8_t *passphrase = (uint8_t *)poc_bytes(4096);
    long n = poc_number(0, 32);
    { /* Setup */
    }
    poc_pass((poc_word)r);
    poc_pass((poc_word)passphrase);
    poc_pass((poc_word)(unsigned long)n);
    poc_call(0);
}

/* What file_key held in the twin build: offset, value, and copies that are not the object's. */
static const struct poc_window poc_windows[] = {
    {0, 0x854d6eb45c31ff74ul, 0},
    {8, 0x19ee532c2028814eul, 0},
    {16, 0xf786fe088c9874fdul, 0},
    {24, 0xb48fb30a5f2bbaeaul, 0},
};
const struct poc_record poc_recorded = {POC_STACK, 0x225f9d6ee3dc2322ul, -1, 4, poc_windows};
