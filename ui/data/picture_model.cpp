#include "ui/data/picture_model.h"

#include "ui/widgets/parts.h"

namespace pupil::ui {

void PictureModel::show(const Dataset& dataset, const Filter& filter) {
    QList<int> rows;
    for (int i = 0; i < dataset.items.size(); ++i) {
        const Item& candidate = dataset.items[i];
        const bool wanted =
            candidate.isLabelled()
                ? !filter.onlyUnlabelled &&
                      (filter.label.isEmpty() || dataset.classes[candidate.label].name == filter.label)
                : filter.label.isEmpty();
        if (wanted && candidate.path.startsWith(filter.folder)) {
            rows << i;
        }
    }

    const int before = rowCount();
    if (dataset.root != m_dataset.root || rows.mid(0, before) != m_rows) {
        beginResetModel();
        m_dataset = dataset;
        m_rows = rows;
        endResetModel();
        return;
    }
    m_dataset = dataset;
    if (before > 0) {
        Q_EMIT dataChanged(index(0, 0), index(before - 1, ColumnCount - 1));
    }
    if (rows.size() > before) {
        beginInsertRows({}, before, static_cast<int>(rows.size()) - 1);
        m_rows = rows;
        endInsertRows();
    }
}

QString PictureModel::label(int row) const {
    return item(row).isLabelled() ? m_dataset.classes[item(row).label].name : tr("no label");
}

int PictureModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int PictureModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant PictureModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole)) {
        return {};
    }
    const Item& shown = item(index.row());
    const QString split = shown.isLabelled()
                              ? pupil::tr(splitChoices.at(static_cast<size_t>(shown.split)).title)
                              : tr("left out");
    if (role == Qt::ToolTipRole) {
        return plainToolTip(fill("%1\n%2, %3\n%4 x %5", shown.path, label(index.row()), split,
                                 shown.size.width(), shown.size.height()));
    }
    return QStringList{shown.path, label(index.row()), split}.value(index.column());
}

QVariant PictureModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return QStringList{tr("Path"), tr("Label"), tr("Used for")}.value(section);
}

} // namespace pupil::ui
