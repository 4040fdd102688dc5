#include "ui/pages/label/class_model.h"

#include "ui/widgets/colours.h"
#include "ui/widgets/parts.h"

#include <QtMath>

namespace pupil::ui {

namespace {

QStringList classListHeaders() {
    return {tr("Class"), tr("Key"), tr("Count"), tr("Accuracy")};
}

} // namespace

ClassModel::ClassModel() : TextTableModel(classListHeaders()) {
    show({}, {});
}

void ClassModel::show(const Dataset& dataset, const Learning& learning) {
    const QList<ClassInfo> listed = dataset.isNumeric ? QList<ClassInfo>() : dataset.classes;
    if (!std::ranges::equal(m_classes, listed, {}, &ClassInfo::name, &ClassInfo::name)) {
        setHeaders(classListHeaders()); // resets it, since its rows now mean other classes
    }
    m_classes = listed;
    const auto excluded = std::ranges::count_if(dataset.items, &Item::excluded);
    const QList<QStringList> scopes{
        {tr("All images"), {}, toText(dataset.items.size() - excluded)},
        {tr("No label"), {}, toText(std::ranges::count_if(dataset.items, &Item::needsLabel))},
        {tr("Excluded"), {}, toText(excluded)}};
    setRows(FirstClassRow + m_classes.size(),
            [scopes, classes = m_classes, learnt = learning.classes](int row) {
                const ClassInfo info = classes.value(row - FirstClassRow);
                const std::optional<double> accuracy = learnt.value(info.name).accuracy();
                return scopes.value(row, {info.name, info.style.key, toText(info.total()),
                                          accuracy ? fill("%1%", qFloor(100 * *accuracy)) : QString()});
            });
}

int ClassModel::rowOf(const QString& name) const {
    const auto found = std::ranges::find(m_classes, name, &ClassInfo::name);
    return found == m_classes.end() ? -1 : static_cast<int>(found - m_classes.begin()) + FirstClassRow;
}

QVariant ClassModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const ClassInfo info = classAt(index.row());
    const bool isClass = index.row() >= FirstClassRow;
    switch (role) {
    case Qt::DisplayRole:
    case Qt::EditRole:
        return TextTableModel::data(index, Qt::DisplayRole);
    case Qt::DecorationRole:
        return isClass && index.column() == NameColumn ? colourOf(info) : QVariant();
    case Qt::AccessibleTextRole: {
        QStringList cells;
        for (int column = 0; column < columnCount(); ++column) {
            cells << index.siblingAtColumn(column).data().toString();
        }
        return cells.join(u' ');
    }
    case Qt::ToolTipRole:
        return isClass ? plainToolTip(fill(tr("%1\n%2 for training, %3 for validation, %4 for test"),
                                           info.name, info.count(Split::Train), info.count(Split::Valid),
                                           info.count(Split::Test)))
                       : QVariant();
    default:
        return {};
    }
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
