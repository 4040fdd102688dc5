#pragma once

#include "core/dataset/dataset.h"
#include "core/training/recipe.h"
#include "core/vision/image_settings.h"

namespace pupil {

/// Seconds per image on this machine.
struct Throughput {
    double training = 0;
    double inference = 0;
};

/// On that machine's device and in its precision. It is timed once, on a few made-up batches, and kept in the
/// cache folder.
[[nodiscard]] Throughput throughputOf(const Backbone& backbone, const MachineSettings& machine,
                                      const Framing& framing, int batchSize, Job& job);
/// The images of 224 x 224 that a backbone goes through in a second. Kept likewise.
[[nodiscard]] double speedOf(const Backbone& backbone, const QString& device, Job& job);
/// Likewise in training.
[[nodiscard]] double trainingSpeedOf(const Backbone& backbone, const MachineSettings& machine, Job& job);
/// Of a whole run. `uncached` images have no features yet.
[[nodiscard]] double secondsOf(const Recipe& recipe, const SplitCounts& images, qsizetype uncached,
                               const Throughput& throughput);

/// Times the steps of a model with random weights. The device is a usable one.
class StepTimer {
public:
    StepTimer(const Backbone& backbone, const MachineSettings& machine, Job& job);
    StepTimer(const StepTimer&) = delete;
    StepTimer& operator=(const StepTimer&) = delete;
    ~StepTimer();

    // Per batch.
    [[nodiscard]] double trainingSeconds(int batchSize, int size);
    [[nodiscard]] double inferenceSeconds(int batchSize, int size);

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace pupil
