#include "core/labels/label_table.h"

#include "core/dataset/name_groups.h"
#include "core/labels/delimiter.h"
#include "core/labels/table_layout.h"

#include <QSet>

namespace pupil {
namespace {

/// The ways to tick a box or leave it.
std::optional<bool> tickOf(const QString& cell) {
    static const QStringList yes{"true", "yes", "y", "x"};
    static const QStringList no{"", "false", "no", "n"};
    bool isNumber = false;
    const double number = QString(cell).replace(u',', u'.').toDouble(&isNumber);
    if (isNumber ? number == 1 : yes.contains(cell, Qt::CaseInsensitive)) {
        return true;
    }
    return (isNumber ? number == 0 : no.contains(cell, Qt::CaseInsensitive)) ? std::optional(false)
                                                                             : std::nullopt;
}

std::optional<Split> splitIn(const QString& cell) {
    const auto folder = splitFolderOf(cell + u'/');
    return folder ? std::optional(folder->split) : std::nullopt;
}

class Reader {
public:
    Reader(TableLayout layout, TableOptions options, bool areNumbers, const PathIndex& pictures, Job& job)
        : m_layout(std::move(layout)), m_options(std::move(options)), m_areNumbers(areNumbers) {
        for (const CsvRow& row : std::as_const(m_layout.rows)) {
            job.report(tr("Reading the table"), m_matches.size(), m_layout.rows.size());
            if (m_matches.emplace_back(pictures.find(fileIn(row))).id != PathIndex::Match::none) {
                m_pictureRows << row;
            }
        }
        for (int column = 0; column < m_layout.header.size(); ++column) {
            classify(column);
        }
    }

    [[nodiscard]] QStringList candidates() const {
        QStringList names;
        for (const int column : m_candidates) {
            names << m_layout.header[column];
        }
        return names;
    }

    /// Returns how the table will be read.
    QString chooseColumns() {
        const QList<int> others = m_candidates;
        const QString reading = chooseLabelColumns();
        for (const int column : others) {
            const bool isLabels = m_labelColumn ? column == *m_labelColumn : m_candidates.contains(column);
            if (!isLabels && namesGroups(column) &&
                (!m_groupColumn || valuesIn(column) < valuesIn(*m_groupColumn))) {
                m_groupColumn = column;
            }
        }
        if (!m_groupColumn && !m_options.groupColumn.isEmpty()) {
            throw Error(fill(tr("There is no column \"%1\" besides those of the files and the labels."),
                             m_options.groupColumn),
                        fill(tr("Choose the group column from %1."), quotedList(m_layout.header)));
        }
        return m_groupColumn
                   ? reading + u' ' +
                         fill(tr("The groups are in column \"%1\"."), m_layout.header[*m_groupColumn])
                   : reading;
    }

    QString chooseLabelColumns() {
        refuseOverflow();
        m_labelColumn = labelColumn();
        if (!m_labelColumn) {
            m_candidates = tickColumns();
            m_hasNegatives =
                m_options.multiLabel || std::ranges::any_of(m_pictureRows, [this](const CsvRow& row) {
                    return entryOf(row).labels.size() > 1;
                });
            return fill(tr("Each of these columns is a class: %1."), quotedList(candidates()));
        }
        QStringList cells;
        for (const CsvRow& row : std::as_const(m_layout.rows)) {
            cells << labelsIn(row, *m_labelColumn);
        }
        m_delimiter = m_options.delimiter || m_isOwnExport ? m_options.delimiter.value_or(QString())
                                                           : guessDelimiter(cells);
        m_options.multiLabel = m_options.multiLabel || !m_delimiter.isEmpty();
        return fill(m_delimiter.isEmpty() ? tr("The labels are in column \"%1\".%2")
                                          : tr("The labels are in column \"%1\", joined by \"%2\"."),
                    m_layout.header[*m_labelColumn], m_delimiter);
    }

    void read(LabelTable& table) const {
        QHash<int, int> closest;
        for (const auto& [id, closeness] : m_matches) {
            closest[id] = std::max(closest.value(id), closeness);
        }
        QHash<int, const CsvRow*> firstRows;
        for (qsizetype i = 0; i < m_matches.size(); ++i) {
            const CsvRow& row = m_layout.rows[i];
            const auto [id, closeness] = m_matches[i];
            if (id == PathIndex::Match::several) {
                throw Error(
                    fill(tr("Row %1 names \"%2\", which fits several pictures."), row.number, fileIn(row)),
                    tr("Give the folder and the extension too, or open the one folder that the table is "
                       "for."));
            }
            if (id == PathIndex::Match::none || closeness < closest[id]) {
                table.rowsWithoutFile
                    << (fileIn(row).isEmpty() ? fill(tr("(row %1)"), row.number) : fileIn(row));
            } else if (const CsvRow* first = firstRows.value(id)) {
                addTo(table.entries[id], *first, row);
            } else {
                firstRows[id] = &row;
                table.entries[id] = entryOf(row);
            }
        }
    }

private:
    [[nodiscard]] QString fileIn(const CsvRow& row) const {
        return withoutFormulaGuard(row.cells.value(m_layout.fileColumn));
    }

