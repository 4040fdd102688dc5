#pragma once

#include "core/insight/query.h"

#include <QAbstractTableModel>

namespace pupil::ui {

/// The rows of the class list: all pictures, those with no label, the excluded, then each class.
class ClassModel : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Column { NameColumn, KeyColumn, CountColumn, ColumnCount };
    enum Row { AllRow, UnlabelledRow, ExcludedRow, FirstClassRow };

    using QAbstractTableModel::QAbstractTableModel;
    void show(const Dataset& dataset);

    [[nodiscard]] ClassInfo classAt(int row) const {
        return m_classes.value(row - FirstClassRow);
    } ///< Nameless if none.
    [[nodiscard]] int rowOf(const QString& name) const; ///< -1 if there is no such class.

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

Q_SIGNALS:
    void renameWanted(const QString& from, const QString& to);

private:
    QList<ClassInfo> m_classes;
    std::array<qsizetype, FirstClassRow> m_counts{};
};

} // namespace pupil::ui
