#include "core/vision/views.h"

#include <opencv2/core.hpp>

namespace pupil {

void requireLooks(const ModelCard& card, Looks looks) {
    if (looks != Looks::One && card.architecture().reading != Reading::Whole) {
        throw Error(tr("This model judges patches, and has not been trained with augmentation."),
                    tr("Do without test-time augmentation."), Error::Kind::Unsupported);
    }
}

QString noteOn(const Depth& depth, const Exposure& exposure) {
    QStringList notes{unusedText(depth, exposure)};
    if (depth.isDeep() && !exposure.range) {
        notes << fill(tr("The model has no intensity range, so %1 bits are cut to 8."), depth.bits);
    }
    return notes.join(u' ').trimmed();
}

Views viewsOf(const std::variant<QString, Image>& source, const ModelCard& card, Looks looks) try {
    requireLooks(card, looks);
    const auto decoded = [&](const Pipeline& pipeline) {
        const auto* path = std::get_if<QString>(&source);
        return path != nullptr ? pipeline.decode(*path) : std::get<Image>(source);
    };
    const Pipeline plain(card.framing);
    const Image whole = decoded(plain);
    Views views{.note = noteOn(whole.depth, card.framing.exposure)};
    if (card.framing.tile > 0) {
        views.tiles = card.framing.tilesIn(whole.fullSize);
        for (const QRect& tile : std::as_const(views.tiles)) {
            views.images.push_back(plain.render(plain.presize(whole, tile)));
        }
        return views;
    }
    views.images = {plain.render(plain.presize(whole))};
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
    const Presized image = varied.presize(decoded(varied));
    for (std::uint64_t i = 1; i < static_cast<std::uint64_t>(looks); ++i) {
        cv::Mat& view = views.images.emplace_back(varied.render(image, {i}));
        if (trained.flipHorizontal > 0 && i % 2 == 1) {
            cv::flip(view, view, 1);
        }
        if (trained.flipVertical > 0 && i > 2) {
            cv::flip(view, view, 0);
        }
    }
    return views;
} catch (const Error& error) {
    throw std::holds_alternative<QString>(source) ? error.about(std::get<QString>(source)) : error;
}

} // namespace pupil
