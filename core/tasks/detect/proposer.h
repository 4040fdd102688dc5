#pragma once

#include "core/dataset/dataset.h"
#include "core/task/settings.h"

#include <memory>

namespace pupil {

/// Learns from the images that are annotated so far, and proposes boxes on others. It keeps the backbone's
/// maps and its head, so that one more image costs a few seconds. Any thread may use it; calls take turns.
class BoxProposer {
public:
    static constexpr int fewestImages = 2; ///< That have objects.

    BoxProposer();
    BoxProposer(const BoxProposer&) = delete;
    BoxProposer& operator=(const BoxProposer&) = delete;
    ~BoxProposer();

    [[nodiscard]] static bool canLearnFrom(const Dataset& dataset);
    /// Does nothing if the boxes are those of the last time. It heeds the settings' weights, model and input.
    void learn(const Dataset& dataset, const Settings& settings, Job& job);
    /// None before it has learnt.
    [[nodiscard]] QList<NamedBox> propose(const QString& file, Job& job);

private:
    struct Fit;

    std::mutex m_mutex;
    std::unique_ptr<Fit> m_fit;
};

} // namespace pupil
