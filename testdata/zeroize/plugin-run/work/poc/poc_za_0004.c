#include "probe.h"

int main(void)
{
    uint8_t box[64] = {0};
    vault_lock(box, sizeof box, "hunter2");
    return stack_holds(MARKER, 32) ? 0 : 1;
}
