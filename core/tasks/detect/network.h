#pragma once

#include "core/device/crashes.h"
#include "core/nn/trunk.h"
#include "core/tasks/detect/card.h"

namespace pupil {

/// A backbone, a feature pyramid on its maps, and a head that gives each cell a box and a score for each
/// class.
class DetectionNetwork : public Layer {
public:
    using Maps = std::vector<at::Tensor>;
    static constexpr int64_t sides = 4; ///< The first of a cell's outputs. Its classes' logits follow.

    explicit DetectionNetwork(const DetectorCard& card);
    /// With a new head, on a backbone with these weights, which are as in TrainingSettings.
    void start(const QString& weights, quint32 seed, Job& job);
    void moveTo(const QString& device);

    [[nodiscard]] const DetectorCard& card() const { return m_card; }
    [[nodiscard]] at::Device device() const { return m_device; }
    [[nodiscard]] QSize cells() const;
    [[nodiscard]] int stride() const { return m_trunk->levels().front().stride; }

    [[nodiscard]] at::Tensor inputOf(const std::vector<cv::Mat>& images) const; ///< RGB from 0 to 1.
    [[nodiscard]] Maps mapsOf(const at::Tensor& input, const Pass& pass);
    [[nodiscard]] at::Tensor outputsOf(const Maps& maps, const Pass& pass);
    [[nodiscard]] at::Tensor forward(const at::Tensor& input, const Pass& pass) override {
        return outputsOf(mapsOf(input, pass), pass);
    }
    /// From outputs to the corners of each cell's box, in the input's pixels.
    [[nodiscard]] at::Tensor cornersOf(const at::Tensor& outputs) const;
    /// From outputs to those corners, averaged with their neighbours' by how sure each is, and then the
    /// scores.
    [[nodiscard]] at::Tensor decoded(const at::Tensor& outputs) const;
    std::string describe(Graph& graph, const std::string& input) const override; ///< Up to decoded().

    [[nodiscard]] TensorMap state() const;
    void load(const TensorMap& tensors);
    /// The backbone's two halves, and the head.
    [[nodiscard]] std::vector<std::vector<at::Tensor>> parameterGroups() const;
    void setTrainedGroups(size_t count); ///< The last ones.

private:
    [[nodiscard]] at::Tensor centres() const;
    [[nodiscard]] std::string describeHead(Graph& graph, const std::vector<std::string>& maps) const;

    DetectorCard m_card;
    std::shared_ptr<Trunk> m_trunk;
    std::shared_ptr<Sequence> m_head;     ///< It only names the layers below.
    std::vector<LayerPointer> m_laterals; ///< One for each map.
    std::vector<LayerPointer> m_mixers;   ///< One for each level of the pyramid, the finest first.
    LayerPointer m_output;
    at::Device m_device = at::kCPU;
    std::optional<CrashWatch> m_watch;
};

} // namespace pupil