    [[nodiscard]] QString labelsIn(const CsvRow& row, int column) const {
        static const QStringList missing{"NA", "NaN", "nan", "#N/A"}; // as R, NumPy and Excel write it
        const QString cell = withoutFormulaGuard(row.cells.value(column));
        return missing.contains(cell) && !m_isOwnExport ? QString() : cell;
    }

    [[nodiscard]] bool all(int column, const auto& condition) const {
        return std::ranges::all_of(m_pictureRows, [&](const CsvRow& row) {
            const QString cell = row.cells.value(column);
            return cell.isEmpty() || condition(cell);
        });
    }

    void classify(int column) {
        const QString name = plainName(m_layout.header[column]);
        const bool blank = all(column, [](const QString& /*cell*/) { return false; });
        const bool unnamed = name.isEmpty() || name.startsWith(u"unnamed");
        const bool rowNumbers = unnamed && column < m_layout.fileColumn &&
                                all(column, [](const QString& cell) { return cell.front().isDigit(); });
        const bool origins = name == u"origin" && !blank && all(column, [](const QString& cell) {
                                 return std::ranges::any_of(originChoices, [&](const auto& choice) {
                                     return cell == QLatin1StringView(choice.key);
                                 });
                             });
        m_isOwnExport = m_isOwnExport || origins;
        if (column == m_layout.fileColumn || rowNumbers || origins || blank) {
            return;
        }
        if ((name == u"split" || name == u"set") && all(column, splitIn)) {
            m_splitColumn = column;
        } else if (name == u"isvalid" && all(column, tickOf)) {
            m_validColumn = column;
        } else {
            m_candidates << column;
        }
    }

    [[nodiscard]] qsizetype valuesIn(int column) const {
        QSet<QString> values;
        for (const CsvRow& row : m_pictureRows) {
            values << labelsIn(row, column);
        }
        return values.size();
    }

    /// Any other id must have many more values than the labels, or it could be another name for them.
    [[nodiscard]] bool namesGroups(int column) const {
        const QString& name = m_layout.header[column];
        if (!m_options.groupColumn.isEmpty()) {
            return plainName(name) == plainName(m_options.groupColumn) ||
                   column + 1 == m_options.groupColumn.toInt();
        }
        const qsizetype values = valuesIn(column);
        const IdColumn kind = idColumnOf(name, values, m_pictureRows.value(0).cells.value(column));
        if (kind == IdColumn::No || values >= valuesIn(m_layout.fileColumn)) {
            return false;
        }
        const qsizetype labels = m_labelColumn && !m_areNumbers ? valuesIn(*m_labelColumn) : 2;
        return kind == IdColumn::Subject || values > 2 * labels;
    }

    /// A label with the separator in it, and no quotes around it, would lose its end.
    void refuseOverflow() const {
        for (const CsvRow& row : m_pictureRows) {
            if (!std::ranges::all_of(row.cells.mid(m_layout.header.size()), &QString::isEmpty)) {
                throw Error(fill(tr("Row %1 has %2 cells, and the table has %3 columns."), row.number,
                                 row.cells.size(), m_layout.header.size()),
                            tr("Put quotes around a cell that holds the separator."));
            }
        }
    }

    [[nodiscard]] QList<int> columnsWhere(const auto& condition) const {
        QList<int> columns = m_candidates;
        columns.removeIf([&](int column) { return !condition(column); });
        return columns;
    }

    [[nodiscard]] QList<int> tickColumns() const {
        return columnsWhere([this](int column) { return all(column, tickOf); });
    }

