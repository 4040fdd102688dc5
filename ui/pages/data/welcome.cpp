#include "ui/pages/data/welcome.h"

#include "core/storage/caches.h"
#include "ui/app/state/recent_projects.h"
#include "ui/app/state/storage_state.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

#include <QDir>
#include <QHeaderView>

namespace pupil::ui {
namespace {

QWidget* recentList(ProjectState& project) {
    auto* model = named("recent", new TextTableModel({tr("Project"), tr("Place")}));
    auto* table = named("recentTable", new Table(model, tr("Recent projects"), 2));
    QWidget* list = holder(stretching(1, column({heading(tr("Recent projects")), table})));
    model->setParent(list);
    table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    const auto paths = std::make_shared<QStringList>();
    const auto refresh = [list, model, paths] {
        *paths = recentProjects();
        model->setRows(paths->size(), [shown = *paths](int i) {
            return QStringList{QFileInfo(shown[i]).fileName(),
                               QDir::toNativeSeparators(QFileInfo(shown[i]).path())};
        });
        list->setHidden(paths->isEmpty());
    };
    QObject::connect(&project, &ProjectState::recentChanged, list, refresh);
    QMetaObject::invokeMethod(list, refresh,
                              Qt::QueuedConnection); // with no parent it would show as a window
    for (const auto signal : {&Table::clicked, &Table::activated}) {
        QObject::connect(table, signal, &project, [&project, paths](const QModelIndex& index) {
            project.open(paths->at(index.row()));
        });
    }
    return list;
}

QWidget* datasetRow(StorageState& storage, const PublicDataset& dataset) {
    auto* button = new QPushButton;
    button->setObjectName(dataset.key);
    button->setFixedWidth(button->fontMetrics().horizontalAdvance(fill(tr("Download %1"), "000.0 MB")) + 30);
    const auto refresh = [button, &storage, dataset] {
        const bool isBusy = storage.downloader().isRunning();
        const QString offer = isDownloaded(usualFolderOf(dataset))
                                  ? tr("Open")
                                  : fill(tr("Download %1"), bytesText(dataset.archive.bytes));
        button->setText(isBusy && storage.downloading() == dataset.key ? tr("Stop") : offer);
        button->setEnabled(!isBusy || storage.downloading() == dataset.key);
        explain(button, fill("%1: %2", dataset.title, button->text()),
                fill(tr("It comes from %1 and goes to %2. A download that is stopped goes on from there."),
                     dataset.archive.url.host(), QDir::toNativeSeparators(usualFolderOf(dataset))));
    };
    QObject::connect(&storage.downloader(), &JobRunner::stateChanged, button, refresh);
    refresh();
    QObject::connect(button, &QPushButton::clicked, &storage, [&storage, dataset] {
        storage.downloader().isRunning() ? storage.downloader().cancel() : storage.download(dataset);
    });
    QLabel* credit = hintLabel(dataset.credit);
    QFont small = credit->font();
    small.setPointSizeF(small.pointSizeF() * 0.9);
    credit->setFont(small);
    QVBoxLayout* words = column({plainLabel(fill("%1: %2", dataset.title, dataset.description)), credit});
    words->setSpacing(1);
    return holder(stretching(0, row({holder(words), button})));
}

} // namespace

QWidget* welcomeView(ProjectState& project, StorageState& storage) {
    auto* sample = named("trySample", new QPushButton(tr("Try a sample")));
    QObject::connect(sample, &QPushButton::clicked, &project, &ProjectState::trySample);
    QWidget* invitation =
        emptyPage(tr("Drop a folder of images here"),
                  tr("Or a zip, a project, or a CSV file of tabular data or ratings. Pupil reads labels from "
                     "folder or file names, or helps you label by dragging, and never changes your files. "
                     "With none at hand, try the sample: it needs no network."),
                  {askingButton(
                       primaryButton(tr("Open a folder…")),
                       [&project](QWidget* parent) { return askForImageFolder(project.source(), parent); },
                       [&project](const QString& path) { project.open(path); }),
                   askingButton(
                       new QPushButton(tr("Open tabular data…")),
                       [&project](QWidget* parent) { return askForTabularData(project.source(), parent); },
                       [&project](const QString& path) { project.openTable(path); }),
                   sample});

    QVBoxLayout* offers = column({heading(tr("Well-known datasets"))});
    offers->setSpacing(12);
    for (const PublicDataset& dataset : publicDatasets()) {
        offers->addWidget(datasetRow(storage, dataset));
    }
    QWidget* datasets = holder(offers);
    datasets->setFixedWidth(620);
    QWidget* recent = recentList(project);
    recent->setMaximumWidth(520);
    QHBoxLayout* choices = row({nullptr, datasets, nullptr});
    choices->insertWidget(1, recent, 100);
    choices->setSpacing(2 * pageMargin);

    QVBoxLayout* content = column({nullptr, invitation});
    content->addSpacing(2 * pageMargin);
    content->addLayout(choices);
    return scrolling(content);
}

} // namespace pupil::ui
