/* ZA-0005: MISSING_ON_ERROR_PATH at src/record.c:26
 * Calls record_open as gcc 12.2.0 -O2 builds it, then looks for the value of file_key.
 * Exit 0: it is still in memory. 1: it was wiped. 2: inconclusive.
 * The Makefile puts the audited source ahead of this file. */
#include "poc_runtime.h"

POC_TARGET("record_open");

void poc_run(void) {
    void *poc_1 = poc_bytes(96); /* r */
    poc_public_member(poc_1, 0, 16); /* r.salt */
    struct record *r = (struct record *)poc_1;
    uint8_t *passphrase = (uint8_t *)poc_bytes(4096);
    long n = poc_number(0, 32);
    { /* Setup */
    }
    poc_pass((poc_word)r);
    poc_pass((poc_word)passphrase);
    poc_pass((poc_word)(unsigned long)n);
    poc_call(32);
}

/* What file_key held in the twin build: offset, value, and copies that are not the object's. */
static const struct poc_window poc_windows[] = {
    {0, 0x8bb37e6478b299b5ul, 0},
    {8, 0xc7e95cc9efc89d62ul, 0},
    {16, 0x40f4504bd4e4198cul, 0},
    {24, 0x946549cd68cc9e47ul, 0},
};
const struct poc_record poc_recorded = {POC_STACK, 0xdd961f51ab106119ul, -1, 4, poc_windows};
