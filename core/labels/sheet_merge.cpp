#include "core/labels/sheet_merge.h"

#include "core/labels/delimiter.h"
#include "core/tabular/cells.h"

namespace pupil {
namespace {

/// The labels that most annotators chose. None in a tie.
std::optional<LabelEntry> majorityOf(const QList<LabelEntry>& opinions) {
    QHash<QStringList, int> votes;
    for (const LabelEntry& opinion : opinions) {
        ++votes[opinion.labels];
    }
    const LabelEntry best = std::ranges::max(
        opinions, {}, [&](const LabelEntry& opinion) { return votes.value(opinion.labels); });
    return std::ranges::count(votes, votes.value(best.labels)) == 1 ? std::optional(best) : std::nullopt;
}

void addLabels(LabelEntry& entry, const LabelEntry& more) {
    entry.labels += more.labels;
    entry.labels.removeDuplicates();
    entry.labels.sort();
    entry.noneOfThem = entry.labels.isEmpty() && (entry.noneOfThem || more.noneOfThem);
}

bool disagree(const LabelEntry& a, const LabelEntry& b) {
    return !a.labels.isEmpty() && !b.labels.isEmpty() && a.labels != b.labels;
}

class SheetMerger {
public:
    SheetMerger(const QList<ChosenSheet>& sheets, const Dataset& dataset, const LabelFileOptions& options,
                Job& job)
        : m_sheets(sheets), m_dataset(dataset), m_options(options), m_job(job) {}

    LabelFile merge(const PathIndex& images) {
        decideOnNa(images);
        chooseDelimiter();
        for (const ChosenSheet& chosen : m_sheets) {
            try {
                add(chosen);
            } catch (const Error& error) {
                throw error.about(chosen.sheet.path);
            }
        }
        settleSplits();
        // In a file with one class per image, a row of zeros has merely not been filled in.
        if (!m_options.multiLabel && std::ranges::none_of(m_merged.entries, [](const LabelEntry& entry) {
                return entry.labels.size() > 1;
            })) {
            for (LabelEntry& entry : m_merged.entries) {
                entry.noneOfThem = false;
            }
        }
        remark(
            m_outvoted,
            tr("Images whose annotators disagree, and that get the majority's labels: %1, such as \"%2\"."));
        remark(m_tied, tr("Images whose annotators disagree with no majority, and that get no label: %1, "
                          "such as \"%2\"."));
        remark(m_inTwoSplits,
               tr("Images that are listed for two splits, and are held out: %1, such as \"%2\"."));
        m_merged.reading = reading();
        return m_merged;
    }

private:
    [[nodiscard]] QString pathOf(int id) const { return m_dataset.find(id)->path; }

    void remark(const QSet<int>& ids, const QString& pattern) {
        if (!ids.isEmpty()) {
            m_merged.remarks << fill(pattern, ids.size(), pathOf(std::ranges::min(ids)));
        }
    }

    void decideOnNa(const PathIndex& images) {
        QSet<QString> values;
        for (const auto& [sheet, columns] : m_sheets) {
            values +=
                columns.label && !columns.isOwnExport ? sheet.valuesIn(*columns.label) : QSet<QString>();
        }
        const bool isCode = images.hasFolder("NA") || isNaACode(values);
        QStringList words = values.values();
        words.removeIf([](const QString& value) { return !isNaWord(value); });
        words.sort();
        for (const QString& word : std::as_const(words)) {
            const bool isLabel = m_options.naIsLabel.value_or(word == u"NA" && isCode);
            if (!isLabel) {
                m_missing << word;
            }
            if (!m_options.naIsLabel && !m_dataset.isNumeric) {
                m_merged.remarks << fill(
                    isLabel ? tr("\"%1\" is taken for a class, like the other codes. If it means no label, "
                                 "say so (--na missing).")
                            : tr("\"%1\" is taken to mean no label. If it is a class, say so (--na class)."),
                    word);
            }
        }
    }

    [[nodiscard]] QString labelCell(const CsvRow& row, const LabelColumns& columns) const {
        const QString cell = withoutFormulaGuard(row.cells.value(columns.label.value_or(-1)));
        return m_missing.contains(cell) && !columns.isOwnExport ? QString() : cell;
    }

