#include "ui/pages/label/class_list.h"

#include "ui/pages/label/class_delegate.h"
#include "ui/pages/label/image_mime.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/parts.h"

#include <QColorDialog>
#include <QDropEvent>
#include <QHeaderView>
#include <QInputDialog>
#include <QMenu>
#include <QPainter>
#include <QScrollBar>

namespace pupil::ui {

ClassList::ClassList(DataState& state, AssistantState& assistant, ClassModel* classes)
    : Table(classes, tr("Classes")), m_state(state), m_assistant(assistant),
      m_classes(*named("classes", classes)) {
    classes->setParent(this);
    setAcceptDrops(true);
    setItemDelegate(new ClassDelegate(this));
    horizontalHeader()->hide();
    for (int column = ClassModel::KeyColumn; column < classes->columnCount(); ++column) {
        hideColumn(column); // the delegate draws them
    }
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 10);
    setVerticalScrollMode(ScrollPerPixel);
    setFrameShape(NoFrame);
    viewport()->setBackgroundRole(QPalette::AlternateBase);
    setEditTriggers(DoubleClicked | EditKeyPressed);
    setAutoScrollMargin(24);
    connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) { choose(index.row()); });
    connect(classes, &ClassModel::renameWanted, this,
            [this](const QString& from, const QString& to) { m_state.apply(edits::renameClass(from, to)); });
    connect(&state, &DataState::opened, this, [this] { selectRow(ClassModel::AllRow); });
    connect(&state, &DataState::datasetChanged, this, &ClassList::refresh);
    connect(&assistant, &AssistantState::learningChanged, this, &ClassList::refresh);
}

Query::Scope ClassList::scope() const {
    using enum Query::Scope;
    return std::array{All, Unlabelled, Excluded, Class}.at(
        std::min<int>(m_chosenRow, ClassModel::FirstClassRow));
}

void ClassList::refresh() {
    const int scrolled = verticalScrollBar()->value();
    m_classes.show(m_state.dataset(), m_assistant.learning());
    fitRows();
    if (!currentIndex().isValid()) {
        selectRow(m_chosenClass.isEmpty() ? m_chosenRow : std::max(0, m_classes.rowOf(m_chosenClass)));
        verticalScrollBar()->setValue(scrolled);
    }
}

void ClassList::fitRows() {
    for (int row = ClassModel::FirstClassRow; row < std::min(m_classes.rowCount(), classLimit); ++row) {
        setRowHeight(row, ClassDelegate::heightFor(m_classes.index(row, 0), font(), viewport()->width()));
    }
}

void ClassList::resizeEvent(QResizeEvent* event) {
    Table::resizeEvent(event);
    fitRows();
}

void ClassList::choose(int row) {
    const auto before = std::pair(scope(), m_chosenClass);
    if (row >= 0) {
        m_chosenRow = row;
        m_chosenClass = m_classes.classAt(row).name;
    }
    if (before != std::pair(scope(), m_chosenClass)) {
        Q_EMIT chosen();
    }
}

void ClassList::aimAt(int row) {
    m_target = row;
    viewport()->update();
}

void ClassList::dragEnterEvent(QDragEnterEvent* event) {
    acceptAsCopy(*event, hasImageIds(*event->mimeData()) || hasOutsideData(*event->mimeData()));
}

void ClassList::dragMoveEvent(QDragMoveEvent* event) {
    Table::dragMoveEvent(event); // scrolls near the edges
    aimAt(rowAt(event->position().toPoint().y()));
    acceptAsCopy(*event, m_target >= 0 || !hasImageIds(*event->mimeData()));
}

void ClassList::dragLeaveEvent(QDragLeaveEvent* event) {
    Table::dragLeaveEvent(event);
    aimAt(-1);
}

void ClassList::dropEvent(QDropEvent* event) {
    stopAutoScroll();
    aimAt(-1);
    acceptAsCopy(*event);
    const int row = rowAt(event->position().toPoint().y());
    const QString name = m_classes.classAt(row).name;
    if (!hasImageIds(*event->mimeData())) {
        DataState::Addition addition = outsideDataIn(*event->mimeData());
        addition.className = name;
        m_state.add(addition);
    } else if (row >= ClassModel::FirstClassRow) {
        m_state.apply(edits::label(idsIn(*event->mimeData()), name));
    } else if (row >= 0) {
        m_state.apply(std::array{edits::include, edits::clearLabels, edits::exclude}.at(row)(
            idsIn(*event->mimeData())));
    }
}

void ClassList::paintEvent(QPaintEvent* event) {
    Table::paintEvent(event);
    QPainter painter(viewport());
    painter.fillRect(0, rowViewportPosition(ClassModel::ExcludedRow) + rowHeight(ClassModel::ExcludedRow) - 1,
                     viewport()->width(), 1, palette().mid());
    if (m_target >= 0) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(palette().highlight(), 2));
        painter.setBrush(faded(palette().color(QPalette::Highlight), 0.2));
        painter.drawRoundedRect(
            QRect(1, rowViewportPosition(m_target), viewport()->width() - 2, rowHeight(m_target)), 4, 4);
    }
}

void ClassList::contextMenuEvent(QContextMenuEvent* event) {
    const QPersistentModelIndex index = m_classes.index(
        event->reason() == QContextMenuEvent::Mouse ? rowAt(event->pos().y()) : currentIndex().row(), 0);
    const ClassInfo info = m_classes.classAt(index.row());
    if (info.name.isEmpty()) {
        return;
    }
    auto* menu = named("classMenu", new QMenu(this));
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("Rename"), this, [this, index] { edit(index); });
    menu->addAction(tr("Change the colour…"), this, [this, info] { askForColour(info); });
    menu->addAction(tr("Change the key…"), this, [this, info] { askForKey(info); });
    QMenu* others = menu->addMenu(tr("Merge into"));
    for (const QString& name : m_state.dataset().classNames().mid(0, classLimit)) {
        if (name != info.name) {
            others->addAction(menuText(name), this,
                              [this, info, name] { m_state.apply(edits::mergeClass(info.name, name)); });
        }
    }
    others->setEnabled(!others->isEmpty());
    menu->addAction(tr("Delete the class"), this,
                    [this, info] { m_state.apply(edits::deleteClass(info.name)); });
    menu->popup(event->globalPos());
}

void ClassList::askForColour(const ClassInfo& info) {
    auto* dialog = new QColorDialog(colourOf(info), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QColorDialog::colorSelected, this, [this, info](const QColor& colour) {
        m_state.apply(edits::recolourClass(info.name, colour.rgb()));
    });
    dialog->open();
}

void ClassList::askForKey(const ClassInfo& info) {
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Change the key"));
    dialog->setLabelText(tr("One digit or letter:"));
    dialog->setTextValue(info.style.key);
    connect(dialog, &QInputDialog::textValueSelected, this,
            [this, info](const QString& key) { m_state.apply(edits::rekeyClass(info.name, key)); });
    dialog->open();
}

} // namespace pupil::ui
