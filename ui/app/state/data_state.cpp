#include "ui/app/state/data_state.h"

#include "core/api/project_runs.h"
#include "core/api/project_settings.h"
#include "core/base/files.h"
#include "core/dataset/stack_scan.h"
#include "core/project/intake.h"
#include "core/project/location.h"
#include "core/runs/train.h"
#include "core/task/image_task.h"

#include <QBuffer>
#include <QDir>
#include <QScopeGuard>
#include <QTemporaryDir>

namespace pupil::ui {
namespace {

Settings settingsOf(const Project& project, const QString& proposed) try {
    return projectSettings({}, proposed, project.data().rules.seed, project.data().settings);
} catch (const Error&) {
    return {.task = proposed}; // the user hears of it when the settings are loaded
}

DataOutline outlineOf(const Project& project, const QString& proposed) {
    const Settings settings = settingsOf(project, proposed);
    Job job; // a change that is saved must be shown, so this cannot be cancelled
    return settings.definition().outline(*imageData(project.dataset()), settings, job);
}

DataState::View viewOf(const Project& project, int serial) {
    const Layout layout = layoutOf(project.dataset());
    const QString proposed = proposedTask(project.dataset(), layout).key();
    return {.serial = serial,
            .data = project.data(),
            .dataset = project.dataset(),
            .layout = layout,
            .proposedTask = proposed,
            .outline = outlineOf(project, proposed),
            .file = project.file(),
            .runsFolder = project.runsFolder(),
            .notice = project.notice(),
            .undoTitle = project.history().title(History::Way::Undo),
            .redoTitle = project.history().title(History::Way::Redo)};
}

Intake takeIn(const DataState::Addition& addition, const Scan& known, const StackView& view,
              AnnotationKind annotated, Job& job) {
    if (addition.image.isNull()) {
        return pupil::takeIn(addition.paths, known, job, view, annotated);
    }
    QBuffer png;
    addition.image.save(&png, "PNG");
    const QTemporaryDir scratch;
    const QString file =
        scratch.filePath(QDateTime::currentDateTime().toString("'Pasted' yyyy-MM-dd HH.mm.ss'.png'"));
    writeFile(file, png.data());
    return pupil::takeIn({file}, known, job, view);
}

void cancel(const std::weak_ptr<Job>& job) {
    if (const auto waiting = job.lock()) {
        waiting->cancel();
    }
}

} // namespace

DataState::DataState(Messenger& messenger) : m_messenger(messenger) {
    connect(&m_scanner, &JobRunner::failed, this, [this](const QString& message) {
        if (m_adding) {
            m_messenger.refuse(message);
        } else if (m_view.file.isEmpty()) {
            m_scanProblem = message;
        } else {
            m_scanProblem = message + u' ' + tr("If they have moved, use File > Locate the images.");
            m_messenger.refuse(m_scanProblem);
        }
    });
    connect(&m_scanner, &JobRunner::stateChanged, this, &DataState::statusChanged);
    connect(&m_queue, &JobQueue::stateChanged, this, &DataState::statusChanged);
    connect(this, &DataState::statusChanged, this, &DataState::addNext);
}

DataState::~DataState() {
    blockSignals(true);
    close();
}

void DataState::open(const QString& path) {
    if (const QFileInfo wanted(path);
        wanted.exists() && (wanted == QFileInfo(folder()) || wanted == QFileInfo(m_view.file))) {
        rescan();
        return;
    }
    if (std::exchange(m_lastOpened, path) == path && m_loading > 0) {
        return; // a double click, which would find the project locked by the first
    }
    m_additions.clear();
    ++m_loading;
    m_queue.add(
        [this, path](Job& job) {
            m_project = std::make_unique<Project>(path, Project::Access::Edit, job);
            return viewOf(*m_project, ++m_serial);
        },
        [this](const View& view) {
            m_view = view;
            m_rules = view.data.rules;
            m_ruleProblem.clear();
            m_scanner.cancel();
            rescan();
            --m_loading;
            Q_EMIT opened();
            Q_EMIT datasetChanged();
            Q_EMIT viewChanged();
        },
        [this](const QString& message) {
            --m_loading;
            m_messenger.refuse(message);
        });
}

void DataState::close() {
    m_scanner.cancel();
    m_additions.clear();
    m_queue.add([this](Job& /*job*/) { return std::exchange(m_project, nullptr) != nullptr; },
                [this](bool wasOpen) {
                    if (wasOpen) {
                        m_scanner.cancel();
                        m_view = {};
                        m_rules = {};
                        m_scanProblem = m_ruleProblem = {};
                        Q_EMIT closed();
                        Q_EMIT datasetChanged();
                        Q_EMIT viewChanged();
                    }
                },
                {});
}

void DataState::scan(const QString& root) {
    if (m_adding && m_scanner.isRunning()) {
        return; // it ends with a scan
    }
    m_adding = false;
    m_stopped = false;
    m_scanProblem.clear();
    const auto adopt = [this](const Scan& found) {
        load([found](Project& project, Job& job) { project.adopt(found, job); });
    };
    m_scanner.start(
        [root, adopt, known = m_view.data.scan, view = m_view.data.rules.exposure.stack](BackgroundJob& job) {
            const auto partial = [&](const Scan& soFar) { job.deliver([adopt, soFar] { adopt(soFar); }); };
            return scanWithParts(root, view, job, known, partial);
        },
        [this, adopt](const Scan& found) {
            m_stopped = !found.complete;
            adopt(found);
        });
}

void DataState::openZip(const QString& path) {
    m_adding = true;
    m_scanner.start(
        [path](Job& job) {
            const QString folder = makeProjectFolder(QFileInfo(path).completeBaseName());
            auto unfinished = qScopeGuard([&] { QDir(folder).removeRecursively(); });
            unzip(path, folder, job);
            unfinished.dismiss();
            return folder;
        },
        [this](const QString& folder) {
            open(folder);
            m_messenger.say(fill(tr("The zip is unpacked in %1."), QDir::toNativeSeparators(folder)));
        });
}

void DataState::add(const Addition& addition) {
    if (folder().isEmpty() && !isBusy()) {
        if (addition.paths.size() == 1 && isZip(addition.paths.first())) {
            openZip(addition.paths.first());
            return;
        }
        try {
            open(makeProjectFolder(addition.paths.size() == 1 && !addition.owner
                                       ? QFileInfo(addition.paths.first()).completeBaseName()
                                       : tr("Images")));
        } catch (const Error& error) {
            m_messenger.refuse(error.message());
            return;
        }
    }
    m_additions << addition;
    addNext();
}

void DataState::addNext() {
    if (m_additions.isEmpty() || isBusy() || folder().isEmpty()) {
        return;
    }
    const Addition addition = m_additions.takeFirst();
    m_adding = true;
    m_scanner.start(
        [addition, known = m_view.data.scan, view = m_rules.exposure.stack,
         annotated = dataset().annotated](Job& job) { return takeIn(addition, known, view, annotated, job); },
        [this, name = addition.className, isLesson = addition.isLesson](const Intake& intake) {
            load(
                [intake, name, isLesson](Project& project, Job& job) {
                    // Images that the project has already stay in their split, or validation would lose its
                    // hard ones.
                    const auto toTraining =
                        [&intake, known = project.data().scan.images.size()](const Dataset& enlarged) {
                            Ids ids;
                            for (const Item& item : enlarged.items) {
                                ids << Ids(item.id >= known && intake.images.contains(item.hash) ? 1 : 0,
                                           item.id);
                            }
                            return edits::moveTo(ids, Split::Train);
                        };
                    project.add(intake, name, job, isLesson ? std::function(toTraining) : nullptr);
                },
                [this, intake](const QString& failure) {
                    const QString outcome = failure.isEmpty() ? intake.summary() : failure;
                    failure.isEmpty() && intake.unreadable.isEmpty() ? m_messenger.say(outcome)
                                                                     : m_messenger.refuse(outcome);
                });
        });
}

void DataState::setRules(const DatasetRules& rules) {
    if (rules == m_rules) {
        return;
    }
    m_rules = rules;
    cancel(m_ruleChange);
    m_ruleChange = change([rules](Project& project, Job& job) { project.setRules(rules, job); },
                          [this](const QString& failure) { m_ruleProblem = failure; });
}

void DataState::apply(const Edit& edit) {
    m_ruleChange.reset(); // a rule that an edit builds on is not superseded
    change([edit](Project& project, Job& job) { project.apply(edit, job); },
           [this](const QString& failure) {
               failure.isEmpty() ? Q_EMIT edited() : m_messenger.refuse(failure);
           });
}

void DataState::step(History::Way way) {
    m_ruleChange.reset();
    change([way](Project& project, Job& job) { project.step(way, job); },
           [this](const QString& failure) {
               m_rules = m_view.data.rules;
               m_ruleProblem.clear();
               failure.isEmpty() ? Q_EMIT edited() : m_messenger.refuse(failure);
           });
}

void DataState::setSettings(const QJsonObject& settings) {
    cancel(m_settingsChange);
    m_settingsChange = change([settings](Project& project, Job& /*job*/) { project.setSettings(settings); });
}

void DataState::saveAs(const QString& path) {
    change([path](Project& project, Job& /*job*/) { project.saveAs(path); },
           [this](const QString& failure) {
               failure.isEmpty() ? m_messenger.say(fill(tr("The project is now saved as %1."),
                                                        QDir::toNativeSeparators(m_view.file)))
                                 : m_messenger.refuse(failure);
           });
}

void DataState::settle(const std::function<void()>& then) {
    m_ruleChange.reset();
    load([](Project& project, Job& /*job*/) { project.settle(); },
         [this, then](const QString& failure) {
             then();
             if (!failure.isEmpty()) {
                 m_messenger.refuse(failure);
             }
         });
}

void DataState::recordRun(const TrainingResult& result) {
    change([result](Project& project, Job& /*job*/) { pupil::recordRun(project, result); });
}

std::shared_ptr<Job> DataState::change(const Change& work, const Then& then) {
    const Then finish = then ? then : [this](const QString& failure) {
        if (!failure.isEmpty()) {
            m_messenger.refuse(failure);
        }
    };
    return m_queue.add(
        [this, work, serial = m_view.serial](Job& job) -> std::optional<View> {
            if (!m_project || serial != m_serial) {
                return {}; // it was meant for a project that has since been closed
            }
            work(*m_project, job);
            return viewOf(*m_project, serial);
        },
        [this, finish](const std::optional<View>& view) {
            if (view) {
                show(*view);
                finish({});
            }
        },
        finish);
}

void DataState::load(const Change& work, const Then& then) {
    ++m_loading;
    change(work, then);
    const auto unload = [this](const auto& /*outcome*/) { --m_loading; };
    m_queue.add([](Job& /*job*/) { return true; }, unload, unload);
}

void DataState::show(const View& view) {
    const bool same = view.dataset.items.isSharedWith(m_view.dataset.items) && !view.dataset.items.isEmpty();
    const Exposure before = std::exchange(m_view, view).data.rules.exposure;
    if (before.stack != view.data.rules.exposure.stack ||
        before.isLiteral != view.data.rules.exposure.isLiteral) {
        rescan();
    }
    if (!same) {
        Q_EMIT datasetChanged();
    }
    Q_EMIT viewChanged();
}

QString DataState::obstacle() const {
    if (!m_scanProblem.isEmpty()) {
        return m_scanProblem;
    }
    if (!m_ruleProblem.isEmpty()) {
        return m_ruleProblem;
    }
    const auto& found = m_view.outline.readiness.obstacle;
    return found && !isBusy() ? found->reason() : QString();
}

QStringList DataState::warnings() const {
    if (m_scanner.isRunning()) {
        return {};
    }
    QStringList warnings = m_view.outline.readiness.warnings;
    if (m_stopped) {
        warnings.prepend(tr("The scan was stopped, so some images are missing. Press F5 to scan again."));
    }
    return warnings;
}

} // namespace pupil::ui
