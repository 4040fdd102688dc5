#pragma once

#include "core/annotations/annotation.h"

#include <QJsonArray>

namespace pupil {

[[nodiscard]] inline double areaOf(const QRectF& box) {
    return box.width() * box.height();
}
/// That of the square of the same area.
[[nodiscard]] double sideOf(const QRectF& box);
[[nodiscard]] double sharedArea(const QRectF& a, const QRectF& b);
/// Intersection over union.
[[nodiscard]] double iouOf(const QRectF& a, const QRectF& b);

/// The same by their masks if both have one. Of a crowd, the share of `found` that lies in it.
[[nodiscard]] double overlapOf(const Box& truth, const Box& found);

/// Files boxes by where they lie, so that finding the neighbours of each takes no pass over all.
class BoxIndex {
public:
    enum class Filed { All, NoneYet };

    explicit BoxIndex(const QList<Box>& boxes, Filed filed = Filed::All);
    void file(int position);
    /// The positions of those that overlap the area, rising.
    [[nodiscard]] std::vector<int> touching(const QRectF& area) const;
    /// Whether one of the box's class overlaps it by more than that.
    [[nodiscard]] bool hasRepeatOf(const Box& box, double iou) const;

private:
    [[nodiscard]] QRect cellsOf(const QRectF& area) const;

    QList<Box> m_boxes;
    QRectF m_extent;
    int m_cells = 1; ///< Along each side.
    std::vector<std::vector<int>> m_members;
};

/// Non-maximum suppression: the surest first, without those that overlap a surer one of their class by more
/// than `iou`.
[[nodiscard]] QList<Box> withoutRepeats(QList<Box> boxes, double iou);
[[nodiscard]] QList<Box> scoringAtLeast(QList<Box> boxes, double score);
/// For each of so many classes. A crowd does not count.
[[nodiscard]] QList<int> countsOf(const QList<Box>& boxes, qsizetype classCount);
[[nodiscard]] ClassLabels labelsOf(const QList<Box>& boxes);
[[nodiscard]] QList<NamedBox> withNames(const QList<Box>& boxes, const QStringList& classes);

/// Left, top, width and height.
[[nodiscard]] QJsonArray toJson(const QRectF& area);
[[nodiscard]] QRectF areaFromJson(const QJsonValue& json);
[[nodiscard]] QJsonArray toJson(const QList<NamedBox>& boxes);
[[nodiscard]] QList<NamedBox> namedBoxesFromJson(const QJsonValue& json);

} // namespace pupil
