#include "ui/app/message_bar.h"

#include "ui/tasks/registry.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/plots/save_button.h"

#include <QDir>
#include <QToolButton>

namespace pupil::ui {

MessageBar::MessageBar(Messenger& messenger, ProjectState& project, DataState& state)
    : m_problem(named("windowProblem", new Notice(Notice::Tone::Problem))),
      m_outcome(named("windowOutcome", new Notice(Notice::Tone::Success))),
      m_question(named("folderQuestion", new Notice(Notice::Tone::Warning))),
      m_offer(named("offeredStep", new QPushButton)) {
    auto* add = named("addFolder", new QPushButton(tr("Copy into this project")));
    auto* open = named("openFolder", new QPushButton(tr("Open on its own")));
    auto* close = new QToolButton;
    close->setText(tr("Close"));
    close->setAutoRaise(true);
    m_close = close;
    m_answers = holder(row({add, open}));
    auto* interval = named("projectNotice", new Notice(Notice::Tone::Warning));
    QHBoxLayout* line = row({m_answers, m_offer, close});
    line->insertLayout(0, column({m_problem, m_outcome, m_question}), 1);
    QVBoxLayout* layout = column({interval});
    layout->addLayout(line);
    setLayout(layout);
    clear();

    const auto sayThrough = [this](Notice* notice) {
        return [this, notice](const QString& text) {
            clear();
            notice->say(text);
            m_close->show();
        };
    };
    connect(&messenger, &Messenger::refused, this, sayThrough(m_problem));
    connect(&messenger, &Messenger::said, this, sayThrough(m_outcome));
    connect(&state, &DataState::viewChanged, this,
            [interval, &state] { interval->say(state.view().notice); });
    connect(&state, &DataState::edited, m_problem, [this] {
        if (!m_problem->isHidden()) {
            clear();
        }
    });
    connect(&messenger, &Messenger::stepOffered, this, [this, &project](Step step) {
        m_offered = step;
        m_offer->setText(fill(tr("Go to %1"), taskUiFor(project.settings().task).stepTitle(step)));
        m_offer->show();
    });
    connect(m_offer, &QPushButton::clicked, this, [this, &messenger] { messenger.goTo(m_offered); });
    connect(close, &QToolButton::clicked, this, &MessageBar::clear);
    connect(open, &QPushButton::clicked, this, [this, &project] { project.open(m_folder); });
    connect(add, &QPushButton::clicked, this, [this, &state] {
        clear();
        state.add({.paths = {m_folder}});
    });
}

void MessageBar::askAbout(const QString& folder) {
    clear();
    m_folder = folder;
    m_question->say(fill(tr("What should happen to the folder \"%1\"?"), QDir(folder).dirName()));
    m_answers->show();
    m_close->show();
}

void MessageBar::clear() {
    for (QWidget* part :
         std::initializer_list<QWidget*>{m_problem, m_outcome, m_question, m_answers, m_offer, m_close}) {
        part->hide();
    }
}

void relayChartMessages(const QWidget& view, Messenger& messenger) {
    for (const SaveButton* button : view.findChildren<SaveButton*>()) {
        QObject::connect(button, &SaveButton::said, &messenger, &Messenger::say);
        QObject::connect(button, &SaveButton::refused, &messenger, &Messenger::refuse);
    }
}

} // namespace pupil::ui
