#include "core/nn/kernels/lanes.h"

#include <array>

namespace pupil::kernels {

template <>
double Variant<lanes>::spin() {
    constexpr int64_t items = 512;
    constexpr int64_t rounds = 500'000;
    constexpr int64_t chains = 12; // more than a multiply-add's latency times the units that do it
    forEachItem(items, chains * lanes, [](int64_t item, float* scratch) {
        std::array<Floats, chains> sums{};
        for (int64_t i = 0; i < chains; ++i) {
            sums[i] += static_cast<float>(item + i);
        }
        for (int64_t round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
            for (Floats& sum : sums) {
                sum = sum * 0.999F + 1;
            }
        }
        std::memcpy(scratch, sums.data(), sizeof sums);
    });
    return static_cast<double>(items * rounds * chains * lanes);
}

} // namespace pupil::kernels
