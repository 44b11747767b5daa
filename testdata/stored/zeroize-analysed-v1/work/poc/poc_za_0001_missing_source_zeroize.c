/* ZA-0001: MISSING_SOURCE_ZEROIZE at vault.c:6
 * Calls unlock at -O0, then looks for the value of key.
 * Exit 0: it is still in memory. 1: it was wiped. 2: inconclusive.
 * The Makefile puts the audited source ahead of this file. */
#include "poc_runtime.h"

POC_TARGET("unlock");

void poc_run(void) {
    unsigned char *header = (unsigned char *)poc_bytes(4096);
    poc_stub_results(poc_number(0, 0));
    { /* Setup */
    }
    poc_pass((poc_word)header);
    poc_call(0);
}

/* What key held in the twin build: offset, value, and copies that are not the object's. */
static const struct poc_window poc_windows[] = {
    {0, 0, 0},
};
const struct poc_record poc_recorded = {POC_STACK, 0x0000000000000000ul, 0, 0, poc_windows};
