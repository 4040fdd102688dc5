#include "core/tasks/detect/object_files.h"

#include "core/annotations/box_writers.h"
#include "core/annotations/boxes.h"
#include "core/base/csv.h"
#include "core/base/file_names.h"
#include "core/base/files.h"
#include "core/base/new_folder.h"
#include "core/base/palette.h"
#include "core/imaging/decode.h"

#include <QDir>

#include <opencv2/imgproc.hpp>

namespace pupil {
namespace {

QList<Box> boxesOf(const Prediction& answer) {
    return answer.objects.value_or(QList<Box>());
}

QByteArray objectLines(const Prediction& answer, const QStringList& classes) {
    QByteArray lines;
    for (const Box& box : boxesOf(answer)) {
        QStringList cells{answer.path, classes[box.label], QString::number(box.score, 'f', 4)};
        for (const double length : {box.area.x(), box.area.y(), box.area.width(), box.area.height()}) {
            cells << QString::number(length, 'f', 2);
        }
        lines += csvLine(cells << answer.note);
    }
    return answer.objects ? lines : csvLine(QStringList{answer.path} + QStringList(6) << answer.note);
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

cv::Mat withBoxesDrawn(const Prediction& answer, const DetectorCard& card) {
    cv::Mat pixels = asBytes(decodeImage(answer.path, 0, card.framing.exposure).pixels).clone();
    const double scale = static_cast<double>(pixels.cols) / answer.size.width();
    cv::FontFace font("sans");
    for (const Box& box : boxesOf(answer) | std::views::reverse) {
        const quint32 rgb = seriesColour(box.label);
        const cv::Scalar colour(rgb >> 16 & 255, rgb >> 8 & 255, rgb & 255);
        const QRect area = QRectF(box.area.topLeft() * scale, box.area.size() * scale).toRect();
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

void saveAnnotated(const QList<Prediction>& answers, const DetectorCard& card, const PredictRequest& request,
                   Job& job) {
    UniqueNames names;
    for (qsizetype done = 0; const Prediction& answer : answers) {
        job.report(tr("Drawing the boxes"), done++, answers.size());
        const QString name = portablePath(nameAmong(answer.path, request.paths));
        const bool keepsFormat =
            QStringList{"png", "jpg", "jpeg"}.contains(QFileInfo(name).suffix().toLower());
        const QString path =
            QDir(request.annotated).filePath(names.claim(keepsFormat ? name : name + ".png"));
        makeFolder(QFileInfo(path).path());
        saveImage(withBoxesDrawn(answer, card), path);
    }
}

} // namespace

QStringList countHeaders(const QStringList& classes) {
    QStringList headers{"path", "objects", "problem"};
    std::ranges::transform(classes, std::back_inserter(headers),
                           [](const QString& name) { return fill("n(%1)", name); });
    return headers;
}

QByteArray countLine(const Prediction& answer, const QStringList& classes, const QStringList& more) {
    const auto cellOf = [&](qsizetype count) { return answer.objects ? toText(count) : QString(); };
    QStringList cells{answer.path, cellOf(boxesOf(answer).size()), answer.note};
    std::ranges::transform(countsOf(boxesOf(answer), classes.size()), std::back_inserter(cells), cellOf);
    return csvLine(cells + more);
}

qsizetype writeObjectFiles(const Detector& model, const Detections& found, const PredictRequest& request,
                           Job& job) {
    const QStringList& classes = model.card().classes;
    QList<Prediction> answers;
    QList<BoxedImage> images;
    qsizetype objects = 0;
    for (const Prediction& answer : found.answers) {
        const QList<Box> boxes = boxesOf(answers.emplace_back(model.counted(answer)));
        images.append({.name = nameAmong(answer.path, request.paths), .size = answer.size, .boxes = boxes});
        objects += boxes.size();
    }
    const auto writeTable = [&](const QString& path, const QStringList& headers, const auto& linesOf) {
        if (path.isEmpty()) {
            return;
        }
        QByteArray lines = spreadsheetMark + csvLine(headers);
        for (const Prediction& answer : std::as_const(answers)) {
            job.yield();
            lines += linesOf(answer);
        }
        for (const Unreadable& file : found.unreadable) {
            lines += linesOf({.path = file.path, .note = file.reason});
        }
        writeFile(path, lines);
    };
    if (!request.annotated.isEmpty()) {
        fillNewFolder(request.annotated, request.paths,
                      [&] { saveAnnotated(answers, model.card(), request, job); });
    }
    writeTable(request.csv, {"path", "class", "score", "left", "top", "width", "height", "problem"},
               [&](const Prediction& answer) { return objectLines(answer, classes); });
    writeTable(request.counts, countHeaders(classes),
               [&](const Prediction& answer) { return countLine(answer, classes); });
    if (!request.coco.isEmpty()) {
        writeFile(request.coco, cocoText(images, classes, BoxScores::Written));
    }
    return objects;
}

} // namespace pupil
