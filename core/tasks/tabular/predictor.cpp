#include "core/tasks/tabular/predictor.h"

#include "core/base/files.h"
#include "core/nn/row_networks.h"
#include "core/nn/weights.h"
#include "core/runs/run_index.h"
#include "core/task/data_source.h"
#include "core/task/matrices.h"
#include "core/task/model_file.h"
#include "core/task/scoring.h"
#include "core/task/table_task.h"
#include "core/tasks/tabular/table_export.h"
#include "core/tasks/tabular/table_review.h"
#include "core/vectors/matrix.h"
#include "core/vision/predictions.h"

#include <QJsonArray>

#include <ranges>

namespace pupil {

namespace {

Evaluation rowEvaluation(const Assessment& assessment, const Scores& scores, const Sheet& sheet,
                         std::optional<Split> split) {
    Evaluation evaluation = evaluationOf(assessment, scores, tr("rows"), [&](int row) -> Evaluation::Item {
        return {.name = fill(tr("Line %1"), sheet.rows[row].line), .json = {{"line", sheet.rows[row].line}}};
    });
    const QString ofSplit = split == Split::Train ? tr("the training rows") : tr("the validation rows");
    evaluation.scope = split ? ofSplit : tr("the rows that the model has not learnt from");
    evaluation.source = sheet.path;
    evaluation.quotesData = true;
    return evaluation;
}

void addImportance(Evaluation& evaluation, const TableReview& review) {
    const Assessment& assessment = review.assessment;
    QStringList& lines = evaluation.details.lines;
    lines << (assessment.hasNumbers()
                  ? tr("RMSE that is added when a column is shuffled:")
                  : fill(tr("%1 that is lost when a column is shuffled:"), tr(assessment.measure.title)));
    Evaluation::Section section{.title = tr("Permutation importance"),
                                .headers = importanceHeaders(assessment)};
    QJsonArray json;
    for (const Importance& own : review.importance) {
        json << QJsonObject{{"column", own.column}, {"score", own.score}, {"loss", own.loss}};
        section.rows << importanceCells(own, assessment);
        lines << fill("  %1\t%2", assessment.hasNumbers() ? numberText(own.score) : percentText(own.score),
                      own.column);
    }
    evaluation.details.json["importance"] = json;
    evaluation.sections << section;
}

} // namespace

TableModel::TableModel(const TaskDefinition& task, TableCard card, std::shared_ptr<RowNetwork> network)
    : m_task(&task), m_card(std::move(card)), m_network(std::move(network)) {}

void TableModel::save(const QString& path) const {
    writeTensors(path,
                 {.tensors = stateOf(*m_network), .metadata = metadataFor(m_task->key(), description())});
}

void TableModel::locate(const QString& path) {
    m_run = runBehind(path, m_card.fingerprint);
}

Evaluation TableModel::validate(const TrainingData& data, const QByteArray& /*known*/, Job& job) const {
    if (data.fingerprint() != m_card.fingerprint) {
        throw foreignModel();
    }
    const TableData& table = *tableOf(data);
    const Assessment assessment = assess(table.inputs, table.truths, table.validation, job, table.clusters);
    return rowEvaluation(assessment, scoresOf(assessment, job), *table.sheet, Split::Valid);
}

Evaluation TableModel::evaluate(DataSource& source, std::optional<Split> only, Job& job) const {
    const TableReview review = reviewTable(*this, source.sheet(), only, job, source.options().table.notation);
    Evaluation evaluation = rowEvaluation(review.assessment, review.scores, *review.sheet, only);
    addLearnt(evaluation, review.learnt, tr("rows"));
    addImportance(evaluation, review);
    evaluation.details.warnings << review.warnings;
    return evaluation;
}

Summary TableModel::predict(const PredictRequest& request, Job& job) const {
    if (!request.folders.isEmpty() || (!request.csv.isEmpty() && request.paths.size() > 1)) {
        throw Error(
            tr("A table's answers cannot be sorted into folders, nor several tables' written to one."),
            tr("Use --csv, with one table at a time."), Error::Kind::Unsupported);
    }
    Summary summary;
    QJsonArray predictions;
    for (const QString& path : request.paths) {
        const SheetPointer sheet = DataSource({.path = path}, DataSource::Use::Read, job).sheet();
        summary.warnings << sheet->warnings;
        const QList<RowAnswer> all = answers(*sheet, job, request.notation);
        for (qsizetype row = 0; const RowAnswer& own : all) {
            QJsonObject json = summaryOf(own, m_card.target.classes).json;
            json["line"] = sheet->rows[row].line;
            json["unknown"] = QJsonArray::fromStringList(own.unknown);
            predictions << json;
            summary.lines << fill(
                "%1\t%2\t%3%4", sheet->rows[row++].line, own.labels.first(), own.confidenceText(),
                own.unfamiliar ? u'\t' + fill(tr("unknown: %1"), own.unknown.join(", ")) : QString());
        }
        if (!request.csv.isEmpty()) {
            summary.json["rows"] = exportRowAnswers(*sheet, all, m_card, request.csv, job);
        }
    }
    summary.json["predictions"] = predictions;
    return summary;
}

Summary TableModel::exportTo(const ExportRequest& request, Job& job) const {
    using enum ExportRequest::Format;
    if ((request.format != Onnx && request.format != Whole) || request.batchSize || request.hasInt8Weights) {
        throw Error(tr("A model of rows is exported as an ONNX file that takes any number of them."),
                    tr("Give --onnx with no other option."), Error::Kind::Unsupported);
    }
    job.report(tr("Writing the graph"));
    return exportTableModel(*this, request.path);
}

ColumnReader TableModel::readerFor(const Sheet& sheet, const Notation& chosen) const {
    Notation usual = m_card.notation;
    // Another separator speaks of another program, or another country.
    usual.mark = sheet.separator == m_card.separator ? usual.mark : std::nullopt;
    return {sheet, chosen, usual};
}

QList<int> TableModel::columnsIn(const Sheet& sheet) const {
    QList<int> columns;
    for (const Field& field : m_card.encoder.fields) {
        columns << sheet.find(field.name);
    }
    return columns << sheet.find(m_card.choices.target);
}

QList<ColumnValues> TableModel::valuesIn(const Sheet& sheet, const Notation& chosen) const {
    const ColumnReader reader = readerFor(sheet, chosen);
    const QList<int> places = columnsIn(sheet);
    QList<ColumnValues> columns;
    for (const Field& field : m_card.encoder.fields) {
        const int place = places[columns.size()];
        columns << reader.read(place >= 0 ? place : sheet.require(field.name), field.kind);
    }
    return columns;
}

std::vector<double> TableModel::truthsIn(const Sheet& sheet, const Notation& chosen) const {
    const int place = columnsIn(sheet).last();
    return m_card.target.truthsOf(
        readerFor(sheet, chosen)
            .read(place >= 0 ? place : sheet.require(m_card.choices.target),
                  m_card.target.isNumber() ? ColumnKind::Number : ColumnKind::Category,
                  m_card.target.classes));
}

cv::Mat TableModel::uncheckedOutputs(const cv::Mat& inputs, std::span<const int> rows, Job& job) const {
    constexpr size_t chunk = 1024;
    const at::NoGradGuard noGradients;
    const at::Device device = m_network->parameters().front().device();
    cv::Mat result;
    for (size_t first = 0; first < rows.size(); first += chunk) {
        job.yield();
        const cv::Mat some = gather(inputs, rows.subspan(first, std::min(chunk, rows.size() - first)));
        result.push_back(toMatrix(m_network->forward(asTensor(some).to(device), {})));
    }
    return result;
}

cv::Mat TableModel::outputs(const cv::Mat& inputs, std::span<const int> rows, Job& job) const {
    cv::Mat result = uncheckedOutputs(inputs, rows, job);
    if (!cv::checkRange(result)) {
        throw answersAreNoNumbers();
    }
    return result;
}

Assessment TableModel::assess(const cv::Mat& inputs, std::span<const double> truths,
                              std::span<const int> rows, Job& job, std::span<const int> clusters) const {
    return assessRows(outputs(inputs, rows, job), m_card, truths, rows, clusters);
}

QList<RowAnswer> TableModel::answers(const Sheet& sheet, Job& job, const Notation& chosen) const {
    job.report(tr("Predicting"));
    const cv::Mat inputs = m_card.encoder.encode(valuesIn(sheet, chosen));
    const cv::Mat all = outputs(inputs, std::ranges::to<std::vector>(std::views::iota(0, inputs.rows)), job);
    const Encoder& encoder = m_card.encoder;
    const Target& target = m_card.target;
    QList<RowAnswer> answers(inputs.rows);
    for (int row = 0; RowAnswer& answer : answers) {
        answer.path = sheet.path;
        if (target.isNumber()) {
            answer.labels << numberText(answer.value.emplace(target.numberFor(all.at<float>(row))));
        } else {
            answer.probabilities = probabilitiesOf(rowOf(all, row), false);
            answer.labels << target.classes[answer.best()];
        }
        for (int i = 0; i < encoder.features.size(); ++i) {
            if (encoder.features[i].part == Feature::Part::Category && inputs.at<float>(row, i) == 0) {
                answer.unknown << encoder.fields[encoder.features[i].field].name;
            }
        }
        answer.unfamiliar = !answer.unknown.isEmpty();
        ++row;
    }
    return answers;
}

RowAnswer TableModel::answer(const QStringList& cells, Job& job) const {
    const auto names =
        std::ranges::to<QStringList>(m_card.encoder.fields | std::views::transform(&Field::name));
    return answers(sheetOfOneRow(names, cells, m_card.separator), job).first();
}

Assessment assessRows(const cv::Mat& outputs, const TableCard& card, std::span<const double> truths,
                      std::span<const int> rows, std::span<const int> clusters) {
    const Target& target = card.target;
    Assessment assessment{.evaluation = ClassEvaluation(target.classes),
                          .regression = {.scale = target.scale},
                          .items = {rows.begin(), rows.end()},
                          .measure = card.measure()};
    for (int i = 0; const int row : rows) {
        const std::span<const float> output = rowOf(outputs, i++);
        if (target.isNumber()) {
            assessment.regression.pairs.emplace_back(truths[row], target.numberFor(output[0]));
        } else {
            assessment.evaluation.add({static_cast<int>(truths[row])}, output,
                                      clusters.empty() ? -1 : clusters[row]);
        }
    }
    return assessment;
}

qsizetype exportRowAnswers(const Sheet& sheet, const QList<RowAnswer>& answers, const TableCard& card,
                           const QString& path, Job& job) {
    QByteArray lines = csvLine(sheet.names + QStringList{"prediction", "confidence", "unknown"} +
                               probabilityHeaders(card.target.classes));
    for (qsizetype row = 0; const RowAnswer& answer : answers) {
        job.report(tr("Writing the table"), row, answers.size());
        lines += csvLine(sheet.rows[row++].cells + answerCells(answer) +
                             QStringList{answer.unknown.join(u';')} + probabilityCells(answer),
                         Negatives::AreNumbers);
    }
    writeFile(path, spreadsheetMark + lines);
    return answers.size();
}

} // namespace pupil
