#pragma once

#include "core/quality/learning.h"
#include "core/quality/query.h"
#include "ui/widgets/text_table.h"

namespace pupil::ui {

/// The rows of the class list: all images, those with no label, the excluded, then each class.
class ClassModel : public TextTableModel {
    Q_OBJECT
public:
    enum Column { NameColumn, KeyColumn, CountColumn, AccuracyColumn };
    enum Row { AllRow, UnlabelledRow, ExcludedRow, FirstClassRow };

    ClassModel();
    void show(const Dataset& dataset, const Learning& learning); ///< Numbers are no classes.

    /// Nameless if there is none.
    [[nodiscard]] ClassInfo classAt(int row) const { return m_classes.value(row - FirstClassRow); }
    [[nodiscard]] int rowOf(const QString& name) const; ///< -1 if there is no such class.

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

Q_SIGNALS:
    void renameWanted(const QString& from, const QString& to);

private:
    QList<ClassInfo> m_classes;
};

} // namespace pupil::ui
