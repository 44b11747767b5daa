/* ZA-0001: MISSING_SOURCE_ZEROIZE at src/backup.c:7
 * Calls backup_restore as gcc 12.2.0 -O2 builds it, then looks for the value of recovery_key.
 * Exit 0: it is still in memory. 1: it was wiped. 2: inconclusive.
 * The Makefile puts the audited source ahead of this file. */
#include "poc_runtime.h"

POC_TARGET("backup_restore");

void poc_run(void) {
    void *poc_1 = poc_bytes(96); /* b */
    poc_public_member(poc_1, 16, 16); /* b.salt */
    struct backup *b = (struct backup *)poc_1;
    uint8_t *phrase = (uint8_t *)poc_unmarked(poc_bytes(4096));
    long n = poc_number(0, 32);
    { /* Setup */
    }
    /* What the comparisons in the audited code ask for. */
    poc_patch(0, 0, "keyring-backup-1", 16);
    poc_pass((poc_word)b);
    poc_pass((poc_word)phrase);
    poc_pass((poc_word)(unsigned long)n);
    poc_call(32);
}

/* What recovery_key held in the twin build: offset, value, and copies that are not the object's. */
static const struct poc_window poc_windows[] = {
    {0, 0x0692dd2b2a50876eul, 0},
    {8, 0x359b29d1ce314531ul, 0},
    {16, 0x2063fe94681830f8ul, 0},
    {24, 0x2d011e8b2a14efd5ul, 0},
};
const struct poc_record poc_recorded = {POC_STACK, 0xcd46d6e0ab933250ul, -1, 4, poc_windows};