    /// None stands for one column per class.
    [[nodiscard]] std::optional<int> labelColumn() const {
        if (m_candidates.isEmpty()) {
            throw Error(tr("The table has no column of labels."), tr("Add one beside the file names."));
        }
        QList<int> columns = m_candidates;
        if (m_options.column == columnPerClass && m_layout.hasHeader && !tickColumns().isEmpty()) {
            return {};
        }
        if (!m_options.column.isEmpty()) {
            columns = columnsWhere([this](int column) {
                return m_layout.header[column].compare(m_options.column, Qt::CaseInsensitive) == 0;
            });
            columns =
                columns.isEmpty()
                    ? columnsWhere([this](int column) { return column + 1 == m_options.column.toInt(); })
                    : columns;
        } else if (m_layout.hasHeader && columns.size() > 1) {
            static const QRegularExpression usual(
                "^(label|class|classe|category|categorie|tag|target)(s|name)?$");
            columns = columnsWhere(
                [this](int column) { return usual.match(plainName(m_layout.header[column])).hasMatch(); });
            if ((columns.isEmpty() || m_isOwnExport) && tickColumns() == m_candidates) {
                return {};
            }
        }
        if (columns.size() != 1) {
            throw Error(m_options.column.isEmpty()
                            ? tr("It is not clear which column holds the labels.") + whyNotPerClass()
                            : fill(tr("There is not exactly one column \"%1\"."), m_options.column),
                        fill(tr("Choose the label column (--label-column) from %1, or \"%2\" to take each "
                                "column of 0s and 1s as a class."),
                             quotedList(candidates()), columnPerClass));
        }
        return columns.first();
    }

    [[nodiscard]] QString whyNotPerClass() const {
        for (const CsvRow& row : tickColumns().isEmpty() ? QList<CsvRow>() : m_pictureRows) {
            for (const int column : m_candidates) {
                if (!tickOf(row.cells.value(column))) {
                    return fill(
                        tr(" It is not one column per class, because row %1 has \"%2\" under \"%3\"."),
                        row.number, row.cells[column], m_layout.header[column]);
                }
            }
        }
        return {};
    }

    [[nodiscard]] TableEntry entryOf(const CsvRow& row) const {
        TableEntry entry;
        if (m_labelColumn) {
            entry.labels = labelsInCell(labelsIn(row, *m_labelColumn), m_delimiter);
        } else {
            bool filledIn = false;
            for (const int column : m_candidates) {
                filledIn = filledIn || !row.cells.value(column).isEmpty();
                if (tickOf(row.cells.value(column)) == true) {
                    entry.labels << m_layout.header[column].normalized(QString::NormalizationForm_C);
                }
            }
            entry.labels.sort();
            entry.noneOfThem = m_hasNegatives && filledIn && entry.labels.isEmpty();
        }
        entry.group = m_groupColumn ? labelsIn(row, *m_groupColumn) : QString();
        if (m_splitColumn) {
            entry.split = splitIn(row.cells.value(*m_splitColumn));
        } else if (m_validColumn) {
            entry.split = tickOf(row.cells.value(*m_validColumn)) == true ? Split::Valid : Split::Train;
        }
        return entry;
    }

    void addTo(TableEntry& entry, const CsvRow& first, const CsvRow& row) const {
        const QStringList more = entryOf(row).labels;
        if (more.isEmpty() || more == entry.labels) {
            return;
        }
        if (fileIn(first) != fileIn(row) || (!m_options.multiLabel && !entry.labels.isEmpty())) {
            throw Error(fill(tr("Rows %1 and %2 give \"%3\" different labels."), first.number, row.number,
                             fileIn(row)),
                        tr("Correct one of them or, if both apply, allow several labels per picture "
                           "(--multi-label)."));
        }
        entry.labels += more;
        entry.labels.removeDuplicates();
        entry.noneOfThem = false;
    }

    TableLayout m_layout;
    TableOptions m_options;
    bool m_areNumbers;
    QList<PathIndex::Match> m_matches; ///< By row.
    QList<CsvRow> m_pictureRows;       ///< Totals, units and notes have no say in what a column is.
    QList<int> m_candidates;
    std::optional<int> m_labelColumn;
    std::optional<int> m_groupColumn;
    std::optional<int> m_splitColumn;
    std::optional<int> m_validColumn;
    QString m_delimiter;
    bool m_hasNegatives = false;
    bool m_isOwnExport = false; ///< Which never joins labels, and whose classes may have any name.
};

} // namespace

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
    return lines;
}

LabelTable readLabelTable(const QString& path, const Dataset& dataset, const TableOptions& options,
                          Job& job) try {
    const QString text = readTableText(path);
    job.report(tr("Reading the table"));
    const PathIndex pictures(dataset);
    TableOptions own = options;
    own.delimiter = dataset.isNumeric ? QString("") : options.delimiter; // "1,5" is then one number
    Reader reader(layOut(text, pictures, job), own, dataset.isNumeric, pictures, job);
    LabelTable table{.columns = reader.candidates()};
    try {
        table.reading = reader.chooseColumns();
        reader.read(table);
    } catch (const Error& doubt) {
        return {.columns = table.columns, .doubt = doubt.about(path)};
    }
    table.filesWithoutRow =
        dataset.pathsWhere([&](const Item& item) { return !table.entries.contains(item.id); });
    return table;
} catch (const Error& error) {
    throw error.about(path);
}

} // namespace pupil
