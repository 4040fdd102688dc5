#pragma once

#include <numeric>
#include <vector>

namespace pupil {

/// The numbers from 0 to count - 1, in sets that can be joined.
class Partition {
public:
    explicit Partition(std::ptrdiff_t count) : m_parents(count) { std::ranges::iota(m_parents, 0); }

    /// The smallest member of the set.
    int find(int member) {
        while (m_parents[member] != member) {
            member = m_parents[member] = m_parents[m_parents[member]];
        }
        return member;
    }

    void join(int a, int b) {
        a = find(a);
        b = find(b);
        m_parents[std::max(a, b)] = std::min(a, b);
    }

    /// For each member, the number of its set, or -1 if it is alone in that.
    [[nodiscard]] std::vector<int> clusters() {
        std::vector<int> numbers(m_parents.size(), -1);
        for (int member = 0; member < std::ssize(numbers); ++member) {
            if (const int first = find(member); first != member) {
                numbers[member] = numbers[first] = first;
            }
        }
        return numbers;
    }

private:
    std::vector<int> m_parents;
};

} // namespace pupil