    void chooseDelimiter() {
        QStringList cells;
        QString path;
        for (const auto& [sheet, columns] : m_sheets) {
            for (const CsvRow& row : columns.label && !columns.cellsAreWhole ? sheet.rows : QList<CsvRow>()) {
                cells << labelCell(row, columns);
                path = path.isEmpty() ? sheet.path : path;
            }
        }
        cells.removeIf(isNaWord);
        try {
            if (!m_dataset.isNumeric) { // where "1,5" is one number
                m_delimiter = m_options.delimiter ? *m_options.delimiter : guessDelimiter(cells);
            }
        } catch (const Error& error) {
            throw error.about(path);
        }
    }

    [[nodiscard]] bool rowsAddUp() const { return m_options.multiLabel || !m_delimiter.isEmpty(); }

    static void readTicks(LabelEntry& entry, const ChosenSheet& chosen, const CsvRow& row) {
        bool filledIn = false;
        for (const int column : chosen.columns.classes) {
            const QString cell = row.cells.value(column);
            filledIn = filledIn || (!cell.isEmpty() && !isNaWord(cell));
            if (tickOf(cell) == true) {
                entry.labels << chosen.sheet.header[column].normalized(QString::NormalizationForm_C);
            }
        }
        entry.labels.sort();
        entry.noneOfThem = filledIn && entry.labels.isEmpty();
        if (entry.labels.contains(u"Unlabeled") && chosen.sheet.stem() == u"_classes") { // Roboflow's
            entry.labels.removeAll("Unlabeled");
        }
    }

    [[nodiscard]] LabelEntry entryOf(const ChosenSheet& chosen, const CsvRow& row) const {
        const LabelColumns& columns = chosen.columns;
        LabelEntry entry;
        if (columns.label) {
            const bool isWhole = columns.cellsAreWhole && !m_options.delimiter;
            entry.labels = labelsInCell(labelCell(row, columns), isWhole ? QString() : m_delimiter);
        } else {
            readTicks(entry, chosen, row);
        }
        const QString group = withoutFormulaGuard(row.cells.value(columns.group.value_or(-1)));
        entry.group = isNaWord(group) ? QString() : group;
        if (columns.split) {
            entry.split = splitIn(row.cells.value(*columns.split));
        } else if (columns.isValid) {
            entry.split = tickOf(row.cells.value(*columns.isValid)) == true ? Split::Valid : Split::Train;
        } else if (columns.partition) {
            entry.split = static_cast<Split>(row.cells.value(*columns.partition).toInt());
        }
        return entry;
    }

    /// For each image, the rows that name it most closely.
    QMap<int, QList<CsvRow>> rowsByImage(const LabelSheet& sheet) {
        QHash<int, int> closest;
        for (const auto& [id, closeness] : sheet.matches) {
            closest[id] = std::max(closest.value(id, closeness), closeness);
        }
        QMap<int, QList<CsvRow>> rows;
        for (qsizetype i = 0; i < sheet.rows.size(); ++i) {
            const CsvRow& row = sheet.rows[i];
            const auto [id, closeness] = sheet.matches[i];
            const QString name = sheet.fileIn(row);
            if (id == PathIndex::Match::several) {
                throw Error(fill(tr("Row %1 names \"%2\", which fits several images."), row.number, name),
                            anyNumberIn(name) && name.contains(u'e', Qt::CaseInsensitive)
                                ? tr("A spreadsheet has rounded it. Format the column as text, and enter the "
                                     "names again.")
                                : tr("Give the folder and the extension too, or open the one folder that the "
                                     "label file is for."),
                            Error::Kind::Ambiguous);
            }
            if (id != PathIndex::Match::none && closeness == closest[id]) {
                rows[id] << row;
            } else if (std::ranges::none_of(row.cells, isTotalWord)) {
                m_merged.rowsWithoutFile << (name.isEmpty() ? fill(tr("(row %1)"), row.number) : name);
            }
        }
        return rows;
    }

