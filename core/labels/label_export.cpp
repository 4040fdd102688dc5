#include "core/labels/label_export.h"

#include "core/base/csv.h"
#include "core/base/file_names.h"
#include "core/base/files.h"

#include <QDir>
#include <QScopeGuard>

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

} // namespace

int exportTable(const Dataset& dataset, const QString& path, Job& job) {
    // Without the byte-order mark, Excel takes UTF-8 for a local code page.
    QByteArray bytes =
        "\xEF\xBB\xBF" +
        csvLine(QStringList{"path"} + (dataset.multiLabel ? dataset.classNames() : QStringList{"label"}) +
                QStringList{"split", "origin"});
    int rows = 0;
    for (const Item& item : dataset.items) {
        job.report(tr("Writing the table"), rows, dataset.items.size());
        if (!item.excluded) {
            const QStringList about = item.isLabelled() ? QStringList{keyOf(splitChoices, item.split),
                                                                      keyOf(originChoices, item.origin)}
                                                        : QStringList(2);
            bytes += csvLine(QStringList{item.path} + labelCells(dataset, item) + about);
            ++rows;
        }
    }
    writeTable(path, bytes);
    return rows;
}

int exportFolders(const Dataset& dataset, const QString& target, Job& job) {
    const QDir folder(target);
    if (isInside(target, dataset.root) ||
        !folder.isEmpty(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot)) {
        throw Error(isInside(target, dataset.root)
                        ? tr("The copies would land among the project's own pictures.")
                        : tr("This folder is not empty."),
                    tr("Choose a new or empty folder outside the pictures' folder."))
            .about(target);
    }
    makeFolder(target);
    qint64 bytes = 0;
    for (const Item& item : dataset.items) {
        job.yield();
        bytes += item.isUsed() ? QFileInfo(dataset.fileOf(item)).size() * item.labels.size() : 0;
    }
    requireFreeSpace(target, bytes);

    UniqueNames names;
    QStringList classFolders;
    for (const ClassInfo& info : dataset.classes) {
        classFolders << names.claim(portableName(info.name), false);
    }
    auto cleanUp = qScopeGuard([&] {
        for (const QString& name : std::as_const(classFolders)) {
            QDir(folder.filePath(name)).removeRecursively();
        }
    });
    int copies = 0;
    for (qsizetype done = 0; const Item& item : dataset.items) {
        job.report(tr("Copying pictures"), done++, dataset.items.size());
        for (const int label : item.isUsed() ? item.labels : QList<int>()) {
            copyFile(dataset.fileOf(item),
                     folder.filePath(names.claim(classFolders[label] + u'/' +
                                                 portableName(item.path.section(u'/', -1)))));
            ++copies;
        }
    }
    cleanUp.dismiss();
    return copies;
}

} // namespace pupil
