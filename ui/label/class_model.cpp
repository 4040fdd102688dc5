#include "ui/label/class_model.h"

#include "ui/widgets/colours.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {

void ClassModel::show(const Dataset& dataset) {
    const auto excluded = std::ranges::count_if(dataset.items, &Item::excluded);
    const bool sameRows =
        std::ranges::equal(m_classes, dataset.classes, {}, &ClassInfo::name, &ClassInfo::name);
    if (!sameRows) {
        beginResetModel();
    }
    m_classes = dataset.classes;
    m_counts = {dataset.items.size() - excluded, std::ranges::count_if(dataset.items, &Item::needsLabel),
                excluded};
    if (sameRows) {
        Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
    } else {
        endResetModel();
    }
}

int ClassModel::rowOf(const QString& name) const {
    const auto found = std::ranges::find(m_classes, name, &ClassInfo::name);
    return found == m_classes.end() ? -1 : static_cast<int>(found - m_classes.begin()) + FirstClassRow;
}

int ClassModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_classes.size()) + FirstClassRow;
}

int ClassModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant ClassModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const int row = index.row();
    const ClassInfo info = classAt(row);
    const bool isClass = row >= FirstClassRow;
    switch (role) {
    case Qt::DisplayRole:
    case Qt::EditRole:
        return (isClass ? QStringList{info.name, info.style.key, toText(info.total())}
                        : QStringList{std::array{tr("All pictures"), tr("No label"), tr("Excluded")}.at(row),
                                      {},
                                      toText(m_counts.at(row))})
            .at(index.column());
    case Qt::DecorationRole:
        return isClass && index.column() == NameColumn ? colourOf(info) : QVariant();
    case Qt::TextAlignmentRole:
        return QVariant::fromValue(
            Qt::AlignVCenter |
            std::array{Qt::AlignLeft, Qt::AlignHCenter, Qt::AlignRight}.at(index.column()));
    case Qt::ToolTipRole:
        return isClass ? plainToolTip(fill(tr("%1\n%2 for training, %3 for validation, %4 for test"),
                                           info.name, info.count(Split::Train), info.count(Split::Valid),
                                           info.count(Split::Test)))
                       : QVariant();
    default:
        return {};
    }
}

QVariant ClassModel::headerData(int section, Qt::Orientation orientation, int role) const {
    return orientation == Qt::Horizontal && role == Qt::DisplayRole
               ? QStringList{tr("Class"), tr("Key"), tr("Count")}.value(section)
               : QVariant();
}

Qt::ItemFlags ClassModel::flags(const QModelIndex& index) const {
    const bool isName = index.row() >= FirstClassRow && index.column() == NameColumn;
    return QAbstractTableModel::flags(index) | (isName ? Qt::ItemIsEditable : Qt::NoItemFlags);
}

bool ClassModel::setData(const QModelIndex& index, const QVariant& value, int /*role*/) {
    if (flags(index).testFlag(Qt::ItemIsEditable) && value.toString() != classAt(index.row()).name) {
        Q_EMIT renameWanted(classAt(index.row()).name, value.toString());
    }
    return false; // the name changes when the project has saved it
}

} // namespace pupil::ui
