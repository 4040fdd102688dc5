#include "core/tasks/recommend/task.h"

#include "core/base/json_lists.h"
#include "core/tasks/recommend/predictor.h"
#include "core/tasks/recommend/settings.h"

#include <cmath>
#include <ranges>

namespace pupil {
namespace {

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
                    tr("It needs the item in its first column, and its name in the second."),
                    Error::Kind::Mismatch)
            .about(path);
    }
    return titles;
}

} // namespace

RecommendTask::RecommendTask()
    : TabularTask({.key = "ratings",
                   .title = QT_TR_NOOP("recommendation"),
                   .learnsFrom = {AnnotationKind::Number},
                   .settings = infoOn<RecommendSettings>()}) {}

bool RecommendTask::recognises(const Sheet& sheet, const TableChoices& given) const {
    static const QRegularExpression people("^(user|customer|member|reviewer|reader|viewer|person)");
    static const QRegularExpression verdicts("(rating|score|stars?)$");
    return given.target.isEmpty() && sheet.names.size() >= 3 && sheet.names.size() <= 5 &&
           plainName(sheet.names[0]).contains(people) && plainName(sheet.names[2]).contains(verdicts);
}

TableChoices RecommendTask::complete(TableChoices given, const Sheet& sheet) const {
    given.target = columnNamed(sheet, given.target, 2);
    given.user = columnNamed(sheet, given.user, 0);
    given.item = columnNamed(sheet, given.item, 1);
    TableChoices choices = withNamesOf(sheet, given);
    for (const QString& name : sheet.names) {
        const ColumnKind ofInput =
            name == choices.user || name == choices.item ? ColumnKind::Category : ColumnKind::Ignore;
        choices.kinds[name] = name == choices.target ? ColumnKind::Number : ofInput;
    }
    return choices;
}

TableData RecommendTask::prepare(const SheetPointer& sheet, const TableChoices& /*given*/,
                                 const TableChoices& choices, Job& job) const {
    if (QSet{choices.user, choices.item, choices.target, QString()}.size() < 4) {
        throw Error(tr("Ratings need three different columns: the user, the item and the rating."),
                    tr("Put them first in that order, or name them (--user, --item, --target)."));
    }
    TableData table = encodeTable(sheet, choices,
                                  {.fields = {{.name = choices.user}, {.name = choices.item}},
                                   .categories = {.most = sheet->rowCount()},
                                   .needsEveryCategory = true,
                                   .needed = tr("user, item or rating")},
                                  job);
    const auto [lowest, highest] = std::ranges::minmax(
        table.training | std::views::transform([&](int row) { return table.truths[row]; }));
    table.target.range = {lowest, highest};
    if (!choices.titles.isEmpty()) {
        table.titles = titlesOf(table.encoder.features[1].categories, choices.titles, job);
    }
    return table;
}

QString TableChoices::* RecommendTask::roleOf(const Sheet& second, const TableChoices& choices) const {
    return second.find(choices.item) == 0 && second.find(choices.user) < 0 ? &TableChoices::titles : nullptr;
}

QJsonObject RecommendTask::snapshotDetails(const TableData& table) const {
    QList<QList<int>> rated(table.encoder.features[0].categories.size());
    for (int row = 0; row < table.inputs.rows; ++row) {
        const auto user = static_cast<int>(table.inputs.at<float>(row, 0));
        const auto item = static_cast<int>(table.inputs.at<float>(row, 1));
        if (user > 0 && item > 0 && !std::isnan(table.truths[row])) {
            rated[user - 1] << item - 1;
        }
    }
    QJsonArray json;
    for (const QList<int>& items : std::as_const(rated)) {
        json.append(toJsonArray(items));
    }
    return {{"rated", json}};
}

/// The columns go by their order, so none need be named.
DataPointer RecommendTask::load(DataSource& source, const Settings& settings) const {
    return TableTask::load(source, settings); // NOLINT(bugprone-parent-virtual-call)
}

/// A step moves every user and item, so the steps per epoch do not grow with the table.
Recipe RecommendTask::recipe(const Settings& settings, const DataFacts& facts) const {
    return recipeOf({.batching = {32, 16, batchLimit},
                     .efforts = {{{200, 5, 50}, {600, 15, 100}, {1500, 40, 200}}},
                     .rate = 1e-2},
                    settings.training, facts.trainingCount, settings.machine.workers);
}

std::unique_ptr<TableModel> RecommendTask::newModel(const TableData& table, const Settings& settings) const {
    const auto own = settings.part<RecommendSettings>();
    return std::make_unique<RatingsModel>(
        *this, cardFor(table, /*isBalanced=*/false),
        RatingsCard{.filter = own.filter, .factors = own.factors, .titles = table.titles});
}

std::unique_ptr<TableModel> RecommendTask::describedModel(const QJsonValue& description) const {
    const TableCard card = tableCardFromJson(description);
    return std::make_unique<RatingsModel>(*this, card, ratingsCardFromJson(description, card));
}

} // namespace pupil
