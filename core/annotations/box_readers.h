// The files in which other tools keep boxes and outlines. Each reader throws an
// Error for a file of its format that is damaged, and gives nothing for one of another.
#pragma once

#include "core/annotations/annotation.h"

#include <QHash>
#include <QJsonObject>
#include <QMap>
#include <QStringList>

namespace pupil {

struct Outline {
    QList<QList<QPointF>> polygons;
    QJsonObject runLengths; ///< In their place.
};

/// What a file says of one image.
struct BoxRecord {
    QString image; ///< As the file names it, if it does.
    QSizeF size;   ///< That the boxes are measured in, if it says.
    QList<NamedBox> boxes;
    QString split;                      ///< In the file's own words, if it says.
    int otherShapes = 0;                ///< Such as lines, which stand for no object.
    QHash<qsizetype, Outline> outlines; ///< By the positions of the boxes around them.
    QList<QList<QPointF>> ignored;      ///< Polygons in which nothing is known.
    bool isPartial = false;             ///< What has no outline is unknown, and not background.
};

/// The side of the box that a point stands for, in pixels.
inline constexpr double pointSide = 24;

/// Whether it is a table or a COCO file of a detector's answers, as Pupil writes them. Those must never pass
/// for the truth.
[[nodiscard]] bool arePredictions(QByteArrayView bytes);

[[nodiscard]] QList<BoxRecord> readVoc(const QByteArray& bytes);
[[nodiscard]] QList<BoxRecord> readCvat(const QByteArray& bytes);
[[nodiscard]] QList<BoxRecord> readLabelMe(const QByteArray& bytes);
[[nodiscard]] QList<BoxRecord> readCoco(const QByteArray& bytes);
/// In shares of the image's sides. A class that has no name is called by its number.
[[nodiscard]] BoxRecord readYolo(const QString& text, const QMap<int, QString>& names);

/// A YOLO dataset's data.yaml.
struct YoloDescription {
    QMap<int, QString> names;
    QMap<QString, QStringList> splits; ///< The folders or lists of images, by "train", "val" and "test".
};
[[nodiscard]] YoloDescription readYoloDescription(const QString& text);

} // namespace pupil
