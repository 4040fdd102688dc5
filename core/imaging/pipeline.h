#pragma once

// From a file to the network's input: one filtered shrink, all geometry in one warp, then colour.

#include "core/base/random.h"
#include "core/imaging/augmentation.h"
#include "core/imaging/decode.h"
#include "core/imaging/transform.h"

namespace pupil {

/// An image shrunk to what the warp needs: small enough to keep between epochs.
struct Presized {
    cv::Mat pixels;
    QRect part; ///< What they show of the upright original: all of it, the region or a tile.
};

struct Rendering {
    cv::Mat pixels;      ///< The network's input.
    Transform transform; ///< From the upright original to that, for boxes and masks to follow.
};

class Pipeline {
public:
    /// With no augmentation, this is how validation and prediction see an image.
    explicit Pipeline(Framing framing, const Augmentation& augmentation = {})
        : m_framing(std::move(framing)), m_augmentation(augmentation) {}

    [[nodiscard]] Image decode(const QString& path) const; ///< No larger than presize() needs.
    // Of the region.
    [[nodiscard]] Presized presize(const QString& path) const;
    [[nodiscard]] Presized presize(const Image& image) const;
    /// Black where the part reaches beyond the image.
    [[nodiscard]] Presized presize(const Image& image, const QRect& part) const;
    /// The network's input, which depends only on the arguments.
    [[nodiscard]] Rendering apply(const Presized& image, Random random = {}) const;
    [[nodiscard]] cv::Mat render(const Presized& image, Random random = {}) const {
        return apply(image, random).pixels;
    }
    /// The transform that apply() gives for that part of an original.
    [[nodiscard]] Transform transformOf(const QRect& part, Random random = {}) const;

private:
    [[nodiscard]] cv::Vec2d presizedSides() const;
    [[nodiscard]] std::pair<cv::Matx33d, cv::Matx33d> drawGeometry(const QRect& part, Random& random) const;

    Framing m_framing;
    Augmentation m_augmentation;
};

/// The randomness of one training sample, whichever thread makes it.
[[nodiscard]] inline Random sampleRandom(std::uint64_t seed, std::uint64_t epoch, std::uint64_t index) {
    return {seed, epoch, index};
}

} // namespace pupil
