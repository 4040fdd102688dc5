#pragma once

#include <QAbstractTableModel>
#include <QTableView>

#include <functional>

namespace pupil::ui {

/// Rows of plain text, made only when they are shown.
class TextTableModel : public QAbstractTableModel {
    Q_OBJECT
public:
    using RowMaker = std::function<QStringList(int row)>;

    explicit TextTableModel(QStringList headers, QObject* parent = nullptr);
    void setHeaders(const QStringList& headers); ///< Leaves no rows.
    /// Keeps the selection and the scroll position. `maker` must own what it reads.
    void setRows(qsizetype count, RowMaker maker);

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QStringList m_headers;
    RowMaker m_maker;
    int m_count = 0;
};

/// A table in Pupil's look, with rows of one height so that any number of them is quick.
class Table : public QTableView {
    Q_OBJECT
public:
    /// The first `wideColumns` share the width that the others leave.
    Table(QAbstractItemModel* model, const QString& accessibleName, int wideColumns = 1);
};

/// For columns that come and go, and may be more than fit.
[[nodiscard]] Table* wideTable(QAbstractItemModel* model, const QString& accessibleName);

} // namespace pupil::ui
