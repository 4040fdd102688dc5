#include "ui/shell/main_window.h"

#include "ui/augment/augment_page.h"
#include "ui/data/data_page.h"
#include "ui/evaluate/evaluate_page.h"
#include "ui/predict/predict_page.h"
#include "ui/shell/rail.h"
#include "ui/shell/status_bar.h"
#include "ui/shell/theme.h"
#include "ui/train/train_page.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

#include <QActionGroup>
#include <QDir>
#include <QDropEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>

namespace pupil::ui {
namespace {

QStringList localPaths(const QMimeData& dropped) {
    QStringList paths;
    for (const QUrl& url : dropped.urls()) {
        if (url.isLocalFile()) {
            paths << url.toLocalFile();
        }
    }
    return paths;
}

} // namespace

MainWindow::MainWindow(Workbench& bench)
    : m_bench(bench), m_rail(new Rail), m_problem(named("windowProblem", new Notice(Notice::Tone::Problem))) {
    auto* pages = new QStackedWidget;
    const auto addPage = [&](const QString& title, QWidget* page) {
        m_rail->addItem(title);
        pages->addWidget(page);
    };
    addPage(tr("Data"), new DataPage(bench));
    addPage(tr("Augment"), new AugmentPage(bench));
    addPage(tr("Train"), new TrainPage(bench));
    addPage(tr("Evaluate"), new EvaluatePage(bench));
    addPage(tr("Predict"), new PredictPage(bench));
    QVBoxLayout* content = column({m_problem});
    content->addWidget(pages, 1);
    QHBoxLayout* body = row({m_rail, holder(content)});
    body->setSpacing(0);
    setCentralWidget(holder(body));
    setStatusBar(new StatusBar(bench));
    addMenus();
    setAcceptDrops(true);
    resize(QSize(1340, 780).boundedTo(screen()->availableSize() - QSize(16, 48)));

    connect(m_rail, &Rail::currentRowChanged, pages, &QStackedWidget::setCurrentIndex);
    connect(m_rail, &Rail::currentRowChanged, m_problem, &QWidget::hide);
    connect(&bench, &Workbench::pageWanted, this, &MainWindow::showPage);
    connect(&bench.sampleDrawer, &JobRunner::failed, m_problem, &Notice::say);
    connect(&bench.data, &DataState::opened, this,
            [this] { setWindowTitle(QDir(m_bench.data.folder()).dirName().replace("[*]", "[*][*]")); });
    showPage(Workbench::Page::Data);
}

void MainWindow::addMenus() {
    QMenu* file = menuBar()->addMenu(tr("&File"));
    file->addAction(tr("&Open a folder…"), QKeySequence::Open, this, [this] { askForFolder(m_bench, this); });
    QAction* rescan = file->addAction(tr("Scan &again"), Qt::Key_F5, this,
                                      [this] { m_bench.data.open(m_bench.data.folder()); });
    file->addAction(tr("&Try a sample"), &m_bench, &Workbench::trySample);
    file->addSeparator();
    file->addAction(tr("Open a &model…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this,
                    [this] { askForModel(m_bench, this); });
    QAction* save = file->addAction(tr("&Save model as…"), QKeySequence::Save, this,
                                    [this] { askWhereToSaveModel(m_bench, this); });
    file->addSeparator();
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
    rescan->setEnabled(false);
    save->setEnabled(false);
    connect(&m_bench.data, &DataState::opened, rescan, [rescan] { rescan->setEnabled(true); });
    connect(&m_bench.model, &ModelState::modelChanged, save, [save] { save->setEnabled(true); });

    QMenu* view = menuBar()->addMenu(tr("&View"));
    for (int i = 0; i < m_rail->count(); ++i) {
        view->addAction(m_rail->item(i)->text(), Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + i), this,
                        [this, i] { m_rail->setCurrentRow(i); });
    }
    view->addSeparator();
    auto* schemes = new QActionGroup(this);
    const auto addScheme = [&](const QString& title, Qt::ColorScheme scheme) {
        QAction* action =
            schemes->addAction(view->addAction(title, [scheme] { chooseColourScheme(scheme); }));
        action->setCheckable(true);
        action->setChecked(scheme == chosenColourScheme());
    };
    addScheme(tr("&System colours"), Qt::ColorScheme::Unknown);
    addScheme(tr("&Light"), Qt::ColorScheme::Light);
    addScheme(tr("&Dark"), Qt::ColorScheme::Dark);

    menuBar()->addMenu(tr("&Help"))->addAction(tr("&About Pupil"), this, [this] {
        QMessageBox::about(this, tr("About Pupil"),
                           fill(tr("Pupil %1 trains picture classifiers.\n\nIt is free software under the "
                                   "GNU General Public License, "
                                   "version 3 or later, and comes with no warranty. It is built on Qt, "
                                   "LibTorch, OpenCV and QCustomPlot."),
                                PUPIL_VERSION));
    });
}

void MainWindow::showPage(Workbench::Page page) {
    m_problem->hide();
    m_rail->setCurrentRow(static_cast<int>(page));
}

void MainWindow::openPaths(const QStringList& paths) {
    if (paths.isEmpty()) {
        return;
    }
    const QFileInfo first(paths.first());
    const bool hasModel = m_bench.model.classifier().has_value();
    const bool predicting = hasModel && m_rail->currentRow() == static_cast<int>(Workbench::Page::Predict);
    if (first.suffix().compare("safetensors", Qt::CaseInsensitive) == 0) {
        m_bench.openModel(first.filePath());
    } else if (predicting || (hasModel && first.isFile())) {
        m_bench.model.predict(paths);
        showPage(Workbench::Page::Predict);
    } else if (paths.size() == 1 && !first.isFile()) {
        m_bench.openFolder(first.filePath());
    } else {
        m_problem->say(fill(tr("%1: To train, drop the one folder that holds all your pictures. To classify "
                               "pictures, train or open a model first."),
                            first.fileName()));
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    // Always a copy: told that it was a move, a file manager would delete the originals.
    event->setDropAction(Qt::CopyAction);
    event->setAccepted(event->dropAction() == Qt::CopyAction && !localPaths(*event->mimeData()).isEmpty());
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    openPaths(localPaths(*event->mimeData()));
}

void MainWindow::closeEvent(QCloseEvent* event) {
    const bool training = m_bench.training.activity() == TrainingState::Activity::Training;
    if (training || m_bench.model.isUnsaved()) {
        QMessageBox question(QMessageBox::Question, tr("Quit Pupil?"),
                             training ? tr("A model is still training. If you quit now, it is lost. To keep "
                                           "what it has learnt, press Stop first.")
                                      : tr("The model could not be saved. If you quit now, it is lost."),
                             QMessageBox::NoButton, this);
        const QPushButton* quit =
            named("quit", question.addButton(tr("Quit anyway"), QMessageBox::DestructiveRole));
        question.setDefaultButton(
            named("stay", question.addButton(training ? tr("Keep training") : tr("Go back"),
                                             QMessageBox::RejectRole)));
        question.exec();
        if (question.clickedButton() != quit) {
            event->ignore();
            return;
        }
    }
    m_bench.training.runner().cancel();
    event->accept();
}

} // namespace pupil::ui
