#include "ui/shell/message_bar.h"

#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

#include <QDir>
#include <QToolButton>

namespace pupil::ui {

MessageBar::MessageBar(Workbench& bench)
    : m_problem(named("windowProblem", new Notice(Notice::Tone::Problem))),
      m_outcome(named("windowOutcome", new Notice(Notice::Tone::Success))),
      m_question(named("folderQuestion", new Notice(Notice::Tone::Warning))) {
    auto* add = named("addFolder", new QPushButton(tr("Copy into this project")));
    auto* open = named("openFolder", new QPushButton(tr("Open on its own")));
    auto* close = new QToolButton;
    close->setText(tr("Close"));
    close->setAutoRaise(true);
    m_close = close;
    m_answers = holder(row({add, open}));
    auto* standing = named("projectNotice", new Notice(Notice::Tone::Warning));
    QHBoxLayout* line = row({m_answers, close});
    line->insertLayout(0, column({m_problem, m_outcome, m_question}), 1);
    QVBoxLayout* layout = column({standing});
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
    connect(&bench.data, &DataState::refused, this, sayThrough(m_problem));
    connect(&bench.data, &DataState::said, this, sayThrough(m_outcome));
    connect(&bench.data, &DataState::viewChanged, this,
            [standing, &bench] { standing->say(bench.data.view().notice); });
    connect(&bench.data, &DataState::edited, m_problem, [this] {
        if (!m_problem->isHidden()) {
            clear();
        }
    });
    connect(close, &QToolButton::clicked, this, &MessageBar::clear);
    connect(open, &QPushButton::clicked, this, [this, &bench] { bench.open(m_folder); });
    connect(add, &QPushButton::clicked, this, [this, &bench] {
        clear();
        bench.data.add({.paths = {m_folder}});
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
         std::initializer_list<QWidget*>{m_problem, m_outcome, m_question, m_answers, m_close}) {
        part->hide();
    }
}

} // namespace pupil::ui
