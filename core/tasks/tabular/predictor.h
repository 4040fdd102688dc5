#pragma once

#include "core/metrics/assessment.h"
#include "core/task/prediction.h"
#include "core/task/predictor.h"
#include "core/tasks/tabular/table_card.h"

namespace pupil {

class RowNetwork;

struct RowAnswer : Prediction {
    QStringList unknown; ///< The columns in which the row has a category that the model has not learnt.
};

/// A model of rows. It runs on the CPU, unless a trainer has moved it.
class TableModel : public Predictor {
public:
    TableModel(const TaskDefinition& task, TableCard card, std::shared_ptr<RowNetwork> network);

    [[nodiscard]] const TaskDefinition& task() const override { return *m_task; }
    void save(const QString& path) const override;
    void locate(const QString& path) override;
    [[nodiscard]] Evaluation validate(const TrainingData& data, const QByteArray& known,
                                      Job& job) const override;
    [[nodiscard]] Evaluation evaluate(DataSource& source, std::optional<Split> only, Job& job) const override;
    [[nodiscard]] Summary predict(const PredictRequest& request, Job& job) const override;
    [[nodiscard]] Summary exportTo(const ExportRequest& request, Job& job) const override;

    [[nodiscard]] const TableCard& card() const { return m_card; }
    [[nodiscard]] virtual QJsonObject description() const { return toJson(m_card); } ///< For its file.
    [[nodiscard]] RowNetwork& network() const { return *m_network; }
    [[nodiscard]] const QString& run() const {
        return m_run;
    } ///< The folder that knows its rows, if that is at hand.

    /// Where each of the encoder's fields, and then the target, is in the sheet, or -1.
    [[nodiscard]] virtual QList<int> columnsIn(const Sheet& sheet) const;
    // Where a sheet leaves a doubt about its notation, that of the model's own table counts.
    /// Throws an Error if a column is lacking or has a cell of the wrong kind.
    [[nodiscard]] QList<ColumnValues> valuesIn(const Sheet& sheet, const Notation& chosen = {}) const;
    [[nodiscard]] std::vector<double> truthsIn(const Sheet& sheet, const Notation& chosen = {}) const;

    /// For those of the encoded rows. In training, outputs that are not numbers are no reason to throw.
    [[nodiscard]] cv::Mat uncheckedOutputs(const cv::Mat& inputs, std::span<const int> rows, Job& job) const;
    [[nodiscard]] cv::Mat outputs(const cv::Mat& inputs, std::span<const int> rows, Job& job) const;
    [[nodiscard]] Assessment assess(const cv::Mat& inputs, std::span<const double> truths,
                                    std::span<const int> rows, Job& job,
                                    std::span<const int> clusters = {}) const;
    [[nodiscard]] QList<RowAnswer> answers(const Sheet& sheet, Job& job, const Notation& chosen = {}) const;
    /// For a row with a cell for each of the encoder's fields.
    [[nodiscard]] RowAnswer answer(const QStringList& cells, Job& job) const;

private:
    [[nodiscard]] ColumnReader readerFor(const Sheet& sheet, const Notation& chosen) const;

    const TaskDefinition* m_task;
    TableCard m_card;
    std::shared_ptr<RowNetwork> m_network;
    QString m_run;
};

/// `outputs` go with `rows`, which are positions in `truths` and, unless there are none, in `clusters`.
[[nodiscard]] Assessment assessRows(const cv::Mat& outputs, const TableCard& card,
                                    std::span<const double> truths, std::span<const int> rows,
                                    std::span<const int> clusters = {});

/// Writes the sheet as CSV, with each row's answer after its cells, and returns the number of rows.
qsizetype exportRowAnswers(const Sheet& sheet, const QList<RowAnswer>& answers, const TableCard& card,
                           const QString& path, Job& job);

} // namespace pupil
