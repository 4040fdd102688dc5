#include "core/labels/label_columns.h"

#include "core/dataset/name_groups.h"
#include "core/tabular/cells.h"

namespace pupil {
namespace {

/// Whether the pairs match at least two values on the one side with as many on the other.
bool isOneToOne(const QSet<std::pair<QString, QString>>& pairs) {
    QSet<QString> left;
    QSet<QString> right;
    for (const auto& [a, b] : pairs) {
        left << a;
        right << b;
    }
    return pairs.size() > 1 && left.size() == pairs.size() && right.size() == pairs.size();
}

bool isDateCell(const QString& cell) {
    return parseDate(cell, DateOrder::DayFirst) || parseDate(cell, DateOrder::MonthFirst);
}

class ColumnChooser {
public:
    ColumnChooser(const LabelSheet& sheet, const Dataset& dataset, const PathIndex& images,
                  const LabelFileOptions& options)
        : m_sheet(sheet), m_dataset(dataset), m_images(images), m_options(options),
          m_isStudio(isLabelStudioHeader(sheet.header)) {
        for (int column = 0; column < sheet.header.size(); ++column) {
            m_values << sheet.valuesIn(column);
            classify(column);
        }
        m_columns.cellsAreWhole = m_isStudio || m_columns.isOwnExport;
    }

    /// `withheld` are the headings that the test set's file lacks.
    LabelColumns choose(const QStringList& withheld) {
        try {
            refuseOverflow();
            chooseLabels(withheld);
        } catch (const Error& doubt) {
            m_columns.doubt = doubt.about(m_sheet.path);
        }
        for (const int column : std::as_const(m_columns.candidates)) {
            if (column != m_columns.label && !m_columns.classes.contains(column) && namesGroups(column) &&
                (!m_columns.group || m_values[column].size() < m_values[*m_columns.group].size())) {
                m_columns.group = column;
            }
        }
        return m_columns;
    }

private:
    [[nodiscard]] bool all(int column, const auto& condition) const {
        return std::ranges::all_of(m_values[column],
                                   [&](const QString& cell) { return bool(condition(cell)); });
    }

    [[nodiscard]] bool isBookkeeping(int column) const {
        const QString& heading = m_sheet.header[column];
        const QString name = plainName(heading);
        const auto isShapes = [](const QString& cell) {
            return cell == u"[]" || cell.startsWith(u"[{") || cell.startsWith(u"[[") ||
                   (cell.startsWith(u"{\"") && !cell.startsWith(u"{\"choices\""));
        };
        const bool rowNumbers = (name.isEmpty() || name.startsWith(u"unnamed")) &&
                                column < m_sheet.fileColumn &&
                                all(column, [](const QString& cell) { return cell.front().isDigit(); });
        return rowNumbers || all(column, isShapes) || (m_isStudio && isLabelStudioBookkeeping(heading));
    }

    void classify(int column) {
        static const QRegularExpression splits(
            "^(split|set|subset|partition|phase|usage|datasets?|datasplit)$");
        const QString name = plainName(m_sheet.header[column]);
        if (m_isStudio ? name == u"annotationid" : isAnnotatorHeading(name)) {
            m_columns.annotator = column;
        }
        if (column == m_sheet.fileColumn || isBookkeeping(column)) {
            return;
        }
        const auto isOrigin = [](const QString& cell) {
            return std::ranges::any_of(
                originChoices, [&](const auto& choice) { return cell == QLatin1StringView(choice.key); });
        };
        const bool isPartition =
            m_sheet.hasHeader ? name == u"partition" : m_sheet.stem().contains(u"partition");
        if (name == u"origin" && all(column, isOrigin)) {
            m_columns.isOwnExport = true;
        } else if ((name.contains(splits) || (!labelRankOf(name) && m_values[column].size() > 1)) &&
                   all(column, splitIn)) {
            m_columns.split = column;
        } else if (name == u"isvalid" && all(column, tickOf)) {
            m_columns.isValid = column;
        } else if (isPartition && m_values[column].contains("0") &&
                   QSet<QString>{"0", "1", "2"}.contains(m_values[column])) {
            m_columns.partition = column;
        } else {
            m_columns.candidates << column;
        }
    }

    [[nodiscard]] bool isNamed(int column, const QString& name) const {
        return plainName(m_sheet.header[column]) == plainName(name) || column + 1 == name.toInt();
    }

    [[nodiscard]] IdColumn idKindOf(int column) const {
        return idColumnOf(m_sheet.header[column], m_values[column].size(),
                          m_sheet.imageRows.value(0).cells.value(column));
    }

    /// Any other id must have many more values than the labels, or it could be another name for them.
    [[nodiscard]] bool namesGroups(int column) const {
        if (!m_options.groupColumn.isEmpty()) {
            return isNamed(column, m_options.groupColumn);
        }
        const qsizetype values = m_values[column].size();
        const IdColumn kind = idKindOf(column);
        if (kind == IdColumn::No || values >= m_values[m_sheet.fileColumn].size()) {
            return false;
        }
        const qsizetype labels =
            m_columns.label && !m_dataset.isNumeric ? m_values[*m_columns.label].size() : 2;
        return kind == IdColumn::Subject || values > 2 * labels;
    }

