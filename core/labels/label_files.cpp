#include "core/labels/label_files.h"

#include "core/labels/table_merge.h"

#include <QFileInfo>

namespace pupil {

bool mayBeLabelFile(const QString& path) {
    static const QStringList suffixes{"csv",   "tsv",    "txt", "tab",  "lst",  "list", "json",
                                      "jsonl", "ndjson", "xml", "xlsx", "xlsm", "xls"};
    return suffixes.contains(QStringView(path).sliced(path.lastIndexOf(u'.') + 1), Qt::CaseInsensitive);
}

LabelTable readLabelTables(const QStringList& paths, const Dataset& dataset, const TableOptions& options,
                           Job& job) {
    const PathIndex images(dataset.items);
    QList<LabelSheet> sheets;
    for (const QString& path : paths) {
        if (const QString stem = QFileInfo(path).completeBaseName();
            isSubmission(stem) && stem.contains(u"sample", Qt::CaseInsensitive)) {
            throw Error(tr("This is a competition's sample submission, whose labels are made up."),
                        tr("Choose the file with the training labels, such as \"train.csv\"."))
                .about(path);
        }
        sheets << readLabelSheets(path, dataset, images, options, job);
    }
    return mergeSheets(chooseColumns(sheets, dataset, images, options), dataset, images, options, job);
}

} // namespace pupil