    LabelEntry entryOf(const ChosenSheet& chosen, int id, const QList<CsvRow>& rows) {
        const LabelSheet& sheet = chosen.sheet;
        QMap<QString, std::pair<LabelEntry, const CsvRow*>> byAnnotator;
        for (const CsvRow& row : rows) {
            const LabelEntry entry = entryOf(chosen, row);
            auto& [own, first] = byAnnotator[row.cells.value(chosen.columns.annotator.value_or(-1))];
            if (first == nullptr) {
                own = entry;
                first = &row;
            } else if (disagree(own, entry) && (!rowsAddUp() || sheet.fileIn(*first) != sheet.fileIn(row))) {
                throw Error(fill(tr("Rows %1 and %2 give \"%3\" different labels."), first->number,
                                 row.number, sheet.fileIn(row)),
                            tr("Correct one of them or, if both apply, allow several labels per image "
                               "(--multi-label)."),
                            Error::Kind::Mismatch);
            }
            addLabels(own, entry);
        }
        QList<LabelEntry> opinions;
        for (const auto& [entry, first] : std::as_const(byAnnotator)) {
            if (entry.hasLabels()) {
                opinions << entry;
            }
        }
        return opinions.isEmpty() ? byAnnotator.first().first : verdictOf(opinions, id);
    }

    LabelEntry verdictOf(const QList<LabelEntry>& opinions, int id) {
        if (std::ranges::all_of(
                opinions, [&](const LabelEntry& entry) { return entry.labels == opinions[0].labels; })) {
            return opinions.first();
        }
        const std::optional<LabelEntry> majority = majorityOf(opinions);
        (majority ? m_outvoted : m_tied) << id;
        return majority.value_or(
            LabelEntry{.split = opinions.first().split, .group = opinions.first().group});
    }

    /// The split that a file's name gives to an image, unless the image's folder says so or holds it out.
    [[nodiscard]] std::optional<Split> splitByName(const ChosenSheet& chosen, int id) const {
        if (!chosen.sheet.split || (m_sheets.size() == 1 && chosen.columns.giveLabels())) {
            return {};
        }
        const Split split = chosen.sheet.split->split;
        const auto& folder = m_dataset.find(id)->splitFolder;
        const bool isSaid = folder && m_dataset.splitRule.byFolders &&
                            (folder->split != Split::Train || split == Split::Train);
        return isSaid ? std::nullopt : std::optional(split);
    }

    void add(const ChosenSheet& chosen) {
        const QMap<int, QList<CsvRow>> rows = rowsByImage(chosen.sheet);
        const bool holdsValidation =
            chosen.sheet.stem().contains(u"val", Qt::CaseInsensitive); // as trainval does
        for (const auto& [id, own] : rows.asKeyValueRange()) {
            m_job.yield();
            const LabelEntry entry = entryOf(chosen, id, own);
            LabelEntry& all = m_merged.entries[id];
            if (disagree(all, entry) && !m_options.multiLabel) {
                throw Error(fill(tr("It labels \"%1\" %2, and \"%3\" labels it %4."), pathOf(id),
                                 quotedList(entry.labels), m_labelledBy[id], quotedList(all.labels)),
                            tr("Correct one of them, or import only the file that is right (--label-table)."),
                            Error::Kind::Mismatch);
            }
            if (!entry.labels.isEmpty()) {
                m_labelledBy[id] = chosen.sheet.title;
            }
            addLabels(all, entry);
            all.group = all.group.isEmpty() ? entry.group : all.group;
            const std::optional<Split> split = entry.split ? entry.split : splitByName(chosen, id);
            if (split && (split != Split::Train || !holdsValidation) &&
                *m_listedFor.tryInsert(id, *split).iterator != split) {
                m_inTwoSplits << id;
            }
            all.split = std::max(all.split, split);
        }
    }

    /// With no validation images listed, the usual share of the training ones must stay free to be held out.
    void settleSplits() {
        if (std::ranges::contains(m_merged.entries, Split::Valid, &LabelEntry::split)) {
            return;
        }
        for (LabelEntry& entry : m_merged.entries) {
            entry.split = entry.split == Split::Train ? std::nullopt : entry.split;
        }
    }

