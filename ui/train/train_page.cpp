#include "ui/train/train_page.h"

#include "ui/train/folds_view.h"
#include "ui/train/profile_view.h"
#include "ui/train/rate_view.h"
#include "ui/train/run_banners.h"
#include "ui/train/run_view.h"
#include "ui/train/settings_panel.h"
#include "ui/train/summary_view.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

#include <QApplication>
#include <QTabWidget>

namespace pupil::ui {

TrainPage::TrainPage(Workbench& bench)
    : Page(bench), m_settings(new SettingsPanel(bench)),
      m_obstacle(named("trainObstacle", new Notice(Notice::Tone::Problem))),
      m_warnings(named("trainWarnings", new Notice(Notice::Tone::Warning))),
      m_failure(named("trainFailure", new Notice(Notice::Tone::Problem))),
      m_success(named("trainSuccess", new Notice(Notice::Tone::Success))),
      m_notices(named("runNotices", new Notice(Notice::Tone::Warning))),
      m_findRate(named("findRate", new QPushButton(tr("Find the learning rate")))),
      m_copy(named("copyCommand", new QPushButton(tr("Copy as command")))),
      m_enqueue(named("enqueue", new QPushButton(tr("Queue another run")))),
      m_train(named("train", primaryButton(tr("Train")))), m_pause(named("pause", new QPushButton)),
      m_stop(named("stop", new QPushButton(tr("Stop")))),
      m_next(named("toEvaluate", linkTo(Workbench::Page::Evaluate, tr("Next: evaluate")))) {
    TrainingState& training = bench.training;

    auto* tabs = named("trainTabs", new QTabWidget);
    tabs->setDocumentMode(true);
    tabs->addTab(new RunView(bench), tr("Training"));
    tabs->addTab(new RateView(bench), tr("Learning rate"));
    tabs->addTab(new SummaryView(bench), tr("Model summary"));
    tabs->addTab(profileView(training), tr("Profile"));
    tabs->addTab(foldsView(bench), tr("Cross-validation"));
    connect(&bench, &Workbench::recipeChanged, tabs, [this, tabs, &bench] {
        showTab(*tabs, 1, appliesTo("rate", bench.training.config()));
        showTab(*tabs, 2, judgesPictures(bench.task()));
        showTab(*tabs, 4, bench.task() == TaskKind::Images);
        refresh();
    });
    QVBoxLayout* main =
        column({otherProjectBanner(training), interruptedBanner(bench), continuingBanner(bench), m_failure,
                failedBanner(bench), m_success, m_notices});
    main->addWidget(tabs, 1);
    setParts(emptyPage(tr("Nothing to train on yet"),
                       tr("Open a folder of pictures or a table first. Then come back here and press Train."),
                       {linkTo(Workbench::Page::Data, tr("Go to Data"))}),
             row({holder(main),
                  sidePanel(column({m_settings, m_obstacle, m_warnings}),
                            holder(column({queueList(training), holder(row({m_findRate, m_enqueue, m_copy})),
                                           holder(row({m_train, m_pause, m_stop, m_next}))})))}));

    const auto began = [this, tabs](int tab, bool hasWaited) {
        m_success->say({});
        m_runWarnings.clear();
        if (hasWaited) {
            return; // the failure of the run before may be unread, and the user may be typing
        }
        tabs->setCurrentIndex(tab);
        m_failure->say({});
        QMetaObject::invokeMethod(m_pause, qOverload<>(&QWidget::setFocus),
                                  Qt::QueuedConnection); // once it is shown
    };
    connect(&training, &TrainingState::trainingBegan, this, [began](bool hasWaited) { began(0, hasWaited); });
    connect(&training, &TrainingState::searchBegan, this, [began] { began(1, false); });
    for (const auto signal : {&TrainingState::trainingEvent, &TrainingState::searchEvent}) {
        connect(&training, signal, this, [this](const Event& event) {
            if (const auto* notice = std::get_if<NoticeEvent>(&event)) {
                m_runWarnings << notice->text;
                refresh();
            }
        });
    }
    connect(&training, &TrainingState::foldEvent, this,
            [this](const Event& /*event*/) { m_failure->say({}); });
    connect(&training, &TrainingState::crossValidated, this, [this](const CrossValidation& result) {
        m_runWarnings = result.warnings;
        refresh();
    });
    connect(&training, &TrainingState::trained, this, &TrainPage::showOutcome);
    connect(&training, &TrainingState::failed, m_failure, &Notice::say);
    connect(&training.runner(), &JobRunner::stateChanged, this, &TrainPage::refresh);
    connect(&bench, &Workbench::readinessChanged, this, &TrainPage::refresh);
    connect(&training, &TrainingState::cleared, this, [this] {
        m_runWarnings.clear();
        m_failure->say({});
        m_success->say({});
        refresh();
    });
    connect(&bench, &Workbench::recipeChanged, this, [this, &bench, shown = bench.task()]() mutable {
        if (std::exchange(shown, bench.task()) != bench.task()) {
            m_success->say({});
            refresh();
        }
    });
    connect(m_settings, &SettingsPanel::validityChanged, this, &TrainPage::refresh);
    connectButtons();
    refresh();
}

void TrainPage::connectButtons() {
    TrainingState& training = bench().training;
    connect(m_train, &QPushButton::clicked, &bench(), &Workbench::train);
    connect(m_enqueue, &QPushButton::clicked, &bench(), &Workbench::train);
    connect(m_copy, &QPushButton::clicked, &bench(), &Workbench::copyCommand);
    explain(m_enqueue, {}, tr("Trains with the present settings once this run has ended."));
    explain(m_copy, {}, tr("Copies the pupil-cli line that trains on this data with these settings."));
    connect(m_findRate, &QPushButton::clicked, this,
            [this, &training] { training.findRate(bench().subject()); });
    connect(m_pause, &QPushButton::clicked, this,
            [&runner = training.runner()] { runner.setPaused(!runner.isPaused()); });
    connect(m_stop, &QPushButton::clicked, &training, &TrainingState::stop);
}

void TrainPage::showOutcome(const TrainingResult& result) {
    const RunRecord::Outcome& outcome = result.outcome;
    const QString asked = fill(tr("validation %1"), examplesNoun(result.config.task));
    m_success->say(fill(outcome.stoppedEarly ? tr("Stopped after %1. %2 %3.") : tr("Finished in %1. %2 %3."),
                        durationText(outcome.seconds), outcome.modelText(),
                        outcome.metrics.measure == Measure::Accuracy
                            ? fill(tr("gets %1 of the %2 right"), scoreText(outcome.metrics), asked)
                            : fill(tr("has %1"), namedScoreText(outcome.metrics))));
    if (outcome.metrics.measure == Measure::FalseAlarms) {
        m_success->say(m_success->text() + u' ' + tr("There was no defect to check it on."));
    }
    m_next->setText(result.config.task == TaskKind::Generate ? tr("Next: generate") : tr("Next: evaluate"));
    if (result.saveError) {
        m_failure->say(result.saveError->message() + u' ' +
                       tr("The model is still open: use File > Save model as."));
    }
    QApplication::alert(window());
}

void TrainPage::refresh() {
    const Workbench& state = bench();
    const JobRunner& runner = bench().training.runner();
    const bool running = runner.isRunning();
    const bool isSound = state.isReady() && m_settings->hasValidInput();
    const bool finished = !m_success->text().isEmpty() && !running;
    setHasContent(state.hasData() || bench().training.hasBegun());
    m_obstacle->say(state.obstacle());
    QStringList warnings = state.warnings();
    QStringList notices = m_runWarnings;
    notices.removeIf([&](const QString& notice) { return warnings.contains(notice); });
    m_notices->say(notices.mid(notices.size() - 4).join(u'\n'));
    if (bench().data.scanner().isRunning()) {
        warnings << tr("Training can start when the scan has finished.");
    }

    m_warnings->say(warnings.join("\n\n"));

    m_findRate->setEnabled(isSound && !running);
    m_findRate->setVisible(!running && appliesTo("rate", state.training.config()));
    m_copy->setEnabled(isSound);
    m_enqueue->setEnabled(isSound);
    m_enqueue->setVisible(running);
    m_train->setEnabled(isSound && !running);
    m_train->setVisible(!running);
    m_train->setText(finished ? tr("Train again") : tr("Train"));
    m_train->setProperty(primaryProperty, !finished);
    m_next->setVisible(finished);
    m_pause->setText(runner.isPaused() ? tr("Resume") : tr("Pause"));
    const bool following = bench().training.activity() == TrainingState::Activity::Following;
    m_stop->setText(following ? tr("Stop following") : tr("Stop"));
    m_stop->setToolTip(following ? tr("The run itself goes on.")
                                 : tr("Ends the run and keeps what it has learnt so far."));
    for (QPushButton* button : {m_pause, m_stop}) {
        button->setVisible(running && (!following || button == m_stop));
        button->setEnabled(running && !runner.job()->isFinishingEarly());
    }
}

} // namespace pupil::ui
