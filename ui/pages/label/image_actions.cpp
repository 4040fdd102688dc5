#include "ui/pages/label/image_actions.h"

#include "ui/pages/data/image_grid.h"
#include "ui/widgets/parts.h"

#include <QKeyEvent>
#include <QMenu>

namespace pupil::ui {

ImageActions::ImageActions(ImageGrid& grid, DataState& state) : QObject(&grid), m_grid(grid), m_state(state) {
    const auto addEdit = [this](const QString& text, const QKeySequence& key,
                                const std::function<Edit(const Ids&)>& makeEdit) {
        return addAction(text, key, [this, makeEdit] { apply(makeEdit); });
    };
    addAction(tr("Accept the suggestion"), Qt::Key_Space, [this] { acceptSuggestions(); });
    addEdit(tr("Remove the label"), Qt::Key_Backspace, edits::clearLabels);
    m_noneOfThem = addEdit(tr("None of the classes"), {}, edits::markNoneOfThem);
    addEdit(tr("Label by the rule again"), {}, edits::returnToRule);
    addAction({}, {}, [] {})->setSeparator(true);
    for (const auto& choice : splitChoices) {
        addEdit(fill(tr("Move to %1"), pupil::tr(choice.title)), {},
                [split = choice.value](const Ids& ids) { return edits::moveTo(ids, split); });
    }
    addAction({}, {}, [] {})->setSeparator(true);
    addEdit(tr("Exclude"), Qt::Key_Delete, edits::exclude);
    addEdit(tr("Include again"), {}, edits::include);
    grid.installEventFilter(this);
    grid.setContextMenuPolicy(Qt::CustomContextMenu);
    connect(&grid, &QWidget::customContextMenuRequested, this, &ImageActions::showMenu);
}

void ImageActions::acceptSuggestions() {
    QHash<int, QStringList> labels;
    for (const int row : m_grid.selectedRows()) {
        if (const Suggestion suggestion = m_grid.images().suggestion(row); !suggestion.labels.isEmpty()) {
            labels[m_grid.images().item(row).id] = suggestion.labels;
        }
    }
    if (!labels.isEmpty()) {
        apply([&](const Ids& /*selected*/) { return edits::acceptSuggestions(labels); }, true);
    }
}

bool ImageActions::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::KeyPress) {
        return false;
    }
    const auto* press = static_cast<QKeyEvent*>(event);
    const Dataset& dataset = m_state.dataset();
    const auto found = std::ranges::find(dataset.classes, press->text().toLower(),
                                         [](const ClassInfo& info) { return info.style.key; });
    if (press->text().isEmpty() || press->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier) ||
        found == dataset.classes.end()) {
        return false;
    }
    apply([&](const Ids& ids) { return edits::toggleLabel(ids, found->name); }, !dataset.multiLabel);
    return true;
}

QAction* ImageActions::addAction(const QString& text, const QKeySequence& key,
                                 const std::function<void()>& act) {
    QAction* action = m_grid.addAction(text, key, this, act);
    action->setShortcutContext(Qt::WidgetShortcut);
    return action;
}

void ImageActions::apply(const std::function<Edit(const Ids&)>& makeEdit, bool movesOn) {
    const Ids ids = m_grid.selectedIds();
    if (ids.isEmpty() || !m_enabled) {
        return;
    }
    m_state.apply(makeEdit(ids));
    // At once and not when the edit is saved, or a quick second key would go to the same image.
    if (movesOn && ids.size() == 1) {
        m_grid.selectRow(m_grid.selectedRows().first() + 1);
    }
}

void ImageActions::showMenu(const QPoint& position) {
    if (m_grid.selectedRows().isEmpty() || !m_enabled) {
        return;
    }
    auto* menu = named("imageMenu", new QMenu(&m_grid));
    menu->setAttribute(Qt::WA_DeleteOnClose);
    QMenu* classes =
        menu->addMenu(m_state.dataset().multiLabel ? tr("Add or remove the label") : tr("Label as"));
    for (const ClassInfo& info : m_state.dataset().classes.mid(0, classLimit)) {
        classes->addAction(menuText(info.name) + u'\t' + info.style.key, this, [this, name = info.name] {
            apply([&](const Ids& ids) { return edits::toggleLabel(ids, name); });
        });
    }
    classes->setEnabled(!classes->isEmpty() && !m_state.dataset().hasPlaces());
    m_noneOfThem->setVisible(m_state.dataset().multiLabel || m_state.dataset().hasPlaces());
    menu->addActions(m_grid.actions());
    menu->popup(m_grid.viewport()->mapToGlobal(position));
}

} // namespace pupil::ui
