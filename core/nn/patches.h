// Layers for models that read a backbone's patches. Patches are images x places x features.
#pragma once

#include "core/nn/layers.h"

namespace pupil {

/// Padded convolutions centre their first cell on the first pixel and leave the last 15 pixels of a side with
/// none, so that a flaw there is missed. Half a cell of mirrored margin, whose own cells are then dropped,
/// centres them all.
[[nodiscard]] LayerPointer mirroredMargin();

enum class PatchSource { Tokens, Map, MapWithMargin };
/// With `smooths`, each cell of a map is averaged with its neighbours.
[[nodiscard]] LayerPointer patchesOf(PatchSource source, int64_t width, bool smooths);

/// Each feature's maximum over the places, and then its mean.
[[nodiscard]] LayerPointer patchPool();

/// Scores patches by how far each is from the nearest of some normal ones. Its logits are those of "normal"
/// and of "anomaly".
class PatchBank : public Layer {
public:
    static constexpr int64_t size = 2048;
    static constexpr int64_t summaryCount = 1024;

    /// Which of its rows count. Undefined masks leave out none.
    struct Usable {
        at::Tensor entries;
        at::Tensor summaries;
    };

    explicit PatchBank(int64_t width);

    [[nodiscard]] at::Tensor forward(const at::Tensor& input, const Pass& pass) override;
    std::string describe(Graph& graph, const std::string& input) const override;

    /// For each image, the logarithms of two distances: that of its farthest patch, which a flaw raises,
    /// and that of its mean patch, which another kind of thing raises.
    [[nodiscard]] at::Tensor signsOf(const at::Tensor& patches, const Usable& usable) const;
    /// The higher of an image's signs, in standard deviations of normal images.
    [[nodiscard]] at::Tensor scoresOf(const at::Tensor& signs) const;

    [[nodiscard]] at::Tensor heatOf(const at::Tensor& patches) const; ///< Near 0 in normal places, up to 1.
    /// For each patch of one image, its distance as a share of the one that raises the alarm.
    [[nodiscard]] at::Tensor levelsOf(const at::Tensor& patches) const;

    at::Tensor entries;   ///< Patches, at length 1.
    at::Tensor summaries; ///< Of clusters of images' mean patches, at length 1.
    at::Tensor centre;    ///< With `spread`, of normal images' signs.
    at::Tensor spread;
    at::Tensor limit; ///< The score at which both answers are equally likely.
};

/// Each at length 1.
[[nodiscard]] at::Tensor directionsOf(const at::Tensor& patches);

} // namespace pupil
