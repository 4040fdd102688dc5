#include "core/annotations/run_lengths.h"

#include "core/annotations/masks.h"

#include <opencv2/core.hpp>

namespace pupil {
namespace {

// The text has a character for each five bits of a number, the lowest first. From the fourth on, a number is
// the difference from the one two before.
constexpr int firstCharacter = 48;
constexpr int digitBits = 5;
constexpr int digitMask = 31;
constexpr int signBit = 16;
constexpr int moreBit = 32;

QList<qint64> countsInText(const QByteArray& text) {
    QList<qint64> counts;
    qint64 number = 0;
    for (int shift = 0; const char character : text) {
        const int digit = character - firstCharacter;
        number += qint64{digit & digitMask} << shift;
        shift += digitBits;
        if ((digit & moreBit) == 0 || shift > 32) {
            number -= (digit & signBit) != 0 ? qint64{1} << shift : 0;
            counts << number + (counts.size() > 2 ? counts[counts.size() - 2] : 0);
            number = shift = 0;
        }
    }
    return counts;
}

QString textOfCounts(const QList<qint64>& counts) {
    QString text;
    for (qsizetype i = 0; i < counts.size(); ++i) {
        qint64 number = counts[i] - (i > 2 ? counts[i - 2] : 0);
        for (bool hasMore = true; hasMore;) {
            const auto digit = static_cast<int>(number & digitMask);
            number >>= digitBits;
            hasMore = number != ((digit & signBit) != 0 ? -1 : 0);
            text += QChar(firstCharacter + digit + (hasMore ? moreBit : 0));
        }
    }
    return text;
}

Mask transposed(const Mask& mask) {
    const QRect area = boundsOf(mask);
    if (area.isEmpty()) {
        return {};
    }
    cv::Mat1b inside(area.height(), area.width(), uchar{0});
    paint(inside, area, mask, 1);
    return maskOf(cv::Mat1b(inside.t()), area.topLeft().transposed());
}

} // namespace

std::optional<Mask> maskFromRunLengths(const QJsonValue& segmentation, QSize image) {
    QList<qint64> counts = countsInText(segmentation["counts"].toString().toLatin1());
    for (const QJsonValue count : segmentation["counts"].toArray()) {
        counts << count.toInteger(-1);
    }
    const qint64 height = image.height();
    const qint64 total = height * image.width();
    QList<Run> columns;
    qint64 place = 0;
    for (bool isInside = false; const qint64 count : std::as_const(counts)) {
        if (count < 0 || count > total - place) {
            return {};
        }
        for (qint64 from = place; isInside && from < place + count; from += columns.last().length) {
            columns.append(
                {.y = static_cast<int>(from / height),
                 .x = static_cast<int>(from % height),
                 .length = static_cast<int>(std::min(height - from % height, place + count - from))});
        }
        place += count;
        isInside = !isInside;
    }
    const bool fits = place == total && segmentation["size"][0].toInt() == height;
    return fits ? std::optional(transposed(unionOf(columns))) : std::nullopt;
}

QJsonObject runLengthsOf(const Mask& mask, QSize image) {
    QList<qint64> counts;
    qint64 place = 0;
    for (const Mask columns = transposed(mask); const Run& run : columns.runs) {
        const qint64 first = qint64{run.y} * image.height() + run.x;
        if (first == place && !counts.isEmpty()) {
            counts.last() += run.length;
        } else {
            counts << first - place << run.length;
        }
        place = first + run.length;
    }
    if (const qint64 rest = qint64{image.width()} * image.height() - place; rest > 0) {
        counts << rest;
    }
    return {{"size", QJsonArray{image.height(), image.width()}}, {"counts", textOfCounts(counts)}};
}

} // namespace pupil
