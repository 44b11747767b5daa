#include <stddef.h>
#include <stdint.h>

struct wallet;
struct wallet *wallet_new(const uint8_t *secret, size_t secret_len);
const uint8_t *wallet_secret(const struct wallet *w);
int header_is_sound(const uint8_t *file, size_t size);
void observe(const uint8_t *bytes);
