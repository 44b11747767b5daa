/* ZA-0003: SECRET_COPY at src/crypto.c:20
 * Calls mac_compute as gcc 12.2.0 -O2 builds it, then looks for the value of block.
 * Exit 0: it is still in memory. 1: it was wiped. 2: inconclusive.
 * The Makefile puts the audited source ahead of this file. */
#include "poc_runtime.h"

POC_TARGET("mac_compute");

void poc_run(void) {
    uint8_t *tag = (uint8_t *)poc_unmarked(poc_bytes(4096));
    uint8_t *key = (uint8_t *)poc_bytes(4096);
    uint8_t *message = (uint8_t *)poc_unmarked(poc_bytes(4096));
    long n = poc_number(0, 32);
    { /* Setup */
    }
    poc_pass((poc_word)tag);
    poc_pass((poc_word)key);
    poc_pass((poc_word)message);
    poc_pass((poc_word)(unsigned long)n);
    poc_call(0);
}

/* What block held in the twin build: offset, value, and copies that are not the object's. */
static const struct poc_window poc_windows[] = {
    {0, 0x5bd17edacf34bf72ul, 0},
    {8, 0xc3c0b0373c3b6cf8ul, 0},
    {16, 0x5496099de6c50257ul, 0},
    {24, 0x35d659acf4df956eul, 0},
};
const struct poc_record poc_recorded = {POC_STACK, 0x3359fef8667fda81ul, -1, 4, poc_windows};
