#pragma once

#include "core/dataset/dataset.h"

#include <QAbstractTableModel>

namespace pupil::ui {

/// A dataset's pictures, or those that pass a filter.
class PictureModel : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Column { PathColumn, LabelColumn, SplitColumn, ColumnCount };

    struct Filter {
        QString folder; ///< Empty, or a relative path that ends in '/'.
        QString label;  ///< Empty for any.
        bool onlyUnlabelled = false;
    };

    using QAbstractTableModel::QAbstractTableModel;
    /// While pictures are only added or relabelled, views keep their selection and scroll position.
    void show(const Dataset& dataset, const Filter& filter);

    [[nodiscard]] const Item& item(int row) const { return m_dataset.items[m_rows[row]]; }
    [[nodiscard]] QString file(int row) const { return m_dataset.fileOf(item(row)); }
    [[nodiscard]] QString label(int row) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    Dataset m_dataset;
    QList<int> m_rows;
};

} // namespace pupil::ui
