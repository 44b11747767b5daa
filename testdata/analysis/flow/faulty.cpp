#include <array>
#include <vector>

#include "../sample.h"

int padded(const std::vector<uint8_t> &password) {
    std::array<uint8_t, 32> mixed; // want MISSING_SOURCE_ZEROIZE mixed likely
    for (size_t i = 0; i < mixed.size(); i++)
        mixed[i] = password[i] + password[i + 1] * consume(nullptr, i);
    return consume(mixed.data(), mixed.size());
}
