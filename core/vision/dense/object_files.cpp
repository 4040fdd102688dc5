#include "core/vision/dense/object_files.h"

#include "core/annotations/box_writers.h"
#include "core/annotations/boxes.h"
#include "core/annotations/masks.h"
#include "core/base/csv.h"
#include "core/base/file_names.h"
#include "core/base/files.h"
#include "core/base/new_folder.h"
#include "core/base/palette.h"
#include "core/labels/masks/mask_export.h"
#include "core/vision/dense/object_table.h"

#include <QDir>

#include <opencv2/imgproc.hpp>

namespace pupil {
namespace {

QList<Box> boxesOf(const Prediction& answer) {
    return answer.objects.value_or(QList<Box>());
}

/// Its path from the folder that was given, or else its name.
QString nameAmong(const QString& file, const QStringList& sources) {
    for (const QString& source : sources) {
        if (const QString prefix = QDir(source).filePath("x").chopped(1); file.startsWith(prefix)) {
            return file.sliced(prefix.size());
        }
    }
    return QFileInfo(file).fileName();
}

/// With a line along its edge, unless it has no opacity.
void tint(cv::Mat& pixels, const Box& box, double scale, const cv::Scalar& colour, double opacity) {
    const QRect area = QRectF(box.area.topLeft() * scale, box.area.size() * scale).toAlignedRect() &
                       QRect(0, 0, pixels.cols, pixels.rows);
    if (opacity > 0 && !area.isEmpty()) {
        cv::Mat1b inside(area.height(), area.width(), uchar{0});
        paint(inside, QRectF(QPointF(area.topLeft()) / scale, QSizeF(area.size()) / scale), box.mask, 1);
        cv::Mat shown = pixels({area.x(), area.y(), area.width(), area.height()});
        cv::Mat(shown * (1 - opacity) + colour * opacity).copyTo(shown, inside);
        std::vector<std::vector<cv::Point>> edges;
        cv::findContours(inside, edges, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
        cv::polylines(shown, edges, true, colour, 1 + pixels.cols / 2000);
    }
}

cv::Mat withPlacesDrawn(const Prediction& answer, const ObjectModel::Description& card) {
    cv::Mat pixels = asBytes(decodeImage(answer.path, 0, card.exposure).pixels).clone();
    const double scale = static_cast<double>(pixels.cols) / answer.size.width();
    cv::FontFace font("sans");
    for (const Box& box : boxesOf(answer) | std::views::reverse) {
        const quint32 rgb = seriesColour(box.label);
        const cv::Scalar colour(rgb >> 16 & 255, rgb >> 8 & 255, rgb & 255);
        const QRect area = QRectF(box.area.topLeft() * scale, box.area.size() * scale).toRect();
        if (!box.mask.isEmpty()) {
            tint(pixels, box, scale, colour, isBackground(card.classes[box.label]) ? 0 : 0.35);
            continue;
        }
        constexpr int roomForName = 40;
        cv::rectangle(pixels, cv::Rect(area.x(), area.y(), area.width(), area.height()), colour,
                      std::clamp(area.width() / 25, 1, 2 + pixels.cols / 1000));
        if (card.classes.size() > 1 && area.width() >= roomForName) {
            const int size = 12 + pixels.cols / 300;
            cv::putText(pixels, card.classes[box.label].toStdString(), {area.x() + 4, area.y() + size + 2},
                        colour, font, size, 700);
        }
    }
    return pixels;
}

/// `write` gets an answer and the path for it, whose name `nameOf` makes of the image's.
void fillWith(const QString& folder, const QList<Prediction>& answers, const QStringList& sources, Job& job,
              const std::function<QString(const QString&)>& nameOf,
              const std::function<void(const Prediction&, const QString&)>& write) {
    if (folder.isEmpty()) {
        return;
    }
    fillNewFolder(folder, sources, [&] {
        UniqueNames names;
        for (qsizetype done = 0; const Prediction& answer : answers) {
            job.report(tr("Saving the images"), done++, answers.size());
            const QString path = QDir(folder).filePath(names.claim(nameOf(nameAmong(answer.path, sources))));
            makeFolder(QFileInfo(path).path());
            try {
                write(answer, path);
            } catch (const Error& error) {
                throw error.file().isEmpty() ? error.about(answer.path) : error;
            }
        }
    });
}

QString annotatedNameOf(const QString& name) {
    const bool keepsFormat = QStringList{"png", "jpg", "jpeg"}.contains(QFileInfo(name).suffix().toLower());
    return portablePath(name) + (keepsFormat ? "" : ".png");
}

} // namespace

QStringList countHeaders(const ObjectModel::Description& model) {
    const bool counts = model.values.isEmpty();
    QStringList headers{"path", counts ? "objects" : "pixels", "problem"};
    std::ranges::transform(model.classes, std::back_inserter(headers),
                           [&](const QString& name) { return fill(counts ? "n(%1)" : "area(%1)", name); });
    return headers;
}

QByteArray countLine(const Prediction& answer, const ObjectModel::Description& model,
                     const QStringList& more) {
    QList<qint64> amounts(model.classes.size());
    for (const Box& box : boxesOf(answer)) {
        amounts[box.label] += model.values.isEmpty() ? 1 : areaOf(box.mask);
    }
    const auto cellOf = [&](qint64 amount) { return answer.objects ? QString::number(amount) : QString(); };
    QStringList cells{answer.path, cellOf(std::reduce(amounts.begin(), amounts.end())), answer.note};
    std::ranges::transform(amounts, std::back_inserter(cells), cellOf);
    return csvLine(cells + more);
}

qsizetype writeObjectFiles(const ObjectModel::Description& model, bool hasMasks, const Detections& found,
                           const PredictRequest& request, Job& job) {
    QList<Prediction> answers = found.answers;
    QList<BoxedImage> images;
    qsizetype objects = 0;
    for (Prediction& answer : answers) {
        const QList<Box>& boxes = answer.objects.emplace(scoringAtLeast(boxesOf(answer), model.threshold));
        images.append({.name = nameAmong(answer.path, request.paths), .size = answer.size, .boxes = boxes});
        objects += boxes.size();
    }
    fillWith(request.annotated, answers, request.paths, job, annotatedNameOf,
             [&](const Prediction& answer, const QString& path) {
                 saveImage(withPlacesDrawn(answer, model), path);
             });
    fillWith(request.masks, answers, request.paths, job, maskNameOf,
             [&](const Prediction& answer, const QString& path) {
                 writeFile(path, maskFileOf(boxesOf(answer), answer.size, model.values));
             });
    for (const Unreadable& file : found.unreadable) {
        answers.append({.path = file.path, .note = file.reason});
    }
    if (!request.csv.isEmpty()) {
        QByteArray lines = spreadsheetMark;
        for (const QStringList& row : objectTableOf(answers, model, hasMasks, job)) {
            lines += csvLine(row);
        }
        writeFile(request.csv, lines);
    }
    if (!request.counts.isEmpty()) {
        QByteArray lines = spreadsheetMark + csvLine(countHeaders(model));
        for (const Prediction& answer : std::as_const(answers)) {
            lines += countLine(answer, model);
        }
        writeFile(request.counts, lines);
    }
    if (!request.coco.isEmpty()) {
        writeFile(request.coco, cocoText(images, model.classes, BoxScores::Written));
    }
    return objects;
}

} // namespace pupil
