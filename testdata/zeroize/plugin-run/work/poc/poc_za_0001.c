#include "probe.h"

int main(void)
{
    uint8_t box[64] = {0};
    uint8_t master[32];
    memset(master, MARKER, sizeof master);
    vault_export(box, sizeof box, master);
    return stack_holds(MARKER, 32) ? 0 : 1;
}
