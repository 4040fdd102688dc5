#include "core/annotations/masks.h"

#include "core/base/error.h"
#include "core/base/partition.h"

#include <QDataStream>
#include <QHash>
#include <QIODevice>

#include <opencv2/imgproc.hpp>

#include <span>

namespace pupil {
namespace {

constexpr int farthestPixel = 1 << 28;

/// The runs from the row `top` to before the row `bottom`.
std::span<const Run> rowsOf(const Mask& mask, int top, int bottom) {
    return {std::ranges::lower_bound(mask.runs, top, {}, &Run::y),
            std::ranges::lower_bound(mask.runs, std::max(top, bottom), {}, &Run::y)};
}

/// The runs that share a pixel with that one.
std::span<const Run> runsMeeting(const Mask& mask, const Run& run) {
    const auto endOf = [](const Run& own) { return std::pair(own.y, own.end()); };
    const auto first = std::ranges::upper_bound(mask.runs, std::pair(run.y, run.x), {}, endOf);
    return {first, std::find_if(first, mask.runs.end(),
                                [&](const Run& own) { return own.y > run.y || own.x >= run.end(); })};
}

/// Calls `take(run, value)` for each stretch of equal values.
template <class Value>
void forEachRun(const cv::Mat_<Value>& values, QPoint origin, const auto& take) {
    for (int y = 0; y < values.rows; ++y) {
        const Value* row = values[y];
        for (int x = 0, first = 0; x < values.cols; first = x) {
            while (x < values.cols && row[x] == row[first]) {
                ++x;
            }
            take(Run{.y = y + origin.y(), .x = first + origin.x(), .length = x - first}, row[first]);
        }
    }
}

/// The first of `count` pixels whose middle lies at or past a place.
int pixelFrom(double place, int count) {
    return static_cast<int>(std::clamp(std::ceil(place - 0.5), 0.0, 1.0 * count));
}

Error damagedMask() {
    return {tr("A mask is damaged."), tr("Use a backup of the file."), Error::Kind::Damaged};
}

} // namespace

bool isBackground(const QString& className) {
    return className.compare(backgroundClass, Qt::CaseInsensitive) == 0 || className == u"_background_";
}

qint64 areaOf(const Mask& mask) {
    return std::transform_reduce(mask.runs.begin(), mask.runs.end(), qint64{0}, std::plus(),
                                 [](const Run& run) { return qint64{run.length}; });
}

QRect boundsOf(const Mask& mask) {
    if (mask.isEmpty()) {
        return {};
    }
    return {QPoint(std::ranges::min(mask.runs, {}, &Run::x).x, mask.runs.first().y),
            QPoint(std::ranges::max(mask.runs, {}, &Run::end).end() - 1, mask.runs.last().y)};
}

qint64 sharedArea(const Mask& a, const Mask& b) {
    const bool isShorter = a.runs.size() < b.runs.size();
    qint64 area = 0;
    for (const Run& run : (isShorter ? a : b).runs) {
        for (const Run& other : runsMeeting(isShorter ? b : a, run)) {
            area += std::min(run.end(), other.end()) - std::max(run.x, other.x);
        }
    }
    return area;
}

bool covers(const Mask& mask, QPoint pixel) {
    return !runsMeeting(mask, {.y = pixel.y(), .x = pixel.x(), .length = 1}).empty();
}

double thicknessOf(const Mask& mask) {
    Mask lower = mask;
    for (Run& run : lower.runs) {
        ++run.y;
    }
    const qint64 area = areaOf(mask);
    return static_cast<double>(area) /
           static_cast<double>(std::max<qint64>(1, mask.runs.size() + area - sharedArea(mask, lower)));
}

Mask unionOf(QList<Run> runs) {
    std::ranges::sort(runs);
    Mask mask;
    for (const Run& run : std::as_const(runs)) {
        if (!mask.isEmpty() && mask.runs.last().y == run.y && mask.runs.last().end() >= run.x) {
            mask.runs.last().length = std::max(mask.runs.last().length, run.end() - mask.runs.last().x);
        } else if (run.length > 0) {
            mask.runs << run;
        }
    }
    return mask;
}

Mask united(const Mask& a, const Mask& b) {
    return {.runs = unionOf(a.runs + b.runs).runs, .value = a.value};
}

Mask without(const Mask& a, const Mask& b) {
    Mask rest{.value = a.value};
    for (const Run& run : a.runs) {
        int x = run.x;
        for (const Run& gap : runsMeeting(b, run)) {
            if (gap.x > x) {
                rest.runs.append({.y = run.y, .x = x, .length = gap.x - x});
            }
            x = gap.end();
        }
        if (x < run.end()) {
            rest.runs.append({.y = run.y, .x = x, .length = run.end() - x});
        }
    }
    return rest;
}

Mask within(const Mask& mask, const QRect& area) {
    Mask part{.value = mask.value};
    for (const Run& run : rowsOf(mask, area.top(), area.bottom() + 1)) {
        const int x = std::max(run.x, area.left());
        if (const int length = std::min(run.end(), area.right() + 1) - x; length > 0) {
            part.runs.append({.y = run.y, .x = x, .length = length});
        }
    }
    return part;
}

QList<Mask> partsOf(const Mask& mask) {
    Partition parts(static_cast<int>(mask.runs.size()));
    for (int i = 0; const Run& run : mask.runs) {
        for (const Run& above :
             runsMeeting(mask, {.y = run.y - 1, .x = run.x - 1, .length = run.length + 2})) {
            parts.join(i, static_cast<int>(&above - mask.runs.constData()));
        }
        ++i;
    }
    QList<Mask> masks;
    QHash<int, qsizetype> positions;
    for (int i = 0; const Run& run : mask.runs) {
        const auto [position, isNew] = positions.tryInsert(parts.find(i++), masks.size());
        (isNew ? masks.emplace_back() : masks[*position]).runs << run;
    }
    return masks;
}

Mask maskOf(const QRect& area) {
    Mask mask;
    for (int y = area.top(); y <= area.bottom() && area.width() > 0; ++y) {
        mask.runs.append({.y = y, .x = area.left(), .length = area.width()});
    }
    return mask;
}

Mask maskOf(const cv::Mat1b& inside, QPoint origin) {
    Mask mask;
    forEachRun(cv::Mat1b(inside > 0), origin, [&](const Run& run, uchar value) {
        if (value > 0) {
            mask.runs << run;
        }
    });
    return mask;
}

std::map<int, Mask> masksIn(const cv::Mat1i& numbers, QPoint origin) {
    std::map<int, Mask> masks;
    forEachRun(numbers, origin, [&](const Run& run, int number) { masks[number].runs << run; });
    return masks;
}

Mask maskOfPolygon(const QList<QPointF>& corners, QSize image) {
    std::vector<std::pair<int, int>> crossings;
    for (qsizetype i = 0; i < corners.size(); ++i) {
        const auto [upper, lower] =
            std::ranges::minmax({corners[i], corners[(i + 1) % corners.size()]}, {}, &QPointF::y);
        for (int y = pixelFrom(upper.y(), image.height()); y < pixelFrom(lower.y(), image.height()); ++y) {
            const double share = (y + 0.5 - upper.y()) / (lower.y() - upper.y());
            crossings.emplace_back(y, pixelFrom(std::lerp(upper.x(), lower.x(), share), image.width()));
        }
    }
    std::ranges::sort(crossings);
    QList<Run> runs;
    for (size_t i = 0; i + 1 < crossings.size(); i += 2) {
        const auto [y, x] = crossings[i];
        runs.append({.y = y, .x = x, .length = crossings[i + 1].second - x});
    }
    return unionOf(runs);
}

Mask maskOfStroke(const QList<QPointF>& points, int width, QSize image) {
    std::vector<cv::Point> line;
    QRect area;
    for (const QPointF point : points + points.last(1)) {
        line.emplace_back(cvFloor(point.x()), cvFloor(point.y()));
        area |= QRect(line.back().x - width, line.back().y - width, 2 * width + 1, 2 * width + 1);
    }
    area &= QRect({}, image);
    if (area.isEmpty()) {
        return {};
    }
    for (cv::Point& point : line) {
        point -= cv::Point(area.x(), area.y());
    }
    cv::Mat1b inside(area.height(), area.width(), uchar{0});
    // OpenCV's thick lines come out a pixel wider. With LINE_4, a fill cannot leak through a thin one.
    cv::polylines(inside, line, false, 1, std::max(1, width - 1), cv::LINE_4);
    return maskOf(inside, area.topLeft());
}

void paint(cv::Mat& numbers, const QRectF& part, const Mask& mask, int number) {
    if (mask.isEmpty()) {
        return;
    }
    const double across = numbers.cols / part.width();
    const double down = numbers.rows / part.height();
    const int end = pixelFrom((mask.runs.last().y + 1 - part.top()) * down, numbers.rows);
    for (int y = pixelFrom((mask.runs.first().y - part.top()) * down, numbers.rows); y < end; ++y) {
        const int row = cvFloor(part.top() + (y + 0.5) / down);
        for (const Run& run : rowsOf(mask, row, row + 1)) {
            const int first = pixelFrom((run.x - part.left()) * across, numbers.cols);
            const int count = pixelFrom((run.end() - part.left()) * across, numbers.cols) - first;
            if (numbers.depth() == CV_32S) {
                std::fill_n(numbers.ptr<int>(y) + first, count, number);
            } else if (numbers.depth() == CV_16U) {
                std::fill_n(numbers.ptr<ushort>(y) + first, count, number);
            } else {
                std::fill_n(numbers.ptr<uchar>(y) + first, count, number);
            }
        }
    }
}

cv::Mat1i ownersIn(const QList<Box>& boxes, const QRectF& part, QSize size) {
    cv::Mat1i owners(size.height(), size.width(), -1);
    for (int i = 0; i < boxes.size(); ++i) {
        paint(owners, part, boxes[i].mask, i);
    }
    return owners;
}

Box boxAround(const Mask& mask, int label) {
    return {.label = label, .area = boundsOf(mask), .mask = mask};
}

NamedBox boxAround(const Mask& mask, const QString& name) {
    return {.name = name, .area = boundsOf(mask), .mask = mask};
}

QJsonValue toJson(const Mask& mask) {
    if (mask.isEmpty()) {
        return {};
    }
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    for (Run before; const Run& run : mask.runs) {
        stream << run.y - before.y << run.x - before.x << run.length - before.length;
        before = run;
    }
    return QJsonArray{QString::fromLatin1(qCompress(bytes, 1).toBase64()), mask.value.number,
                      mask.value.colour};
}

Mask maskFromJson(const QJsonValue& json) {
    Mask mask{.value = {.number = json[1].toInt(-1), .colour = json[2].toInt(-1)}};
    if (!json.isArray()) {
        return mask;
    }
    // Qt takes as much memory as the first four bytes name. Given zero, it takes what the rest needs.
    QByteArray packed = QByteArray::fromBase64(json[0].toString().toLatin1());
    QDataStream stream(qUncompress(packed.replace(0, 4, QByteArray(4, '\0'))));
    for (Run run; !stream.atEnd();) {
        for (int* number : {&run.y, &run.x, &run.length}) {
            int step = 0;
            stream >> step;
            *number = qint64{*number} + step >= 0 && step <= farthestPixel - *number ? *number + step
                                                                                     : throw damagedMask();
        }
        mask.runs << run;
    }
    return mask.isEmpty() || unionOf(mask.runs).runs != mask.runs ? throw damagedMask() : mask;
}

} // namespace pupil
