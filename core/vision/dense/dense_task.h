#pragma once

#include "core/task/image_task.h"
#include "core/vision/dense/dense_recipe.h"
#include "core/vision/dense/windows.h"
#include "core/vision/image_settings.h"

namespace pupil {

/// A task whose network is a DenseNetwork.
class DenseTask : public ImageTask {
public:
    using ImageTask::ImageTask;

    /// It sees all of an image, in its own proportions.
    [[nodiscard]] static QList<SettingInfo> denseSettings();

    [[nodiscard]] DataOutline outline(const TrainingData& data, const Settings& settings,
                                      Job& job) const final;
    void validate(const Settings& settings) const final;
    [[nodiscard]] QString networkTitle(const Settings& settings) const final;
    [[nodiscard]] std::optional<double> estimateSeconds(const Plan& plan, Job& job) const final;
    [[nodiscard]] std::optional<double> trainingSpeed(const Plan& plan, Job& job) const final;

protected:
    /// Fills in the settings that `reasons` name from a card's JSON.
    static void decideFrom(Plan& plan, const QJsonObject& card, const QList<PlanChoice>& reasons);
    /// Its draft, with ResNet-18 if only the weights of that can be had, as may be so offline.
    [[nodiscard]] Plan fetchableDraft(const DataPointer& data, const Settings& settings, Job& job) const;
    /// With a budget of minutes, `isTimed` has this machine's speed measured. Names an image that would make
    /// too many tiles.
    static void addRecipe(Plan& plan, const DenseEffort& effort, const QList<BoxedExample>& training,
                          const Framing& framing, bool isTimed, Job& job);
    /// On the input, the network, which has that head, and its training on that loss.
    [[nodiscard]] static QStringList denseMethods(const Plan& plan, const Framing& framing,
                                                  const QString& head, const QString& loss);
};

} // namespace pupil
