#include "core/annotations/boxes.h"

#include "core/annotations/masks.h"

#include <QStringList>

#include <algorithm>
#include <cmath>

namespace pupil {

double sideOf(const QRectF& box) {
    return std::sqrt(areaOf(box));
}

double sharedArea(const QRectF& a, const QRectF& b) {
    return std::max(0.0, std::min(a.right(), b.right()) - std::max(a.left(), b.left())) *
           std::max(0.0, std::min(a.bottom(), b.bottom()) - std::max(a.top(), b.top()));
}

double iouOf(const QRectF& a, const QRectF& b) {
    const double shared = sharedArea(a, b);
    return shared > 0 ? shared / (areaOf(a) + areaOf(b) - shared) : 0;
}

double overlapOf(const Box& truth, const Box& found) {
    if (truth.mask.isEmpty() || found.mask.isEmpty()) {
        return truth.isCrowd ? sharedArea(truth.area, found.area) / areaOf(found.area)
                             : iouOf(truth.area, found.area);
    }
    const qint64 shared = sharedArea(truth.mask, found.mask);
    return static_cast<double>(shared) /
           static_cast<double>(areaOf(found.mask) + (truth.isCrowd ? 0 : areaOf(truth.mask) - shared));
}

BoxIndex::BoxIndex(const QList<Box>& boxes, Filed filed) : m_boxes(boxes) {
    double covered = 0;
    for (const Box& box : boxes) {
        m_extent |= box.area;
        covered += areaOf(box.area);
    }
    // No more cells than boxes, and a few for each box.
    const double room = covered > 0 ? std::min(1.0, 4 * areaOf(m_extent) / covered) : 0;
    m_cells = std::max(1, static_cast<int>(std::sqrt(room * static_cast<double>(boxes.size()))));
    m_members.resize(static_cast<size_t>(m_cells) * m_cells);
    for (int i = 0; filed == Filed::All && i < boxes.size(); ++i) {
        file(i);
    }
}

void BoxIndex::file(int position) {
    const QRect cells = cellsOf(m_boxes.at(position).area);
    for (int y = cells.top(); y <= cells.bottom(); ++y) {
        for (int x = cells.left(); x <= cells.right(); ++x) {
            m_members[y * m_cells + x].push_back(position);
        }
    }
}

QRect BoxIndex::cellsOf(const QRectF& area) const {
    const auto cell = [this](double offset, double length) {
        return length > 0 ? static_cast<int>(std::clamp(offset / length * m_cells, 0.0, m_cells - 1.0)) : 0;
    };
    const auto cellAt = [&](QPointF point) {
        return QPoint(cell(point.x() - m_extent.left(), m_extent.width()),
                      cell(point.y() - m_extent.top(), m_extent.height()));
    };
    return {cellAt(area.topLeft()), cellAt(area.bottomRight())};
}

std::vector<int> BoxIndex::touching(const QRectF& area) const {
    std::vector<int> found;
    const QRect cells = cellsOf(area);
    for (int y = cells.top(); y <= cells.bottom(); ++y) {
        for (int x = cells.left(); x <= cells.right(); ++x) {
            std::ranges::copy_if(m_members[y * m_cells + x], std::back_inserter(found),
                                 [&](int i) { return sharedArea(m_boxes[i].area, area) > 0; });
        }
    }
    std::ranges::sort(found);
    found.erase(std::ranges::unique(found).begin(), found.end());
    return found;
}

bool BoxIndex::hasRepeatOf(const Box& box, double iou) const {
    // What shares more than half of a box has its centre.
    const QRect cells = cellsOf(iou >= 0.5 ? QRectF(box.area.center(), QSizeF(0, 0)) : box.area);
    const auto isRepeat = [&](int i) {
        return m_boxes[i].label == box.label && iouOf(m_boxes[i].area, box.area) > iou;
    };
    for (int y = cells.top(); y <= cells.bottom(); ++y) {
        for (int x = cells.left(); x <= cells.right(); ++x) {
            if (std::ranges::any_of(m_members[y * m_cells + x], isRepeat)) {
                return true;
            }
        }
    }
    return false;
}

QList<Box> withoutRepeats(QList<Box> boxes, double iou) {
    std::ranges::stable_sort(boxes, std::greater(), &Box::score);
    BoxIndex index(boxes, BoxIndex::Filed::NoneYet);
    QList<Box> kept;
    for (int i = 0; i < boxes.size(); ++i) {
        if (!index.hasRepeatOf(boxes.at(i), iou)) {
            index.file(i);
            kept << boxes.at(i);
        }
    }
    return kept;
}

QList<Box> scoringAtLeast(QList<Box> boxes, double score) {
    boxes.removeIf([score](const Box& box) { return box.score < score; });
    return boxes;
}

QList<int> countsOf(const QList<Box>& boxes, qsizetype classCount) {
    QList<int> counts(classCount);
    for (const Box& box : boxes) {
        counts[box.label] += box.isCrowd ? 0 : 1;
    }
    return counts;
}

ClassLabels labelsOf(const QList<Box>& boxes) {
    ClassLabels labels;
    std::ranges::transform(boxes, std::back_inserter(labels), &Box::label);
    std::ranges::sort(labels);
    return {labels.begin(), std::ranges::unique(labels).begin()};
}

QList<NamedBox> withNames(const QList<Box>& boxes, const QStringList& classes) {
    QList<NamedBox> named;
    for (const Box& box : boxes) {
        named.append(
            {.name = classes[box.label], .area = box.area, .isCrowd = box.isCrowd, .mask = box.mask});
    }
    return named;
}

QJsonArray toJson(const QRectF& area) {
    return {area.x(), area.y(), area.width(), area.height()};
}

QRectF areaFromJson(const QJsonValue& json) {
    return {json[0].toDouble(), json[1].toDouble(), json[2].toDouble(), json[3].toDouble()};
}

QJsonArray toJson(const QList<NamedBox>& boxes) {
    QJsonArray rows;
    for (const NamedBox& box : boxes) {
        rows.append(toJson(box.area) << box.name << box.isCrowd << toJson(box.mask));
    }
    return rows;
}

QList<NamedBox> namedBoxesFromJson(const QJsonValue& json) {
    QList<NamedBox> boxes;
    for (const QJsonValue row : json.toArray()) {
        boxes.append({.name = row[4].toString(),
                      .area = areaFromJson(row),
                      .isCrowd = row[5].toBool(),
                      .mask = maskFromJson(row[6])});
    }
    return boxes;
}

} // namespace pupil