    /// A label with the separator in it, and no quotes around it, would lose its end.
    void refuseOverflow() const {
        for (const CsvRow& row : m_sheet.imageRows) {
            if (!std::ranges::all_of(row.cells.mid(m_sheet.header.size()), &QString::isEmpty)) {
                throw Error(fill(tr("Row %1 has %2 cells, and the file has %3 columns."), row.number,
                                 row.cells.size(), m_sheet.header.size()),
                            tr("Put quotes around a cell that holds the separator."), Error::Kind::Damaged);
            }
        }
    }

    static QList<int> where(QList<int> columns, const auto& condition) {
        columns.removeIf([&](int column) { return !condition(column); });
        return columns;
    }

    /// Beside 0 and 1, a -1 means "uncertain" and not "no".
    [[nodiscard]] bool isUncertain(int column, const QString& cell) const {
        return anyNumberIn(cell) == -1 && m_values[column].intersects({"0", "0.0"});
    }

    [[nodiscard]] QList<int> ticksAmong(const QList<int>& columns) const {
        return where(columns, [this](int column) {
            return m_sheet.hasHeader && all(column, [&](const QString& cell) {
                       return tickOf(cell) && !isUncertain(column, cell);
                   });
        });
    }

    [[nodiscard]] QList<int> byHeading(const QList<int>& columns) const {
        const auto rankOf = [this](int column) { return labelRankOf(m_sheet.header[column]); };
        QList<int> best = where(columns, rankOf);
        if (!best.isEmpty()) {
            const auto least = rankOf(std::ranges::min(best, {}, rankOf));
            best = where(best, [&](int column) { return rankOf(column) == least; });
        }
        return best;
    }

    /// Of a column of codes and one of their names, the names.
    [[nodiscard]] QList<int> withoutCodes(const QList<int>& columns) const {
        QSet<std::pair<QString, QString>> pairs;
        for (const CsvRow& row : columns.size() == 2 ? m_sheet.imageRows : QList<CsvRow>()) {
            pairs.insert({row.cells.value(columns[0]), row.cells.value(columns[1])});
        }
        const QList<int> words =
            where(columns, [this](int column) { return !holdsNumbers(m_sheet, column); });
        return words.size() == 1 && isOneToOne(pairs) && pairs.size() < m_sheet.imageRows.size() ? words
                                                                                                 : columns;
    }

    /// Whether these columns settle it, as the labels or as a class each.
    bool settle(const QList<int>& columns) {
        if (columns.size() > 1 && ticksAmong(columns) == columns) {
            m_columns.classes = columns;
        } else if (const QList<int> names = withoutCodes(columns); names.size() == 1) {
            m_columns.label = names.first();
        }
        return m_columns.giveLabels();
    }

    void chooseLabels(const QStringList& withheld) {
        const QList<int>& candidates = m_columns.candidates;
        if (!m_options.column.isEmpty()) {
            chooseGiven();
            return;
        }
        const QList<int> ticks = ticksAmong(candidates);
        if (ticks == candidates &&
            (m_sheet.stem() == u"_classes" || (m_columns.isOwnExport && ticks.size() > 1))) {
            m_columns.classes = ticks;
            return;
        }
        const QList<int> open = where(candidates, [this](int column) {
            return m_options.groupColumn.isEmpty() || !isNamed(column, m_options.groupColumn);
        });
        const QList<int> headed = byHeading(open);
        const QList<int> telling = where(open, [this](int column) {
            return !isMetadataHeading(m_sheet.header[column]) && idKindOf(column) != IdColumn::Subject &&
                   !all(column, endsLikeImage) && !all(column, isDateCell);
        });
        const auto among = [&](const auto& condition) { return settle(where(telling, condition)); };
        const bool isSettled =
            open.isEmpty() || (withoutCodes(headed).size() == 1 && settle(headed)) || settle(telling) ||
            (headed.isEmpty() &&
             (among([&](int column) { return withheld.contains(m_sheet.header[column]); }) ||
              among([&](int column) { return namesKnownClasses(m_sheet, column, m_dataset, m_images); }) ||
              among([&](int column) { return followsRule(m_sheet, column, m_dataset); }) ||
              among([&](int column) {
                  return !m_sheet.hasHeader && holdsNumbers(m_sheet, column) == m_dataset.isNumeric;
              }))) ||
            settle(open);
        if (!isSettled) {
            throw Error(tr("It is not clear which column holds the labels.") + whyNotPerClass(), remedy(),
                        Error::Kind::Ambiguous);
        }
    }

