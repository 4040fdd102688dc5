#include "ui/pages/train/train_page.h"

#include "core/task/registry.h"
#include "core/vision/vision_task.h"
#include "ui/pages/data/obstacle_view.h"
#include "ui/pages/train/folds_view.h"
#include "ui/pages/train/profile_view.h"
#include "ui/pages/train/rate_view.h"
#include "ui/pages/train/result_view.h"
#include "ui/pages/train/run_banners.h"
#include "ui/pages/train/run_view.h"
#include "ui/pages/train/search_view.h"
#include "ui/pages/train/settings_panel.h"
#include "ui/pages/train/summary_view.h"
#include "ui/tasks/registry.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

#include <QApplication>
#include <QTabWidget>

namespace pupil::ui {

namespace {

/// It shows once a run has tried something, and gives way when the search is over.
void addSearchTab(QTabWidget& tabs, TrainingState& training) {
    const int index = tabs.addTab(searchView(training), TrainPage::tr("Search"));
    const auto hide = [&tabs, index] {
        tabs.setCurrentIndex(tabs.currentIndex() == index ? 0 : tabs.currentIndex());
        showTab(tabs, index, false);
    };
    hide();
    QObject::connect(&training, &TrainingState::cleared, &tabs, hide);
    QObject::connect(&training, &TrainingState::trainingBegan, &tabs, hide);
    QObject::connect(&training, &TrainingState::trainingEvent, &tabs, [&tabs, index](const Event& event) {
        if (std::holds_alternative<TrialEvent>(event) && !tabs.isTabVisible(index)) {
            showTab(tabs, index, true);
            tabs.setCurrentIndex(tabs.currentIndex() == 0 ? index : tabs.currentIndex());
        } else if (std::holds_alternative<StartEvent>(event) && tabs.currentIndex() == index) {
            tabs.setCurrentIndex(0);
        }
    });
}

} // namespace

TrainPage::TrainPage(ProjectState& project, DataState& state, TrainingState& training, RunsState& runs,
                     DeviceState& devices, ExportState& exports, ReviewState& review)
    : m_project(project), m_training(training), m_settings(new SettingsPanel(project, training, devices)),
      m_warnings(named("trainWarnings", new Notice(Notice::Tone::Warning))),
      m_failure(named("trainFailure", new Notice(Notice::Tone::Problem))),
      m_remedy(named("trainRemedy", new QPushButton)),
      m_success(named("trainSuccess", new Notice(Notice::Tone::Success))),
      m_notices(named("runNotices", new Notice(Notice::Tone::Warning))),
      m_findRate(named("findRate", new QPushButton(tr("Find the learning rate")))),
      m_copy(named("copyCommand", new QPushButton(tr("Copy as command")))),
      m_enqueue(named("enqueue", new QPushButton(tr("Queue another run")))),
      m_train(named("train", primaryButton(tr("Train")))), m_pause(named("pause", new QPushButton)),
      m_stop(named("stop", new QPushButton(tr("Stop")))),
      m_next(named("toEvaluate", linkTo(Step::Evaluate, tr("Next: evaluate")))) {

    auto* tabs = named("trainTabs", new QTabWidget);
    tabs->setDocumentMode(true);
    tabs->addTab(makeRunTab(*tabs, review), tr("Training"));
    tabs->addTab(new RateView(project, training), tr("Learning rate"));
    tabs->addTab(new SummaryView(project), tr("Model summary"));
    tabs->addTab(profileView(training), tr("Profile"));
    tabs->addTab(foldsView(project, training, exports), tr("Cross-validation"));
    addSearchTab(*tabs, training);
    connect(&project, &ProjectState::recipeChanged, tabs, [this, tabs, &project] {
        showTab(*tabs, 1, project.settings().heeds("lr"));
        showTab(*tabs, 2, visionTaskOf(project.settings()) != nullptr);
        showTab(*tabs, 4, project.task().info().crossValidates);
        refresh();
    });
    QWidget* obstacle = obstacleView(
        "trainObstacle", project, state,
        actionButton(new QPushButton(tr("Go to Data")), [this] { Q_EMIT pageWanted(Step::Data); }));
    QVBoxLayout* main =
        column({otherProjectBanner(training), interruptedBanner(runs, training), continuingBanner(project),
                m_failure, m_remedy, failedBanner(runs, training), m_success, m_notices});
    main->setAlignment(m_remedy, Qt::AlignLeft);
    main->addWidget(tabs, 1);
    setParts(emptyPage(tr("Nothing to train on yet"),
                       tr("Open a folder of images or a table first. Then come back here and press Train."),
                       {linkTo(Step::Data, tr("Go to Data"))}),
             row({holder(main),
                  sidePanel(tr("Training settings"),
                            column({obstacle, m_settings, choiceList(training), m_warnings}),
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
    connect(&training, &TrainingState::failed, this, &TrainPage::showFailure);
    connect(&training.runner(), &JobRunner::stateChanged, this, &TrainPage::refresh);
    connect(&project, &ProjectState::readinessChanged, this, &TrainPage::refresh);
    connect(&training, &TrainingState::cleared, this, [this] {
        m_runWarnings.clear();
        m_failure->say({});
        m_success->say({});
        refresh();
    });
    connect(&project, &ProjectState::recipeChanged, this,
            [this, &project, shown = project.settings().task]() mutable {
                if (std::exchange(shown, project.settings().task) != project.settings().task) {
                    m_success->say({});
                    refresh();
                }
            });
    connect(m_settings, &SettingsPanel::validityChanged, this, &TrainPage::refresh);
    connectButtons();
    refresh();
}

QWidget* TrainPage::makeRunTab(QTabWidget& tabs, ReviewState& review) {
    enum View { Invitation, Waiting, Charts, Result };
    auto* stack = new QStackedWidget;
    auto* result = new ResultView(m_training, review);
    QPushButton* start = actionButton(new QPushButton(tr("Train now")), [this] { train(); });
    auto* invitation = new QStackedWidget;
    invitation->addWidget(emptyPage(tr("Not ready yet"),
                                    tr("The note above the settings says what is missing."),
                                    {linkTo(Step::Data, tr("Go to Data"))}));
    invitation->addWidget(emptyPage(
        tr("Ready when you are"),
        tr("The settings already suit most data. Press Train, or Ctrl+Enter on any page."), {start}));
    connect(&m_project, &ProjectState::readinessChanged, invitation, [this, invitation, start] {
        start->setEnabled(m_project.isReady());
        invitation->setCurrentIndex(m_project.obstacle().isEmpty() ? 1 : 0);
    });
    stack->addWidget(invitation);
    stack->addWidget(emptyPage(tr("Training…"),
                               tr("The result will appear here. You can go on labelling meanwhile."), {}));
    stack->addWidget(new RunView(m_project, m_training));
    stack->addWidget(result);
    const auto show = [stack, &tabs](View view) {
        stack->setCurrentIndex(view);
        tabs.setTabText(0, view == Result ? tr("Result") : tr("Training"));
    };
    const auto end = [stack, show] { show(stack->currentIndex() == Charts ? Charts : Result); };
    connect(&m_training, &TrainingState::cleared, stack, [show] { show(Invitation); });
    connect(&m_training, &TrainingState::trainingBegan, stack, [show] { show(Waiting); });
    connect(&m_training, &TrainingState::trainingEvent, stack, [show](const Event& event) {
        if (const auto* begun = std::get_if<StartEvent>(&event)) {
            const bool hasImagesToShow =
                findTask(begun->task) != nullptr && visionTaskOf({.task = begun->task}) != nullptr;
            show(begun->epochs == 0 && hasImagesToShow ? Waiting : Charts);
        }
    });
    connect(&m_training, &TrainingState::trained, stack, end);
    connect(&m_training, &TrainingState::recalled, stack, end);
    connect(
        &m_training.runner(), &JobRunner::stateChanged, stack,
        [this, stack, show] {
            if (!m_training.runner().isRunning() && stack->currentIndex() == Waiting) {
                show(Invitation); // it has failed, or was cancelled
            }
        },
        Qt::QueuedConnection);
    connect(result, &ResultView::closerLookWanted, this, [this] { Q_EMIT pageWanted(Step::Evaluate); });
    return stack;
}

void TrainPage::train() {
    if (m_project.isReady() && m_settings->hasValidInput()) {
        m_training.train();
    }
}

void TrainPage::connectButtons() {
    connect(m_train, &QPushButton::clicked, &m_training, &TrainingState::train);
    connect(m_enqueue, &QPushButton::clicked, &m_training, &TrainingState::train);
    connect(m_copy, &QPushButton::clicked, &m_project, &ProjectState::copyCommand);
    explain(m_enqueue, {}, tr("Trains with the present settings once this run has ended."));
    explain(m_copy, {}, tr("Copies the command that trains on this data with these settings."));
    connect(m_findRate, &QPushButton::clicked, &m_training, &TrainingState::findRate);
    connect(m_pause, &QPushButton::clicked, this,
            [&runner = m_training.runner()] { runner.setPaused(!runner.isPaused()); });
    connect(m_stop, &QPushButton::clicked, &m_training, &TrainingState::stop);
}

void TrainPage::showFailure(const QString& message, Error::Kind kind) {
    const auto offer = [this](const QString& text, const std::function<void()>& action) {
        m_remedy->setText(text);
        disconnect(m_remedy, &QPushButton::clicked, this, nullptr);
        connect(m_remedy, &QPushButton::clicked, this, action);
    };
    using enum Error::Kind;
    if (kind == Diverged) {
        offer(tr("Find a better learning rate"), [this] { m_training.findRate(); });
    } else if (kind == Disk || kind == Device) {
        offer(tr("See the devices and the storage"), [this] { Q_EMIT pageWanted(Step::Settings); });
    } else if (kind == Missing || kind == Damaged || kind == TooLittleData || kind == Changed) {
        offer(tr("Look at the data"), [this] { Q_EMIT pageWanted(Step::Data); });
    } else {
        offer(tr("Try again"), [this] { train(); });
    }
    m_failure->say(message);
    refresh();
}

void TrainPage::showOutcome(const TrainingResult& result) {
    const RunRecord::Outcome& outcome = result.outcome;
    const TaskUi& task = taskUiFor(result.settings.task);
    const QString asked = fill(tr("validation %1"), task.task().noun());
    m_success->say(fill(outcome.stoppedEarly ? tr("Stopped after %1. %2 %3.") : tr("Finished in %1. %2 %3."),
                        durationText(outcome.seconds), outcome.modelText(),
                        outcome.metrics.measure == measures::accuracy
                            ? fill(tr("gets %1 of the %2 right"), scoreText(outcome.metrics), asked)
                            : fill(tr("has %1"), namedScoreText(outcome.metrics))));
    m_success->say((m_success->text() + u' ' + task.remarkOn(outcome.metrics)).trimmed());
    m_next->setText(
        fill(tr("Next: %1"),
             task.stepTitle(task.hasStep(Step::Evaluate) ? Step::Evaluate : Step::Predict).toLower()));
    if (result.saveError) {
        m_remedy->setText({});
        m_failure->say(result.saveError->message() + u' ' +
                       tr("The model is still open: use Model > Save model as."));
    }
    QApplication::alert(window());
}

void TrainPage::refresh() {
    const JobRunner& runner = m_training.runner();
    const bool running = runner.isRunning();
    const bool isSound = m_project.isReady() && m_settings->hasValidInput();
    const bool finished = !m_success->text().isEmpty() && !running;
    setHasContent(m_project.hasData() || m_training.hasBegun());

    QStringList warnings = m_project.warnings();
    QStringList notices = m_runWarnings;
    notices.removeIf([&](const QString& notice) { return warnings.contains(notice); });
    m_notices->say(notices.mid(notices.size() - 4).join(u'\n'));
    if (m_project.isScanning()) {
        warnings << tr("Training can start when the scan has finished.");
    }

    m_warnings->say(warnings.join("\n\n"));

    m_remedy->setVisible(!running && !m_failure->text().isEmpty() && !m_remedy->text().isEmpty());
    m_findRate->setEnabled(isSound && !running);
    m_findRate->setVisible(!running && m_project.settings().heeds("lr"));
    m_copy->setEnabled(isSound);
    m_enqueue->setEnabled(isSound);
    m_enqueue->setVisible(running);
    m_train->setEnabled(isSound && !running);
    m_train->setVisible(!running);
    m_train->setText(finished ? tr("Train again") : tr("Train"));
    m_train->setProperty(primaryProperty, !finished);
    m_next->setVisible(finished);
    m_pause->setText(runner.isPaused() ? tr("Resume") : tr("Pause"));
    const bool following = m_training.activity() == TrainingState::Activity::Following;
    m_stop->setText(following ? tr("Stop following") : tr("Stop"));
    m_stop->setToolTip(following ? tr("The run itself goes on.")
                                 : tr("Ends the run and keeps what it has learnt so far."));
    for (QPushButton* button : {m_pause, m_stop}) {
        button->setVisible(running && (!following || button == m_stop));
        button->setEnabled(running && !runner.job()->isFinishingEarly());
    }
}

} // namespace pupil::ui
