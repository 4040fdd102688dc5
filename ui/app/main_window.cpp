#include "ui/app/main_window.h"

#include "core/base/file_names.h"
#include "core/labels/label_file.h"
#include "core/project/intake.h"
#include "core/project/location.h"
#include "core/task/run_files.h"
#include "ui/app/menus.h"
#include "ui/app/message_bar.h"
#include "ui/app/quit_question.h"
#include "ui/app/rail.h"
#include "ui/app/status_bar.h"
#include "ui/app/step_states.h"
#include "ui/pages/augment/augment_page.h"
#include "ui/pages/data/data_page.h"
#include "ui/pages/data/health_page.h"
#include "ui/pages/evaluate/evaluate_page.h"
#include "ui/pages/help/help_page.h"
#include "ui/pages/label/class_panel.h"
#include "ui/pages/label/image_mime.h"
#include "ui/pages/label/label_file_dialog.h"
#include "ui/pages/predict/export_dialog.h"
#include "ui/pages/predict/live_page.h"
#include "ui/pages/predict/predict_page.h"
#include "ui/pages/settings/devices_page.h"
#include "ui/pages/settings/storage_page.h"
#include "ui/pages/train/runs_page.h"
#include "ui/pages/train/train_page.h"
#include "ui/tasks/generic_pages.h"
#include "ui/tasks/registry.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/parts.h"

#include <QClipboard>
#include <QDir>
#include <QDropEvent>
#include <QGuiApplication>
#include <QMenu>
#include <QMessageBox>
#include <QPointer>
#include <QScopedValueRollback>
#include <QScreen>
#include <QTabWidget>

