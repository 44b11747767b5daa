#include "shared.h"

void finish(void *p, size_t words) {
    if (p != NULL)
        tidy_hook(p, words * 4);
}
