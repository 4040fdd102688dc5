#include "core/tasks/images/views.h"

#include <opencv2/core.hpp>

namespace pupil {

std::vector<cv::Mat> viewsOf(const std::variant<QString, Picture>& source, const ModelCard& card,
                             Looks looks) {
    const auto presized = [&](const Pipeline& pipeline) {
        return std::visit([&](const auto& picture) { return pipeline.presize(picture); }, source);
    };
    const Pipeline plain(card.framing);
    std::vector views{plain.render(presized(plain))};
    if (looks == Looks::One) {
        return views;
    }
    // Only what hides nothing; and with so few views, flips take turns and are not left to chance.
    const Augmentation& trained = card.augmentation;
    const Pipeline varied(card.framing, {.crop = std::max(trained.crop, 0.1),
                                         .rotation = trained.rotation,
                                         .zoom = trained.zoom,
                                         .brightness = trained.brightness,
                                         .contrast = trained.contrast});
    const Presized picture = presized(varied);
    for (std::uint64_t i = 1; i < static_cast<std::uint64_t>(looks); ++i) {
        cv::Mat& view = views.emplace_back(varied.render(picture, {i}));
        if (trained.flipHorizontal > 0 && i % 2 == 1) {
            cv::flip(view, view, 1);
        }
        if (trained.flipVertical > 0 && i > 2) {
            cv::flip(view, view, 0);
        }
    }
    return views;
}

} // namespace pupil
