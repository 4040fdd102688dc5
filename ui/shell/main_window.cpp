#include "ui/shell/main_window.h"

#include "core/base/file_names.h"
#include "core/labels/label_files.h"
#include "core/project/location.h"
#include "core/records/run_files.h"
#include "ui/augment/augment_page.h"
#include "ui/data/data_page.h"
#include "ui/devices/devices_page.h"
#include "ui/evaluate/evaluate_page.h"
#include "ui/generate/generate_page.h"
#include "ui/health/health_page.h"
#include "ui/label/picture_mime.h"
#include "ui/label/table_dialog.h"
#include "ui/live/live_page.h"
#include "ui/plots/save_button.h"
#include "ui/predict/export_dialog.h"
#include "ui/predict/predict_page.h"
#include "ui/runs/runs_page.h"
#include "ui/shell/menus.h"
#include "ui/shell/message_bar.h"
#include "ui/shell/quit_question.h"
#include "ui/shell/rail.h"
#include "ui/shell/status_bar.h"
#include "ui/storage/storage_page.h"
#include "ui/tables/columns_page.h"
#include "ui/tables/row_predict_page.h"
#include "ui/tables/row_review_page.h"
#include "ui/train/train_page.h"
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

namespace pupil::ui {

namespace {

/// A run may have been trained into the folder of its pictures, which is then what the user means.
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
    : m_bench(bench), m_rail(new Rail), m_pages(new QStackedWidget), m_messages(new MessageBar(bench)),
      m_dataPage(new DataPage(bench)) {
    guardSavesIn(*this, bench);
    const auto addPage = [&](const QString& title, QWidget* page) {
        m_rail->addItem(title);
        adopt(page);
    };
    addPage(tr("Data"), m_dataPage);
    addPage(tr("Health"), new HealthPage(bench));
    addPage(tr("Augment"), new AugmentPage(bench));
    addPage(tr("Train"), new TrainPage(bench));
    addPage(tr("Evaluate"), new EvaluatePage(bench));
    addPage(tr("Predict"), new PredictPage(bench));
    addPage(tr("Live"), new LivePage(bench));
    addPage(tr("Runs"), new RunsPage(bench));
    addPage(tr("Devices"), new DevicesPage(bench));
    addPage(tr("Storage"), new StoragePage(bench));
    QVBoxLayout* content = column({m_messages});
    content->setSpacing(0);
    content->addWidget(m_pages, 1);
    QHBoxLayout* body = row({m_rail, holder(content)});
    body->setSpacing(0);
    setCentralWidget(holder(body));
    setStatusBar(new StatusBar(bench));
    connect(&bench, &Workbench::recipeChanged, this, &MainWindow::followTask);
    fillMenus(*this, bench, *m_rail);
    setAcceptDrops(true);
    resize(QSize(1340, 780).boundedTo(screen()->availableSize() - QSize(16, 48)));

    connect(m_rail, &Rail::currentRowChanged, this, &MainWindow::followPage);
    connect(&bench.model, &ModelState::modelChanged, this, &MainWindow::followPage);
    connect(m_rail, &Rail::currentRowChanged, m_messages, &MessageBar::clear);
    connect(&bench, &Workbench::pageWanted, this, &MainWindow::showPage);
    connect(&bench, &Workbench::projectChanged, this, &MainWindow::followProject);
    showPage(Workbench::Page::Data);
}

QWidget* MainWindow::adopt(QWidget* page) {
    for (const SaveButton* button : page->findChildren<SaveButton*>()) {
        connect(button, &SaveButton::said, &m_bench.data, &DataState::said);
        connect(button, &SaveButton::refused, &m_bench.data, &DataState::refused);
    }
    m_pages->addWidget(page);
    return page;
}

template <class Kind>
QWidget* MainWindow::pageOfKind() {
    QWidget* known = m_pages->findChild<Kind*>(Qt::FindDirectChildrenOnly);
    return known != nullptr ? known : adopt(new Kind(m_bench));
}

void MainWindow::followProject() {
    const QString path = m_bench.table.isOpen() ? m_bench.table.path() : m_bench.data.folder();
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
    using enum Workbench::Page;
    const TaskKind task = m_bench.task();
    m_rail->setRowHidden(static_cast<int>(Health), readsRows(task));
    m_rail->setRowHidden(static_cast<int>(Augment), !judgesPictures(task));
    m_rail->setRowHidden(static_cast<int>(Live), !judgesPictures(task));
    m_rail->item(static_cast<int>(Augment))->setText(task == TaskKind::Anomaly ? tr("Frame") : tr("Augment"));
    m_rail->setRowHidden(static_cast<int>(Evaluate), task == TaskKind::Generate);
    m_rail->item(static_cast<int>(Predict))
        ->setText(task == TaskKind::Generate ? tr("Generate") : tr("Predict"));
    followPage();
}

void MainWindow::followPage() {
    using enum Workbench::Page;
    const bool hasRowModel = m_bench.model.tableModel() != nullptr;
    QWidget* page = m_pages->widget(m_rail->currentRow());
    if (isOn(Data) && m_bench.table.isOpen()) {
        page = pageOfKind<ColumnsPage>();
    } else if (isOn(Evaluate) && hasRowModel) {
        page = pageOfKind<RowReviewPage>();
    } else if (isOn(Predict) && hasRowModel) {
        page = pageOfKind<RowPredictPage>();
    } else if ((isOn(Predict) || isOn(Evaluate)) && m_bench.model.generator() != nullptr) {
        page = pageOfKind<GeneratePage>();
    }
    m_pages->setCurrentWidget(page);
}

bool MainWindow::isOn(Workbench::Page page) const {
    return m_rail->currentRow() == static_cast<int>(page);
}

void MainWindow::showPage(Workbench::Page page) {
    m_messages->clear();
    const QList<int> rows = m_rail->shownRows();
    m_rail->setCurrentRow(
        *std::ranges::lower_bound(rows, static_cast<int>(page))); // or else the step after it
}

void MainWindow::openPaths(const QStringList& paths) {
    if (paths.isEmpty()) {
        return;
    }
    const QFileInfo first(paths.first());
    const QString suffix = first.isDir() ? QString() : first.suffix().toLower();
    const auto page = static_cast<Workbench::Page>(m_rail->currentRow());
    const bool hasModel = m_bench.model.classifier() != nullptr;
    const bool forModel =
        hasModel && suffix != "zip" &&
        (page == Workbench::Page::Predict || (page > Workbench::Page::Health && first.isFile()));
    if (suffix == "safetensors") {
        m_bench.openModel(first.filePath());
    } else if (isRunToFollow(first.filePath())) {
        m_bench.follow(first.absoluteFilePath());
    } else if (isProjectFile(first.filePath())) {
        m_bench.open(first.filePath());
    } else if (paths.size() == 1 && isTableFile(first.filePath())) {
        takeTable(first.filePath());
    } else if (!m_bench.data.folder().isEmpty() && first.isFile() &&
               std::ranges::all_of(paths, mayBeLabelFile)) {
        showPage(Workbench::Page::Data);
        (new TableDialog(m_bench, paths, this))->open();
    } else if (hasModel && page == Workbench::Page::Evaluate && paths.size() == 1 && first.isDir()) {
        m_bench.review.choose(first.absoluteFilePath());
    } else if (forModel) {
        m_bench.model.predict(paths);
        showPage(Workbench::Page::Predict);
    } else if (paths.size() == 1 && !first.isFile()) {
        takeFolder(first.filePath());
    } else {
        showPage(Workbench::Page::Data);
        m_bench.data.add({.paths = paths});
    }
}

void MainWindow::takeTable(const QString& path) {
    const bool hasRowModel = m_bench.model.tableModel() != nullptr;
    if (hasRowModel && isOn(Workbench::Page::Predict)) {
        m_bench.model.predictRows(path);
    } else if (hasRowModel && isOn(Workbench::Page::Evaluate)) {
        m_bench.tableReview.choose(path);
    } else if (m_bench.data.folder().isEmpty() || m_bench.isOnSample()) {
        m_bench.open(path);
    } else {
        showPage(Workbench::Page::Data);
        (new TableDialog(m_bench, {path}, this))->open();
    }
}

void MainWindow::takeFolder(const QString& folder) {
    const DataState& state = m_bench.data;
    if (state.dataset().items.isEmpty() || m_bench.isOnSample() || isInside(folder, state.folder()) ||
        isInside(state.folder(), folder)) {
        m_bench.open(folder);
    } else {
        showPage(Workbench::Page::Data);
        m_messages->askAbout(folder);
    }
}

void MainWindow::paste() {
    const QMimeData* mime = QGuiApplication::clipboard()->mimeData();
    if (mime != nullptr && hasOutsideData(*mime)) {
        take(*mime, m_dataPage->isVisible() ? m_dataPage->chosenClass() : QString());
    } else {
        Q_EMIT m_bench.data.refused(tr("The clipboard holds no picture. Copy a picture or its file first."));
    }
}

void MainWindow::take(const QMimeData& mime, const QString& className) {
    DataState::Addition addition = outsideDataIn(mime);
    if (className.isEmpty() && !addition.paths.isEmpty()) {
        openPaths(addition.paths);
        return;
    }
    if (isOn(Workbench::Page::Predict) && m_bench.model.classifier() != nullptr) {
        m_bench.model.predict(addition.image);
        return;
    }
    addition.className = className;
    showPage(Workbench::Page::Data);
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
