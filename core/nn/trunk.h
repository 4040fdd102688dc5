#pragma once

#include "core/nn/architecture.h"
#include "core/nn/weights.h"

namespace pupil {

/// A backbone for heads that answer at every place: it gives feature maps, and ends with the last of them.
class Trunk : public Layer {
public:
    struct Level {
        int stride = 0;
        int64_t channels = 0;
    };

    /// With the maps whose strides lie from `finest` to `coarsest`, or a transformer's deeper ones.
    Trunk(const Backbone& backbone, int finest, int coarsest);

    [[nodiscard]] const std::vector<Level>& levels() const { return m_levels; } ///< The shallowest first.
    [[nodiscard]] std::vector<at::Tensor> maps(const at::Tensor& input, const Pass& pass);
    [[nodiscard]] at::Tensor forward(const at::Tensor& input, const Pass& pass) override {
        return maps(input, pass).back();
    }
    [[nodiscard]] std::vector<std::string> describeMaps(Graph& graph, const std::string& input) const;

    [[nodiscard]] TensorMap state() const;    ///< Under timm's names.
    void loadState(const TensorMap& tensors); ///< Passes over those of the layers that it lacks.
    /// The first half's, and the second's.
    [[nodiscard]] std::vector<std::vector<at::Tensor>> parameterGroups() const;

private:
    const Backbone& m_backbone;
    BackboneLayers m_layers;
    std::vector<std::shared_ptr<Sequence>> m_sections; ///< Each ends with a level.
    std::vector<Level> m_levels;
};

} // namespace pupil
