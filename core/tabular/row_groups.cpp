#include "core/tabular/row_groups.h"

#include "core/base/partition.h"
#include "core/base/random.h"
#include "core/dataset/name_groups.h"

#include <QRegularExpression>

namespace pupil {
namespace {

/// How much some targets differ: their sum of squares, with classes as corners of a simplex.
struct Scatter {
    double count = 0;
    double mean = 0;
    double squares = 0;
    double equalPairs = 0;
    QHash<QString, int> classes;

    void add(const QString& cell, bool isNumber) {
        ++count;
        if (isNumber) {
            const double number = anyNumberIn(cell).value_or(0);
            const double step = number - mean;
            mean += step / count;
            squares += step * (number - mean);
        } else {
            equalPairs += 2 * classes[categoryIn(cell)]++ + 1;
            squares = count - equalPairs / count;
        }
    }
};

/// Whether the target varies less than a quarter as much among the rows of one value as among all.
bool givesTargetAway(const Sheet& sheet, int column, int target) {
    const bool isNumber = proposedTargetKind(sheet, target) == ColumnKind::Number;
    Scatter all;
    QHash<QString, Scatter> groups;
    for (const CsvRow& row : sheet.rows) {
        if (!isMissing(row.cells[column]) && !isMissing(row.cells[target])) {
            all.add(row.cells[target], isNumber);
            groups[categoryIn(row.cells[column])].add(row.cells[target], isNumber);
        }
    }
    double squares = 0;
    double freedom = 0;
    for (const Scatter& group : std::as_const(groups)) {
        squares += group.squares;
        freedom += group.count - 1;
    }
    return freedom >= 10 && 4 * squares * (all.count - 1) < all.squares * freedom;
}

bool namesGroups(const Sheet& sheet, int column, int target) {
    constexpr int fewestIds = 20;
    static const QRegularExpression code(R"(^\p{L}{1,8}[ _-]?\d+$)");
    const Survey& survey = sheet.surveys[column];
    const bool isQuantity = survey.numbers > 0 && !survey.isWhole;
    if (column == target || isQuantity || survey.distinct >= sheet.rowCount() - survey.missing) {
        return false;
    }
    const QString& name = sheet.names[column];
    const IdColumn kind = idColumnOf(name, survey.distinct, survey.examples.value(0));
    if (kind == IdColumn::Subject || (plainName(name) == u"id" && survey.distinct > 3)) {
        return true;
    }
    const bool mayBeId =
        kind == IdColumn::Maybe || plainName(name) == u"name" ||
        std::ranges::all_of(survey.examples, [](const QString& cell) { return cell.contains(code); });
    return mayBeId && survey.distinct >= fewestIds && givesTargetAway(sheet, column, target);
}

std::vector<ContentHash> hashesOf(const ColumnValues& column) {
    std::vector<ContentHash> hashes;
    auto hashOfText = remembering([](const QString& text) { return hashOf(text.toUtf8()); });
    std::ranges::transform(column.texts, std::back_inserter(hashes), std::ref(hashOfText));
    for (const double number : column.numbers) {
        hashes.push_back(std::isnan(number) ? 1 : std::bit_cast<ContentHash>(number + 0.0));
    }
    return hashes;
}

/// Whether a row would seldom equal another by chance, if the columns were independent.
bool areDistinctive(const std::vector<std::vector<ContentHash>>& columns,
                    const std::vector<ContentHash>& contents) {
    QHash<ContentHash, int> different;
    for (int row = 0; const ContentHash content : contents) {
        different.tryInsert(content, row++);
    }
    const auto count = static_cast<double>(different.size());
    double twins = count;
    for (auto column = columns.begin(); column != columns.end() && twins >= 0.1; ++column) {
        QHash<ContentHash, int> sizes;
        double pairs = 0;
        for (const int row : std::as_const(different)) {
            pairs += 2 * sizes[(*column)[row]]++;
        }
        twins *= (pairs + 1) / (count * count);
    }
    return twins < 0.1;
}

} // namespace

QString proposedGroupColumn(const Sheet& sheet, int target) {
    int widest = -1;
    for (int column = 0; column < sheet.names.size(); ++column) {
        if ((widest < 0 || sheet.surveys[column].distinct < sheet.surveys[widest].distinct) &&
            namesGroups(sheet, column, target)) {
            widest = column;
        }
    }
    return sheet.names.value(widest);
}

RowKeys keysOf(const QList<ColumnValues>& inputs, std::span<const double> truths, const Sheet& sheet,
               int group) {
    std::vector<std::vector<ContentHash>> columns{hashesOf({.numbers = {truths.begin(), truths.end()}})};
    std::ranges::transform(inputs, std::back_inserter(columns), hashesOf);
    RowKeys keys{.contents = std::vector<ContentHash>(truths.size())};
    for (const std::vector<ContentHash>& column : columns) {
        std::ranges::transform(keys.contents, column, keys.contents.begin(),
                               [](ContentHash row, ContentHash cell) { return Random{row, cell}.next(); });
    }
    keys.areDistinctive = areDistinctive(columns, keys.contents);
    for (const CsvRow& row : group < 0 ? QList<CsvRow>() : sheet.rows) {
        const QString name = categoryIn(row.cells[group]);
        keys.groups.push_back(name.isEmpty() ? 0 : hashOf(name.toCaseFolded().toUtf8()));
    }
    return keys;
}

std::vector<int> clustersOf(const RowKeys& keys, bool withCopies) {
    Partition sets(std::ssize(keys.contents));
    const auto joinEqual = [&](const std::vector<ContentHash>& hashes) {
        QHash<ContentHash, int> first;
        for (int row = 0; row < std::ssize(hashes); ++row) {
            if (hashes[row] != 0) {
                sets.join(row, *first.tryInsert(hashes[row], row).iterator);
            }
        }
    };
    joinEqual(keys.groups);
    if (withCopies && keys.areDistinctive) {
        joinEqual(keys.contents);
    }
    return sets.clusters();
}

} // namespace pupil
