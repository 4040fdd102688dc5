#include "core/labels/label_table.h"

#include "core/labels/label_files.h"

namespace pupil {

qsizetype LabelTable::labelledCount() const {
    return std::ranges::count_if(entries, &TableEntry::hasLabels);
}

QStringList LabelTable::warnings() const {
    QStringList lines;
    if (!rowsWithoutFile.isEmpty()) {
        lines << fill(tr("Rows of the table that name no picture: %1, such as \"%2\"."),
                      rowsWithoutFile.size(), rowsWithoutFile.first());
    }
    if (!filesWithoutRow.isEmpty()) {
        lines << fill(tr("Pictures that have no row in the table: %1, such as \"%2\"."),
                      filesWithoutRow.size(), filesWithoutRow.first());
    }
    return lines + remarks;
}

LabelTable readLabelTable(const QString& path, const Dataset& dataset, const TableOptions& options,
                          Job& job) {
    return readLabelTables({path}, dataset, options, job);
}

} // namespace pupil
