#pragma once

#include "core/nn/architecture.h"
#include "core/nn/member_network.h"
#include "core/nn/weights.h"
#include "core/nn/xla_layer.h"

namespace pupil {

struct FeatureMap {
    at::Tensor values; ///< Images x channels x rows x columns.
    int stride = 0;    ///< The input's pixels along the side of a cell.

    [[nodiscard]] int64_t channels() const { return values.size(1); }
};

/// A backbone with a head. Its parameters fall into groups from the input side to the head, which is last.
class Network : public Sequence {
public:
    explicit Network(const Architecture& architecture); ///< Call randomise() or loadAll() before use.

    [[nodiscard]] at::Tensor forward(const at::Tensor& input, const Pass& pass) override;
    std::string describe(Graph& graph, const std::string& input) const override;
    /// What the head's own layers get: the pooled map, a transformer's class token, or patches.
    [[nodiscard]] at::Tensor features(const at::Tensor& input, const Pass& pass);
    [[nodiscard]] at::Tensor logitsOf(const at::Tensor& features) {
        return m_stages.back().layer->forward(features, {});
    }
    /// The part of those features that stands for an image when it is compared with others.
    [[nodiscard]] at::Tensor embeddingOf(const at::Tensor& features) const;
    /// The backbone's output, before it is pooled. An ensemble's members have pooled theirs.
    [[nodiscard]] at::Tensor map(const at::Tensor& input, const Pass& pass);
    /// In one pass, from the shallowest to that output: at strides of 4, 8, 16 and 32, or a transformer's
    /// patch tokens at four depths. A network that reads patches has only those that it reaches.
    [[nodiscard]] std::vector<FeatureMap> featureMaps(const at::Tensor& input, const Pass& pass);
    [[nodiscard]] at::Tensor pooled(at::Tensor map, const Pass& pass); ///< The features of that.
    /// Of the parameters that have a row for each output.
    [[nodiscard]] std::vector<std::string> outputNames() const;

    /// Its weights stay on the CPU, with the head. Throws an Error for a family that XLA cannot be given.
    void runBackboneOnXla();
    void randomise(std::uint64_t seed) { randomiseAll(*this, seed); }
    /// Both throw an Error unless the tensors are exactly those of this architecture. loadBackbone() passes
    /// over any head that they have.
    void loadAll(const TensorMap& tensors) { copy(tensors, true); }
    void loadBackbone(const TensorMap& tensors) { copy(tensors, false); }
    void loadMember(size_t position, const TensorMap& tensors); ///< As loadBackbone(), for an ensemble.
    [[nodiscard]] const std::vector<MemberNetwork>& members() const { return m_members; }
    [[nodiscard]] TensorMap state() const; ///< Parameters and norm statistics themselves, not copies.

    /// A frozen backbone still trains its norm layers and biases, which must adapt to the new images.
    void setFrozen(bool frozen);
    [[nodiscard]] std::vector<std::vector<at::Tensor>> parameterGroups() const;
    [[nodiscard]] const std::vector<Stage>& stages() const { return m_stages; }

private:
    void copy(const TensorMap& tensors, bool withHead);

    const Backbone& m_backbone;
    Reading m_reading;
    int m_passes;
    std::vector<MemberNetwork> m_members;
    BackboneLayers m_layers;
    std::vector<Stage> m_stages; ///< The backbone's, its neck's and the head.
    std::shared_ptr<XlaLayer> m_xlaBackbone;
};

} // namespace pupil
