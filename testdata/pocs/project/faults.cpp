#include <algorithm>
#include <array>
#include <vector>

#include "support.h"

namespace vault {
class Signer {
    int uses = 0;
    uint8_t secret[32];

public:
    ~Signer() {
        uses = absorb(secret, 1);
        FIX(secret, sizeof secret);
    }
    int sign(const std::vector<uint8_t> &message) const;
};

int Signer::sign(const std::vector<uint8_t> &message) const {
    std::array<uint8_t, 32> key;
    stretch(key.data(), key.size(), message.data());
    int sum = absorb(key.data(), key.size());
    std::fill(key.begin(), key.end(), 0);
    FIX(key.data(), key.size());
    return sum;
}

int expand(const uint8_t *seed) {
    Signer signer;
    std::vector<uint8_t> key(64);
    stretch(key.data(), key.size(), seed);
    int sum = absorb(key.data(), key.size());
    FIX(key.data(), key.size());
    return sum;
}
}
