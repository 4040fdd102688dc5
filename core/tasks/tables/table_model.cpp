#include "core/tasks/tables/table_model.h"

#include "core/models/row_networks.h"
#include "core/models/weights.h"
#include "core/records/run_index.h"
#include "core/tasks/matrices.h"
#include "core/tasks/tables/row_pass.h"
#include "core/vectors/matrix.h"

#include <numeric>

namespace pupil {

TableModel::TableModel(const QByteArray& fileBytes) {
    const TensorFile file = parseTensors(fileBytes);
    m_card = std::make_shared<const TableCard>(tableCardFromMetadata(file.metadata));
    m_network = networkFor(*m_card);
    copyWeights(file.tensors, stateOf(*m_network), tr("model of this table"));
}

TableModel TableModel::foundAt(const QString& path) const {
    TableCard card = *m_card;
    card.run = runBehind(path, card.fingerprint);
    TableModel copy = *this;
    copy.m_card = std::make_shared<const TableCard>(card);
    return copy;
}

void TableModel::save(const QString& path) const {
    writeTensors(path, {.tensors = stateOf(*m_network), .metadata = toMetadata(*m_card)});
}

ColumnReader TableModel::readerFor(const Sheet& sheet, const Notation& chosen) const {
    Notation usual = m_card->notation;
    // Another separator speaks of another program, or another country.
    usual.mark = sheet.separator == m_card->separator ? usual.mark : std::nullopt;
    return {sheet, chosen, usual};
}

QList<int> TableModel::columnsIn(const Sheet& sheet) const {
    QList<int> columns;
    for (const Field& field : m_card->encoder.fields) {
        columns << sheet.find(field.name);
    }
    columns << sheet.find(m_card->choices.target);
    // Ratings under other names are taken in their usual order.
    if (m_card->task == TaskKind::Ratings && columns[0] < 0 && columns[1] < 0 && sheet.names.size() >= 2) {
        return {0, 1, sheet.names.size() > 2 ? 2 : -1};
    }
    return columns;
}

QList<ColumnValues> TableModel::valuesIn(const Sheet& sheet, const Notation& chosen) const {
    const ColumnReader reader = readerFor(sheet, chosen);
    const QList<int> places = columnsIn(sheet);
    QList<ColumnValues> columns;
    for (const Field& field : m_card->encoder.fields) {
        const int place = places[columns.size()];
        columns << reader.read(place >= 0 ? place : sheet.require(field.name), field.kind);
    }
    return columns;
}

cv::Mat TableModel::encode(const Sheet& sheet, const Notation& chosen) const {
    return m_card->encoder.encode(valuesIn(sheet, chosen));
}

std::vector<double> TableModel::truthsIn(const Sheet& sheet, const Notation& chosen) const {
    const int place = columnsIn(sheet).last();
    return m_card->target.truthsOf(
        readerFor(sheet, chosen)
            .read(place >= 0 ? place : sheet.require(m_card->choices.target),
                  m_card->target.isNumber() ? ColumnKind::Number : ColumnKind::Category,
                  m_card->target.classes));
}

cv::Mat TableModel::outputs(const cv::Mat& inputs, std::span<const int> rows, Job& job) const {
    cv::Mat result = outputsOf(*m_network, inputs, rows, job);
    if (!cv::checkRange(result)) {
        throw answersAreNoNumbers();
    }
    return result;
}

Assessment TableModel::assess(const cv::Mat& inputs, std::span<const double> truths,
                              std::span<const int> rows, Job& job, std::span<const int> clusters) const {
    return assessRows(outputs(inputs, rows, job), *m_card, truths, rows, clusters);
}

QList<RowAnswer> TableModel::predict(const Sheet& sheet, Job& job, const Notation& chosen) const {
    job.report(tr("Predicting"));
    const cv::Mat inputs = encode(sheet, chosen);
    std::vector<int> rows(inputs.rows);
    std::ranges::iota(rows, 0);
    const cv::Mat all = outputs(inputs, rows, job);
    const Encoder& encoder = m_card->encoder;
    const Target& target = m_card->target;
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

RowAnswer TableModel::predict(const QStringList& cells, Job& job) const {
    QStringList names;
    std::ranges::transform(m_card->encoder.fields, std::back_inserter(names), &Field::name);
    return predict(sheetOfOneRow(names, cells, m_card->separator), job).first();
}

cv::Mat TableModel::itemFactors() const {
    return toMatrix(stateOf(*m_network).at("items").slice(0, 1));
}

} // namespace pupil
