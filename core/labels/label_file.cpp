#include "core/labels/label_file.h"

#include "core/dataset/stacks.h"
#include "core/labels/sheet_merge.h"

#include <QFileInfo>

namespace pupil {

qsizetype LabelFile::labelledCount() const {
    return std::ranges::count_if(entries, &LabelEntry::hasLabels);
}

QStringList LabelFile::warnings() const {
    QStringList lines;
    if (!rowsWithoutFile.isEmpty()) {
        lines << fill(tr("Rows of the label file that name no image: %1, such as \"%2\"."),
                      rowsWithoutFile.size(), rowsWithoutFile.first());
    }
    if (!filesWithoutRow.isEmpty()) {
        lines << fill(tr("Images that have no row in the label file: %1, such as \"%2\"."),
                      filesWithoutRow.size(), filesWithoutRow.first());
    }
    return lines + remarks;
}

bool mayBeLabelFile(const QString& path) {
    static const QStringList suffixes{"csv",   "tsv",    "txt", "tab",  "lst",  "list", "json",
                                      "jsonl", "ndjson", "xml", "xlsx", "xlsm", "xls"};
    return suffixes.contains(QStringView(path).sliced(path.lastIndexOf(u'.') + 1), Qt::CaseInsensitive);
}

LabelFile readLabelFiles(const QStringList& paths, const Dataset& dataset, const LabelFileOptions& options,
                         Job& job) {
    const Dataset named = filesAndPartsOf(dataset);
    const PathIndex images(named.items);
    QList<LabelSheet> sheets;
    for (const QString& path : paths) {
        if (const QString stem = QFileInfo(path).completeBaseName();
            isSubmission(stem) && stem.contains(u"sample", Qt::CaseInsensitive)) {
            throw Error(tr("This is a competition's sample submission, whose labels are made up."),
                        tr("Choose the file with the training labels, such as \"train.csv\"."),
                        Error::Kind::Unsupported)
                .about(path);
        }
        sheets << readLabelSheets(path, named, images, options, job);
    }
    LabelFile merged =
        mergeSheets(chooseColumns(sheets, named, images, options), named, images, options, job);
    if (hasParts(dataset) && !merged.filesWithoutRow.isEmpty()) {
        merged.filesWithoutRow = dataset.pathsWhere([&](const Item& item) {
            return !merged.entries.contains(item.id) && !merged.entries.contains(item.fileId);
        });
    }
    return merged;
}

QSet<QString> classesIn(const LabelFile& file) {
    QSet<QString> names;
    for (const LabelEntry& entry : file.entries) {
        names.unite({entry.labels.begin(), entry.labels.end()});
    }
    return names;
}

} // namespace pupil