    void chooseGiven() {
        const QList<int>& candidates = m_columns.candidates;
        if (m_options.column == columnPerClass && !ticksAmong(candidates).isEmpty()) {
            m_columns.classes = ticksAmong(candidates);
            return;
        }
        QList<int> columns = where(candidates, [this](int column) {
            return m_sheet.header[column].compare(m_options.column, Qt::CaseInsensitive) == 0;
        });
        if (columns.isEmpty()) {
            columns =
                where(candidates, [this](int column) { return column + 1 == m_options.column.toInt(); });
        }
        if (columns.size() == 1) {
            m_columns.label = columns.first();
        } else if (!candidates.isEmpty()) {
            throw Error(fill(tr("There is not exactly one column \"%1\"."), m_options.column), remedy(),
                        Error::Kind::Missing);
        }
    }

    [[nodiscard]] QString remedy() const {
        return fill(tr("Choose the label column (--label-column) from %1, or \"%2\" to take each column of "
                       "0s and 1s as a class."),
                    quotedList(m_sheet.headingsOf(m_columns.candidates)), columnPerClass);
    }

    [[nodiscard]] QString whyNotPerClass() const {
        for (const CsvRow& row :
             ticksAmong(m_columns.candidates).isEmpty() ? QList<CsvRow>() : m_sheet.imageRows) {
            for (const int column : m_columns.candidates) {
                if (const QString cell = row.cells.value(column);
                    !tickOf(cell) || isUncertain(column, cell)) {
                    return fill(
                        tr(" It is not one column per class, because row %1 has \"%2\" under \"%3\"."),
                        row.number, cell, m_sheet.header[column]);
                }
            }
        }
        return {};
    }

    const LabelSheet& m_sheet;
    const Dataset& m_dataset;
    const PathIndex& m_images;
    const LabelFileOptions& m_options;
    bool m_isStudio;
    QList<QSet<QString>> m_values; ///< By column.
    LabelColumns m_columns;
};

/// The headings of the one sheet that the other lacks, if that is a test set's and has no others.
QStringList withheldFrom(const LabelSheet& test, const LabelSheet& sheet) {
    if (!test.hasHeader || !test.isFor(Split::Test)) {
        return {};
    }
    QStringList headings = sheet.header;
    headings.removeIf([&](const QString& heading) { return test.header.contains(heading); });
    return headings.size() + test.header.size() == sheet.header.size() ? headings : QStringList();
}

} // namespace

void LabelColumns::dropLabels() {
    label.reset();
    classes.clear();
    doubt.reset();
}

QList<ChosenSheet> chooseColumns(const QList<LabelSheet>& sheets, const Dataset& dataset,
                                 const PathIndex& images, const LabelFileOptions& options) {
    QList<ChosenSheet> chosen;
    for (const LabelSheet& sheet : sheets) {
        QStringList withheld;
        for (const LabelSheet& test : sheets) {
            withheld << withheldFrom(test, sheet);
        }
        chosen.append(
            {.sheet = sheet, .columns = ColumnChooser(sheet, dataset, images, options).choose(withheld)});
    }
    for (ChosenSheet& test : chosen) {
        const auto hasItsAnswers = [&](const ChosenSheet& other) {
            const QStringList withheld = withheldFrom(test.sheet, other.sheet);
            const int column = other.columns.label.value_or(other.columns.classes.value(0, -1));
            return !withheld.isEmpty() && (column < 0 || withheld.contains(other.sheet.header[column]));
        };
        if (std::ranges::any_of(chosen, hasItsAnswers)) {
            test.columns.dropLabels();
        }
    }
    return chosen;
}

bool holdsNumbers(const LabelSheet& sheet, int column) {
    return std::ranges::all_of(sheet.valuesIn(column), [](const QString& cell) {
        return anyNumberIn(cell) || holdsNoQuantity(cell);
    });
}

bool namesKnownClasses(const LabelSheet& sheet, int column, const Dataset& dataset, const PathIndex& images) {
    QSet<QString> classes;
    for (const ClassInfo& known : dataset.classes) {
        classes << known.name.toLower();
    }
    const QSet<QString> values = sheet.valuesIn(column);
    const auto count = std::ranges::count_if(values, [&](const QString& value) {
        return classes.contains(value.toLower()) || images.hasFolder(value);
    });
    return count > 1 && 2 * count > values.size() &&
           (sheet.header.size() == 2 || !holdsNumbers(sheet, column));
}

bool followsRule(const LabelSheet& sheet, int column, const Dataset& dataset) {
    QSet<std::pair<QString, QString>> pairs;
    qsizetype rows = 0;
    for (qsizetype i = 0; i < sheet.imageIds.size(); ++i) {
        if (const Item* item = dataset.find(sheet.imageIds[i]); item != nullptr && item->labels.size() == 1) {
            pairs.insert(
                {sheet.imageRows[i].cells.value(column), dataset.classes[item->labels.first()].name});
            ++rows;
        }
    }
    return isOneToOne(pairs) && rows > pairs.size();
}

} // namespace pupil
