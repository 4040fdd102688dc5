#include "core/labels/boxes/box_intake.h"

#include "core/annotations/masks.h"
#include "core/annotations/run_lengths.h"
#include "core/imaging/decode.h"
#include "core/labels/headings.h"
#include "core/labels/path_index.h"

namespace pupil {
namespace {

bool hasShapeOf(QSizeF size, QSizeF image) {
    return std::abs(std::log(size.width() * image.height() / (size.height() * image.width()))) < 0.01;
}

bool isTransposed(QSizeF size, QSizeF image) {
    return !size.isEmpty() && size != image && size.transposed() == image;
}

/// EXIF orientations 5 to 8 are 1 to 4 after a transposition.
QRectF turnedUpright(QRectF area, int orientation, QSizeF upright) {
    if (orientation > 4) {
        area = {area.y(), area.x(), area.height(), area.width()};
        orientation -= 4;
    }
    if (orientation == 2 || orientation == 3) {
        area.moveLeft(upright.width() - area.right());
    }
    if (orientation >= 3) {
        area.moveTop(upright.height() - area.bottom());
    }
    return area;
}

QString tidyName(const QString& name) {
    return name.trimmed().isEmpty() ? tr("object") : name.trimmed().normalized(QString::NormalizationForm_C);
}

} // namespace

void BoxIntake::note(const char* text, const QString& example, qsizetype count) {
    if (count > 0) {
        auto& [all, first] = m_flaws[tr(text)];
        first = all == 0 ? example : first;
        all += count;
    }
}

void BoxIntake::noteUnreadable(const QString& file, const Error& error) {
    note(QT_TR_NOOP("Annotation files left out because they cannot be read: %1, such as %2"),
         fill("\"%1\". %2", file, error.reason()));
}

void BoxIntake::take(const QString& file, const BoxRecord& record, int id, bool isInShares) {
    if (id >= 0) {
        m_taken.append({.file = file, .record = record, .id = id, .isInShares = isInShares});
        if (const std::optional<Split> split = splitIn(record.split)) {
            place(id, *split);
        }
        return;
    }
    note(id == PathIndex::Match::several
             ? QT_TR_NOOP(
                   "Annotations left out because several images have their name: %1, such as %2. Put them "
                   "into folders that are named as their images' are.")
             : QT_TR_NOOP("Annotations that have no image: %1, such as %2."),
         record.image.isEmpty() ? fill("\"%1\"", file) : fill(tr("\"%1\" in \"%2\""), record.image, file));
}

void BoxIntake::place(int id, Split split) {
    if (const Item* item = m_dataset.find(id); item != nullptr && !item->splitFolder) {
        m_splits.tryInsert(id, split);
    }
}

/// Some tools measure on the pixels as they are stored. Their sizes give that away where an image is turned
/// on its side, and then it holds for those that are upside down too.
int BoxIntake::orientationOf(const Taken& taken, bool areAllAsStored) const try {
    const Item& item = *m_dataset.find(taken.id);
    const QSizeF stated = taken.record.size;
    const auto liesWithin = [&](QSize size) {
        return std::ranges::all_of(taken.record.boxes,
                                   [frame = QRectF(-2, -2, size.width() + 4, size.height() + 4)](
                                       const NamedBox& box) { return frame.contains(box.area); });
    };
    const bool isOnItsSide = stated.isEmpty() ? !liesWithin(item.size) && liesWithin(item.size.transposed())
                                              : isTransposed(stated, item.size);
    if (taken.isInShares || (!isOnItsSide && !areAllAsStored)) {
        return 1;
    }
    const int orientation = orientationOfFile(m_dataset.fileOf(item));
    const bool isSaidUpright = stated == item.size && item.size.width() != item.size.height();
    return orientation > 4 && isSaidUpright ? 1 : orientation;
} catch (const Error&) { // it has gone since the scan
    return 1;
}

Objects BoxIntake::fitted(const Taken& taken, int orientation) {
    const QSizeF image = m_dataset.find(taken.id)->size;
    const QString where =
        fill("\"%1\"", taken.record.image.isEmpty() ? taken.file : m_dataset.find(taken.id)->path);
    const QSizeF stated = orientation > 4 ? taken.record.size.transposed() : taken.record.size;
    const bool isScaled =
        taken.isInShares || (!stated.isEmpty() && stated != image && hasShapeOf(stated, image));
    if (!taken.isInShares && !stated.isEmpty() && stated != image) {
        note(isScaled
                 ? QT_TR_NOOP(
                       "Annotations that were made at another size, and are scaled to their images: %1, "
                       "such as that of %2.")
                 : QT_TR_NOOP("Annotations that state another shape than their images have: %1, such as that "
                              "of %2. Check that their boxes fit."),
             where);
    }
    const QSizeF scale =
        isScaled ? QSizeF(image.width() / stated.width(), image.height() / stated.height()) : QSizeF(1, 1);
    note(QT_TR_NOOP(
             "Lines and other shapes left out because they stand for no object: %1, such as one of %2."),
         where, taken.record.otherShapes);
    if (m_dataset.hasMasks()) {
        const auto place = [&](QPointF point) {
            return turnedUpright({point.x() * scale.width(), point.y() * scale.height(), 0, 0}, orientation,
                                 image)
                .topLeft();
        };
        return outlined(taken, place, where);
    }
    Objects objects{.origin = Origin::LabelFile};
    for (NamedBox box : taken.record.boxes) {
        const QRectF own(box.area.x() * scale.width(), box.area.y() * scale.height(),
                         box.area.width() * scale.width(), box.area.height() * scale.height());
        const QRectF upright = turnedUpright(own.normalized(), orientation, image);
        box.area = QRectF({}, image).contains(upright) ? upright : upright & QRectF({}, image);
        box.name = tidyName(box.name);
        if (box.area.isEmpty()) {
            note(upright.isEmpty()
                     ? QT_TR_NOOP("Boxes left out because they have no area: %1, such as one of %2.")
                     : QT_TR_NOOP("Boxes left out because they lie outside their images: %1, such as "
                                  "one of %2."),
                 where);
        } else {
            objects.boxes << box;
        }
    }
    note(QT_TR_NOOP("Boxes around crowds, in which nothing counts as right or wrong: %1, such as one of %2."),
         where, std::ranges::count_if(objects.boxes, &NamedBox::isCrowd));
    // Boxes that were all unsound do not say that there is nothing to find.
    return objects.boxes.isEmpty() && !taken.record.boxes.isEmpty() ? Objects() : objects;
}

/// Where outlines overlap, the smaller lies on top.
Objects BoxIntake::outlined(const Taken& taken, const Placing& place, const QString& where) {
    const QSize image = m_dataset.find(taken.id)->size;
    const BoxRecord& record = taken.record;
    const auto filled = [&](QList<QList<QPointF>> polygons) {
        QList<Run> runs;
        for (QList<QPointF>& corners : polygons) {
            std::ranges::transform(corners, corners.begin(), place);
            runs += maskOfPolygon(corners, image).runs;
        }
        return unionOf(runs);
    };
    QList<std::pair<qint64, NamedBox>> shapes;
    QList<QList<QPointF>> unknown = record.ignored;
    for (qsizetype i = 0; NamedBox box : record.boxes) {
        const Outline outline = record.outlines.value(i++);
        box.mask = outline.runLengths.isEmpty()
                       ? filled(outline.polygons)
                       : maskFromRunLengths(outline.runLengths, image).value_or(Mask());
        if (box.mask.isEmpty()) {
            unknown.append(
                {box.area.topLeft(), box.area.topRight(), box.area.bottomRight(), box.area.bottomLeft()});
            note(QT_TR_NOOP("Objects left out because they have no outline that fits their image: %1, such "
                            "as one of %2. Their boxes count as unknown."),
                 where);
        } else {
            shapes.emplace_back(areaOf(box.mask), box);
        }
    }
    if (shapes.isEmpty() && !record.boxes.isEmpty()) {
        return {};
    }
    std::ranges::stable_sort(shapes, std::greater(), [](const auto& shape) { return shape.first; });
    constexpr int ignored = -2;
    cv::Mat1i owners(image.height(), image.width(), record.isPartial ? ignored : -1);
    paint(owners, QRect({}, image), filled(unknown), ignored);
    for (int i = 0; i < shapes.size(); ++i) {
        paint(owners, QRect({}, image), shapes[i].second.mask, i);
    }
    Objects objects{.origin = Origin::LabelFile};
    for (const auto& [owner, mask] : masksIn(owners)) {
        if (owner != ignored) {
            objects.boxes << boxAround(mask, owner < 0 ? QString(backgroundClass)
                                                       : tidyName(shapes[owner].second.name));
            objects.boxes.last().isCrowd = owner < 0 || shapes[owner].second.isCrowd;
        }
    }
    return objects;
}

FoundBoxes BoxIntake::finish(Job& job) {
    const bool areAsStored = std::ranges::any_of(m_taken, [this](const Taken& taken) {
        return !taken.record.size.isEmpty() && orientationOf(taken, false) > 4;
    });
    FoundBoxes found;
    for (const Taken& taken : std::as_const(m_taken)) {
        job.yield();
        const Objects own = fitted(taken, orientationOf(taken, areAsStored));
        const Objects objects = found.entries[taken.id].placesOf(m_dataset.annotated);
        if (objects.areKnown() && objects != own) {
            note(QT_TR_NOOP(
                     "Images that are annotated twice, in different ways: %1. The first counts, and not %2."),
                 fill("\"%1\"", taken.file));
        }
        found.entries[taken.id].setPlaces(m_dataset.annotated, objects.areKnown() ? objects : own);
    }
    // With no validation images, the training images are left for the random split.
    const bool hasValidation = std::ranges::contains(m_splits, Split::Valid);
    for (const auto& [id, split] : m_splits.asKeyValueRange()) {
        if (hasValidation || split == Split::Test) {
            found.entries[id].split = split;
        }
    }
    for (const auto& [text, cases] : m_flaws.asKeyValueRange()) {
        found.warnings << fill(text, cases.first, cases.second);
    }
    return found;
}

} // namespace pupil
