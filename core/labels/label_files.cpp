#include "core/labels/label_files.h"

#include "core/dataset/stacks.h"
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
    const Dataset named = filesAndPartsOf(dataset);
    const PathIndex images(named.items);
    QList<LabelSheet> sheets;
    for (const QString& path : paths) {
        if (const QString stem = QFileInfo(path).completeBaseName();
            isSubmission(stem) && stem.contains(u"sample", Qt::CaseInsensitive)) {
            throw Error(tr("This is a competition's sample submission, whose labels are made up."),
                        tr("Choose the file with the training labels, such as \"train.csv\"."))
                .about(path);
        }
        sheets << readLabelSheets(path, named, images, options, job);
    }
    LabelTable table =
        mergeSheets(chooseColumns(sheets, named, images, options), named, images, options, job);
    if (hasParts(dataset) && !table.filesWithoutRow.isEmpty()) {
        table.filesWithoutRow = dataset.pathsWhere([&](const Item& item) {
            return !table.entries.contains(item.id) && !table.entries.contains(item.fileId);
        });
    }
    return table;
}

} // namespace pupil