    [[nodiscard]] QStringList sentencesOn(const ChosenSheet& chosen) const {
        const auto& [sheet, columns] = chosen;
        QStringList sentences;
        if (columns.label) {
            sentences << fill(m_delimiter.isEmpty()
                                  ? tr("The labels are in column \"%1\".%2")
                                  : tr("The labels are in column \"%1\", joined by \"%2\"."),
                              sheet.header[*columns.label], m_delimiter);
        } else if (columns.giveLabels()) {
            sentences << fill(tr("Each of these columns is a class: %1."),
                              quotedList(sheet.headingsOf(columns.classes)));
        } else if (sheet.split && !columns.giveSplit()) {
            sentences << fill(tr("\"%1\" lists %2 images."), sheet.title,
                              titleOf(splitChoices, sheet.split->split));
        } else if (columns.giveSplit()) {
            sentences << fill(tr("The split is in \"%1\"."), sheet.title);
        }
        if (columns.group) {
            sentences << fill(tr("The groups are in column \"%1\"."), sheet.header[*columns.group]);
        }
        if (!sheet.sheet.isEmpty()) {
            sentences << fill(tr("Sheet \"%1\" is read."), sheet.sheet);
        }
        return sentences;
    }

    [[nodiscard]] QString reading() const {
        QStringList sentences;
        for (const ChosenSheet& chosen : m_sheets) {
            sentences << sentencesOn(chosen);
        }
        sentences.removeDuplicates();
        return sentences.join(u' ');
    }

    const QList<ChosenSheet>& m_sheets;
    const Dataset& m_dataset;
    const LabelFileOptions& m_options;
    Job& m_job;
    QStringList m_missing; ///< The words that stand for no label.
    QString m_delimiter;
    LabelFile m_merged;
    QHash<int, QString> m_labelledBy;
    QHash<int, Split> m_listedFor;
    QSet<int> m_outvoted;
    QSet<int> m_tied;
    QSet<int> m_inTwoSplits;
};

void requireClearColumns(const QList<ChosenSheet>& sheets, const LabelFileOptions& options) {
    for (const auto& [sheet, columns] : sheets) {
        if (columns.doubt) {
            throw Error(*columns.doubt);
        }
        if (!columns.giveLabels() && !columns.giveSplit() && !columns.group && !sheet.split) {
            throw Error(
                tr("The label file has no column of labels."),
                tr("Add one beside the file names. A list of names alone must be called train, val or test."),
                Error::Kind::Missing)
                .about(sheet.path);
        }
    }
    const auto hasGroups = [](const ChosenSheet& chosen) { return chosen.columns.group.has_value(); };
    if (!options.groupColumn.isEmpty() && !sheets.isEmpty() && std::ranges::none_of(sheets, hasGroups)) {
        throw Error(fill(tr("There is no column \"%1\" besides those of the files and the labels."),
                         options.groupColumn),
                    fill(tr("Choose the group column from %1."), quotedList(sheets.first().sheet.header)),
                    Error::Kind::Missing)
            .about(sheets.first().sheet.path);
    }
}

/// Test images need no row, and neither do those that the rule has put in the label file's classes.
QStringList imagesWithoutRow(const LabelFile& merged, const Dataset& dataset) {
    const QSet<QString> classes = classesIn(merged);
    return dataset.pathsWhere([&](const Item& item) {
        if (merged.entries.contains(item.id)) {
            return false;
        }
        const bool hasClass = item.origin == Origin::Rule && item.labels.size() == 1 &&
                              classes.contains(dataset.classes[item.labels[0]].name);
        return !hasClass && !item.isInTestFolder();
    });
}

} // namespace

LabelFile mergeSheets(const QList<ChosenSheet>& sheets, const Dataset& dataset, const PathIndex& images,
                      const LabelFileOptions& options, Job& job) {
    LabelFile merged;
    try {
        requireClearColumns(sheets, options);
        merged = SheetMerger(sheets, dataset, options, job).merge(images);
        merged.filesWithoutRow = imagesWithoutRow(merged, dataset);
    } catch (const Error& doubt) {
        merged.doubt = doubt;
    }
    for (const auto& [sheet, columns] : sheets) {
        merged.files << sheet.path;
        merged.columns << sheet.headingsOf(columns.candidates);
    }
    merged.files.removeDuplicates();
    merged.columns.removeDuplicates();
    return merged;
}

} // namespace pupil
