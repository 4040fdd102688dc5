#pragma once

#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

namespace pupil {

/// SplitMix64, keyed by a list of numbers such as (seed, epoch, index). The standard library's
/// distributions differ between compilers; these draws do not.
class Random {
public:
    Random(std::initializer_list<std::uint64_t> keys) {
        for (const std::uint64_t key : keys) {
            m_state = next() ^ key;
        }
    }

    std::uint64_t next() {
        std::uint64_t z = m_state += 0x9e3779b97f4a7c15;
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
        return z ^ (z >> 31);
    }
    double unit() { return static_cast<double>(next() >> 11) * 0x1p-53; } ///< In [0, 1).
    double between(double low, double high) { return low + (high - low) * unit(); }
    double within(double reach) { return between(-reach, reach); }
    bool chance(double probability) { return unit() < probability; }
    int below(int count) { return static_cast<int>(unit() * count); }

    /// The numbers from 0 to count - 1, shuffled.
    std::vector<int> order(int count) {
        std::vector<int> numbers;
        for (int i = 0; i < count; ++i) {
            numbers.push_back(i);
            std::swap(numbers[i], numbers[below(i + 1)]);
        }
        return numbers;
    }

private:
    std::uint64_t m_state = 0;
};

} // namespace pupil
