#pragma once

#include <optional>
#include <tuple>

namespace pupil {

/// The last result of a step, with all that it was made from. Qt's containers share their data, so keeping
/// one costs nothing, and neither does comparing one that has not been touched since.
template <class Result, class... Inputs>
class Memo {
public:
    /// Calls `make` only if the inputs differ from the last ones.
    Result& get(const Inputs&... inputs, const auto& make) {
        if (!m_result || m_inputs != std::tie(inputs...)) {
            m_result = make();
        }
        m_inputs = std::tie(inputs...);
        return *m_result;
    }

private:
    std::tuple<Inputs...> m_inputs;
    std::optional<Result> m_result;
};

} // namespace pupil
