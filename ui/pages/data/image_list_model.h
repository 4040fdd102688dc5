#pragma once

#include "core/quality/learning.h"
#include "core/quality/suggestions.h"

#include <QAbstractTableModel>

namespace pupil::ui {

/// Some of a dataset's images, in some order.
class ImageListModel : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Column { PathColumn, LabelColumn, OriginColumn, SplitColumn, ColumnCount };

    struct Content {
        Dataset dataset;
        QList<int> rows; ///< Positions in its items.
                         // By id.
        QHash<int, QString> notes;
        QHash<int, QString> answers; ///< A model's.
        QSet<int> mistakes;
    };
    /// What a model makes of a labelled image.
    struct Opinion {
        bool agrees = false;
        QString answer;
    };

    using QAbstractTableModel::QAbstractTableModel;
    /// Resets only if images leave or change places. `isUpdate` says that it is the same list as before,
    /// in which a view should keep its place.
    void show(const Content& content, bool isUpdate);
    void setSuggestions(const Suggestions& suggestions);
    void setLearning(const Learning& learning);

    [[nodiscard]] bool isUpdate() const { return m_isUpdate; }
    [[nodiscard]] const Dataset& dataset() const { return m_content.dataset; }
    [[nodiscard]] const Item& item(int row) const { return dataset().items[m_content.rows[row]]; }
    [[nodiscard]] QString file(int row) const { return dataset().fileOf(item(row)); }
    [[nodiscard]] QString label(int row) const;
    [[nodiscard]] QString note(int row) const;
    [[nodiscard]] std::optional<Opinion> opinion(int row) const;
    [[nodiscard]] bool hasSeveralSplits() const { return m_hasSeveralSplits; }
    [[nodiscard]] Suggestion suggestion(int row) const; ///< With no labels if there is none.

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;

private:
    void announceChange();

    Content m_content;
    Suggestions m_suggestions;
    Learning m_learning;
    bool m_isUpdate = false;
    bool m_hasSeveralSplits = false;
};

} // namespace pupil::ui
