#include <string.h>

#include "keyring.h"

/* Decrypts a backup in place. Anything that does not begin with BACKUP_MAGIC is refused. */
int backup_restore(struct backup *b, const uint8_t *phrase, size_t n) {
    uint8_t recovery_key[KEY_BYTES];

    if (memcmp(b->magic, BACKUP_MAGIC, sizeof b->magic) != 0)
        return -1;

    kdf_stretch(recovery_key, phrase, n, b->salt);
    stream_xor(b->body, sizeof b->body, recovery_key);
    return 0;
}
