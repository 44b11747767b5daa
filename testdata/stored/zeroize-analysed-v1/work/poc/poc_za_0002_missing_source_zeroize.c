/* ZA-0002: MISSING_SOURCE_ZEROIZE at vault.c:14
 * Calls start at -O0, then looks for the value of seed.
 * Exit 0: it is still in memory. 1: it was wiped. 2: inconclusive.
 * The Makefile puts the audited source ahead of this file. */
#include "poc_runtime.h"

POC_TARGET("start");

void poc_run(void) {
    unsigned char *from = (unsigned char *)poc_bytes(4096);
    { /* Setup */
    }
    poc_pass((poc_word)from);
    poc_call(0);
}

/* What seed held in the twin build: offset, value, and copies that are not the object's. */
static const struct poc_window poc_windows[] = {
    {0, 0x6ef866bb2ca74772ul, 0},
    {8, 0xde5b27ee898644bdul, 0},
    {16, 0x9dd79b824cdcd817ul, 0},
    {24, 0x870442c59f55f6a4ul, 0},
};
const struct poc_record poc_recorded = {POC_STACK, 0x1dd672d11a20b7d2ul, -1, 4, poc_windows};
