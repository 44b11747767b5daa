/* The main program of every PoC. It exits with 0 if the secret is still in memory after the call,
   with 1 if it was wiped, and with 2 if the run shows neither. */
#include "poc_call.h"

static void look_for_recorded(void) { look(&poc_recorded); }

static int conclude(int code, const char *sentence) {
    dprintf(1, "%s\n", sentence);
    return code;
}

/* Linked with --wrap=main, so that the audited code may have a main of its own. */
int __wrap_main(void) {
    const struct poc_record *r = &poc_recorded;
    if (r->count == 0)
        return conclude(2, "INCONCLUSIVE: no arguments were found with which the object holds a secret");
    struct outcome real = attempt(FIRST_SEED, NULL, look_for_recorded);
    struct outcome control = attempt(ALL_BUT_PUBLIC_CHANGED, NULL, look_for_recorded);
    if (!real.returned || !control.returned) {
        dprintf(1, "INCONCLUSIVE: ");
        explain_failure(1, real.returned ? &control : &real);
        return 2;
    }
    int left = 0, elsewhere = 0, constant = 0, enough = r->count < 2 ? 1 : 2;
    for (int i = 0; i < r->count; i++) {
        if (control.copies[i] > 0)
            constant++;
        else if (real.copies[i] > r->windows[i].other_copies)
            left++;
        else if (real.copies[i] > 0)
            elsewhere++;
    }
    dprintf(1, "\nOf %d windows of 8 bytes: %d left by the object, %d only in other copies, %d also under another seed. Outputs %s.\n",
            r->count, left, elsewhere, constant, real.outputs == r->outputs ? "match the twin's" : "differ from the twin's");
    if (left >= enough)
        return conclude(0, "EXPLOITABLE: the secret is still in memory");
    if (constant >= enough)
        return conclude(2, "INCONCLUSIVE: the value does not depend on the secret");
    if (real.outputs != r->outputs)
        return conclude(2, "INCONCLUSIVE: this build did not compute what the twin did");
    return conclude(1, "NOT EXPLOITABLE: the object's value is gone from its place");
}
