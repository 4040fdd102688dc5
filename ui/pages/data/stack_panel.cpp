#include "ui/pages/data/stack_panel.h"

#include "core/dataset/stacks.h"
#include "ui/widgets/parts.h"

#include <QComboBox>
#include <QFormLayout>

namespace pupil::ui {

StackPanel::StackPanel(DataState& state)
    : m_state(state), m_about(named("aboutStacks", hintLabel())), m_form(new QFormLayout),
      m_series(named("stackSeries", new QComboBox)), m_slices(named("stackSlices", new QComboBox)),
      m_times(named("stackTimes", new QComboBox)) {
    setObjectName("stackPanel");
    m_slices->addItem(tr("Maximum projection"), StackView::projected);
    m_slices->addItem(tr("An image for each slice"), StackView::each);
    m_times->addItem(tr("An image for each time point"), StackView::each);
    addField(m_form, tr("Series"), m_series, tr("Which of the recordings in each file is used."));
    addField(
        m_form, tr("Slices"), m_slices,
        tr("A projection shows each pixel's highest value. A file's slices stay on one side of the split."));
    addField(m_form, tr("Time"), m_times, tr("A file's time points stay on one side of the split."));
    setLayout(column({heading(tr("Stacks")), holder(m_form), m_about}));
    for (const QComboBox* box : {m_series, m_slices, m_times}) {
        connect(box, &QComboBox::activated, this, &StackPanel::edit);
    }
    connect(&state, &DataState::viewChanged, this, &StackPanel::refresh);
    refresh();
}

void StackPanel::edit() {
    DatasetRules rules = m_state.rules();
    rules.exposure.stack = {.series = m_series->currentData().toInt(),
                            .z = m_slices->currentData().toInt(),
                            .t = m_times->currentData().toInt()};
    m_state.setRules(rules);
}

void StackPanel::showAxis(QComboBox* box, int length, int chosen, int usual) {
    if (box->findData(0) < 0) {
        box->addItem(toText(1), 0);
    }
    const int first = box->findData(0);
    // A choice past the end stays listed, so that it can be seen and changed.
    const int count = first + std::max(length, std::min(chosen, 9999) + 1);
    while (box->count() > count) {
        box->removeItem(box->count() - 1);
    }
    for (int step = box->count() - first; box->count() < count; ++step) {
        box->addItem(toText(step + 1), step);
    }
    box->setCurrentIndex(box->findData(chosen));
    m_form->setRowVisible(box, length > 1 || chosen != usual);
}

void StackPanel::refresh() {
    const StackFacts longest = longestAxesIn(m_state.view().data.scan);
    const StackView& view = m_state.rules().exposure.stack;
    const StackView usual;
    showAxis(m_series, longest.series, view.series, usual.series);
    showAxis(m_slices, longest.slices, view.z, usual.z);
    showAxis(m_times, longest.times, view.t, usual.t);
    m_about->setText(stackText(longestAxesIn(m_state.dataset()), view));
    setHidden(longest == StackFacts() && view == usual);
}

} // namespace pupil::ui
