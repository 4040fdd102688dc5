#include "core/imaging/framing.h"

namespace pupil {
namespace {

/// Where the tiles begin along one side.
QList<int> tileStarts(int length, int tile, int overlap) {
    const int step = tile - std::clamp(overlap, tile / 16, tile / 2);
    const int gaps = (length - tile + step - 1) / step;
    QList<int> starts{std::min(0, (length - tile) / 2)};
    for (qint64 i = 1; i <= gaps; ++i) {
        starts << static_cast<int>(i * (length - tile) / gaps);
    }
    return starts;
}

} // namespace

QList<QRect> Framing::tilesIn(QSize image) const {
    const QRect part = regionIn(region, image);
    const QSize each =
        overlap > 0 ? QSize(tile, tileHeight()) : QSize(tile, tileHeight()).boundedTo(part.size());
    const QList<int> lefts = tileStarts(part.width(), each.width(), overlap);
    const QList<int> tops = tileStarts(part.height(), each.height(), overlap);
    if (const int limit = overlap > 0 ? objectTileLimit : tileLimit; lefts.size() * tops.size() > limit) {
        throw Error(fill(tr("The image would make %1 tiles, over the limit of %2."),
                         lefts.size() * tops.size(), limit),
                    tr("Train with larger tiles or a smaller region."), Error::Kind::OverLimit);
    }
    QList<QRect> tiles;
    for (const int top : tops) {
        for (const int left : lefts) {
            tiles << QRect(part.topLeft() + QPoint(left, top), each);
        }
    }
    return tiles;
}

bool isInPixels(const QRectF& region) {
    return std::max({region.x(), region.y(), region.width(), region.height()}) > 1;
}

QRect regionIn(const QRectF& region, QSize image) {
    const QRect whole({}, image);
    if (region.isNull()) {
        return whole;
    }
    if (isInPixels(region)) {
        if (!whole.contains(region.toRect())) {
            throw Error(fill(tr("The region %1 does not lie within the image's %2 x %3 pixels."),
                             regionText(region), image.width(), image.height()),
                        tr("Use images of the usual size, or give the region in shares of the sides."),
                        Error::Kind::Mismatch);
        }
        return region.toRect();
    }
    const int left = std::min(qRound(region.left() * image.width()), image.width() - 1);
    const int top = std::min(qRound(region.top() * image.height()), image.height() - 1);
    return whole & QRect(left, top, std::max(1, qRound(region.width() * image.width())),
                         std::max(1, qRound(region.height() * image.height())));
}

QRectF parseRegion(const QString& text) {
    if (text.trimmed().isEmpty()) {
        return {};
    }
    QList<double> numbers;
    for (const QString& part : text.split(u',')) {
        bool isNumber = false;
        const double number = part.toDouble(&isNumber);
        numbers << (isNumber && number >= 0 && number <= 1e8 ? number : -1);
    }
    const QRectF region(numbers.value(0), numbers.value(1), numbers.value(2), numbers.value(3));
    const bool fits = isInPixels(region) ? QRectF(region.toRect()) == region
                                         : std::max(region.right(), region.bottom()) <= 1.001;
    if (numbers.size() != 4 || numbers.contains(-1) || region.isEmpty() || !fits) {
        throw Error(fill(tr("\"%1\" is not a region."), text),
                    tr("Give left, top, width and height: in whole pixels, such as 100,50,640,480, or in "
                       "shares of the image, such as 0.25,0,0.5,1."));
    }
    return region;
}

QString regionText(const QRectF& region) {
    QStringList numbers;
    for (const double number : {region.x(), region.y(), region.width(), region.height()}) {
        numbers << QString::number(number, 'g', 9);
    }
    return region.isNull() ? QString() : numbers.join(u',');
}

QJsonObject toJson(const Framing& framing) {
    QJsonObject json = toJson(framing.exposure);
    json["size"] = framing.size;
    json["resize"] = keyOf(resizeChoices, framing.resize);
    json["height"] = framing.height > 0 ? framing.height : QJsonValue();
    json["region"] = framing.region.isNull() ? QJsonValue() : regionText(framing.region);
    json["tile"] = framing.tile > 0 ? framing.tile : QJsonValue();
    return json;
}

Framing framingFromJson(const QJsonValue& json) {
    return {.size = json["size"].toInt(),
            .resize = valueOf(resizeChoices, json["resize"].toString(), tr("resize rule")),
            .height = json["height"].toInt(),
            .region = parseRegion(json["region"].toString()),
            .tile = json["tile"].toInt(),
            .exposure = exposureFromJson(json)};
}

} // namespace pupil
