#pragma once

#include "core/task/image_task.h"
#include "core/vision/image_set.h"
#include "core/vision/image_settings.h"

namespace pupil {

struct Assessment;
class Classifier;
struct Evaluation;
struct Predictions;
struct PredictRequest;
struct Review;

/// A task whose model is a Classifier: a backbone, and a head that answers for a whole image.
class VisionTask : public ImageTask {
public:
    using ImageTask::ImageTask;

    [[nodiscard]] virtual Reading readingOf(bool isTiled) const = 0;

    // What settings come to.
    [[nodiscard]] Reading reading(const Settings& settings) const;
    [[nodiscard]] virtual const Backbone& automaticBackbone(const Settings& settings) const;
    /// The width of the input, for images whose longer side is this.
    [[nodiscard]] virtual int automaticSize(const Settings& settings, int side) const;
    [[nodiscard]] virtual Architecture architecture(const Settings& settings, int outputs) const;
    [[nodiscard]] static Framing framing(const Settings& settings, const DataFacts& facts,
                                         const Exposure& exposure = {});

    [[nodiscard]] Framing inputFor(const Settings& settings, const DataFacts& facts,
                                   const Exposure& exposure) const final {
        return framing(settings, facts, exposure);
    }
    [[nodiscard]] QString networkTitle(const Settings& settings) const override;
    /// By default a head is fitted to fixed features, with no step of training.
    [[nodiscard]] Recipe recipe(const Settings& /*settings*/, const DataFacts& /*facts*/) const override {
        return {.fitsProbe = true};
    }
    /// The data is judged before anything is downloaded. An automatic model makes do with ResNet-18 if only
    /// its weights can be had, as may be so offline.
    [[nodiscard]] Plan plan(const DataPointer& data, const Settings& settings, Job& job) const override;
    [[nodiscard]] std::optional<double> estimateSeconds(const Plan& plan, Job& job) const override;
    [[nodiscard]] std::optional<double> trainingSpeed(const Plan& plan, Job& job) const override;
    /// On the input and the network. Tasks add their own.
    [[nodiscard]] QStringList methods(const Plan& plan, FileNames names) const override;
    [[nodiscard]] std::unique_ptr<Predictor> openModel(const QByteArray& fileBytes,
                                                       const QString& device) const final;

    // Its models.
    /// Fills ModelCard::details from a file's description. Throws an Error if the card cannot be its own.
    virtual void readDetails(ModelCard& /*card*/, const QJsonValue& /*description*/) const {}
    [[nodiscard]] virtual Measure measureOf(const ModelCard& card) const = 0;
    /// The output that its models look for, if the other only stands for its absence. Heat maps and deciding
    /// tiles are of that one, and a goal watches it by default.
    [[nodiscard]] virtual std::optional<int> soughtClass() const { return {}; }

    // Its models, and the labels of any dataset.
    /// As examplesOf(), with each image's labels as the model's outputs.
    [[nodiscard]] virtual QList<Example> examples(const Dataset& dataset, const ModelCard& card,
                                                  std::optional<Split> split) const = 0;
    /// Sentences on the labels that stand for no output.
    [[nodiscard]] virtual QStringList unknownLabels(const Dataset& /*dataset*/,
                                                    const ModelCard& /*card*/) const {
        return {};
    }
    [[nodiscard]] virtual Error whyNoExamples(const Dataset& dataset, const ModelCard& card,
                                              std::optional<Split> only) const;
    /// With the labels that its runs give to images that have none.
    [[nodiscard]] virtual Dataset labelled(Dataset dataset, const ModelCard& /*card*/) const {
        return dataset;
    }
    /// Whether an image that a model's run did not use stays out when the model is measured on that run's
    /// data.
    [[nodiscard]] virtual bool leavesOut(const Item& /*stranger*/, const Dataset& /*dataset*/) const {
        return false;
    }
    /// Whether a run's validation images count even if they have relatives among its training images.
    [[nodiscard]] virtual bool validatesOnRelatives() const { return false; }
    virtual void amend(Assessment& /*assessment*/) const {}
    virtual void amend(Evaluation& /*evaluation*/, const Review& /*review*/) const {}
    // For a task that has a sought class: scoring where its models see that, and writing it as masks.
    virtual void addMasks(Evaluation& /*evaluation*/, const Review& /*review*/, const Classifier& /*model*/,
                          Job& /*job*/) const {}
    virtual void addMasks(Summary& /*summary*/, const Predictions& /*answers*/, const Classifier& /*model*/,
                          const PredictRequest& /*request*/, Job& /*job*/) const {}

protected:
    /// Whether the weights and the device allow any backbone.
    [[nodiscard]] static bool isFreeToChoose(const Settings& settings);
    /// How many images the backbone has to see before the first step. `counts` are the outline's.
    [[nodiscard]] virtual qsizetype imagesToEmbed(const Dataset& dataset, const SplitCounts& counts,
                                                  const Settings& settings, const Framing& framing,
                                                  Job& job) const = 0;
    /// The start of a draft, once the images' roles are settled: its recipe, its backbone and its framing.
    [[nodiscard]] Plan framed(const Dataset& dataset, const Settings& settings,
                              const Readiness& readiness) const;
    [[nodiscard]] static QStringList stepSettings(); ///< The keys of those of every run that only steps heed.
};

/// Null if the settings are for another kind of task.
[[nodiscard]] const VisionTask* visionTaskOf(const Settings& settings);
/// Notes in the recipe what memory those backbones take, of which some are trained.
void reserveMemory(Recipe& recipe, const Ensemble& held, const Ensemble& trained, const Framing& framing);
[[nodiscard]] bool canFetch(const Backbone& backbone, Job& job); ///< Its weights, which it then has.
/// What a plan of a VisionTask says of its model, apart from the outputs. What a search has found is among
/// its details, and overrules the settings.
[[nodiscard]] ModelCard cardOf(const Plan& plan);

} // namespace pupil
