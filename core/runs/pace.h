#pragma once

#include "core/training/recipe.h"

namespace pupil {

/// Seconds per picture on this machine.
struct Pace {
    double training = 0;
    double inference = 0;
};

/// For the config's model, device and precision. It is timed once, on a few made-up batches, and kept in
/// the cache folder.
[[nodiscard]] Pace paceOf(const TrainingConfig& config, const Recipe& recipe, Job& job);

/// The pictures of 224 x 224 that a backbone goes through in a second, on the config's device. Kept likewise.
[[nodiscard]] double speedOf(const Backbone& backbone, const TrainingConfig& config, Job& job);

/// Times training steps of a model with random weights, on the config's device and in its precision.
class Treadmill {
public:
    Treadmill(TrainingConfig config, Job& job);
    Treadmill(const Treadmill&) = delete;
    Treadmill& operator=(const Treadmill&) = delete;
    ~Treadmill();

    // Per batch.
    [[nodiscard]] double trainingSeconds(int batchSize, int size);
    [[nodiscard]] double inferenceSeconds(int batchSize, int size);

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace pupil
