/* ZA-0001: MISSING_SOURCE_ZEROIZE at src/backup.c:7
 * Calls backup_restore at -O0, then looks for the value of recovery_key.
 * Exit 0: it is still in memory. 1: it was wiped. 2: inconclusive.
 * The Makefile puts the audited source ahead of this file. */
#include "poc_runtime.h"

POC_TARGET("backup_restore");

void poc_run(void) {
    struct backup *b = (struct backup *)poc_bytes(96);
    uint8_t *phrase = (uint8_t *)poc_bytes(4096);
    long n = poc_number(0, 32);
    { /* Setup */
    }
    poc_pass((poc_word)b);
    poc_pass((poc_word)phrase);
    poc_pass((poc_word)(unsigned long)n);
    poc_call(32);
}

/* What recovery_key held in the twin build: offset, value, and copies that are not the object's. */
static const struct poc_window poc_windows[] = {
    {0, 0, 0},
};
const struct poc_record poc_recorded = {POC_STACK, 0x0000000000000000ul, 0, 0, poc_windows};
