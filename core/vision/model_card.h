#pragma once

#include "core/base/numbers.h"
#include "core/dataset/dataset.h"
#include "core/imaging/augmentation.h"
#include "core/metrics/measure.h"
#include "core/metrics/policy.h"
#include "core/nn/architecture.h"
#include "core/task/settings.h"
#include "core/vectors/familiarity.h"

#include <QHash>
#include <QJsonObject>

namespace pupil {

class VisionTask;

inline constexpr double temperatureLimit = 1e6;
inline constexpr double limitShiftLimit = 1e4;

/// Which data a model was made from, in terms that tell nothing of any one image.
struct Provenance {
    QString fingerprint;
    SplitRule splitRule;
    // These are never saved.
    QString run;                 ///< The folder that has the list of those images, if it is at hand.
    QHash<QString, Split> paths; ///< That a model of formats 1 to 5 lists itself.

    bool operator==(const Provenance&) const = default;
};

// As fields of a model's description.
[[nodiscard]] QJsonObject toJson(const Provenance& provenance);
[[nodiscard]] Provenance provenanceFromJson(const QJsonValue& json);

/// All that a model file says besides its weights.
struct ModelCard {
    QString task = defaultTaskKey(); ///< The key of a VisionTask.
    QString backbone;
    Ensemble ensemble; ///< If it has members, `backbone` is the first's.
    Head head = Head::ConcatPool;
    QStringList classes;
    /// Only a multi-label model has one. Its outputs are sigmoids, and a class counts from this probability
    /// up.
    std::optional<double> threshold;
    double temperature = 1; ///< Divides the logits.
    /// How far the user has moved the limit of a model that looks for one class. It comes off that class's
    /// logit, before the temperature.
    double limitShift = 0;
    Framing framing;
    Augmentation augmentation; ///< Of training.
    Normalisation normalisation;
    LabelRule labelRule;
    Provenance provenance;
    Familiarity familiarity;
    /// Only a model that predicts a number has one. It has one output, which is that number standardised.
    std::optional<Scale> scale;
    Policy policy;
    bool isBalanced = false; ///< Its classes counted alike in training, however rare.
    std::optional<double>
        plannedThreshold; ///< That it was trained with, if `threshold` was chosen afterwards.
    QJsonObject details;  ///< The fields that its task adds to the description.

    [[nodiscard]] const VisionTask& definition() const; ///< Throws an Error if its task is of another kind.
    void chooseThreshold(double chosen);
    [[nodiscard]] Measure measure() const; ///< What it is judged by, where all its classes occur.
    [[nodiscard]] bool givesOneClass() const { return !threshold && !scale; }
    [[nodiscard]] std::vector<float> tempered(std::span<const float> logits) const;
    [[nodiscard]] Architecture architecture() const;
    [[nodiscard]] QString networkTitle() const;
    [[nodiscard]] double guessingLoss() const; ///< As in StartEvent.
    bool operator==(const ModelCard&) const = default;
};

[[nodiscard]] QJsonObject toMetadata(const ModelCard& card);
/// Throws an Error for a file that is not Pupil's, is from a newer Pupil or is damaged.
[[nodiscard]] ModelCard cardFromMetadata(const QJsonObject& metadata);

} // namespace pupil
