#pragma once

#include "core/nn/ensemble.h"
#include "core/nn/layers.h"

namespace pupil {

/// One member of an ensemble: from the model's input to its taps. Its stages belong to a Network.
class MemberNetwork {
public:
    explicit MemberNetwork(Member member);

    [[nodiscard]] const Member& member() const { return m_member; }
    [[nodiscard]] const BackboneLayers& layers() const { return m_layers; }
    [[nodiscard]] std::vector<Stage> stages() const; ///< With those of the neck.

    /// A row for each input. Training has augmentation, and takes only the first view.
    [[nodiscard]] at::Tensor features(const at::Tensor& input, const Pass& pass) const;
    std::string describe(Graph& graph, const std::string& input) const;

    /// What each of `cells` (rows, columns) says for the sum of (features - centre) * weights, on the plain
    /// view. The inputs are the passes of one image. The cells' mean is that sum.
    [[nodiscard]] at::Tensor heatOf(const at::Tensor& input, const at::Tensor& weights,
                                    const at::Tensor& centre, at::IntArrayRef cells, const Pass& pass) const;

private:
    struct Maps {
        std::vector<at::Tensor> all; ///< Images x channels x rows x columns.
        at::Tensor last;             ///< What the neck takes.
    };

    [[nodiscard]] Maps mapsOf(at::Tensor input, int bits, const Pass& pass) const;
    [[nodiscard]] at::Tensor outputOf(at::Tensor last, const Pass& pass) const;
    [[nodiscard]] at::Tensor heatOfOutput(const Maps& maps, const at::Tensor& weights,
                                          const at::Tensor& centre) const;
    [[nodiscard]] int64_t cellsAlong(int side, int map) const;
    std::string describeView(Graph& graph, const std::string& input) const;

    Member m_member;
    BackboneLayers m_layers;
    bool m_hasTokens;
    std::vector<std::shared_ptr<Sequence>> m_sections; ///< Each ends in a map.
    std::vector<Stage> m_mapStages;
};

/// The names of the tensors of an ensemble's head.
namespace ensemble_head {
inline constexpr const char* centre = "head.0.centre";
inline constexpr const char* scale = "head.0.scale";
inline constexpr const char* weights = "head.1.weight";
inline constexpr const char* biases = "head.1.bias";
} // namespace ensemble_head

/// (features - centre) * scale, with both fixed.
[[nodiscard]] LayerPointer standardisation(int64_t width);

} // namespace pupil
