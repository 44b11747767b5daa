/* ZA-0002: MISSING_SOURCE_ZEROIZE at src/backup.c:19
 * Calls backup_wrap as gcc 12.2.0 -O2 builds it, then looks for the value of pad.
 * Exit 0: it is still in memory. 1: it was wiped. 2: inconclusive.
 * The Makefile puts the audited source ahead of this file. */
#include "poc_runtime.h"

POC_TARGET("backup_wrap");

void poc_run(void) {
    uint8_t *out = (uint8_t *)poc_unmarked(poc_bytes(4096));
    uint8_t *key = (uint8_t *)poc_bytes(4096);
    uint8_t *code = (uint8_t *)poc_unmarked(poc_bytes(4096));
    uint8_t *salt = (uint8_t *)poc_public(poc_bytes(4096));
    { /* Setup */
    }
    poc_pass((poc_word)out);
    poc_pass((poc_word)key);
    poc_pass((poc_word)code);
    poc_pass((poc_word)salt);
    poc_call(0);
}

/* What pad held in the twin build: offset, value, and copies that are not the object's. */
static const struct poc_window poc_windows[] = {
    {0, 0x38ac65bef2345625ul, 0},
    {8, 0x07ba4850a650e2e7ul, 0},
    {16, 0x5a8d364bda533804ul, 0},
    {24, 0x771db6cd0ba58581ul, 0},
};
const struct poc_record poc_recorded = {POC_STACK, 0xb1a333589d1531edul, -1, 4, poc_windows};
