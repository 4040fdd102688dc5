#include "core/tabular/table_data.h"

#include "core/base/random.h"
#include "core/dataset/hold_out.h"
#include "core/dataset/readiness.h"

#include <QCryptographicHash>

#include <cmath>

namespace pupil {
namespace {

QStringList classesOf(const ColumnValues& column, const QString& name) {
    QSet<QString> distinct(column.texts.begin(), column.texts.end());
    distinct.remove({});
    if (distinct.size() < 2 || distinct.size() > classLimit) {
        throw Error(
            fill(tr("The number of different values in the target \"%1\" is %2, and must be from 2 to %3."),
                 name, distinct.size(), classLimit),
            tr("Choose another target, or if it is a quantity give it the kind number."),
            distinct.size() < 2 ? Error::Kind::TooLittleData : Error::Kind::OverLimit);
    }
    QStringList classes = distinct.values();
    std::ranges::sort(classes, naturalLess);
    return classes;
}

/// Those of the rows that `choose` holds out when it gets them in a random order, rising.
std::vector<int> heldOutOf(const TableData& data, const std::vector<int>& rows, Random random,
                           const auto& choose) {
    const std::vector<int> order = random.order(static_cast<int>(rows.size()));
    std::vector<int> classes(data.target.classes.size());
    std::ranges::iota(classes, 0);
    std::vector<Candidate> candidates;
    candidates.reserve(order.size());
    for (const int i : order) {
        candidates.push_back(
            {.cluster = data.clusters[rows[i]],
             .classes = data.target.isNumber()
                            ? std::span<int>()
                            : std::span(classes).subspan(static_cast<size_t>(data.truths[rows[i]]), 1)});
    }
    std::vector<int> held;
    for (size_t i = 0; const bool isHeld : choose(candidates)) {
        if (isHeld) {
            held.push_back(rows[order[i]]);
        }
        ++i;
    }
    std::ranges::sort(held);
    return held;
}

void splitRows(TableData& data, const std::vector<int>& usable) {
    data.validation =
        heldOutOf(data, usable, Random{data.choices.seed}, [&](std::span<const Candidate> rows) {
            return HoldOut(data.target.classes.size()).choose(rows, data.choices.validShare);
        });
    std::ranges::set_difference(usable, data.validation, std::back_inserter(data.training));
    if (const QString grouping = data.validation.empty() ? groupingText(data) : QString();
        !grouping.isEmpty()) {
        throw Error(grouping + u' ' + tr("That leaves no row to check the model on."),
                    tr("Give a class at least two groups or, if these rows are not related, turn automatic "
                       "groups off (--auto-groups off)."),
                    Error::Kind::TooLittleData);
    }
    if (data.training.size() < 2 || data.validation.empty()) {
        throw Error(fill(tr("Only %1 rows have a value under \"%2\": too few to learn from and to check on."),
                         usable.size(), data.choices.target),
                    tr("Add rows, or choose a target whose values repeat."), Error::Kind::TooLittleData);
    }
}

void scaleTarget(TableData& data) {
    std::vector<double> values;
    std::ranges::transform(data.training, std::back_inserter(values),
                           [&](int row) { return data.truths[row]; });
    const auto [lowest, highest] = std::ranges::minmax(values);
    if (lowest == highest) {
        throw Error(fill(tr("The target \"%1\" is %2 in every training row."), data.choices.target,
                         numberText(lowest)),
                    tr("Choose another target."), Error::Kind::TooLittleData);
    }
    data.target.scale = scaleOf(values);
}

QString fingerprintOfRows(const TableData& data, const QList<ColumnValues>& columns) {
    QCryptographicHash hash(QCryptographicHash::Sha256);
    const auto add = [&](const auto& numbers) {
        hash.addData(QByteArrayView(std::as_bytes(std::span(numbers))));
    };
    for (const ColumnValues& column : columns) {
        hash.addData(column.texts.join(u'\n').toUtf8());
        add(column.numbers);
    }
    hash.addData(data.target.classes.join(u'\n').toUtf8());
    add(data.truths);
    add(data.validation);
    return hash.result().toHex().first(16);
}

QStringList warningsOfTwins(const TableData& data) {
    QStringList warnings;
    const auto check = [&](const QString& column, const QStringList& categories) {
        if (const CategoryIndex index(categories); !index.twins().isEmpty()) {
            warnings << fill(
                tr("In column \"%1\", values that are spelt almost alike count as different, such as %2."),
                column, quotedList(index.twins()));
        }
    };
    check(data.choices.target, data.target.classes);
    for (const Feature& feature : data.encoder.features) {
        check(data.encoder.fields[feature.field].name, feature.categories);
    }
    return warnings;
}

/// Those of the target's words for a missing value that are classes after all.
QStringList classesLikeMissing(const Survey& survey, const TableChoices& choices) {
    if (choices.naIsClass) {
        return *choices.naIsClass ? survey.missingWords.values() : QStringList();
    }
    return QStringList(survey.hasNaCode ? 1 : 0, "NA");
}

QStringList remarksOnMissing(const TableData& data, const Survey& survey) {
    QStringList words =
        data.choices.naIsClass || data.target.isNumber() ? QStringList() : survey.missingWords.values();
    words.sort();
    for (QString& word : words) {
        word = fill(
            data.target.classes.contains(word)
                ? tr("\"%1\" under \"%2\" is taken for a class, like the other codes. If it means no value, "
                     "say so (--na missing).")
                : tr("\"%1\" under \"%2\" is taken to mean no value. If it is a class, say so (--na class)."),
            word, data.choices.target);
    }
    return words;
}

} // namespace

double Target::numberFor(float output) const {
    const double number = scale.original(output);
    return range.size() == 2 ? std::min(std::max(number, range[0]), range[1]) : number;
}

std::vector<double> Target::truthsOf(const ColumnValues& column) const {
    const CategoryIndex index(classes);
    std::vector<double> truths = column.numbers;
    for (const QString& text : column.texts) {
        const int position = index.find(text);
        truths.push_back(position < 0 ? qQNaN() : position);
    }
    return truths;
}

TableData encodeTable(const SheetPointer& sheet, const TableChoices& choices, const TableNeeds& needs,
                      Job& job) {
    if (const bool isShare = choices.validShare > 0 && choices.validShare < 1; !isShare) {
        throw Error(fill(tr("The validation share is %1."), choices.validShare),
                    tr("Give a share between 0 and 1, such as 0.2 for 20%."));
    }
    TableData data{.sheet = sheet, .choices = choices};
    const QList<Field>& fields = needs.fields;
    const ColumnKind targetKind = choices.kinds[choices.target];
    if (targetKind != ColumnKind::Category && targetKind != ColumnKind::Number) {
        throw Error(fill(tr("The target \"%1\" is neither a category nor a number."), choices.target),
                    tr("Give it one of those kinds, or choose another target."));
    }
    const ColumnReader reader(*sheet, choices.notation);
    data.notation = reader.notation();
    const int target = sheet->require(choices.target);
    const ColumnValues answers =
        reader.read(target, targetKind, classesLikeMissing(sheet->surveys[target], choices));
    data.target.classes =
        targetKind == ColumnKind::Category ? classesOf(answers, choices.target) : QStringList();
    data.truths = data.target.truthsOf(answers);
    QList<ColumnValues> columns;
    for (const Field& field : fields) {
        job.report(tr("Reading the columns"), columns.size(), fields.size());
        columns << reader.read(sheet->require(field.name), field.kind);
    }

    std::vector<int> usable;
    QList<int> leftOut;
    for (int row = 0; row < sheet->rowCount(); ++row) {
        const auto isEmpty = [row](const ColumnValues& column) {
            return !column.texts.isEmpty() && column.texts[row].isEmpty();
        };
        const bool lacks = std::isnan(data.truths[row]) ||
                           (needs.needsEveryCategory && std::ranges::any_of(columns, isEmpty));
        lacks ? leftOut.push_back(sheet->rows[row].line) : usable.push_back(row);
    }
    data.warnings = sheet->warnings + needs.warnings + remarksOnMissing(data, sheet->surveys[target]);
    if (!leftOut.isEmpty()) {
        data.warnings << fill(tr("Rows left out because they have no %1: %2, such as line %3."), needs.needed,
                              leftOut.size(), leftOut.first());
    }
    data.keys =
        keysOf(columns, data.truths, *sheet, choices.group.isEmpty() ? -1 : sheet->require(choices.group));
    data.clusters = clustersOf(data.keys, choices.autoGroups);
    splitRows(data, usable);
    if (data.target.isNumber()) {
        scaleTarget(data);
    }
    data.encoder = fitEncoder(fields, columns, data.training, needs.categories);
    data.warnings << warningsOfTwins(data);
    data.inputs = data.encoder.encode(columns);
    data.fingerprint = fingerprintOfRows(data, columns);
    return data;
}

std::vector<int> tuningRows(const TableData& data, double share) {
    return heldOutOf(data, data.training, Random{data.choices.seed, 1}, [&](std::span<const Candidate> rows) {
        return chooseTuning(rows, data.target.classes.size(), share);
    });
}

QString groupingText(const TableData& data) {
    QSet<int> clusters(data.clusters.begin(), data.clusters.end());
    clusters.remove(-1);
    const qsizetype rows = std::ssize(data.clusters) - std::ranges::count(data.clusters, -1);
    if (rows == 0) {
        return {};
    }
    return data.choices.group.isEmpty()
               ? fill(tr("Kept on one side of the split: %1 repeated rows in %2 groups."), rows,
                      clusters.size())
               : fill(tr("Kept on one side of the split: %1 rows in %2 groups, by \"%3\"."), rows,
                      clusters.size(), data.choices.group);
}

} // namespace pupil
