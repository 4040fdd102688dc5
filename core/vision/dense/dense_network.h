#pragma once

#include "core/device/crashes.h"
#include "core/nn/trunk.h"

#include <opencv2/core/mat.hpp>

namespace pupil {

/// A backbone and a feature pyramid on its maps, for a head that answers at every place.
class DenseNetwork : public Layer {
public:
    using Maps = std::vector<at::Tensor>;
    static constexpr int64_t pyramidWidth = 64;

    /// With a new head, on a backbone with these weights, which are as in TrainingSettings.
    void start(const QString& weights, quint32 seed, Job& job);
    void moveTo(const QString& device);

    [[nodiscard]] const Backbone& backbone() const { return m_backbone; }
    [[nodiscard]] at::Device device() const { return m_device; }
    [[nodiscard]] int stride() const {
        return m_trunk->levels().front().stride;
    } ///< Of the pyramid's finest level.

    [[nodiscard]] virtual at::Tensor inputOf(const std::vector<cv::Mat>& images) const; ///< RGB from 0 to 1.
    [[nodiscard]] virtual Maps mapsOf(const at::Tensor& input,
                                      const Pass& pass); ///< All that the head reads.
    [[nodiscard]] virtual at::Tensor outputsOf(const Maps& maps, const Pass& pass) = 0;
    [[nodiscard]] at::Tensor forward(const at::Tensor& input, const Pass& pass) final {
        return outputsOf(mapsOf(input, pass), pass);
    }

    [[nodiscard]] TensorMap state() const;
    void loadState(const TensorMap& tensors);
    void roundBackboneToInt8();
    /// The backbone's two halves, and the head.
    [[nodiscard]] std::vector<std::vector<at::Tensor>> parameterGroups() const;
    void setTrainedGroups(size_t count); ///< The last ones.

protected:
    /// Strides, in the input's pixels.
    struct Pyramid {
        int finest = 8;
        int deepest = 32;    ///< Of the backbone's last map that is used.
        double coarsest = 0; ///< The pyramid goes on past that map until here.
    };

    DenseNetwork(const QString& backbone, const Pyramid& pyramid);

    /// With a norm, and a ReLU unless it is of one pixel.
    [[nodiscard]] static LayerPointer normalisedConvolution(int64_t in, int64_t out, int64_t kernel,
                                                            int64_t stride = 1);
    LayerPointer addToHead(const std::string& name, const LayerPointer& layer);
    virtual void startHead() {} ///< Once its weights have been drawn.
    [[nodiscard]] at::Tensor pyramidOf(const Maps& maps, const Pass& pass); ///< Its finest level.
    [[nodiscard]] std::string describePyramid(Graph& graph, const std::string& colours) const;

private:
    const Backbone& m_backbone;
    std::shared_ptr<Trunk> m_trunk;
    std::shared_ptr<Sequence> m_head;     ///< It only names its layers.
    std::vector<LayerPointer> m_laterals; ///< One for each map.
    std::vector<LayerPointer> m_mixers;   ///< One for each level of the pyramid, the finest first.
    at::Device m_device = at::kCPU;
    std::optional<CrashWatch> m_watch;
};

} // namespace pupil
