#include "ui/widgets/text_table.h"

#include "ui/widgets/parts.h"

#include <QHeaderView>

namespace pupil::ui {

TextTableModel::TextTableModel(QStringList headers, QObject* parent)
    : QAbstractTableModel(parent), m_headers(std::move(headers)) {}

void TextTableModel::setHeaders(const QStringList& headers) {
    beginResetModel();
    m_headers = headers;
    m_count = 0;
    endResetModel();
}

void TextTableModel::setRows(qsizetype count, RowMaker maker) {
    const int rows = static_cast<int>(count);
    if (rows < m_count) {
        beginRemoveRows({}, rows, m_count - 1);
        m_count = rows;
        endRemoveRows();
    }
    m_maker = std::move(maker);
    if (m_count > 0) {
        Q_EMIT dataChanged(index(0, 0), index(m_count - 1, columnCount() - 1));
    }
    if (rows > m_count) {
        beginInsertRows({}, m_count, rows - 1);
        m_count = rows;
        endInsertRows();
    }
}

int TextTableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : m_count;
}

int TextTableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_headers.size());
}

QVariant TextTableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole)) {
        return {};
    }
    const QString text = m_maker(index.row()).value(index.column());
    return role == Qt::ToolTipRole ? plainToolTip(text) : text;
}

QVariant TextTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? m_headers.value(section) : QVariant();
}

Table::Table(QAbstractItemModel* model, const QString& accessibleName, int wideColumns) {
    setModel(model);
    setAccessibleName(accessibleName);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setTabKeyNavigation(false);
    setShowGrid(false);
    setWordWrap(false);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    QHeaderView* header = horizontalHeader();
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header->setHighlightSections(false);
    header->setResizeContentsPrecision(50);
    // Otherwise the columns keep the widths that they had while the table was empty.
    connect(model, &QAbstractItemModel::rowsInserted, header, &QHeaderView::doItemsLayout);
    for (int i = 0; i < model->columnCount(); ++i) {
        header->setSectionResizeMode(i,
                                     i < wideColumns ? QHeaderView::Stretch : QHeaderView::ResizeToContents);
    }
}

Table* wideTable(QAbstractItemModel* model, const QString& accessibleName) {
    auto* table = new Table(model, accessibleName, 0);
    table->setHorizontalScrollMode(Table::ScrollPerPixel);
    table->horizontalHeader()->setMaximumSectionSize(260);
    // Once, from the first rows: columns that followed the rows in view would jump about while scrolling.
    QObject::connect(model, &QAbstractItemModel::rowsInserted, table, [table] {
        for (int i = 0; i < std::min(100, table->model()->columnCount()); ++i) {
            table->resizeColumnToContents(i);
        }
    });
    return table;
}

} // namespace pupil::ui