namespace pupil::ui {

namespace {

/// A run may have been trained into the folder of its images, which is then what the user means.
bool isRunToFollow(const QString& folder) {
    if (!isRunFolder(folder)) {
        return false;
    }
    const auto isRunFile = [](const QDirListing::DirEntry& entry) {
        return std::ranges::contains(run_files::all, QString(u'/' + entry.fileName()));
    };
    return QFile::exists(folder + run_files::lock) || std::ranges::all_of(QDirListing(folder), isRunFile);
}

} // namespace

MainWindow::MainWindow(Workbench& bench)
    : m_bench(bench), m_classes(new ClassPanel(bench.project, bench.data, bench.assistant)),
      m_rail(new Rail(m_classes)), m_pages(new QStackedWidget),
      m_messages(new MessageBar(bench.messenger, bench.project, bench.data)),
      m_dataPage(new DataPage(bench.messenger, bench.project, bench.data, bench.assistant, bench.storage,
                              m_classes->list())),
      m_trainPage(new TrainPage(bench.project, bench.data, bench.training, bench.runs, bench.devices,
                                bench.exports, bench.review)),
      m_helpPage(new HelpPage) {
    guardSavesIn(
        *this, [this] { return openFiles(); }, std::bind_front(&Messenger::refuse, &bench.messenger));
    auto* runs = new RunsPage(bench.runs, bench.project, bench.training, bench.devices, bench.exports);
    connect(runs, &RunsPage::modelWanted, &bench.model, &ModelState::open);
    auto* settings = new QTabWidget;
    settings->setDocumentMode(true);
    settings->addTab(new DevicesPage(bench.messenger, bench.devices, bench.training), tr("Devices"));
    settings->addTab(new StoragePage(bench.storage, bench.training, bench.assistant), tr("Storage"));

    // One for each Step.
    for (QWidget* page : std::initializer_list<QWidget*>{
             m_dataPage, new HealthPage(bench.project, bench.data, bench.assistant),
             new AugmentPage(bench.project, bench.data), m_trainPage,
             new EvaluatePage(bench.data, bench.model, bench.review, bench.exports, bench.training,
                              m_classes->list()),
             new PredictPage(bench.data, bench.model, bench.review, bench.exports, bench.training),
             new LivePage(bench.live, bench.data, bench.model, bench.training), runs, settings, m_helpPage}) {
        adopt(page);
    }
    relayChartMessages(*m_classes, bench.messenger);

    QVBoxLayout* content = column({m_messages});
    content->setSpacing(0);
    content->addWidget(m_pages, 1);
    QHBoxLayout* body = row({m_rail, holder(content)});
    body->setSpacing(0);
    setCentralWidget(holder(body));
    addStatusBar();
    followTask();
    showStepStates(*m_rail, bench);
    connect(&bench.project, &ProjectState::recipeChanged, this, &MainWindow::followTask);
    fillMenus(*this, bench, *m_rail);
    setAcceptDrops(true);
    resize(QSize(1340, 780).boundedTo(screen()->availableSize() - QSize(16, 48)));

    connect(m_rail, &Rail::currentChanged, this, &MainWindow::followStep);
    connect(&bench.model, &ModelState::modelChanged, this, &MainWindow::followStep);
    connect(m_rail, &Rail::currentChanged, m_messages, &MessageBar::clear);
    connect(m_rail, &Rail::currentChanged, this, [this] {
        if (step() >= Step::Evaluate && step() <= Step::Live) {
            m_bench.makeFirstModel();
        }
    });
    connect(&m_classes->list(), &ClassList::clicked, this, [this] {
        if (step() != Step::Evaluate || m_bench.model.classifier() == nullptr) {
            showStep(Step::Data);
        }
    });
    connect(&bench.messenger, &Messenger::stepWanted, this, &MainWindow::showStep);
    connect(&bench.project, &ProjectState::projectChanged, this, &MainWindow::followProject);
}

void MainWindow::addStatusBar() {
    Workbench& bench = m_bench;
    auto* bar = new StatusBar(bench.project, bench.data, bench.devices);
    setStatusBar(bar);
    bar->watch(bench.data.scanner(), [&bench] { bench.data.scanner().finishEarly(); });
    bar->watch(bench.training.runner(), [&bench] { bench.training.stop(); });
    bar->watch(bench.live.player(), [&bench] { bench.live.player().finishEarly(); });
    for (JobRunner* runner : {&bench.assistant.embedder(), &bench.assistant.scorer()}) {
        bar->watch(*runner, [&bench] { bench.assistant.stop(); });
    }
    for (JobRunner* runner :
         {&bench.project.sampleDrawer(), &bench.exports.runner(), &bench.storage.downloader(),
          &bench.storage.cleaner(), &bench.devices.checker(), &bench.assistant.checker(),
          &bench.model.opener(), &bench.model.saver(), &bench.model.predictor(), &bench.model.evaluator(),
          &bench.review.inference(), &bench.table.reader(), &bench.live.watcher()}) {
        bar->watch(*runner, [runner] { runner->cancel(); });
    }
}

void MainWindow::adopt(QWidget* page) {
    relayChartMessages(*page, m_bench.messenger);
    if (const auto* linking = qobject_cast<Page*>(page)) {
        connect(linking, &Page::pageWanted, this, &MainWindow::showStep);
    }
    m_pages->addWidget(page);
}

QStringList MainWindow::openFiles() const {
    QStringList files{m_bench.project.source(), m_bench.table.view().choices.titles, m_bench.review.folder(),
                      m_bench.project.settings().training.weights, m_bench.model.path()};
    files.removeAll({});
    return files + m_bench.model.predictedPaths();
}

void MainWindow::followProject() {
    const QString path = m_bench.project.source();
    setWindowTitle(path.isEmpty() ? QString() : QDir(path).dirName().replace("[*]", "[*][*]"));
    // A project takes a while to open, and what was asked about the one before must not be done to it.
    // An export has its own copy of the model, and a message box of what it asks about.
    for (QDialog* dialog : findChildren<QDialog*>()) {
        if (dialog->isVisible() && qobject_cast<ExportDialog*>(dialog) == nullptr &&
            qobject_cast<QMessageBox*>(dialog) == nullptr) {
            dialog->reject();
        }
    }
    for (QMenu* menu : findChildren<QMenu*>()) {
        menu->hide();
    }
}

void MainWindow::followTask() {
    m_rail->setTask(taskUiFor(m_bench.project.settings().task));
    followStep();
}

QWidget* MainWindow::ownPage(const TaskUi& task, Step shown) {
    const auto [place, isNew] = m_ownPages.try_emplace({task.key(), shown});
    if (isNew) {
        place->second = task.makePage(shown, {m_bench.messenger, m_bench.project, m_bench.data, m_bench.table,
                                              m_bench.model, m_bench.exports});
        if (place->second != nullptr) {
            adopt(place->second);
        }
    }
    return place->second;
}

void MainWindow::followStep() {
    QWidget* page = nullptr;
    if (step() == Step::Data) {
        page = ownPage(taskUiFor(m_bench.project.settings().task), Step::Data);
    } else if (m_bench.model.current() && (step() == Step::Evaluate || step() == Step::Predict)) {
        const TaskUi& task = taskUiFor(*m_bench.model.current());
        const Step shown = task.hasStep(step()) ? step() : Step::Predict;
        page = ownPage(task, shown);
        if (page == nullptr && m_bench.model.classifier() == nullptr) {
            if (!m_genericPages.contains(shown)) {
                adopt(m_genericPages[shown] =
                          shown == Step::Predict
                              ? genericPredictPage(m_bench.model)
                              : genericEvaluatePage(m_bench.messenger, m_bench.model, m_bench.exports));
            }
            page = m_genericPages[shown];
        }
    }
    m_pages->setCurrentWidget(page != nullptr ? page : m_pages->widget(std::to_underlying(step())));
}

Step MainWindow::step() const {
    return m_rail->current();
}

void MainWindow::showStep(Step wanted) {
    m_messages->clear();
    m_rail->setCurrent(wanted);
}

void MainWindow::train() {
    showStep(Step::Train);
    m_trainPage->train();
}

void MainWindow::showManual(const QString& page) {
    showStep(Step::Help);
    m_helpPage->open(page);
}

void MainWindow::openPaths(const QStringList& paths) {
    if (paths.isEmpty()) {
        return;
    }
    const QFileInfo first(paths.first());
    auto* target = dynamic_cast<DropTarget*>(m_pages->currentWidget());
    if (!first.isDir() && first.suffix().toLower() == "safetensors") {
        m_bench.model.openToPredict(first.filePath());
    } else if (isRunToFollow(first.filePath())) {
        m_bench.training.follow(first.absoluteFilePath());
    } else if (isProjectFile(first.filePath())) {
        m_bench.project.open(first.filePath());
    } else if (target == nullptr || !target->takeFiles(paths)) {
        takeFiles(paths);
    }
}

void MainWindow::takeFiles(const QStringList& paths) {
    const QFileInfo first(paths.first());
    const bool isTable = paths.size() == 1 && isTableFile(first.filePath());
    const bool hasImages = !m_bench.data.folder().isEmpty();
    const bool hasModel = m_bench.model.classifier() != nullptr;
    if (isTable && (!hasImages || m_bench.project.isOnSample())) {
        m_bench.project.open(first.filePath());
    } else if (isTable || (hasImages && first.isFile() && std::ranges::all_of(paths, mayBeLabelFile))) {
        showStep(Step::Data);
        importLabels(paths);
    } else if (hasModel && step() == Step::Evaluate && paths.size() == 1 && first.isDir()) {
        m_bench.review.choose(first.absoluteFilePath());
    } else if (hasModel && !isZip(first.filePath()) &&
               (step() == Step::Predict || (step() > Step::Health && first.isFile()))) {
        m_bench.model.predict(paths);
        showStep(Step::Predict);
    } else if (paths.size() == 1 && !first.isFile()) {
        takeFolder(first.filePath());
    } else {
        showStep(Step::Data);
        m_bench.data.add({.paths = paths});
    }
}

void MainWindow::importLabels(const QStringList& paths) {
    if (!paths.isEmpty()) {
        auto* dialog = new LabelFileDialog(m_bench.data, paths, this);
        connect(dialog, &LabelFileDialog::tabularDataWanted, &m_bench.project, &ProjectState::openTable);
        dialog->open();
    }
}

void MainWindow::takeFolder(const QString& folder) {
    const DataState& state = m_bench.data;
    if (state.dataset().items.isEmpty() || m_bench.project.isOnSample() || isInside(folder, state.folder()) ||
        isInside(state.folder(), folder)) {
        m_bench.project.open(folder);
    } else {
        showStep(Step::Data);
        m_messages->askAbout(folder);
    }
}

void MainWindow::paste() {
    const QMimeData* mime = QGuiApplication::clipboard()->mimeData();
    if (mime != nullptr && hasOutsideData(*mime)) {
        take(*mime, m_dataPage->isVisible() ? m_dataPage->chosenClass() : QString());
    } else {
        m_bench.messenger.refuse(tr("The clipboard holds no image. Copy an image or its file first."));
    }
}

void MainWindow::take(const QMimeData& mime, const QString& className) {
    DataState::Addition addition = outsideDataIn(mime);
    if (className.isEmpty() && !addition.paths.isEmpty()) {
        openPaths(addition.paths);
        return;
    }
    if (step() == Step::Predict && m_bench.model.classifier() != nullptr) {
        m_bench.model.predict(addition.image);
        return;
    }
    addition.className = className;
    showStep(Step::Data);
    m_bench.data.add(addition);
}

bool MainWindow::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::FileOpen) {
        return QMainWindow::eventFilter(watched, event);
    }
    openPaths({static_cast<QFileOpenEvent*>(event)->file()});
    return true;
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    acceptAsCopy(*event, hasOutsideData(*event->mimeData()));
}

void MainWindow::dropEvent(QDropEvent* event) {
    acceptAsCopy(*event);
    take(*event->mimeData(), {});
}

void MainWindow::closeEvent(QCloseEvent* event) {
    TrainingState& training = m_bench.training;
    if (!m_hasSavedQueue && !confirmQuitting(m_bench, *this)) {
        event->ignore();
    } else if (!training.queuedTitles().isEmpty()) {
        event->ignore();
        training.saveQueue([window = QPointer(this)] {
            if (window) {
                const QScopedValueRollback saved(window->m_hasSavedQueue, true);
                window->close();
            }
        });
    } else {
        training.quit();
        event->accept();
    }
}

} // namespace pupil::ui
