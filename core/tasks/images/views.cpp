#include "core/tasks/images/views.h"

#include <opencv2/core.hpp>

namespace pupil {

void requireLooks(const ModelCard& card, Looks looks) {
    if (looks != Looks::One && card.architecture().reading != Reading::Whole) {
        throw Error(tr("A model of tiles or of anomalies has not been trained with augmentation."),
                    tr("Do without the augmented views."));
    }
}

QString noteOn(const Depth& depth, const Exposure& exposure) {
    QStringList notes{unusedText(depth, exposure)};
    if (depth.isDeep() && !exposure.range) {
        notes << fill(tr("The model has no intensity range, so %1 bits are cut to 8."), depth.bits);
    }
    return notes.join(u' ').trimmed();
}

Views viewsOf(const std::variant<QString, Picture>& source, const ModelCard& card, Looks looks) try {
    requireLooks(card, looks);
    const auto decoded = [&](const Pipeline& pipeline) {
        const auto* path = std::get_if<QString>(&source);
        return path != nullptr ? pipeline.decode(*path) : std::get<Picture>(source);
    };
    const Pipeline plain(card.framing);
    const Picture whole = decoded(plain);
    Views views{.note = noteOn(whole.depth, card.framing.exposure)};
    if (card.framing.tile > 0) {
        views.tiles = card.framing.tilesIn(whole.fullSize);
        for (const QRect& tile : std::as_const(views.tiles)) {
            views.pictures.push_back(plain.render(plain.presize(whole, tile)));
        }
        return views;
    }
    views.pictures = {plain.render(plain.presize(whole))};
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
    const Presized picture = varied.presize(decoded(varied));
    for (std::uint64_t i = 1; i < static_cast<std::uint64_t>(looks); ++i) {
        cv::Mat& view = views.pictures.emplace_back(varied.render(picture, {i}));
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
