#pragma once

#include "core/metrics/assessment.h"
#include "core/tasks/prediction.h"
#include "core/tasks/tables/table_card.h"

namespace pupil {

struct RowAnswer : Prediction {
    QStringList unknown; ///< The columns in which the row has a category that the model has not learnt.
};

/// A trained model of a table or of ratings. It runs on the CPU. Copies share it, and any thread may use one.
class TableModel {
public:
    explicit TableModel(const QByteArray& fileBytes);
    [[nodiscard]] TableModel foundAt(const QString& path) const; ///< Knowing the run behind that file of it.
    void save(const QString& path) const;
    [[nodiscard]] const TableCard& card() const { return *m_card; }

    // Where a sheet leaves a doubt about its notation, that of the model's own table counts.
    /// Throws an Error if a column is lacking or has a cell of the wrong kind.
    [[nodiscard]] QList<ColumnValues> valuesIn(const Sheet& sheet, const Notation& chosen = {}) const;
    [[nodiscard]] cv::Mat encode(const Sheet& sheet, const Notation& chosen = {}) const; ///< Those values.
    [[nodiscard]] std::vector<double> truthsIn(const Sheet& sheet, const Notation& chosen = {}) const;
    /// Where each of the encoder's fields, and then the target, is in the sheet, or -1.
    [[nodiscard]] QList<int> columnsIn(const Sheet& sheet) const;

    [[nodiscard]] cv::Mat outputs(const cv::Mat& inputs, std::span<const int> rows, Job& job) const;
    [[nodiscard]] Assessment assess(const cv::Mat& inputs, std::span<const double> truths,
                                    std::span<const int> rows, Job& job,
                                    std::span<const int> clusters = {}) const;
    [[nodiscard]] QList<RowAnswer> predict(const Sheet& sheet, Job& job, const Notation& chosen = {}) const;
    /// For a row with a cell for each of the encoder's fields.
    [[nodiscard]] RowAnswer predict(const QStringList& cells, Job& job) const;

    /// Of a model of ratings: for each item that it knows, the factors and last the bias.
    [[nodiscard]] cv::Mat itemFactors() const;

private:
    [[nodiscard]] ColumnReader readerFor(const Sheet& sheet, const Notation& chosen) const;

    std::shared_ptr<const TableCard> m_card;
    std::shared_ptr<RowNetwork> m_network;
};

} // namespace pupil
