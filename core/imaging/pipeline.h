#pragma once

// From a file to the network's input: one filtered shrink, all geometry in one warp, then colour.

#include "core/base/random.h"
#include "core/imaging/augmentation.h"
#include "core/imaging/decode.h"

#include <opencv2/core/mat.hpp>

namespace pupil {

/// A picture shrunk to what the warp needs: small enough to keep between epochs.
struct Presized {
    cv::Mat pixels;
    double aspect = 1; ///< Width over height of the original.
};

/// The part of a picture's width and height that the network's input shows, about its middle.
[[nodiscard]] cv::Vec2d shownPart(const Framing& framing, double aspect);

class Pipeline {
public:
    /// With no augmentation, this is how validation and prediction see a picture.
    explicit Pipeline(Framing framing, const Augmentation& augmentation = {})
        : m_framing(std::move(framing)), m_augmentation(augmentation) {}

    [[nodiscard]] Picture decode(const QString& path) const; ///< No larger than presize() needs.
    // Of the region.
    [[nodiscard]] Presized presize(const QString& path) const;
    [[nodiscard]] Presized presize(const Picture& picture) const;
    [[nodiscard]] Presized presize(const Picture& picture, const QRect& part) const;
    /// The network's input, which depends only on the arguments.
    [[nodiscard]] cv::Mat render(const Presized& picture, Random random = {}) const;

private:
    [[nodiscard]] cv::Vec2d presizedSides() const;

    Framing m_framing;
    Augmentation m_augmentation;
};

/// The randomness of one training sample, whichever thread makes it.
[[nodiscard]] inline Random sampleRandom(std::uint64_t seed, std::uint64_t epoch, std::uint64_t index) {
    return {seed, epoch, index};
}

} // namespace pupil
