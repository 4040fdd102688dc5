#include "core/tasks/tabular/table_review.h"

#include "core/base/random.h"
#include "core/task/table_snapshot.h"
#include "core/task/table_task.h"
#include "core/vectors/matrix.h"

#include <cmath>
#include <numeric>
#include <ranges>

namespace pupil {
namespace {

/// On a sample of the rows, the smaller the more columns there are. A few rows are shuffled more often.
QList<Importance> importanceOf(const TableModel& model, const cv::Mat& inputs, std::span<const double> truths,
                               std::span<const int> rows, Job& job) {
    const Encoder& encoder = model.card().encoder;
    const int budget = std::clamp(200'000 / static_cast<int>(encoder.fields.size()), 200, 15'000);
    std::vector<int> sample;
    std::vector<double> answers;
    for (const int i : Random{1}.order(static_cast<int>(rows.size())) | std::views::take(budget)) {
        sample.push_back(rows[i]);
        answers.push_back(truths[rows[i]]);
    }
    const cv::Mat whole = gather(inputs, sample);
    const auto all = std::ranges::to<std::vector>(std::views::iota(0, whole.rows));
    const int repeats = std::min(budget / whole.rows, 20);
    const Metrics before = metricsOf(model.assess(whole, answers, all, job));

    QList<Importance> importance;
    cv::Mat shuffled = whole.clone();
    for (int field = 0; field < encoder.fields.size(); ++field) {
        job.report(tr("Weighing the columns"), field, encoder.fields.size());
        const auto takeFrom = [&](std::span<const int> order) {
            for (int i = 0; i < whole.cols; ++i) {
                for (int row = 0; encoder.features[i].field == field && row < whole.rows; ++row) {
                    shuffled.at<float>(row, i) = whole.at<float>(order[row], i);
                }
            }
        };
        Importance& own = importance.emplace_back(encoder.fields[field].name);
        for (int repeat = 0; repeat < repeats; ++repeat) {
            takeFrom(Random{2, static_cast<std::uint64_t>(repeat)}.order(whole.rows));
            const Metrics after = metricsOf(model.assess(shuffled, answers, all, job));
            own.score += (before.merit() - after.merit()) / repeats;
            own.loss += (after.loss - before.loss) / repeats;
        }
        takeFrom(all);
    }
    std::ranges::stable_sort(importance, std::greater(), &Importance::loss);
    return importance;
}

std::vector<int> rowsOfSplit(const TableModel& model, const SheetPointer& sheet, Split split, Job& job) {
    const TablePointer own = ownTable(model, sheet, job);
    if (!own || split == Split::Test) {
        throw Error(own ? tr("A table has no test rows.")
                        : tr("This is not the table that the model was made from, so it has no split."),
                    tr("Evaluate on all of a table that the model has not seen."),
                    own ? Error::Kind::Unsupported : Error::Kind::Mismatch)
            .about(sheet->path);
    }
    return split == Split::Train ? own->training : own->validation;
}

/// For each row, whether the model has learnt from it, a copy or its group. None if that cannot be told.
std::optional<std::vector<bool>> learntAmong(const RowKeys& keys, const TableModel& model,
                                             const SheetPointer& sheet, Job& job) {
    std::vector<bool> isLearnt(keys.contents.size());
    if (const TablePointer own = ownTable(model, sheet, job)) {
        std::ranges::for_each(own->training, [&](int row) { isLearnt[row] = true; });
        return isLearnt;
    }
    return learntRowsOf(model.run(), job).transform([&](const LearntRows& learnt) {
        for (size_t row = 0; row < isLearnt.size(); ++row) {
            isLearnt[row] = learnt.contents.contains(keys.contents[row]) ||
                            (!keys.groups.empty() && learnt.groups.contains(keys.groups[row]));
        }
        return isLearnt;
    });
}

/// Takes them out of `rows`.
std::vector<int> takeLearnt(std::vector<int>& rows, const RowKeys& keys, const TableModel& model,
                            TableReview& review, Job& job) {
    const std::optional<std::vector<bool>> isLearnt = learntAmong(keys, model, review.sheet, job);
    if (!isLearnt) {
        review.warnings << tr(
            "The run that made this model is not on this machine, so Pupil cannot tell whether the model has "
            "learnt from any of these rows. If you have that run, use the model in its folder.");
        return {};
    }
    const auto back = std::ranges::stable_partition(rows, [&](int row) { return !(*isLearnt)[row]; });
    const std::vector<int> learnt(back.begin(), back.end());
    rows.resize(rows.size() - learnt.size());
    if (rows.empty()) {
        throw Error(tr("The model has learnt from all of these rows or from their groups, so they cannot "
                       "show how it does on new ones."),
                    tr("Evaluate it on other rows."), Error::Kind::TooLittleData)
            .about(review.sheet->path);
    }
    return learnt;
}

} // namespace

TablePointer ownTable(const TableModel& model, const SheetPointer& sheet, Job& job) try {
    const TablePointer data = makeTableData(sheet, model.card().choices, job);
    return data->fingerprint == model.card().fingerprint ? data : nullptr;
} catch (const Error&) {
    return nullptr;
}

TableReview reviewTable(const TableModel& model, const SheetPointer& given, std::optional<Split> only,
                        Job& job, const Notation& chosen) {
    const TablePointer own = given->totals.isEmpty() ? nullptr : ownTable(model, given, job);
    const SheetPointer sheet = own ? own->sheet : given; // its split may count the totals as rows
    const QList<ColumnValues> values = model.valuesIn(*sheet, chosen);
    const cv::Mat inputs = model.card().encoder.encode(values);
    const std::vector<double> truths = model.truthsIn(*sheet, chosen);
    std::vector<int> rows(truths.size());
    std::ranges::iota(rows, 0);
    rows = only ? rowsOfSplit(model, sheet, *only, job) : rows;
    TableReview review{.sheet = sheet, .split = only, .warnings = sheet->warnings};
    const QString& target = model.card().choices.target;
    const auto isUnanswered = [&](int row) { return std::isnan(truths[row]); };
    if (const auto first = std::ranges::find_if(rows, isUnanswered); first != rows.end()) {
        const int line = sheet->rows[*first].line;
        review.warnings << fill(tr("Rows left out because their \"%1\" is missing or is a class that the "
                                   "model lacks: %2, such as line %3."),
                                target, std::erase_if(rows, isUnanswered), line);
    }
    if (rows.empty()) {
        throw Error(fill(tr("No row has an answer under \"%1\" that the model could give."), target),
                    tr("Check the column, or predict in place of evaluating."), Error::Kind::TooLittleData)
            .about(sheet->path);
    }
    const TableChoices& choices = model.card().choices;
    const RowKeys keys =
        keysOf(values, truths, *sheet, choices.group.isEmpty() ? -1 : sheet->find(choices.group));
    if (const std::vector<int> learnt =
            only ? std::vector<int>() : takeLearnt(rows, keys, model, review, job);
        !learnt.empty()) {
        review.learnt = model.assess(inputs, truths, learnt, job);
    }
    review.assessment = model.assess(inputs, truths, rows, job, clustersOf(keys, choices.autoGroups));
    review.scores = scoresOf(review.assessment, job);
    review.worstFirst = review.assessment.worstFirst();
    review.importance = importanceOf(model, inputs, truths, rows, job);
    return review;
}

QStringList importanceHeaders(const Assessment& assessment) {
    return {tr("Shuffled column"),
            assessment.hasNumbers() ? tr("RMSE added") : fill(tr("%1 lost"), tr(assessment.measure.title)),
            tr("Loss added")};
}

QStringList importanceCells(const Importance& importance, const Assessment& assessment) {
    return {importance.column,
            assessment.hasNumbers() ? toText(importance.score) : percentText(importance.score),
            QString::number(importance.loss, 'f', 3)};
}

} // namespace pupil
