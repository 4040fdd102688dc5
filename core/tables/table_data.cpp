#include "core/tables/table_data.h"

#include "core/base/random.h"
#include "core/dataset/hold_out.h"
#include "core/dataset/readiness.h"

#include <QCryptographicHash>
#include <QSet>

#include <cmath>

namespace pupil {
namespace {

QList<Field> fieldsOf(const TableChoices& choices, const Sheet& sheet) {
    if (choices.task == TaskKind::Ratings) {
        if (QSet{choices.user, choices.item, choices.target, QString()}.size() < 4) {
            throw Error(tr("Ratings need three different columns: the user, the item and the rating."),
                        tr("Put them first in that order, or name them (--user, --item, --target)."));
        }
        return {{.name = choices.user}, {.name = choices.item}};
    }
    QList<Field> fields;
    for (const QString& name : sheet.names) {
        if (name != choices.target && choices.kinds[name] != ColumnKind::Ignore) {
            fields.append({.name = name, .kind = choices.kinds[name]});
        }
    }
    if (fields.isEmpty()) {
        throw Error(fill(tr("There is no column to predict \"%1\" from."), choices.target),
                    tr("Give another column the kind category, number or date. Columns are separated by "
                       "commas, semicolons, tabs or bars."));
    }
    return fields;
}

QStringList classesOf(const ColumnValues& column, const QString& name) {
    QSet<QString> distinct(column.texts.begin(), column.texts.end());
    distinct.remove({});
    if (distinct.size() < 2 || distinct.size() > classLimit) {
        throw Error(
            fill(tr("The number of different values in the target \"%1\" is %2, and must be from 2 to %3."),
                 name, distinct.size(), classLimit),
            tr("Choose another target, or if it is a quantity give it the kind number."));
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
                       "groups off (--auto-groups off)."));
    }
    if (data.training.size() < 2 || data.validation.empty()) {
        throw Error(fill(tr("Only %1 rows have a value under \"%2\": too few to learn from and to check on."),
                         usable.size(), data.choices.target),
                    tr("Add rows, or choose a target whose values repeat."));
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
                    tr("Choose another target."));
    }
    data.target.scale = scaleOf(values);
    data.target.range = data.task() == TaskKind::Ratings ? QList{lowest, highest} : QList<double>();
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

QStringList titlesOf(const QStringList& items, const QString& path, Job& job) {
    const SheetPointer sheet = readSheet(path, job);
    QHash<QString, QString> known;
    const ColumnReader reader(*sheet, {});
    for (int row = 0; const QString& item : reader.read(0, ColumnKind::Category).texts) {
        known[item] = sheet->rows[row++].cells.value(1).simplified();
    }
    QStringList titles;
    std::ranges::transform(items, std::back_inserter(titles),
                           [&](const QString& item) { return known.value(item); });
    if (titles.count(QString()) == titles.size()) {
        throw Error(tr("This table names none of the rated items."),
                    tr("It needs the item in its first column, and its name in the second."))
            .about(path);
    }
    return titles;
}

QStringList doubtsAbout(const Sheet& sheet, const TableChoices& given, const TableChoices& choices) {
    QStringList warnings;
    for (int column = 0; choices.task == TaskKind::Table && column < sheet.names.size(); ++column) {
        const Survey& survey = sheet.surveys[column];
        const QString& name = sheet.names[column];
        const bool isQuantity =
            choices.kinds[name] == ColumnKind::Number || choices.kinds[name] == ColumnKind::Date;
        if (!isQuantity && !given.kinds.contains(name) && survey.firstText >= 0 &&
            2 * (survey.numbers + survey.dates) > sheet.rowCount() - survey.blank) {
            const CsvRow& row = sheet.rows[survey.firstText];
            warnings << fill(tr("Column \"%1\" is not read as numbers or dates, because of cells such as "
                                "\"%2\" in line %3."),
                             name, row.cells[column].left(60), row.line);
        }
    }
    return warnings;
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

TablePointer prepareTable(const SheetPointer& sheet, const TableChoices& given, Job& job) {
    if (const bool isShare = given.validShare > 0 && given.validShare < 1; !isShare) {
        throw Error(fill(tr("The validation share is %1."), given.validShare),
                    tr("Give a share between 0 and 1, such as 0.2 for 20%."));
    }
    const auto data = std::make_shared<TableData>(sheet, completed(given, *sheet));
    const TableChoices& choices = data->choices;
    const QList<Field> fields = fieldsOf(choices, *sheet);
    const ColumnKind targetKind = choices.kinds[choices.target];
    if (targetKind != ColumnKind::Category && targetKind != ColumnKind::Number) {
        throw Error(fill(tr("The target \"%1\" is neither a category nor a number."), choices.target),
                    tr("Give it one of those kinds, or choose another target."));
    }
    const ColumnReader reader(*sheet, choices.notation);
    data->notation = reader.notation();
    const int target = sheet->require(choices.target);
    const ColumnValues answers =
        reader.read(target, targetKind, classesLikeMissing(sheet->surveys[target], choices));
    data->target.classes =
        targetKind == ColumnKind::Category ? classesOf(answers, choices.target) : QStringList();
    data->truths = data->target.truthsOf(answers);
    QList<ColumnValues> columns;
    for (const Field& field : fields) {
        job.report(tr("Reading the columns"), columns.size(), fields.size());
        columns << reader.read(sheet->require(field.name), field.kind);
    }

    const bool rates = data->task() == TaskKind::Ratings;
    std::vector<int> usable;
    QList<int> leftOut;
    for (int row = 0; row < sheet->rowCount(); ++row) {
        const bool lacks = std::isnan(data->truths[row]) ||
                           (rates && (columns[0].texts[row].isEmpty() || columns[1].texts[row].isEmpty()));
        lacks ? leftOut.push_back(sheet->rows[row].line) : usable.push_back(row);
    }
    data->warnings = sheet->warnings + doubtsAbout(*sheet, given, choices) +
                     remarksOnMissing(*data, sheet->surveys[target]);
    if (!leftOut.isEmpty()) {
        data->warnings << fill(tr("Rows left out because they have no %1: %2, such as line %3."),
                               rates ? tr("user, item or rating") : quotedList({choices.target}),
                               leftOut.size(), leftOut.first());
    }
    data->keys =
        keysOf(columns, data->truths, *sheet, choices.group.isEmpty() ? -1 : sheet->require(choices.group));
    data->clusters = clustersOf(data->keys, choices.autoGroups);
    splitRows(*data, usable);
    if (data->target.isNumber()) {
        scaleTarget(*data);
    }
    data->encoder = fitEncoder(fields, columns, data->training,
                               rates ? CategoryRule{.most = sheet->rowCount()}
                                     : CategoryRule{.leastCount = 2, .most = 10'000});
    data->warnings << warningsOfTwins(*data);
    data->inputs = data->encoder.encode(columns);
    data->fingerprint = fingerprintOfRows(*data, columns);
    return data;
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

TablePointer makeTableData(const SheetPointer& sheet, const TableChoices& choices, Job& job) {
    TablePointer data;
    try {
        data = prepareTable(choices.keepsTotals ? withTotals(sheet) : sheet, choices, job);
    } catch (const Error& error) {
        throw error.about(sheet->path);
    }
    if (choices.titles.isEmpty() || data->task() != TaskKind::Ratings) {
        return data;
    }
    const auto titled = std::make_shared<TableData>(*data);
    titled->titles = titlesOf(data->encoder.features[1].categories, choices.titles, job);
    return titled;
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
