#include "core/labels/label_export.h"

#include "core/base/csv.h"
#include "core/base/files.h"
#include "core/base/sorted_copy.h"
#include "core/dataset/stacks.h"

namespace pupil {
namespace {

QStringList labelCells(const Dataset& dataset, const Item& item) {
    if (!dataset.multiLabel) {
        return {dataset.namesOf(item.labels).value(0)};
    }
    QStringList cells(dataset.classes.size(), item.isLabelled() ? "0" : "");
    for (const int label : item.labels) {
        cells[label] = "1";
    }
    return cells;
}

/// A row for each box, and an empty one for an image with no objects.
int exportBoxTable(const Dataset& dataset, const QString& path, Job& job) {
    QByteArray bytes = spreadsheetMark + csvLine({"path", "class", "xmin", "ymin", "xmax", "ymax", "iscrowd",
                                                  "split", "origin"});
    int rows = 0;
    for (const Item& item : dataset.items) {
        job.yield();
        QList<QStringList> middles(item.isUsed() && item.boxes.isEmpty() ? 1 : 0, QStringList(6));
        for (const Box& box : item.isUsed() ? item.boxes : QList<Box>()) {
            QStringList& cells = middles.emplace_back(1, dataset.classes[box.label].name);
            for (const double place :
                 {box.area.left(), box.area.top(), box.area.right(), box.area.bottom()}) {
                cells << QString::number(place, 'g', 10);
            }
            cells << (box.isCrowd ? "1" : "0");
        }
        for (const QStringList& cells : std::as_const(middles)) {
            bytes += csvLine(QStringList{item.name()} + cells +
                             QStringList{keyOf(splitChoices, item.split), keyOf(originChoices, item.origin)});
            ++rows;
        }
    }
    writeFile(path, bytes);
    return rows;
}

} // namespace

int exportLabelFile(const Dataset& dataset, const QString& path, Job& job) {
    if (dataset.hasPlaces()) {
        return exportBoxTable(dataset, path, job);
    }
    QByteArray bytes =
        spreadsheetMark +
        csvLine(QStringList{"path"} + (dataset.multiLabel ? dataset.classNames() : QStringList{"label"}) +
                QStringList{"split", "origin"});
    int rows = 0;
    for (const Item& item : dataset.items) {
        job.report(tr("Writing the label file"), rows, dataset.items.size());
        if (!item.excluded) {
            const QStringList about = item.isLabelled() ? QStringList{keyOf(splitChoices, item.split),
                                                                      keyOf(originChoices, item.origin)}
                                                        : QStringList(2);
            bytes += csvLine(QStringList{item.name()} + labelCells(dataset, item) + about);
            ++rows;
        }
    }
    writeFile(path, bytes);
    return rows;
}

int exportFolders(const Dataset& dataset, const QString& target, Job& job) {
    QList<SortedFile> files;
    QHash<int, QList<int>> stacks;
    for (const Item& item : dataset.items) {
        if (item.isUsed() && item.fileId >= 0 &&
            *stacks.tryInsert(item.fileId, item.labels).iterator != item.labels) {
            throw Error(fill(tr("The images in \"%1\" have different labels, so no folder fits the file."),
                             item.path),
                        tr("Export the labels as a label file."), Error::Kind::Unsupported);
        }
    }
    for (const Dataset whole = wholeFilesOf(dataset); const Item& item : whole.items) {
        for (const int label : item.isUsed() ? item.labels : QList<int>()) {
            files.append({.file = dataset.fileOf(item), .folder = label});
        }
    }
    copySorted(files, dataset.classNames(), target, {dataset.root},
               [&](qsizetype done) { job.report(tr("Copying images"), done, files.size()); });
    return static_cast<int>(files.size());
}

} // namespace pupil
