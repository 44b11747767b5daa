#include <stdint.h>
#include <string.h>

int derive(uint8_t out[32], const char *password);
int seal(uint8_t *box, size_t size, const uint8_t key[32]);

int vault_lock(uint8_t *box, size_t size, const char *password)
{
    uint8_t key[32];
    derive(key, password);
    int status = seal(box, size, key);
    /* The compiler won't
     * remove this. */
    memset(key, 0, sizeof key);
    return status;
}

int vault_rekey(uint8_t *box, size_t size, const char *password)
{
    uint8_t new_key[32];
    derive(new_key, password);
    if (seal(box, size, new_key) != 0)
        return -1;
    explicit_bzero(new_key, sizeof new_key);
    return 0;
}

int vault_export(uint8_t *box, size_t size, const uint8_t master[32])
{
    uint8_t key_copy[32];
    memcpy(key_copy, master, sizeof key_copy);
    return seal(box, size, key_copy);
}

int vault_probe(uint8_t *box, size_t size)
{
    uint8_t seed[32];
    derive(seed, "probe");
    return seal(box, size, seed);
}
