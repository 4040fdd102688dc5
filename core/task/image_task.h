#pragma once

#include "core/dataset/layouts/layout.h"
#include "core/imaging/augmentation.h"
#include "core/task/task_definition.h"

namespace pupil {

/// A folder of images, with their labels and their split.
[[nodiscard]] DataPointer imageData(Dataset dataset);
[[nodiscard]] const Dataset& datasetOf(const TrainingData& data); ///< Throws an Error for any other data.
[[nodiscard]] DataFacts factsOf(const Dataset& dataset);

/// A task that learns from a folder of images.
class ImageTask : public TaskDefinition {
public:
    using TaskDefinition::TaskDefinition;

    /// Whether a dataset looks like its own.
    [[nodiscard]] virtual bool recognises(const Dataset& /*dataset*/, const Layout& layout) const {
        return layout.task == key();
    }

    /// How an image becomes its input, for the preview. By default as Framing's own defaults have it.
    [[nodiscard]] virtual Framing inputFor(const Settings& /*settings*/, const DataFacts& /*facts*/,
                                           const Exposure& exposure) const {
        return {.exposure = exposure};
    }
    /// Where neither the user nor a test has chosen.
    [[nodiscard]] virtual Augmentation usualAugmentation() const { return augmentationPresets.front().value; }

    [[nodiscard]] QString noun() const final { return tr("images"); }
    [[nodiscard]] QLatin1StringView snapshotFile() const final;
    [[nodiscard]] DataPointer readData(const QString& runPath, Job& job) const final;
    [[nodiscard]] QString sourceOfRun(const QString& runPath) const final;
    [[nodiscard]] DataPointer load(DataSource& source, const Settings& settings) const override;
    /// By default it uses the images as they are labelled and split.
    [[nodiscard]] DataOutline outline(const TrainingData& data, const Settings& settings,
                                      Job& job) const override;
};

/// Of the settings' task, or the defaults for one that reads no images.
[[nodiscard]] Framing inputFor(const Settings& settings, const DataFacts& facts,
                               const Exposure& exposure = {});
[[nodiscard]] Augmentation usualAugmentationFor(const Settings& settings);

/// The latest registered that recognises the dataset, or else the default, which says why it cannot train.
[[nodiscard]] const ImageTask& proposedTask(const Dataset& dataset, const Layout& layout);

} // namespace pupil
