#pragma once

#include "core/models/architecture.h"
#include "core/models/weights.h"
#include "core/models/xla_layer.h"

namespace pupil {

/// A backbone with a head. Its parameters fall into groups from the input side to the head, which is last.
class Network : public Sequence {
public:
    explicit Network(const Architecture& architecture); ///< Call randomise() or loadAll() before use.

    [[nodiscard]] at::Tensor forward(const at::Tensor& input, const Pass& pass) override;
    /// What the head's own layers get: the pooled map, a transformer's class token, or patches.
    [[nodiscard]] at::Tensor features(const at::Tensor& input, const Pass& pass);
    [[nodiscard]] at::Tensor logitsOf(const at::Tensor& features) {
        return m_stages.back().layer->forward(features, {});
    }
    /// The body's output, before it is pooled.
    [[nodiscard]] at::Tensor map(const at::Tensor& input, const Pass& pass);
    [[nodiscard]] at::Tensor pooled(at::Tensor map, const Pass& pass); ///< The features of that.
    [[nodiscard]] at::Tensor logitsOfMap(const at::Tensor& map, const Pass& pass);
    [[nodiscard]] std::vector<std::string>
    outputNames() const; ///< Of the parameters that have a row for each output.

    /// Its weights stay on the CPU, with the head. Throws an Error for a family that XLA cannot be given.
    void runBodyOnXla();
    void randomise(std::uint64_t seed) { randomiseAll(*this, seed); }
    /// Both throw an Error unless the tensors are exactly those of this architecture. loadBody() passes
    /// over any head that they have.
    void loadAll(const TensorMap& tensors);
    void loadBody(const TensorMap& tensors);
    [[nodiscard]] TensorMap state() const; ///< Parameters and norm statistics themselves, not copies.

    /// A frozen body still trains its norm layers and biases, which must adapt to the new pictures.
    void setFrozen(bool frozen);
    [[nodiscard]] std::vector<std::vector<at::Tensor>> parameterGroups() const;
    [[nodiscard]] const std::vector<Stage>& stages() const { return m_stages; }

private:
    void copy(const TensorMap& tensors, bool withHead);

    const Backbone& m_backbone;
    Reading m_reading;
    Body m_body;
    std::vector<Stage> m_stages; ///< The body's, its neck's and the head.
    std::shared_ptr<XlaLayer> m_xlaBody;
};

} // namespace pupil
