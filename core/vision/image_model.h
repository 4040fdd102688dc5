#pragma once

#include "core/device/crashes.h"
#include "core/device/page_pool.h"
#include "core/nn/network.h"
#include "core/task/settings.h"
#include "core/vision/image_set.h"
#include "core/vision/outputs.h"
#include "core/vision/views.h"

namespace pupil {

/// A network on its device, with the card that says how to feed it. Training and prediction share it,
/// so they cannot treat an image differently.
class ImageModel {
public:
    explicit ImageModel(ModelCard card) : m_card(std::move(card)), m_network(m_card.architecture()) {}
    [[nodiscard]] static std::unique_ptr<ImageModel> fromBytes(const QByteArray& bytes);
    /// With the settings' starting weights, which it fetches if need be, on their device.
    [[nodiscard]] static std::unique_ptr<ImageModel> starting(ModelCard card, const Settings& settings,
                                                              Job& job);
    [[nodiscard]] QByteArray toBytes() const;

    void moveTo(const QString& device);
    [[nodiscard]] const QString& device() const { return m_deviceName; }
    [[nodiscard]] const ModelCard& card() const { return m_card; }
    [[nodiscard]] Network& network() { return m_network; }

    /// RGB for each pass of each image.
    [[nodiscard]] at::Tensor input(const std::vector<cv::Mat>& images) const;
    [[nodiscard]] at::Tensor logits(const std::vector<cv::Mat>& images, const Pass& pass);
    [[nodiscard]] int inferenceBatchSize() const;

private:
    void takeOver(ImageModel& earlier);

    ModelCard m_card;
    Network m_network;
    QString m_deviceName = "cpu";
    at::Device m_device = at::kCPU;
    std::optional<CrashWatch> m_watch;
};

/// Runs a model with no gradients, on one thread at a time. Its weights must not change meanwhile. Images
/// that the memory cannot hold at once go through in parts.
class Inference {
public:
    explicit Inference(ImageModel& model)
        : m_model(model),
          m_passLimit(model.card().framing.tile > 0 ? model.inferenceBatchSize() : batchLimit) {}

    /// What `reduce` makes of the network's features, joined for all images.
    [[nodiscard]] at::Tensor through(const std::vector<cv::Mat>& images,
                                     const std::function<at::Tensor(const at::Tensor&)>& reduce,
                                     bool allowsInt8 = false);

    /// One row for each `looks` views: the mean of their logits, and the vector of the first.
    [[nodiscard]] Outputs outputs(const std::vector<cv::Mat>& views, int looks = 1);
    /// One row for each. Over tiles, each class gets its highest logit.
    [[nodiscard]] Outputs outputs(const std::vector<Views>& images);
    /// With a process group, all workers call it, and the first gets the result.
    [[nodiscard]] Outputs outputs(ImageSet& images, int loaderThreads, Job& job);
    [[nodiscard]] cv::Mat heatOf(const cv::Mat& view,
                                 std::optional<int> wanted); ///< See Classifier::heatOf().

    [[nodiscard]] double secondsWaited() const { return m_secondsWaited; } ///< For a set's images.

private:
    [[nodiscard]] at::Tensor heatOfEnsemble(const cv::Mat& view, int label);
    [[nodiscard]] at::Tensor heatOfPatches(const at::Tensor& patches, std::optional<int> wanted);

    ImageModel& m_model;
    size_t m_passLimit;
    KeepPages m_pages;
    PackedWeights m_packed;
    double m_secondsWaited = 0;
};

} // namespace pupil
